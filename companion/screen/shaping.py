"""Turns a line of text into placed glyphs, joined and ordered as its scripts need.

Lengths are in ems, and heights go up from the baseline.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import uharfbuzz as hb

from companion.screen.fonts import UNITS_PER_EM, font_for
from companion.text import JOINERS

NO_FONT_HAS_IT = "?"


class Run(NamedTuple):
    """Letters of one script and word. Each glyph is its number in the font, its x and its y."""

    font: hb.Font
    glyphs: tuple[tuple[int, float, float], ...]
    width: float
    top: float
    bottom: float


def can_draw(text: str) -> bool:
    return all(font_for(letters, script) for letters, script in _by_script(text))


def shaped(line: str, right_to_left: bool = False) -> list[Run]:
    """From left to right. The direction is the language's, whatever names the line holds."""
    if reads_leftwards(line):
        from bidi import get_display

        line = str(get_display(line, base_dir="R" if right_to_left else "L"))
    return [_run(letters, script) for letters, script in _by_script(line)]


def reads_leftwards(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)


def _by_script(text: str) -> Iterator[tuple[str, str]]:
    letters = script = ""
    for letter in text:
        own = _script(letter)
        if letters and own not in (script, "COMBINING"):
            yield letters, script
            letters = ""
        letters, script = letters + letter, script if letters else own
    if letters:
        yield letters, script


@lru_cache(maxsize=1024)
def _script(letter: str) -> str:
    """The first word of its name in Unicode, which for a letter is its script."""
    name = unicodedata.name(letter, "")
    if letter in JOINERS or name.startswith("VARIATION"):
        return "COMBINING"
    return "INDIC" if "INDIC DIGIT" in name else re.split("[ -]", name)[0]


@lru_cache(maxsize=256)
def _run(letters: str, script: str) -> Run:
    """`letters` are in the order in which they are seen, and HarfBuzz wants them as written."""
    font = font_for(letters, script)
    if font is None:
        return _run(NO_FONT_HAS_IT, _script(NO_FONT_HAS_IT))
    backwards = reads_leftwards(letters)
    buffer = hb.Buffer()
    buffer.add_str(letters[::-1] if backwards else letters)
    buffer.direction = "rtl" if backwards else "ltr"
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    glyphs, x, top, bottom = [], 0, 0, 0
    for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        across, up = x + place.x_offset, place.y_offset
        glyphs.append((glyph.codepoint, across / UNITS_PER_EM, up / UNITS_PER_EM))
        if ink := font.get_glyph_extents(glyph.codepoint):
            top = max(top, up + ink.y_bearing)
            bottom = min(bottom, up + ink.y_bearing + ink.height)
        x += place.x_advance
    return Run(font, tuple(glyphs), x / UNITS_PER_EM, top / UNITS_PER_EM, bottom / UNITS_PER_EM)
