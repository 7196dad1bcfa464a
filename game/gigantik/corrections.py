"""A grown-up's changes to the mat, made without rewinding."""

from dataclasses import replace

from game.engine import Event, check_present, replaced
from game.errors import IllegalMoveError
from game.gigantik.moves import DIE_FACES, Fix, FixLamp, FixNumber, FixPosition
from game.gigantik.state import State


def fix(state: State, move: Fix, events: list[Event]) -> State:
    check_present(state, move.player)
    events.append(Event("fixed", move.player))
    match move:
        case FixPosition(player, position):
            if not 0 <= position <= state.finish:
                raise IllegalMoveError(f"no space {position}; expected 0 to {state.finish}")
            state = replace(state, positions=replaced(state.positions, player, position))
        case FixLamp(player, has_lamp):
            state = replace(state, lamps=replaced(state.lamps, player, has_lamp))
        case FixNumber(player, number):
            if number not in DIE_FACES or not in_palace(state, player):
                raise IllegalMoveError("expected a number from 1 to 6, on Finish with a lamp")
            state = replace(state, numbers=replaced(state.numbers, player, number))
    if in_palace(state, move.player):
        return state
    return replace(
        state,
        numbers=replaced(state.numbers, move.player, None),
        misses=replaced(state.misses, move.player, 0),
    )


def in_palace(state: State, player: int) -> bool:
    return state.positions[player] == state.finish and state.lamps[player]
