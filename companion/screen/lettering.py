"""Sets text into a box: wrapped, shrunk to fit, and with no part of a letter cut off."""

import math
import re
from bisect import bisect_right
from typing import NamedTuple

import pygame
import uharfbuzz as hb

from companion.art.canvas import Align
from companion.screen.fonts import UNITS_PER_EM
from companion.screen.shaping import Run, shaped
from companion.text import printable

SHRINK = 0.92
LINE_SPACING = 1.08  # in ems, unless the letters are taller
MIDDLE = 0.36  # of a capital, in ems above the baseline
ALIGNMENTS = {"left": 0.0, "centre": 0.5, "right": 1.0}
# A line may break at a space, a slash or a word's hyphen, and before a Chinese or Japanese letter.
_UNSPACED = "\u3041-\u30fa\u3400-\u9fff"
_PIECES = re.compile(rf" ?-*[^ /-][^ /{_UNSPACED}-]*[/-]?| ?[/-]")
_KEPT_TOGETHER = re.compile(" (?=[!?:;»%])|(?<=«) ")  # French sets these signs off by a space


class Setting(NamedTuple):
    """Lines of type `tall` pixels high and `step` apart. One that `is_cut` has an ellipsis."""

    lines: list[str]
    tall: int
    step: int
    is_cut: bool


def set_in(text: str, size: tuple[int, int], pixels: range) -> Setting:
    """In the largest of `pixels` that fits."""
    text = _KEPT_TOGETHER.sub("\N{NO-BREAK SPACE}", " ".join(printable(text).split()))
    (width, height), tall, runs = size, pixels[-1], shaped(text)
    pieces = [(piece, _width(piece)) for piece in _PIECES.findall(text)]
    ink = max((run.top for run in runs), default=0) - min((run.bottom for run in runs), default=0)
    while True:
        step, ems = round(tall * max(LINE_SPACING, ink)), width / tall
        lines, room = _wrapped(pieces, ems), round(height * LINE_SPACING) // step
        fits = len(lines) <= max(room, tall * ink <= height) and all(w <= ems for _, w in lines)
        if fits or tall <= pixels[0]:
            break
        tall = max(int(tall * SHRINK), pixels[0])
    room = max(room, 1)
    shown = [
        _cut(line, ems) if wide > ems or number == room < len(lines) else line
        for number, (line, wide) in enumerate(lines[:room], start=1)
    ]
    return Setting(shown, tall, step, shown != [line for line, _ in lines])


def lettered(
    text: str,
    size: tuple[int, int],
    pixels: range,
    colour: str,
    align: Align,
    right_to_left: bool = False,
) -> pygame.Surface:
    lines, tall, step, _ = set_in(text, size, pixels)
    return _drawn([shaped(line, right_to_left) for line in lines], tall, step, colour, align)


def _width(text: str) -> float:
    return sum(run.width for run in shaped(text))


def _wrapped(pieces: list[tuple[str, float]], ems: float) -> list[tuple[str, float]]:
    lines: list[tuple[str, float]] = []
    for piece, width in pieces:
        if lines and lines[-1][1] + width <= ems:
            lines[-1] = lines[-1][0] + piece, lines[-1][1] + width
        else:
            lines.append((piece.lstrip(), _width(piece.lstrip())))
    return lines


def _cut(line: str, ems: float) -> str:
    kept = bisect_right(range(1, len(line) + 1), ems, key=lambda n: _width(line[:n] + "…"))
    return line[: max(kept, 1)] + "…"


def _drawn(
    lines: list[list[Run]], tall: int, step: int, colour: str, align: Align
) -> pygame.Surface:
    """The sheet's middle is that of the lines, however far their accents and tails reach."""
    widths = [tall * sum(run.width for run in line) for line in lines]
    widest, scale, pen = max(widths, default=0), tall / UNITS_PER_EM, hb.RasterDraw()
    for number, line in enumerate(lines):
        left = (widest - widths[number]) * ALIGNMENTS[align]
        for run in line:
            for glyph, x, y in run.glyphs:
                pen.transform = scale, 0, 0, -scale, left + x * tall, number * step - y * tall
                pen.draw_glyph(run.font, glyph)
            left += run.width * tall
    image = pen.render()
    x, y, across, down, stride = image.extents
    if not across * down:
        return pygame.Surface((1, 1), pygame.SRCALPHA, 32)
    dots = bytearray(bytes(tuple(pygame.Color(colour))) * (stride * down))
    dots[3::4] = image.buffer
    middle = round(step * (len(lines) - 1) / 2 - MIDDLE * tall)
    half = max(middle - y, y + down - middle)
    whole_width = max(math.ceil(widest), x + across) - min(x, 0)
    sheet = pygame.Surface((whole_width, 2 * half), pygame.SRCALPHA, 32)
    ink = pygame.image.frombuffer(dots, (stride, down), "RGBA")
    ink.set_alpha(None)  # it is copied, which is far quicker than blending it with nothing
    sheet.blit(ink, (max(x, 0), half + y - middle))
    return sheet
