"""Short loops, drawn as functions of time. They rest after a while, so an idle page is free."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from companion.art.canvas import Box, Canvas, Picture

WIDTH, HEIGHT = 220, 100
PLAYS_FOR_S = 20.0

Point = tuple[float, float]


class Place(NamedTuple):
    """A square on the stage, by its centre."""

    x: float
    y: float
    side: float

    def within(self, x: float, y: float, side: float) -> "Place":
        """A square on a picture that fills this one, in that picture's own 100 by 100."""
        scale = self.side / 100
        return Place(self.x + (x - 50) * scale, self.y + (y - 50) * scale, side * scale)


class Stage:
    """`WIDTH` by `HEIGHT` on any screen. `time` goes from 0 to 1 in each round of the loop.

    A shape is rasterised once for each size, so things move and turn here but never grow.
    """

    def __init__(self, canvas: Canvas, box: Box, time: float) -> None:
        self.canvas, self.time = canvas, time
        self._box = box.fitted(WIDTH / HEIGHT)

    def box(self, place: Place) -> Box:
        unit = self._box.height / HEIGHT
        return Box.around(
            self._box.x + place.x * unit, self._box.y + place.y * unit, place.side * unit
        )

    def put(self, picture: Picture, place: Place) -> None:
        picture(self.canvas, self.box(place))

    def shape(self, svg: str, place: Place, turned_deg: float = 0.0) -> None:
        self.canvas.shape(svg, self.box(place), turned_deg)

    def backdrop(self, svg: str, left: float, right: float) -> None:
        """In the stage's own units. It lies between `left` and `right`, and only that is drawn."""
        strip = self._box.part(left / WIDTH, 0, (right - left) / WIDTH, 1)
        self.canvas.shape(f'<g transform="translate({-left} 0)">{svg}</g>', strip)

    def share(self, begin: float, end: float) -> float:
        """How much of this part of the round has passed."""
        return min(max((self.time - begin) / (end - begin), 0.0), 1.0)

    def along(self, *stops: tuple[float, Point], arc: float = 0.0) -> Point:
        """The way from each timed point to the next, eased, and lifted by `arc` on the way."""
        for (begin, (x, y)), (end, (to_x, to_y)) in pairwise(stops):
            if self.time < end:
                share = (1 - math.cos(math.pi * self.share(begin, end))) / 2
                lift = arc * math.sin(math.pi * share) * ((x, y) != (to_x, to_y))
                return x + (to_x - x) * share, y + (to_y - y) * share - lift
        return stops[-1][1]


def looping(draw: Callable[[Stage], None], round_s: float, rests_at: float) -> Picture:
    """It stops at `rests_at`, the moment that says most as a still picture."""
    rounds = math.floor(PLAYS_FOR_S / round_s) + rests_at

    def picture(canvas: Canvas, box: Box) -> None:
        draw(Stage(canvas, box, canvas.progress(rounds * round_s) * rounds % 1))

    return picture


def slowing(share: float) -> float:
    """The way gone by something that coasts to a stop."""
    return 1 - (1 - share) ** 2
