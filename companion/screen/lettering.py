"""Sets text into a box: wrapped, shrunk to fit, and in a font that has its letters."""

import re
from functools import lru_cache

import pygame
from font_fredoka_one import FredokaOne

from companion.art.canvas import Align
from companion.text import printable

SHRINK = 0.92
LINE_SPACING = 1.08
ALIGNMENTS = {"left": 0.0, "centre": 0.5, "right": 1.0}
NO_SUCH_LETTER = "\ue000"
_PIECES = re.compile(r" ?[^ /-]*[/-]| ?[^ /-]+")  # a line may break at a space, slash or hyphen


@lru_cache(maxsize=32)
def _font(pixels: int, plain: bool) -> pygame.font.Font:
    pygame.font.init()
    # pygame draws its own font at about two thirds of the size that is asked for.
    return (
        pygame.font.Font(None, round(pixels * 1.4))
        if plain
        else pygame.font.Font(FredokaOne, pixels)
    )


@lru_cache(maxsize=512)
def _is_missing(letter: str) -> bool:
    font = _font(40, False)
    return not letter.isascii() and font.metrics(letter)[0] in (None, *font.metrics(NO_SUCH_LETTER))


def _wrapped(text: str, font: pygame.font.Font, width: int) -> list[str]:
    lines: list[str] = []
    for piece in _PIECES.findall(" ".join(text.split())):
        if lines and font.size(lines[-1] + piece)[0] <= width:
            lines[-1] += piece
        else:
            lines.append(piece.lstrip())
    return lines


def _cut(line: str, font: pygame.font.Font, width: int, more: bool) -> str:
    if not more and font.size(line)[0] <= width:
        return line
    while len(line) > 1 and font.size(line + "…")[0] > width:
        line = line[:-1]
    return line + "…"


def lettered(
    text: str, size: tuple[int, int], pixels: range, colour: str, align: Align
) -> pygame.Surface:
    """In the largest of `pixels` that fits. What the smallest cannot hold ends in an ellipsis."""
    text, (width, height), tall = printable(text), size, pixels[-1]
    plain = any(map(_is_missing, text))
    while True:
        font, step = _font(tall, plain), round(tall * LINE_SPACING)
        lines, room = _wrapped(text, font, width), max(round(height * LINE_SPACING) // step, 1)
        fits = len(lines) <= room and all(font.size(line)[0] <= width for line in lines)
        if fits or tall <= pixels[0]:
            break
        tall = max(int(tall * SHRINK), pixels[0])
    shown = [
        font.render(_cut(line, font, width, number == room < len(lines)), True, colour)
        for number, line in enumerate(lines[:room], start=1)
    ]
    widest = max((line.get_width() for line in shown), default=1)
    sheet = pygame.Surface(
        (widest, step * max(len(shown) - 1, 0) + font.get_height()), pygame.SRCALPHA, 32
    )
    for number, line in enumerate(shown):
        sheet.blit(line, (round((widest - line.get_width()) * ALIGNMENTS[align]), number * step))
    return sheet
