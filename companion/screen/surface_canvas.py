"""The canvas on a pygame surface. Every shape is rasterised once, smoothly, and then reused."""

import copy
import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from pathlib import Path

import pygame

from companion.art.album import Album
from companion.art.canvas import Align, Box
from companion.art.palette import SAND
from companion.art.symbols import disc
from companion.screen.lettering import ALIGNMENTS, lettered
from companion.screen.repainting import Repainter, Stroke
from companion.screen.shaping import can_draw
from companion.screen.sprites import Sprites, cut_out, rasterised, unpack
from companion.screen.timing import Timed
from companion.wording import Wording, Words

SMALLEST = 320, 240
SMALLEST_TEXT = 9
BORDER = 2
TURNING_MARGIN = 8  # pixels that rotozoom may add to a sprite's diagonal


class SurfaceCanvas(Timed):
    """What is drawn is only noted, until `frame` paints it."""

    def __init__(self, size: tuple[int, int], wording: Wording) -> None:
        super().__init__()
        self.wording, self.size, self.album = wording, size, Album()
        self._surface = pygame.Surface(size, 0, 32)
        self._repainter, self._strokes = Repainter(self._surface), list[Stroke]()
        self.scale = min(size[0] / SMALLEST[0], size[1] / SMALLEST[1])
        self.box = Box(0, 0, size[0] / self.scale, size[1] / self.scale)
        self._stand_ins: list[tuple[str, str]] = []
        self._sprites = Sprites(size)
        self._is_scrap = False

    def spell(self, emblems: Mapping[str, str]) -> None:
        """`emblems` has what to call each player whose name turns out to be in no font."""
        longest_first = sorted(emblems, key=len, reverse=True)
        self._stand_ins = [(name, emblems[name]) for name in longest_first if not can_draw(name)]

    def _pixels(self, box: Box) -> tuple[int, int]:
        return max(round(box.width * self.scale), 1), max(round(box.height * self.scale), 1)

    def begin(self, now_s: float, page_age_s: float) -> None:
        super().begin(now_s, page_age_s)
        self._strokes = []

    def frame(self) -> pygame.Surface:
        """All that was drawn since the last frame. The surface is reused, and not to be changed."""
        strokes, self._strokes = self._strokes, []
        self._repainter.repaint(strokes)
        return self._surface

    def rehearse(self, draw: Callable[["SurfaceCanvas"], object]) -> Iterator[None]:
        """Makes, one at each step, the sprites that a first frame will need. It shows nothing."""
        scrap = copy.copy(self)
        scrap._is_scrap = True
        scrap.begin(0.0, 0.0)
        draw(scrap)
        for stroke in scrap._strokes:
            yield
            self._dab(stroke)

    def _dab(self, stroke: Stroke) -> None:
        """SDL packs a sprite when it first lands here, so one pixel is painted and put back."""
        surface = self._surface
        dot = pygame.Rect(stroke.area.center, (1, 1)).clamp(surface.get_rect())
        was = surface.get_at(dot.topleft)
        surface.set_clip(dot)
        try:
            stroke.paint()
        finally:
            surface.set_at(dot.topleft, was)
            surface.set_clip(None)

    def unpack_photos(self) -> Iterator[None]:
        for file in *self.album.faces.values(), *self.album.scenes.values():
            yield
            unpack(file)

    def _area(self, size: tuple[int, int], box: Box, across: float = 0.5) -> pygame.Rect:
        x = (box.x + box.width * across) * self.scale - size[0] * across
        return pygame.Rect((round(x), round(box.centre[1] * self.scale - size[1] / 2)), size)

    def _note(self, look: Hashable, area: pygame.Rect, paint: Callable[[], object]) -> None:
        self._strokes.append(Stroke((look, *area), area, paint))

    def wash(self, colour: str, blend: int = 0) -> None:
        whole = self._surface.get_rect()
        self._note((colour, blend), whole, lambda: self._surface.fill(colour, whole, blend))

    def shape(self, svg: str, box: Box, turned_deg: float = 0.0) -> None:
        size, turned_deg = self._pixels(box), turned_deg % 360
        is_background = size == self.size and not self._strokes

        def paint() -> None:
            if is_background:
                sprite = self._sprites.background(svg)
            elif turned_deg:
                upright = self._sprites.get(rasterised, svg, size, turns=True)
                sprite = pygame.transform.rotozoom(upright, -turned_deg, 1.0)
            else:
                sprite = self._sprites.get(rasterised, svg, size)
            self._surface.blit(sprite, self._area(sprite.get_size(), box))

        sweep = math.ceil(math.hypot(*size)) + TURNING_MARGIN
        area = self._area((sweep, sweep) if turned_deg else size, box)
        self._note((svg, box, turned_deg), area, paint)

    def panel(self, box: Box, fill: str, border: str | None = None, radius: float = 7) -> None:
        whole = pygame.Rect(
            (round(box.x * self.scale), round(box.y * self.scale)), self._pixels(box)
        )
        details = fill, border, radius
        self._note(details, whole, lambda: self._paint_panel(whole, *details))

    def _paint_panel(
        self, whole: pygame.Rect, fill: str, border: str | None, radius: float
    ) -> None:
        """Only the corners are rasterised. The rest is filled, which is many times quicker."""
        corner = max(min(round(radius * self.scale), min(whole.size) // 2), 1)
        edge = min(max(round(BORDER * self.scale), 1), (corner + 2) // 3) if border else 0
        ring = disc(50, 50, 50, border) if border else ""
        svg = ring + disc(50, 50, 50 - 50 * edge / corner, fill)
        round_sprite = self._sprites.get(rasterised, svg, (2 * corner, 2 * corner))
        for x, left in (whole.left, 0), (whole.right - corner, corner):
            for y, top in (whole.top, 0), (whole.bottom - corner, corner):
                self._surface.blit(round_sprite, (x, y), (left, top, corner, corner))
        tall, wide = whole.inflate(-2 * corner, 0), whole.inflate(0, -2 * corner)
        self._surface.fill(fill, tall)
        for x in whole.left, tall.right:
            self._surface.fill(fill, (x, wide.y, corner, wide.height))
        if border:
            for x, y in whole.topleft, (whole.right - edge, whole.bottom - edge):
                self._surface.fill(border, (x, wide.y, edge, wide.height))
                self._surface.fill(border, (tall.x, y, tall.width, edge))

    def photo(self, file: Path, box: Box, rounding: float) -> None:
        look = file, self._pixels(box), rounding
        area = self._area(self._pixels(box), box)
        self._note(look, area, lambda: self._surface.blit(self._sprites.get(cut_out, *look), area))

    def text(
        self, words: Words, box: Box, size: float, colour: str = SAND, align: Align = "centre"
    ) -> None:
        text, pixels = self.wording(words), type_sizes(size, self.scale)
        for name, emblem in self._stand_ins:
            text = text.replace(self.wording(name), self.wording(emblem))
        details = (text, self._pixels(box), pixels, colour, align, self.wording.is_right_to_left)
        if self._is_scrap:  # lettering is slow, and so waits for a step of its own
            dot = pygame.Rect(0, 0, 1, 1)
            self._note(
                details, dot, lambda: self._surface.blit(self._sprites.get(lettered, *details), dot)
            )
            return
        sprite = self._sprites.get(lettered, *details)
        area = self._area(sprite.get_size(), box, ALIGNMENTS[align])
        self._note(details, area, lambda: self._surface.blit(sprite, area))


def type_sizes(size: float, scale: float = 1.0) -> range:
    """In pixels, from the smallest that it may shrink to."""
    tallest = max(round(size * scale), 4)
    return range(min(round(SMALLEST_TEXT * scale), tallest), tallest + 1)
