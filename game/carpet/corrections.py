"""A grown-up's changes to the table, made without rewinding."""

from dataclasses import replace

from game.carpet.moves import Fix, FixGenie, FixHand, FixSeat, FixWishes
from game.carpet.state import WISH_TOKENS, State, check_cards
from game.engine import Event, check_present, replaced
from game.errors import IllegalMoveError


def fix(state: State, move: Fix, events: list[Event]) -> State:
    if move.player is not None:
        check_present(state, move.player)
    events.append(Event("fixed", state.turn if move.player is None else move.player))
    match move:
        case FixHand(player, cards):
            hands = replaced(state.hands, player, tuple(sorted(cards)))
            check_cards(card for hand in hands for card in hand)
            return replace(state, hands=hands)
        case FixSeat(player, side):
            if side not in (None, state.seats[player], *state.open_sides):
                raise IllegalMoveError(f"both {side} seats are taken; expected the other side")
            return replace(state, seats=replaced(state.seats, player, side))
        case FixWishes(player, wishes):
            if not 0 <= wishes <= WISH_TOKENS:
                raise IllegalMoveError(f"nobody can have {wishes} Wishes; expected 0 to 3")
            return replace(state, wishes=replaced(state.wishes, player, wishes))
        case FixGenie(holder):
            return replace(state, genie=holder)


def remove_player(state: State, player: int, events: list[Event]) -> State:
    check_present(state, player)
    events.append(Event("left", player))
    return replace(
        state,
        gone=state.gone | {player},
        hands=replaced(state.hands, player, ()),
        seats=replaced(state.seats, player, None),
        genie=None if state.genie == player else state.genie,
    )
