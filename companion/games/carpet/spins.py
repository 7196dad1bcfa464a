"""What an angle of the lamp or the carpet means, and how to enter either by hand."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from companion.art.symbols import icon, spin_me
from companion.art.wheels import dial
from companion.flows.common import option
from companion.games.carpet.pictures import place_picture, seat_sign, tassels_picture
from companion.games.plugin import Outcome, SpinCall
from companion.play.page import Flow, News, Option, Page, choose
from companion.play.table import Table
from game.carpet import Landing, State
from game.carpet.moves import LAMP_SPACES, SIDES, Side
from game.engine import Line
from game.wheel import probes

LAMP_LINE_DEG = 0.25  # half the width of a printed line


def lamp_call(table: Table, name: str) -> SpinCall:
    title, wheel = table.say("spin.genie", name=name), table.calibration.layout.dial
    by_hand = partial(_lamp_by_hand, table, name)
    return SpinCall("genie", title, spin_me("lamp"), wheel, partial(_lamp_outcomes, table), by_hand)


def _lamp_outcomes(table: Table, angle_deg: float, doubt_deg: float) -> list[Outcome]:
    wheel = table.calibration.layout.dial
    line_deg = LAMP_LINE_DEG if table.rules.lamp_on_line == "spin_again" else 0.0
    angles = probes(angle_deg, doubt_deg, wheel.edges_deg(line_deg))
    return [
        Outcome({"lamp": spaces[0]}, table.say(f"space.{spaces[0]}"), icon(spaces[0]), spaces)
        if len(spaces) == 1
        else Outcome(None, table.say("space.line"), dial(wheel, angle_deg))
        for spaces in dict.fromkeys(wheel.under(angle, line_deg) for angle in angles)
    ]


def _lamp_by_hand(table: Table, name: str, page: Page) -> Flow[Line | None]:
    options = [option(table, space, f"space.{space}", space) for space in LAMP_SPACES]
    title = table.say("hand.genie", name=name)
    space = yield from choose(replace(page, name="lamp_by_hand", title=title), options)
    return {"lamp": space} if space else None


def carpet_call(table: Table, state: State, name: str) -> SpinCall:
    return SpinCall(
        "carpet",
        table.say("spin.carpet", name=name),
        spin_me("carpet"),
        table.calibration.layout.board,
        partial(_carpet_outcomes, table, state),
        partial(_carpet_by_hand, table, state),
    )


def _line(landing: Landing) -> Line:
    return {"landing": {side: list(landing.at(side)) for side in SIDES}}


def playable(state: State, landing: Landing) -> Hashable:
    """What each rider may play. Two landings that agree in this need no question."""
    riders = zip(state.hands, state.seats, strict=True)
    return tuple(frozenset(hand) & frozenset(landing.at(side)) for hand, side in riders if side)


def _carpet_outcomes(
    table: Table, state: State, angle_deg: float, doubt_deg: float
) -> list[Outcome]:
    layout, line_deg = table.calibration.layout, table.rules.line_deg
    distinct: dict[Hashable, Landing] = {}
    for angle in probes(angle_deg, doubt_deg, layout.landing_edges_deg(line_deg)):
        landing = layout.landing_at(angle, line_deg)
        distinct.setdefault(playable(state, landing), landing)
    landings = distinct.values()
    sides = [side for side in _ridden(state) if len({each.at(side) for each in landings}) > 1]
    sides = sides or _ridden(state)
    return [
        Outcome(
            _line(each),
            table.say.listed([_place(table, each.at(side)) for side in sides]),
            tassels_picture(each, sides),
            effect,
        )
        for effect, each in distinct.items()
    ]


def _ridden(state: State) -> list[Side]:
    return [side for side in SIDES if side in state.seats]


def _place(table: Table, scenes: tuple[int, ...]) -> str:
    key = "place.scene" if len(scenes) == 1 else "place.line"
    return table.say(key, first=scenes[0], second=scenes[-1])


def _carpet_by_hand(table: Table, state: State, page: Page) -> Flow[Line | None]:
    """Only a side with a rider is asked about. The scenes come first, and then the lines."""
    order = table.calibration.layout.board.labels
    places = [
        *((scene,) for scene in sorted(order)),
        *zip(order, [*order[1:], order[0]], strict=True),
    ]
    options = [Option(place, _place(table, place), place_picture(place), False) for place in places]
    answers: list[tuple[int, ...]] = []
    for side in _ridden(state):
        question = replace(
            page,
            name="carpet_by_hand",
            title=table.say(f"hand.{side}"),
            news=News(table.say(f"hand.{side}_hint"), seat_sign(side)),
            strip=None,
            can_go_back=page.can_go_back or bool(answers),
        )
        if not (place := (yield from choose(question, options, answers[0] if answers else None))):
            return None
        answers.append(place)
    return _line(Landing(answers[0], answers[-1]))
