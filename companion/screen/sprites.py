"""Shapes, photos and text as pixels, each made once and kept while there is room."""

import io
import math
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import pygame

Size = tuple[int, int]

# Small sprites and photos cost far more to make for their size, so others must not push them out.
SMALL_SHARE = 1 / 80  # of the screen
SMALL_SCREENFULS, LARGE_SCREENFULS, PHOTO_SCREENFULS = 1.0, 2.0, 1.25
MOST_SPRITES = 600
THUMBNAIL_SIDE, KEPT_THUMBNAILS = 136, 12  # four faces and eight scenes


class _Shelf:
    """Whatever has lain unused for longest goes first."""

    def __init__(self, pixels: float) -> None:
        self._sprites: OrderedDict[object, pygame.Surface] = OrderedDict()
        self._spare_pixels = pixels

    def find(self, key: object) -> pygame.Surface | None:
        if sprite := self._sprites.get(key):
            self._sprites.move_to_end(key)
        return sprite

    def keep(self, key: object, sprite: pygame.Surface) -> None:
        self._sprites[key] = sprite
        self._spare_pixels -= math.prod(sprite.get_size())
        while self._spare_pixels < 0 or len(self._sprites) > MOST_SPRITES:
            self._spare_pixels += math.prod(self._sprites.popitem(last=False)[1].get_size())


class Sprites:
    def __init__(self, screen: Size) -> None:
        pixels = math.prod(screen)
        self._largest_small = SMALL_SHARE * pixels
        self._small = _Shelf(SMALL_SCREENFULS * pixels)
        self._large = _Shelf(LARGE_SCREENFULS * pixels)
        self._photos = _Shelf(PHOTO_SCREENFULS * pixels)
        self._background: tuple[str, pygame.Surface] | None = None
        self._screen = screen

    def get(
        self, make: Callable[..., pygame.Surface], *details: Any, turns: bool = False
    ) -> pygame.Surface:
        """Unless it `turns`, SDL packs it into runs, which are smaller and far quicker to blit."""
        key = make, details, turns
        large = self._photos if make is cut_out else self._large
        if not (sprite := self._small.find(key) or large.find(key)):
            sprite = make(*details)
            sprite.set_alpha(255, 0 if turns else pygame.RLEACCEL)
            is_small = math.prod(sprite.get_size()) <= self._largest_small
            (self._small if is_small else large).keep(key, sprite)
        return sprite

    def background(self, svg: str) -> pygame.Surface:
        """It fills the screen and has nothing behind it, so it is copied, and not blended."""
        if not self._background or self._background[0] != svg:
            self._background = svg, rasterised(svg, self._screen)
            self._background[1].set_alpha(None)
        return self._background[1]


def rasterised(svg: str, size: Size) -> pygame.Surface:
    document = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}">'
        f'<g transform="scale({size[1] / 100})" fill="none" stroke-linecap="round" '
        f'stroke-linejoin="round">{svg}</g></svg>'
    )
    return _in_screen_order(pygame.image.load(io.BytesIO(document.encode()), "shape.svg"))


def cut_out(file: Path, size: Size, rounding: float) -> pygame.Surface:
    """A photo that has just been removed leaves its frame empty."""
    outline = f'<rect width="100" height="100" rx="{100 * rounding}" fill="#fff"/>'
    sprite = rasterised(outline, size)
    with suppress(OSError, pygame.error):
        photo = _thumbnail(file) if max(size) <= THUMBNAIL_SIDE else _decoded(file)
        sprite.blit(pygame.transform.smoothscale(photo, size), (0, 0), None, pygame.BLEND_RGB_MULT)
    return sprite


def unpack(file: Path) -> None:
    with suppress(OSError, pygame.error):
        _thumbnail(file)


def _decoded(file: Path) -> pygame.Surface:
    return _in_screen_order(pygame.image.load(file))


@lru_cache(maxsize=KEPT_THUMBNAILS)
def _thumbnail(file: Path) -> pygame.Surface:
    """A face is wanted in many small sizes, and decoding is most of the work."""
    return pygame.transform.smoothscale(_decoded(file), (THUMBNAIL_SIDE, THUMBNAIL_SIDE))


def _in_screen_order(image: pygame.Surface) -> pygame.Surface:
    """Of the channels, which blits several times faster. `convert` would need a display."""
    sprite = pygame.Surface(image.get_size(), pygame.SRCALPHA, 32)
    image.set_alpha(None)
    sprite.blit(image, (0, 0))
    return sprite
