"""A game in progress: its log of moves, folded into states, and saved at every change."""

import copy
import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from random import Random
from typing import Any, Generic, Self

from companion.family.player import COMPUTER_IDS, ids_in
from companion.storage.saved import Reading, SavedGame
from companion.text import short_name
from game import RuleError
from game.engine import Computers, Decision, Event, Level, Line, Rules, StateT
from game.record import rules_for

PENDING = "pending"  # a spin among the undone moves
COMPUTER = "computer"  # in a move's notes, as `by`


@dataclass(frozen=True)
class Played(Generic[StateT]):
    """One move, with all that is needed to tell it."""

    before: StateT
    move: Any
    after: StateT
    events: tuple[Event, ...]
    names: Sequence[str]
    emblems: Sequence[int]

    @property
    def name(self) -> str:
        """Of whoever made it."""
        return self.names[self.events[0].player]


class Match(Generic[StateT]):
    """`states[n]` is the table before `moves[n]`, and `events[n]` what that move made happen.

    Every change is saved before its method returns. A fair spin that cannot be played yet is
    `pending`, and stays so for as long as the same spin is the next to be awaited.
    `stamp` is new after each change, so that not even Undo and Redo bring an old one back.
    """

    def __init__(self, saved: SavedGame, save: Callable[[SavedGame], None]) -> None:
        self.saved = saved
        self.rules: Rules[StateT, Any] = rules_for(saved.header)
        self.states = [self.rules.read_header(saved.header)]
        self.moves: list[Any] = []
        self.events: list[tuple[Event, ...]] = []
        self.names = [short_name(name) for name in self.state.players]
        self._ids = ids_in(saved.header)
        self.computers = frozenset(n for n, each in enumerate(self._ids) if each in COMPUTER_IDS)
        self.emblems: list[int] = saved.header["emblems"]
        self.stamp = secrets.token_hex(4)
        self.has_changed = self._is_saving_later = False
        self._save = save
        self._made: Counter[tuple[type, int]] = Counter()
        for line in saved.moves:
            self._fold(self.rules.read_move(line))

    def imagined(self) -> Self:
        """A copy to try moves on, which is never saved."""
        other = copy.copy(self)
        other.saved = replace(self.saved, moves=[*self.saved.moves], undone=[])
        other.states, other.moves, other.events = [*self.states], [*self.moves], [*self.events]
        other._made, other._save = self._made.copy(), lambda _: None
        return other

    @property
    def state(self) -> StateT:
        return self.states[-1]

    @property
    def pending(self) -> Reading | None:
        return self.saved.latched

    @property
    def players(self) -> dict[int, str]:
        """Each emblem's name."""
        return dict(zip(self.emblems, self.names, strict=True))

    @property
    def ids(self) -> list[str]:
        """Of whoever has the hands for each player, since habits and lessons belong to those."""
        return [self._ids[self.helper(player)] for player in range(len(self.names))]

    def helper(self, player: int) -> int:
        """Who spins and moves for a computer: the person who plays before it, if there is one.

        A person is their own.
        """
        if player not in self.computers:
            return player
        before = ((player - step) % len(self.names) for step in range(len(self.names)))
        return next((n for n in before if n not in self.computers | self.state.gone), player)

    def decision(self) -> Decision | None:
        """If a computer is to choose. It is the same after Undo or a restart."""
        if not (self.computers and self.rules.decide):
            return None
        rng = self.chance(COMPUTER, len(self.moves))
        return self.rules.decide(
            self.state, Computers(self.computers, level_in(self.saved.header), rng)
        )

    def _fold(self, move: Any) -> None:
        state, events = self.rules.apply(self.state, move)
        self._made[type(move), self.state.turn] += 1
        self.moves.append(move)
        self.states.append(state)
        self.events.append(events)

    def _unfold(self) -> dict[str, Any]:
        del self.states[-1], self.events[-1]
        self._made[type(self.moves.pop()), self.state.turn] -= 1
        return self.saved.moves.pop()

    def played(self, place: int) -> Played[StateT]:
        before, after = self.states[place : place + 2]
        return Played(
            before, self.moves[place], after, self.events[place], self.names, self.emblems
        )

    def kind(self, place: int) -> str:
        """A move's key in the game record."""
        return next(iter(self.rules.write_move(self.moves[place])))

    def made(self, kind: type, player: int | None = None) -> int:
        """How many of the moves that stand are of this kind, in one player's turns or in all."""
        players = range(len(self.names)) if player is None else [player]
        return sum(self._made[kind, each] for each in players)

    def last_spin(self) -> int | None:
        """The place of the latest move that a spinner or a die decided."""
        places = reversed(range(len(self.moves)))
        return next((n for n in places if isinstance(self.moves[n], self.rules.spins)), None)

    def save(self) -> None:
        self.saved.winner, self.stamp = self.state.winner, secrets.token_hex(4)
        self.has_changed = True
        if not self._is_saving_later:
            self._save(self.saved)

    @contextmanager
    def in_one_save(self) -> Iterator[None]:
        """A power cut leaves all of these changes, or none. `has_changed` says if there are any."""
        self.has_changed, self._is_saving_later = False, True
        try:
            yield
        finally:
            self._is_saving_later = False
            if self.has_changed:
                self.save()

    def play(self, move: Any, instead_of: int | None = None, **notes: object) -> None:
        """Make a move, or put one in the place of move `instead_of` and all that followed it."""
        awaited = self.rules.next_spin(self.state)
        while instead_of is not None and len(self.moves) > instead_of:
            self._unfold()
        self._fold(move)
        self.saved.moves.append({**self.rules.write_move(move), **notes})
        self.saved.undone.clear()
        spent = instead_of is None and isinstance(move, self.rules.spins)
        if spent or self.rules.next_spin(self.state) != awaited:
            self.saved.latched = None
        self.save()

    def hold(self, reading: Reading | None) -> None:
        """Keep a fair spin, so that a power cut cannot spin it again, or let it go."""
        self.saved.latched = reading
        self.saved.undone.clear()
        self.save()

    def rewind(self, keep: int) -> None:
        """Takes back the pending spin, and all but so many moves."""
        self.saved.undone += _pending_lines(self.saved)
        self.saved.latched = None
        while len(self.moves) > keep:
            self.saved.undone.append(self._unfold())
        self.save()

    def redo(self) -> None:
        line = self.saved.undone[-1]
        if PENDING in line:
            self.saved.latched = Reading(**line[PENDING])
        else:
            self._fold(self.rules.read_move(line))
            self.saved.moves.append(line)
        self.saved.undone.pop()
        self.save()

    def chance(self, *what: object) -> Random:
        """The same chance for the same question, however often it is undone or restarted."""
        return Random(" ".join(map(str, (self.saved.secret, *what))))


def level_in(header: Line) -> Level:
    return "well" if header.get("computer_level") == "well" else "gently"


def _pending_lines(saved: SavedGame) -> list[dict[str, Any]]:
    return [{PENDING: asdict(saved.latched)}] if saved.latched else []


def allowed_moves(saved: SavedGame) -> int:
    """How many of its moves come before the first that the rules refuse."""
    rules = rules_for(saved.header)
    state = rules.read_header(saved.header)
    for number, line in enumerate(saved.moves):
        try:
            state, _ = rules.apply(state, rules.read_move(line))
        except RuleError:
            return number
    return len(saved.moves)


def taken_back(saved: SavedGame, keep: int) -> SavedGame:
    """An undo that does not need the rules to accept what it takes back."""
    undone = [*saved.undone, *_pending_lines(saved), *reversed(saved.moves[keep:])]
    return replace(saved, moves=saved.moves[:keep], undone=undone, latched=None, winner=None)
