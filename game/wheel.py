"""A ring of spaces of any order and width: the lamp's dial, or the scenes of the board."""

import math
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Generic, TypeVar

from game.errors import RuleError

LabelT = TypeVar("LabelT")

FULL_TURN_DEG = 360.0
WIDTH_SLACK_DEG = 0.5  # widths written with one decimal do not add up exactly
NARROWEST_SPACE_DEG = 5.0
MOST_SPACES = 24

SURE = 0.99  # under this chance of being right, the family is asked
UNLIKELY = 0.001
HAIR_DEG, LINE_SHARE = 0.25, 2 / 3


@dataclass(frozen=True)
class Wheel(Generic[LabelT]):
    """Spaces clockwise from 0°, each a label and a width in degrees."""

    spaces: tuple[tuple[LabelT, float], ...]

    def __post_init__(self) -> None:
        if not 2 <= len(self.spaces) <= MOST_SPACES:
            raise RuleError(
                f"a wheel needs 2 to {MOST_SPACES} spaces, not {len(self.spaces)}",
                "wheel_size",
                most=MOST_SPACES,
            )
        for number, (label, width_deg) in enumerate(self.spaces, start=1):
            if not width_deg >= NARROWEST_SPACE_DEG:
                raise RuleError(
                    f"space {number} ({label}) is {width_deg:g}° wide; "
                    f"make it at least {NARROWEST_SPACE_DEG:g}°",
                    "narrow",
                    number=number,
                    degrees=NARROWEST_SPACE_DEG,
                )
        if abs(sum(self.widths_deg) - FULL_TURN_DEG) > WIDTH_SLACK_DEG:
            total_deg = sum(self.widths_deg)
            message = f"the widths add up to {total_deg:g}°; make them 360°"
            raise RuleError(message, "widths", degrees=total_deg)

    @classmethod
    def even(cls, labels: Sequence[LabelT]) -> "Wheel[LabelT]":
        return cls(tuple((label, FULL_TURN_DEG / len(labels)) for label in labels))

    @property
    def labels(self) -> list[LabelT]:
        return [label for label, _ in self.spaces]

    @property
    def widths_deg(self) -> list[float]:
        return [width_deg for _, width_deg in self.spaces]

    @property
    def lines_deg(self) -> list[float]:
        """Where each space begins."""
        return list(self._lines_deg)

    @cached_property
    def _lines_deg(self) -> tuple[float, ...]:
        return tuple(accumulate(self.widths_deg[:-1], initial=0.0))

    def arcs(self) -> Iterator[tuple[LabelT, float, float]]:
        """Each space's label, beginning and width."""
        return zip(self.labels, self.lines_deg, self.widths_deg, strict=True)

    def index_at(self, angle_deg: float) -> int:
        return bisect_right(self._lines_deg, angle_deg % FULL_TURN_DEG) - 1

    def under(self, angle_deg: float, line_deg: float = 0.0) -> tuple[LabelT, ...]:
        """The label under a pointer, or both when it is within `line_deg` of a dividing line."""
        before = self.spaces[self.index_at(angle_deg - line_deg)][0]
        after = self.spaces[self.index_at(angle_deg + line_deg)][0]
        return (before,) if before == after else (before, after)

    def edges_deg(self, line_deg: float) -> list[float]:
        """Every angle at which `under` may change."""
        return [line + side for line in self.lines_deg for side in (-line_deg, line_deg)]


def between(edges_deg: Sequence[float]) -> list[float]:
    """An angle in each stretch from one edge to the next, clockwise."""
    cuts = sorted({0.0, FULL_TURN_DEG, *(edge % FULL_TURN_DEG for edge in edges_deg)})
    return [(low + high) / 2 for low, high in pairwise(cuts)]


def chances(
    angle_deg: float,
    sigma_deg: float,
    edges_deg: Sequence[float],
    meaning: Callable[[float], Hashable],
    line_deg: float = 0.0,
) -> list[tuple[float, float]]:
    """For each thing that a reading may mean, an angle that means it, and its chance.

    The reading's own meaning comes first. Each has the benefit of what no eye can tell: a hair's
    breadth, or most of the `line_deg` within which a pointer is ruled to be on a line.
    """
    if sigma_deg <= 0:
        return [(angle_deg, 1.0)]

    def below(offset_deg: float) -> float:
        return (1 + math.erf(offset_deg / sigma_deg / math.sqrt(2))) / 2

    own, benefit_deg = meaning(angle_deg), max(HAIR_DEG, LINE_SHARE * line_deg)
    cuts = sorted({-180, 180, *((edge - angle_deg + 180) % 360 - 180 for edge in edges_deg)})
    found = {own: [angle_deg, 0.0]}
    for low, high in sorted(pairwise(cuts), key=lambda ends: abs(sum(ends))):
        if below(high) - below(low) > UNLIKELY / 10:
            middle_deg = angle_deg + (low + high) / 2
            further = [each + math.copysign(benefit_deg, each) for each in (low, high)]
            chance = below(further[1]) - below(further[0])
            found.setdefault(meaning(middle_deg), [middle_deg, 0.0])[1] += chance
    return [(angle, chance) for angle, chance in found.values()]


def candidates(
    angle_deg: float,
    sigma_deg: float,
    edges_deg: Sequence[float],
    meaning: Callable[[float], Hashable],
    line_deg: float = 0.0,
) -> list[float]:
    """The angle alone if it is sure enough. Otherwise also one for each other likely meaning."""
    (_, chance), *others = chances(angle_deg, sigma_deg, edges_deg, meaning, line_deg)
    return [angle_deg, *(angle for angle, each in others if chance < SURE and each > UNLIKELY)]
