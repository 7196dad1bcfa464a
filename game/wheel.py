"""A ring of spaces of any order and width: the lamp's dial, or the scenes of the board."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Generic, TypeVar

from game.errors import RuleError

LabelT = TypeVar("LabelT")

FULL_TURN_DEG = 360.0
WIDTH_SLACK_DEG = 0.5  # widths written with one decimal do not add up exactly
NARROWEST_SPACE_DEG = 5.0
MOST_SPACES = 24


@dataclass(frozen=True)
class Wheel(Generic[LabelT]):
    """Spaces clockwise from 0°, each a label and a width in degrees."""

    spaces: tuple[tuple[LabelT, float], ...]

    def __post_init__(self) -> None:
        if not 2 <= len(self.spaces) <= MOST_SPACES:
            raise RuleError(f"a wheel needs 2 to {MOST_SPACES} spaces, not {len(self.spaces)}")
        for number, (label, width_deg) in enumerate(self.spaces, start=1):
            if not width_deg >= NARROWEST_SPACE_DEG:
                raise RuleError(
                    f"space {number} ({label}) is {width_deg:g}° wide; "
                    f"make it at least {NARROWEST_SPACE_DEG:g}°"
                )
        if abs(sum(self.widths_deg) - FULL_TURN_DEG) > WIDTH_SLACK_DEG:
            raise RuleError(f"the widths add up to {sum(self.widths_deg):g}°; make them 360°")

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
        return list(accumulate(self.widths_deg[:-1], initial=0.0))

    def arcs(self) -> Iterator[tuple[LabelT, float, float]]:
        """Each space's label, beginning and width."""
        return zip(self.labels, self.lines_deg, self.widths_deg, strict=True)

    def index_at(self, angle_deg: float) -> int:
        return sum(line <= angle_deg % FULL_TURN_DEG for line in self.lines_deg) - 1

    def under(self, angle_deg: float, line_deg: float = 0.0) -> tuple[LabelT, ...]:
        """The label under a pointer, or both when it is within `line_deg` of a dividing line."""
        before = self.spaces[self.index_at(angle_deg - line_deg)][0]
        after = self.spaces[self.index_at(angle_deg + line_deg)][0]
        return (before,) if before == after else (before, after)

    def edges_deg(self, line_deg: float) -> list[float]:
        """Every angle at which `under` may change."""
        return [line + side for line in self.lines_deg for side in (-line_deg, line_deg)]


def probes(angle_deg: float, doubt_deg: float, edges_deg: Sequence[float]) -> list[float]:
    """The angle itself, then one in each stretch between edges that its doubt reaches."""
    offsets = ((edge - angle_deg + 180) % FULL_TURN_DEG - 180 for edge in edges_deg)
    cuts = sorted({-doubt_deg, doubt_deg, *(o for o in offsets if abs(o) < doubt_deg)})
    middles = [(low + high) / 2 for low, high in pairwise(cuts)]
    return [angle_deg + offset for offset in (0.0, *sorted(middles, key=abs))]
