"""A hand that shows what to do: it taps, flicks, and carries things from place to place."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from companion.art.animation import WIDTH, Place, Point, Stage, looping, slowing
from companion.art.canvas import Box, Canvas, Picture
from companion.art.palette import CREASE, GLOW, GOLD, MIST, PANEL, SAND, SKIN, TEAL, VIOLET
from companion.art.symbols import die, disc, square

HAND_SIDE = 50
CARRY_S = 3.0
OUTLINE = 5


def _hand(fingers: str, palm: str, creases: str, cuff: str) -> str:
    def flesh(colour: str, extra: int) -> str:
        return (
            f'<path d="{fingers}" stroke="{colour}" stroke-width="{13 + extra}"/>'
            f'<path d="{palm}" fill="{colour}" stroke="{colour}" stroke-width="{1 + extra}"/>'
        )

    return (
        f"{flesh(CREASE, OUTLINE)}{flesh(SKIN, 0)}"
        f'<path d="{creases}" stroke="{CREASE}" stroke-width="2"/>'
        f'<path d="{cuff}" fill="{VIOLET}" stroke="{SAND}" stroke-width="2.5"/>'
    )


class Pose(NamedTuple):
    """A drawing, and the point of it that touches things."""

    svg: str
    tip: Point


POINTING = Pose(
    _hand(
        "M40 11V56M53 42V58M66 46V60M78 52V64M42 76L20 55",
        "M34 55H84V66C84 80 78 84 76 88H44C40 82 34 76 34 66Z",
        "M46.5 42V54M59.5 45V56M72 50V59M33.5 56V64",
        "M40 85H80V97H40Z",
    ),
    (40, 5),
)
POINTING_LEFT = Pose(f'<g transform="rotate(-90 50 50)">{POINTING.svg}</g>', (5, 60))
PINCHING = Pose(
    _hand(
        "M60 30C36 28 20 40 15 64M66 54C54 68 42 74 29 75M64 22C48 12 30 14 19 27",
        "M50 24C62 14 72 18 80 16L90 38C82 44 80 58 64 62C52 60 46 44 50 24Z",
        "M52 23C40 22 31 25 24 31",
        "M74 11L86 5L98 38L87 44Z",
    ),
    (19, 72),
)
DOT = disc(50, 50, 45, MIST)
BURST = "".join(
    f'<path d="M50 4V17" stroke="{(GOLD, TEAL)[n % 2]}" stroke-width="4" '
    f'transform="rotate({n * 36} 50 50)"/>'
    for n in range(10)
)


def hand(stage: Stage, pose: Pose, at: Point, side: float = HAND_SIDE) -> None:
    """It keeps to the stage, and so may hold a thing lower down."""
    x, y = (each + (50 - tip) * side / 100 for each, tip in zip(at, pose.tip, strict=True))
    stage.shape(pose.svg, Place(min(x, WIDTH - side / 2), max(y, side * 0.42), side))


def burst(stage: Stage, place: Place) -> None:
    """Says that this is where it belongs."""
    stage.shape(BURST, place._replace(side=place.side * 1.35))


class Carry(NamedTuple):
    """The `thing` keeps the size of the place that it goes `to`."""

    thing: Picture
    start: Point
    to: Place


def _trail(stage: Stage, carry: Carry, arc: float) -> None:
    (x, y), to = carry.start, carry.to
    count = max(round(math.hypot(to.x - x, to.y - y) / 9), 2)
    for share in (n / count for n in range(1, count)):
        lift = arc * math.sin(math.pi * share)
        stage.shape(DOT, Place(x + (to.x - x) * share, y + (to.y - y) * share - lift, 2.9))


def carry_out(stage: Stage, carries: Sequence[Carry], until: float = 1.0, arc: float = 10) -> None:
    """The hand takes each thing in turn, and has done by `until`."""
    span, held = until / len(carries), None
    grips: list[tuple[float, Point]] = []
    for number, carry in enumerate(carries):
        begin, to = number * span, carry.to
        lifted, placed = begin + 0.25 * span, begin + 0.72 * span
        if begin <= stage.time < begin + span and (stage.time < placed or len(carries) == 1):
            _trail(stage, carry, arc)
        if placed <= stage.time < begin + span:
            burst(stage, to)
        x, y = stage.along((lifted, carry.start), (placed, to[:2]), arc=arc)
        grip = to.side * 0.16, -to.side * 0.24
        stage.put(carry.thing, Place(x, y, to.side))
        if lifted <= stage.time < placed:
            held = x + grip[0], y + grip[1]
        start, end = ((at[0] + grip[0], at[1] + grip[1]) for at in (carry.start, to))
        grips += [(lifted - 0.07 * span, start), (lifted, start), (placed + 0.07 * span, end)]
        grips.insert(-1, (placed, end))
    first, last = grips[0][1], grips[-1][1]
    rest = (0.0, (first[0] + 22, first[1] - 4)), *grips, (until, (last[0] + 22, last[1] - 4))
    if stage.time < until - 0.03:  # it leaves, so that nothing is hidden at rest
        hand(stage, PINCHING, held or stage.along(*rest))


def carrying(
    carries: Sequence[Carry],
    under: Sequence[tuple[Picture, Place]] = (),
    over: Sequence[tuple[Picture, Place]] = (),
) -> Picture:
    """With what lies `under` the things and `over` them. It rests with all in place."""

    def draw(stage: Stage) -> None:
        for picture, place in under:
            stage.put(picture, place)
        carry_out(stage, carries)
        for picture, place in over:
            stage.put(picture, place)

    return looping(draw, CARRY_S + 1.2 * (len(carries) - 1), 0.99)


def flicking(
    face: Picture, rotor_svg: str, riders: Sequence[tuple[Picture, Place]] = ()
) -> Picture:
    """A spinner from above, whose rotor is drawn with its handle to the right."""
    wheel = Place(92, 50, 98)
    swish = (
        f'<path d="M148 22Q158 48 148 76" stroke="{TEAL}" stroke-width="3"/>'
        f'<path d="M143 71L145 84L155 76Z" fill="{TEAL}" stroke="{TEAL}" stroke-width="2"/>'
    )

    def draw(stage: Stage) -> None:
        turned = 2 * math.tau * slowing(stage.share(0.3, 0.95))
        stage.put(face, wheel)
        stage.shape(rotor_svg, wheel, math.degrees(turned))
        cos, sin = math.cos(turned), math.sin(turned)
        for rider, (x, y, side) in riders:
            across, down = x - 50, y - 50
            at = 50 + across * cos - down * sin, 50 + across * sin + down * cos
            stage.put(rider, wheel.within(*at, side))
        if stage.time < 0.45:
            stage.backdrop(swish, 140, 160)
        away, ready, past = (166, 52), (122, 40), (128, 72)
        stops = (0, away), (0.16, ready), (0.28, ready), (0.35, past), (0.5, away)
        hand(stage, POINTING_LEFT, stage.along(*stops), 58)

    return looping(draw, 3.6, 0.27)


def tapping(choices: Sequence[Picture]) -> Picture:
    """The glow goes from one tile to the next, with a finger. It favours none of them."""
    tiles = [Place(110 + (n - (len(choices) - 1) / 2) * 56, 32, 50) for n in range(len(choices))]

    def draw(stage: Stage) -> None:
        stops = [
            ((number + moment) / len(tiles), (tile.x + 6, tile.y + lower))
            for number, tile in enumerate(tiles)
            for moment, lower in ((0.0, 21), (0.3, 12), (0.6, 21))
        ]
        for number, (choice, tile) in enumerate(zip(choices, tiles, strict=True)):
            is_lit = int(stage.time * len(tiles)) == number
            stage.canvas.panel(stage.box(tile), GLOW if is_lit else PANEL, GOLD if is_lit else None)
            stage.put(choice, tile._replace(side=40))
        hand(stage, POINTING, stage.along(*stops, (1.0, stops[0][1])))

    return looping(draw, 1.2 * len(tiles), 0.3 / len(tiles))


def pressed(sign: Picture) -> Picture:
    """For a real button: its own sign, with a finger that taps it."""

    def draw(canvas: Canvas, box: Box) -> None:
        box = box.fitted()
        sign(canvas, box.part(0, 0, 0.86, 0.86))
        lifted = abs(math.sin(12 * math.pi * canvas.progress(12.0)))
        square(POINTING.svg)(canvas, box.part(0.4 + 0.06 * lifted, 0.4 + 0.06 * lifted, 0.56, 0.56))

    return draw


def rolling(face: int) -> Picture:
    def draw(stage: Stage) -> None:
        shake = 4 * math.sin(stage.time * 75) * (stage.time < 0.3)
        flown = slowing(stage.share(0.3, 0.7))
        bounce = 24 * abs(math.cos(2.5 * math.pi * flown)) * (1 - flown)
        place = Place(150 - 84 * flown, 66 - bounce + shake, 44)
        if flown == 1:
            burst(stage, place)
        stage.put(die((face - 1 + round(6 * flown)) % 6 + 1), place)
        hand(stage, PINCHING, (160, 38 + shake))

    return looping(draw, 3.0, 0.8)
