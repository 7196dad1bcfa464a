"""What an angle of the lamp or the carpet means."""

from collections.abc import Hashable, Sequence
from functools import partial
from itertools import pairwise

from companion.art.symbols import icon, spin_me
from companion.art.wheels import dial, dial_face
from companion.files.settings import HouseRules
from companion.play.plugin import Outcome, SpinCall
from companion.plugins.carpet import by_hand, showing
from companion.plugins.carpet.pictures import tassels_picture
from companion.plugins.carpet.story import place, ridden
from companion.wording import Words, listed, say
from firmware_bridge.spin import LAMP, SIGMAS
from game.carpet import Lamp, Landing, State
from game.carpet.layout import Layout
from game.carpet.moves import LAMP_SPACES, LampSpace, Side
from game.carpet.state import SCENES
from game.wheel import Wheel, candidates

LAMP_LINE_DEG = 0.25  # half the width of a printed line


def lamp_call(wheel: Wheel[LampSpace], rules: HouseRules, name: str) -> SpinCall:
    line_deg = LAMP_LINE_DEG if rules.lamp_on_line == "spin_again" else 0.0
    return SpinCall(
        LAMP,
        say("spin.genie", name=name),
        spin_me("lamp"),
        wheel,
        partial(_lamp_outcomes, wheel, line_deg),
        partial(by_hand.lamp, name),
        lambda: [(Lamp(space), say(f"space.{space}")) for space in LAMP_SPACES],
        say("hint.lamp"),
        say("spin.genie.brief", name=name),
        showing.spinning(dial_face(wheel.arcs())),
    )


def _lamp_outcomes(
    wheel: Wheel[LampSpace], line_deg: float, angle_deg: float, doubt_deg: float
) -> list[Outcome]:
    under = partial(wheel.under, line_deg=line_deg)
    angles = candidates(angle_deg, doubt_deg / SIGMAS, wheel.edges_deg(line_deg), under)
    return [
        Outcome(Lamp(spaces[0]), say(f"space.{spaces[0]}"), icon(spaces[0]), spaces)
        if len(spaces) == 1
        else Outcome(None, say("space.line"), dial(wheel, angle_deg))
        for spaces in map(under, angles)
    ]


def carpet_call(
    layout: Layout, rules: HouseRules, state: State, name: str, emblems: Sequence[int]
) -> SpinCall:
    return SpinCall(
        "carpet",
        say("spin.carpet", name=name),
        spin_me("carpet"),
        layout.board,
        partial(_carpet_outcomes, layout, rules.line_deg, state),
        partial(by_hand.landing, layout, rules.line_deg, state, name, emblems),
        partial(_every_landing, layout, rules.line_deg),
        say("hint.carpet"),
        say("spin.carpet.brief", name=name),
        showing.flying(emblems[state.turn]),
    )


def _every_landing(layout: Layout, line_deg: float) -> list[tuple[Landing, Words]]:
    return [
        (each, say("landed.apart", left=place(each.left, {}), right=place(each.right, {})))
        for each in by_hand.possible_landings(layout, line_deg)
    ]


def likely_landings(sides: Sequence[Side]) -> list[Landing]:
    """One for each way in which the telling may begin."""
    neighbours = [*pairwise([*SCENES, SCENES[0]])]
    together = [Landing((scene,), (scene,)) for scene in SCENES]
    if len(sides) == 1:
        return [*together, *(Landing(line, line) for line in neighbours)]
    apart = [Landing((left,), (right,)) for left, right in neighbours]
    return [*together, *apart, *(Landing(line, line[1:]) for line in neighbours)]


def playable(state: State, landing: Landing) -> Hashable:
    """What each rider may play. Two landings that agree in this need no question."""
    riders = zip(state.hands, state.seats, strict=True)
    return tuple(frozenset(hand) & frozenset(landing.at(side)) for hand, side in riders if side)


def _carpet_outcomes(
    layout: Layout, line_deg: float, state: State, angle_deg: float, doubt_deg: float
) -> list[Outcome]:
    def effect_at(angle: float) -> Hashable:
        return playable(state, layout.landing_at(angle, line_deg))

    angles = candidates(
        angle_deg, doubt_deg / SIGMAS, layout.landing_edges_deg(line_deg), effect_at, line_deg
    )
    distinct = {effect_at(angle): layout.landing_at(angle, line_deg) for angle in angles}
    landings = distinct.values()
    sides = [side for side in ridden(state) if len({each.at(side) for each in landings}) > 1]
    sides = sides or ridden(state)
    return [
        Outcome(
            each,
            listed([place(each.at(side), {}) for side in sides]),
            tassels_picture(each, sides),
            effect,
        )
        for effect, each in distinct.items()
    ]
