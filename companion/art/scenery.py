"""The large pictures: the night sky, the title and the winner's celebration."""

import math
from collections.abc import Sequence
from functools import cache
from random import Random

from companion.art.canvas import Box, Canvas, Picture
from companion.art.palette import DUSK, GLOW, GOLD, MIST, NIGHT, ROSE, SAND, TEAL, VIOLET
from companion.art.players import COLOURS, portrait
from companion.art.symbols import disc, icon, icon_svg
from companion.wording import Words

STARS = 46
TOWN_HEIGHT = 60
CONFETTI = 36
CELEBRATION_S = 5.0


@cache
def _sky(width: float) -> str:
    rng = Random("stars")
    stars = "".join(
        disc(rng.uniform(0, width), rng.uniform(0, 80), rng.uniform(0.15, 0.4), MIST)
        for _ in range(STARS)
    )
    return (
        '<defs><linearGradient id="sky" gradientUnits="userSpaceOnUse" x1="0" y1="0" x2="0" '
        f'y2="100"><stop offset="0" stop-color="{NIGHT}"/><stop offset="1" stop-color="{DUSK}"/>'
        f'</linearGradient></defs><rect x="-1" y="-1" width="{width + 2:.1f}" height="102" '
        f'fill="url(#sky)"/>{stars}'
    )


@cache
def _town(width: float) -> str:
    rng, domes, x = Random("town"), "", -10.0
    while x < width:
        span, top = rng.uniform(18, 46), rng.uniform(50, 80)
        domes += (
            f"M{x:.1f} 100V{top:.1f}c{-span / 5:.1f} {-span / 2:.1f} {span / 2:.1f} "
            f"{-span / 2:.1f} {span / 2:.1f} {-span:.1f}c0 {span / 2:.1f} {span * 0.7:.1f} "
            f"{span / 2:.1f} {span / 2:.1f} {span:.1f}V100Z"
        )
        x += span + rng.uniform(2, 18)
    return f'<path d="{domes}" fill="{NIGHT}"/>'


def draw_night(canvas: Canvas, box: Box, with_town: bool) -> None:
    canvas.shape(_sky(100 * box.width / box.height), box)
    if with_town:
        _, horizon = box.split_y(-TOWN_HEIGHT)
        canvas.shape(_town(100 * box.width / TOWN_HEIGHT), horizon)


def title_picture() -> Picture:
    crescent = f'<path d="M58 14A37 37 0 1 0 85 62A29 29 0 0 1 58 14Z" fill="{SAND}"/>'
    trail = "".join(
        disc(8 + 9 * n, 78 - 34 * math.sin(n / 7) + 5 * (n % 2), 0.8 + n / 7, GOLD)
        for n in range(12)
    )

    def draw(canvas: Canvas, box: Box) -> None:
        glide = (1 - canvas.progress(0.7)) ** 3
        if box.width < box.height:
            return draw_upright(canvas, box.fitted(0.66), glide)
        box = box.fitted(2.6)
        canvas.shape(crescent, box.part(0.08, 0.02, 0.14, 0.36).fitted())
        canvas.shape(trail, box)
        icon("palace")(canvas, box.part(0.72, 0.26, 0.28, 0.72))
        icon("carpet")(canvas, box.part(0.36 - 0.3 * glide, 0.2 + 0.1 * glide, 0.34, 0.8))
        icon("lamp")(canvas, box.part(0.43 - 0.3 * glide, 0.04 + 0.1 * glide, 0.22, 0.58))
        return None

    def draw_upright(canvas: Canvas, box: Box, glide: float) -> None:
        canvas.shape(crescent, box.part(0.02, 0.01, 0.3, 0.2).fitted())
        icon("palace")(canvas, box.part(0.2, 0.6, 0.6, 0.4))
        icon("carpet")(canvas, box.part(0.2 - 0.2 * glide, 0.16, 0.72, 0.48))
        icon("lamp")(canvas, box.part(0.33 - 0.2 * glide, 0.07, 0.5, 0.33))

    return draw


def honours(winner: int, highlights: Sequence[tuple[int, Words]]) -> Picture:
    """The celebration, beside a line for each player's emblem."""

    def draw(canvas: Canvas, box: Box) -> None:
        left, right = box.split_x(box.width * 0.36)
        celebration(winner)(canvas, left)
        right = right.centred(right.width, min(right.height, 36 * len(highlights)))
        for (emblem, words), cell in zip(highlights, right.grid(1, len(highlights)), strict=True):
            face, line = cell.inset(1).split_x(cell.height + 3)
            portrait(emblem)(canvas, face.split_x(cell.height - 2)[0])
            canvas.text(words, line, 14, align="left")

    return draw


def celebration(emblem: int) -> Picture:
    rays = "".join(
        f'<path d="M50 50L44 1H56Z" fill="{GLOW}" opacity=".7" transform="rotate({n * 30} 50 50)"/>'
        for n in range(12)
    )
    rng, colours = Random("confetti"), (GOLD, ROSE, TEAL, VIOLET, COLOURS[emblem])
    stars = [icon_svg("sparkle").replace(GOLD, colour) for colour in colours]
    confetti = [(rng.random(), rng.random(), rng.choice(stars)) for _ in range(CONFETTI)]

    def draw(canvas: Canvas, box: Box) -> None:
        share, middle = canvas.progress(CELEBRATION_S), box.fitted()
        fallen = 2 * (1 - (1 - share) ** 2)
        for number, (x, y, star) in enumerate(confetti):
            spot = box.part(0.03 + 0.94 * x, 0.05 + 0.9 * ((y + fallen) % 1), 0, 0)
            canvas.shape(star, Box.around(spot.x, spot.y, 7 + 3 * (number % 3)))
        canvas.shape(rays, middle.inset(-middle.width * 0.08))
        bounce = 0.08 * abs(math.sin(share * 8 * math.pi)) * (1 - share)
        portrait(emblem)(canvas, middle.part(0.2, 0.32 - bounce, 0.6, 0.6))
        icon("crown")(canvas, middle.part(0.29, 0.01 - bounce, 0.42, 0.42))

    return draw
