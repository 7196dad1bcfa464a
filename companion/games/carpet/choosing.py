"""The players' choices. None takes more than two selections."""

from dataclasses import replace

from companion.flows.common import option, players
from companion.games.carpet.dealing import scene_options
from companion.games.carpet.pictures import seat_sign
from companion.play.match import Match
from companion.play.page import Flow, Option, Page, choose
from companion.play.table import Table
from game.carpet import Rescue, State
from game.carpet.moves import Side
from game.carpet.rules import choices
from game.engine import Line


def seat_options(table: Table, match: Match[State], sides: list[Side]) -> list[Option[Side]]:
    seats = zip(match.state.seats, match.emblems, strict=True)
    riders = [(side, emblem) for side, emblem in seats if side]
    return [Option(side, table.say(f"side.{side}"), seat_sign(side, riders)) for side in sides]


def ask(table: Table, match: Match[State], page: Page) -> Flow[Line | None]:
    state, kind = match.state, match.state.awaiting
    page = replace(page, name=kind, title=table.say(f"ask.{kind}", name=match.names[state.chooser]))
    held = sorted(set(state.hands[state.chooser]))
    options: list[Option[object]]
    if kind == "give":
        return (yield from _give(table, match, page, held))
    if kind == "seat":
        options = [*seat_options(table, match, state.open_sides)]
    elif kind == "wish":
        genie = (
            [] if state.genie == state.turn else [option(table, "genie", "space.genie", "genie")]
        )
        options = [*scene_options(held), *genie]
    else:
        options = [
            *scene_options([move.card for move in choices(state) if isinstance(move, Rescue)])
        ]
    answer = yield from choose(page, options)
    return None if answer is None else {kind: answer}


def _give(table: Table, match: Match[State], page: Page, held: list[int]) -> Flow[Line | None]:
    others = players(match, without=match.state.turn)
    scene = held[0] if len(held) == 1 else (yield from choose(page, scene_options(held)))
    if scene is None:
        return None
    title = table.say("ask.give_to", scene=scene)
    page = replace(page, name="give_to", title=title, can_go_back=len(held) > 1)
    to = others[0].value if len(others) == 1 else (yield from choose(page, others))
    return None if to is None else {"give": scene, "to": to}
