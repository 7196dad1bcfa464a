"""Magic Carpet's loops: each thing that hands must do."""

import math
from collections.abc import Sequence

from companion.art.animation import Place, Stage, looping
from companion.art.canvas import Picture
from companion.art.hands import PINCHING, Carry, burst, carry_out, carrying, flicking, hand
from companion.art.palette import AMBER, GLOW, GOLD, INK, PANEL, ROSE, SAND, SHADE, TEAL, WINE
from companion.art.players import pawn, portrait
from companion.art.scenes import scene
from companion.art.symbols import card, disc, icon, icon_svg, square, tint
from companion.art.wheels import NEEDLE, RIM, SIDE_COLOURS, dial_face, wedge
from companion.plugins.carpet.pictures import SEAT_PLACES, Riders, seat_sign
from game.carpet.layout import STAND_IN
from game.carpet.moves import SIDES, Side
from game.carpet.state import SCENES, WISH_TOKENS

LEFT, RIGHT = Place(46, 58, 80), Place(146, 54, 88)
FLIP_FRAMES = 8

CLIP = square(
    f'<path d="M22 14H78L70 78Q50 92 30 78Z" fill="{TEAL}" stroke="{INK}" stroke-width="6"/>'
    f'<path d="M38 34H62M40 52H60" stroke="{INK}" stroke-width="6"/>'
)
GENIE_CARD = square(
    f'<rect x="13" y="3" width="74" height="94" rx="11" fill="{PANEL}" stroke="{GOLD}" '
    f'stroke-width="4"/><g transform="translate(14 13) scale(0.72)">{icon_svg("genie")}</g>'
)
_COIN = f'<circle cx="50" cy="50" r="46" fill="{{}}" stroke="{AMBER}" stroke-width="5"/>'
WISH_UP = _COIN.format(WINE) + f'<g transform="translate(14 12) scale(0.72)">{icon_svg("wish")}</g>'
WISH_DOWN = (
    _COIN.format(SHADE) + f'<circle cx="50" cy="50" r="30" stroke="{GLOW}" stroke-width="3"/>'
)
_BOARD = square(
    "".join(
        f'<path d="{wedge(45 * n, 45, RIM)}" fill="{tint(n)}" stroke="{INK}" stroke-width="0.6"/>'
        for n in SCENES
    )
    + f'<circle cx="50" cy="50" r="{RIM}" stroke="{GOLD}" stroke-width="2"/>'
)
_ARM = (
    f'<path d="M34 50H80" stroke="{INK}" stroke-width="8"/>'
    f'<path d="M34 50H80" stroke="{GOLD}" stroke-width="5"/>'
    f"{disc(82, 50, 7, INK)}{disc(82, 50, 5.5, ROSE)}"
    f"{disc(50, 50, 7, INK)}{disc(50, 50, 5.5, AMBER)}"
    f'<path d="M13 33L10 25M35 33L38 25" stroke="{GOLD}" stroke-width="3"/>'
    f'<path d="M11 33H37V67H11Z" fill="{WINE}" stroke="{GOLD}" stroke-width="2"/>'
    f'<path d="M24 38L33 50L24 62L15 50Z" fill="{ROSE}"/>'
)


def flying(emblem: int) -> Picture:
    return flicking(_BOARD, _ARM, [(portrait(emblem), Place(24, 50, 20))])


def spinning(face: Picture | None = None) -> Picture:
    """The lamp, on its dial or on another `face`."""
    lamp = (
        f'<g transform="rotate(90 50 50) translate(12 12) scale(0.76)">{NEEDLE}</g>'
        f'{disc(50, 50, 19, SHADE)}<g transform="translate(68 32) scale(-0.36 0.36)">'
        f"{icon_svg('lamp')}</g>"
    )
    return flicking(face or dial_face(STAND_IN.dial.arcs()), lamp)


def _seat(carpet: Place, side: Side, riders: Riders = ()) -> Place:
    """Where a pawn stands on the first seat of this side that is free."""
    x, y = SEAT_PLACES[side][min(sum(each == side for each, _ in riders), 1)]
    return carpet.within(x, y - 10, 50)


def boarding(side: Side, emblem: int, others: Riders = ()) -> Picture:
    carry = Carry(pawn(emblem), (44, 66), _seat(RIGHT, side, others))
    return carrying([carry], [(seat_sign(side, others), RIGHT)])


def leaving(emblem: int, side: Side = "left", number: int | None = None) -> Picture:
    """Off the carpet, and onto the scene of this number if there is one."""
    seat = _seat(LEFT, side)
    onto = [(scene(number), Place(138, 54, 76))] if number else []
    carry = Carry(pawn(emblem), seat[:2], Place(170 if number else 150, 70, seat.side))
    return carrying([carry], [(seat_sign(side), LEFT), *onto])


def clipping(number: int, emblem: int) -> Picture:
    under = [(portrait(emblem), Place(20, 74, 34)), (scene(number), Place(132, 54, 84))]
    carry = Carry(card(number), (58, 68), Place(170, 68, 52))
    return carrying([carry], under, [(CLIP, Place(166, 42, 22))])


def passing(thing: Picture, giver: int | None, taker: int) -> Picture:
    """With no `giver`, it comes from beside the board."""
    source = _BOARD if giver is None else portrait(giver)
    under = [(source, Place(25, 62, 46)), (portrait(taker), Place(195, 62, 46))]
    return carrying([Carry(thing, (70, 66), Place(146, 66, 52))], under)


def _token_places(side: float = 46) -> list[Place]:
    return [Place(76 + 50 * n, 68, side) for n in range(WISH_TOKENS)]


def turning_a_token(emblem: int, face_up: int = WISH_TOKENS) -> Picture:
    """The last of those that are still `face_up`."""

    def draw(stage: Stage) -> None:
        stage.put(portrait(emblem), Place(24, 68, 42))
        places = _token_places()
        turned = places.pop(face_up - 1)
        for number, place in enumerate(places):
            stage.shape(WISH_UP if number < face_up - 1 else WISH_DOWN, place)
        share = round(stage.share(0.28, 0.68) * FLIP_FRAMES) / FLIP_FRAMES
        narrow, rise = max(abs(math.cos(math.pi * share)), 0.08), 14 * math.sin(math.pi * share)
        face = WISH_UP if share < 0.5 else WISH_DOWN
        if share == 1:
            burst(stage, turned._replace(side=42))
        stage.shape(
            f'<g transform="translate({50 - 50 * narrow:.1f} 0) scale({narrow:.2f} 1)">{face}</g>',
            turned._replace(y=turned.y - rise),
        )
        grip, away = (turned.x + 2, 48), (turned.x + 12, 38)
        x, y = stage.along((0, away), (0.2, grip), (0.74, grip), (0.9, away))
        hand(stage, PINCHING, (x, y - rise * 0.7), 46)

    return looping(draw, 3.2, 0.95)


def laying_tokens(emblem: int | None = None, face_up: int = WISH_TOKENS) -> Picture:
    faces = [square(WISH_UP if n < face_up else WISH_DOWN) for n in range(WISH_TOKENS)]
    owner = [] if emblem is None else [(portrait(emblem), Place(24, 24, 36))]
    carries = [Carry(each, (26, 70), to) for each, to in zip(faces, _token_places(), strict=True)]
    return carrying(carries, owner)


def laying_cards(emblem: int, hand_of_cards: Sequence[int]) -> Picture:
    step = min(136 / len(hand_of_cards), 42)
    side = min(step * 1.25, 50)
    carries = [
        Carry(card(number), (28, 74), Place(58 + step * (n + 0.5), 60 + 8 * (n % 2), side))
        for n, number in enumerate(hand_of_cards)
    ]
    return carrying(carries, [(portrait(emblem), Place(24, 24, 42))])


def readying_the_board() -> Picture:
    board = Place(100, 52, 90)
    clips = [board.within(*at, 24) for at in ((18, 46), (78, 72))]
    carries = [Carry(CLIP, (26, 42), each) for each in clips]
    return carrying([*carries, Carry(GENIE_CARD, (24, 74), Place(172, 66, 52))], [(_BOARD, board)])


def winning(emblem: int) -> Picture:
    """The cards leave, one by one. Then the Genie comes, and only then the crown."""
    carries = [
        Carry(card(3), (94, 72), Place(172, 44, 34)),
        Carry(card(7), (64, 72), Place(172, 82, 34)),
        Carry(GENIE_CARD, (100, 24), Place(72, 70, 46)),
    ]

    def draw(stage: Stage) -> None:
        stage.put(scene(3), Place(146, 40, 38))
        stage.put(scene(7), Place(146, 79, 38))
        winner = Place(25, 70, 44)
        if stage.time > 0.82:
            burst(stage, winner)
        stage.put(portrait(emblem), winner)
        if stage.time > 0.75:
            stage.put(icon("crown"), Place(*stage.along((0.75, (25, 18)), (0.82, (25, 36))), 36))
        carry_out(stage, carries, until=0.75)

    return looping(draw, 7.5, 0.95)


def tassels(riders: Riders, numbers: tuple[int, int] = (3, 4)) -> Picture:
    """The carpet lands across a line, and each side's riders follow their own tassel."""
    carpet = Place(110, 69, 60)
    places = {"left": Place(80, 19, 38), "right": Place(140, 19, 38)}

    def draw(stage: Stage) -> None:
        stage.backdrop(f'<path d="M110 2V98" stroke="{GLOW}" stroke-width="2"/>', 108, 112)
        landed = stage.share(0, 0.2) == 1
        lit: Side = "left" if stage.time < 0.6 else "right"
        for side, number, way in zip(SIDES, numbers, (-1, 1), strict=True):
            if landed and side in (lit, "left"):
                _follow(stage, side, way, number, [who for each, who in riders if each == side])
            stage.put(scene(number), places[side])
        x, y = stage.along((0, (32, 69)), (0.2, carpet[:2]), arc=8)
        stage.put(seat_sign(lit if landed else None, riders), Place(x, y, carpet.side))

    return looping(draw, 6.0, 0.9)


def _follow(stage: Stage, side: Side, way: int, number: int, emblems: Sequence[int]) -> None:
    """A frame in the tassel's colour, round its scene, its riders and the card that they need."""
    left = 110 + (3 if way > 0 else -107)
    stage.backdrop(
        f'<rect x="{left}" y="1.5" width="104" height="97" rx="9" fill="{SIDE_COLOURS[side]}" '
        f'fill-opacity=".16" stroke="{SIDE_COLOURS[side]}" stroke-width="2"/>'
        f'<path d="M{110 + 55 * way} 19H{110 + 66 * way}l{-4 * way} -4m0 8l{4 * way} -4" '
        f'stroke="{SAND}" stroke-width="2.5"/>',
        left - 2,
        left + 106,
    )
    stage.put(card(number), Place(110 + 86 * way, 24, 38))
    for row, emblem in enumerate(emblems):
        stage.put(portrait(emblem), Place(110 + (86 - 32 * row) * way, 66, 30))
