"""What one spinner's fair flights do. Beyond the count of turns, a foul is what they never do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from firmware_bridge.numeric import percentile
from firmware_bridge.referee.jolts import Jolt
from firmware_bridge.spin import Floats

Sign = Literal["stopped", "braked", "pushed", "never_slowed", "carried", "no_lift"]
"""What can give a hand away."""

KEPT_FLIGHTS, KEPT_JOLTS = 14, 8  # of practice, and as many of play
MARGIN = 1.75  # over the most that fair flights have shown
LONE_MARGIN = 1.5  # one witness counts for this much more than the next, and no further
RECURS_BEST = 0.75
LARGEST_IN_PLAY = 2.5
UNSURE_FLIGHTS = 8


@dataclass(frozen=True)
class Flown:
    """One fair flight. `by` is who spun it in play, unless a grown-up has `vouched` for it.

    `stop_rev_s2` is its hardest slowing to the stop, and `kept` the share of its speed that it
    still had late in its coast. The next three are over 1 if the hand stayed on too long, if it
    was sent off again from a stop, or if it stayed down at twice the speed at which it should rise.
    """

    seconds: float
    speeds_rev_s: tuple[float, ...]
    friction_rev_s2: tuple[float, ...]
    imbalance_rev_s2: float
    rocks: bool
    stop_rev_s2: float
    kept: float = 0.0
    carried: float = 0.0
    restarted: float = 0.0
    grounded: float = 0.0
    jolts: tuple[Jolt, ...] = ()
    by: str = ""
    vouched: bool = True

    def __post_init__(self) -> None:
        if not 2 <= len(self.speeds_rev_s) == len(self.friction_rev_s2):
            raise ValueError("a flight needs one friction for each of two or more speeds")

    def friction(self, speed_rev_s: Floats) -> Floats:
        return np.interp(speed_rev_s, self.speeds_rev_s, self.friction_rev_s2)


@dataclass(frozen=True)
class Coast:
    """The latest `flights`. Until `unsure_for` more go as expected, it is unsure of some signs.

    A `doubted` sign must be twice as plain. If practice itself `failed`, it is passed over.
    """

    flights: tuple[Flown, ...] = ()
    doubted: tuple[Sign, ...] = ()
    unsure_for: int = 0
    failed: bool = False

    def with_flights(self, *flights: Flown) -> "Coast":
        """Play never pushes out what a grown-up vouched for."""
        every = [*self.flights, *(replace(new, jolts=new.jolts[:KEPT_JOLTS]) for new in flights)]
        vouched = [each for each in every if each.vouched][-KEPT_FLIGHTS:]
        played = [each for each in every if not each.vouched][-KEPT_FLIGHTS:]
        return replace(self, flights=(*vouched, *played))

    def after(self, flown: Flown, as_expected: bool = False, vouched: bool = False) -> "Coast":
        """What play can teach is bounded, and nobody's word makes a grab into a landing."""
        practised = [each.stop_rev_s2 for each in self.flights if each.vouched]
        hardest = max(practised, default=0.0) * (1 if vouched else LONE_MARGIN)
        flown = replace(
            flown,
            stop_rev_s2=round(min(flown.stop_rev_s2, hardest), 2),
            jolts=tuple(
                each._replace(size=min(each.size, LARGEST_IN_PLAY)) for each in flown.jolts
            ),
            vouched=vouched,
        )
        after = replace(self.with_flights(flown), unsure_for=self.unsure_for - as_expected)
        return after if after.unsure_for > 0 else Coast(after.flights)

    def doubting(self, signs: Iterable[Sign], failed: bool = False) -> "Coast":
        doubted = tuple(sorted({*self.doubted, *signs}))
        return Coast(self.flights, doubted, UNSURE_FLIGHTS * bool(doubted), failed or self.failed)

    @property
    def witnesses(self) -> int:
        return len(set(self._witness_of))

    @cached_property
    def _witness_of(self) -> list[str]:
        """However often one player shows a thing, they are one witness."""
        return [str(n) if each.vouched else f"by {each.by}" for n, each in enumerate(self.flights)]

    @property
    def rocks(self) -> bool:
        return 4 * sum(each.rocks for each in self.flights) > len(self.flights)

    @property
    def imbalance_rev_s2(self) -> float | None:
        leans = [each.imbalance_rev_s2 for each in self.flights]
        return percentile(np.array(leans), 50) if leans else None

    def least_friction(self, speed_rev_s: Floats) -> Floats:
        """Of any flight at this speed or a higher one, since a heavy load lands sooner."""
        speeds = np.linspace(0, max(speed_rev_s.max(), 0.1), 16)
        least = np.min([each.friction(speeds) for each in self.flights] or [0 * speeds], axis=0)
        return np.interp(speed_rev_s, speeds, np.minimum.accumulate(least[::-1])[::-1])

    def most(self, values: Sequence[float] | Floats) -> float:
        """The largest of a value for each flight, as far as a second witness bears it out."""
        return float(self._borne_out(np.array(values)[:, None])[0])

    def _borne_out(self, values: Floats) -> Floats:
        """From a row for each flight."""
        owners = np.array(self._witness_of)
        witnesses = [values[owners == who].max(axis=0) for who in set(self._witness_of)]
        witnesses += [np.zeros(values.shape[1])] * 2
        second, first = np.sort(witnesses, axis=0)[-2:]
        return np.asarray(np.minimum(first, LONE_MARGIN * second))

    def habits(self, jolts: Iterable[Jolt], lone: bool = False) -> Floats:
        """For each, the size of what recurs at its time since the flick, its speed or its angle.

        With `lone`, one flight is enough.
        """
        remembered, owners, ways = self._habits
        near = _near(_table(jolts), remembered) & ways[:, None, :]
        sizes = self._by_flight(near.any(axis=0) * remembered[:, 1], owners).T
        return sizes.max(axis=0, initial=0) if lone else self._borne_out(sizes)

    @cached_property
    def _habits(self) -> tuple[Floats, Floats, Floats]:
        """Every remembered jolt, its flight, and the ways in which it recurs best.

        What the flick sets going comes at one time but at any speed, and excuses only that time.
        """
        jolts = _table(jolt for each in self.flights for jolt in each.jolts)
        owners = np.repeat(range(len(self.flights)), [len(each.jolts) for each in self.flights])
        alike = self._by_flight(_near(jolts, jolts) * jolts[:, 1], owners) / jolts[:, 1:2]
        passed = np.ones_like(alike)
        passed[0] = jolts[:, 2:3] < [each.seconds for each in self.flights]
        passed[1] = jolts[:, 3:4] < [each.speeds_rev_s[-1] for each in self.flights]
        support = (np.minimum(alike, 1) * passed).sum(axis=2) / (passed.sum(axis=2) + 1)
        return jolts, owners, support >= RECURS_BEST * support.max(axis=0)

    def _by_flight(self, sizes: Floats, owners: Floats) -> Floats:
        """The largest of each flight's, along the last axis."""
        largest = np.zeros((*sizes.shape[:-1], len(self.flights)))
        for number in range(len(self.flights)):
            largest[..., number] = sizes[..., owners == number].max(axis=-1, initial=0)
        return largest


def recur(jolts: Sequence[Jolt]) -> bool:
    """Whether all are alike in one way, and in size."""
    sizes = [each.size for each in jolts] or [1.0]
    near = _near(_table(jolts), _table(jolts)).all(axis=(1, 2)).any()
    return bool(near and max(sizes) < MARGIN * min(sizes))


def _table(jolts: Iterable[Jolt]) -> Floats:
    return np.array([(len(kind), *rest) for kind, *rest in jolts]).reshape(-1, len(Jolt._fields))


def _near(these: Floats, those: Floats) -> Floats:
    """Whether each of these is like each of those: by time, by speed and by angle."""
    (kind, _, since_s, speed, turns), other = these.T[:, :, None], those.T[:, None, :]
    return np.asarray(
        (kind == other[0])
        & np.array(
            [
                np.abs(since_s - other[2]) < 0.15 + 0.15 * (since_s + other[2]),
                np.abs(speed - other[3]) < 0.15 + 0.15 * (speed + other[3]),
                np.abs((turns - other[4] + 0.5) % 1 - 0.5) < 0.07,
            ]
        )
    )
