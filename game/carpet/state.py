"""The table at one moment of a Magic Carpet game."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from game.carpet.moves import SIDES, Landing, Side
from game.engine import check_players
from game.errors import RuleError

SCENES = range(1, 9)
COPIES_OF_A_CARD = 2
WISH_TOKENS = 3
SEATS_A_SIDE = 2

Awaiting = Literal["lamp", "give", "wish", "seat", "landing", "rescue", "nothing"]


@dataclass(frozen=True)
class State:
    players: tuple[str, ...]
    hands: tuple[tuple[int, ...], ...]
    wishes: tuple[int, ...]
    seats: tuple[Side | None, ...]
    genie: int | None = None
    turn: int = 0
    awaiting: Awaiting = "lamp"
    winner: int | None = None
    gone: frozenset[int] = frozenset()
    landing: Landing | None = None
    unresolved_riders: tuple[int, ...] = ()

    @property
    def chooser(self) -> int:
        """Who must act: on a landing, that may be a passenger."""
        return self.unresolved_riders[0] if self.unresolved_riders else self.turn

    @property
    def open_sides(self) -> list[Side]:
        return [side for side in SIDES if self.seats.count(side) < SEATS_A_SIDE]


def start(players: Sequence[str], hands: Sequence[Sequence[int]]) -> State:
    """A new game. Players are in turn order, the youngest first."""
    check_players(players)
    if len(hands) != len(players):
        raise RuleError(f"{len(players)} players need {len(players)} hands, not {len(hands)}")
    check_cards(card for hand in hands for card in hand)
    return State(
        players=tuple(players),
        hands=tuple(tuple(sorted(hand)) for hand in hands),
        wishes=(WISH_TOKENS,) * len(players),
        seats=(None,) * len(players),
    )


def check_cards(cards: Iterable[int]) -> None:
    for card, copies in Counter(cards).items():
        if card not in SCENES:
            raise RuleError(f"there is no card {card}; cards are numbered 1 to 8")
        if copies > COPIES_OF_A_CARD:
            raise RuleError(f"card {card} is held {copies} times; the box has only two")
