"""Splits a motion into handling, the flick, the coast and any rocking at the end."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from firmware_bridge.numeric import bin_means, median, robust_sigma, running_mean
from firmware_bridge.referee.course import BLIND_GAP_S, Course
from firmware_bridge.spin import Floats

STEP_S = 0.01
SMOOTHING_STEPS = range(2, 13)
WANTED_SPEED_NOISE_REV_S = 0.035  # smoothing widens until noise is this small
MOVING_REV_S = 0.15
MOVING_SHARE_OF_PEAK = 0.1  # for a spinner so slow that this is less
MOVING_SIGMAS = 5.0

# What may come straight before a flick and still be the handle being moved into place.
HANDLING_TURNS = 0.75
HANDLING_END_REV_S = 0.9
STEADY_CARRY_REV_S = 1.6
STEADY_CARRY_RATIO = 1.15
FOOT_OF_PEAK = 0.35

# The finger has let go once the speed is near its early peak and has all but stopped growing.
RELEASE_GAIN_SHARE = 0.15
RELEASE_SPEED_SHARE = 0.6
RELEASE_LOOKAHEAD_STEPS = 20
GAIN_STEPS = 4
COASTING_STEPS = 8

PACE_TURNS = 20 / 360, 5 / 360


@dataclass(frozen=True)
class Flight:
    """A motion on an even time grid. `along` and `speed` are positive the way it flew.

    `launch`, `release` and `end` index the foot of the flick, the start of the free coast, and
    the first stop. `stray` and `slack_turns` are the course's.
    """

    times_s: Floats
    turns: Floats
    along: Floats
    speed: Floats
    direction: int
    launch: int
    release: int
    end: int
    smoothing: int
    step_noise_turns: float
    moving_rev_s: float
    stray: Floats
    slack_turns: float

    @property
    def peak_rev_s(self) -> float:
        return float(self.speed[self.launch : self.end + 1].max())

    @property
    def coast_turns(self) -> float:
        return float(self.along[self.end] - self.along[self.release])

    @property
    def flick_s(self) -> float:
        """Without what smoothing adds to it."""
        return max(self.release - self.launch - 3 * self.smoothing, 0) * STEP_S

    @property
    def coast_s(self) -> float:
        return (self.end - self.release + self.smoothing) * STEP_S

    @cached_property
    def pace_s(self) -> float:
        """The time that it took from the first of `PACE_TURNS` before its rest to the second."""
        away = np.abs(self.turns - self.turns[-1])
        far = len(away) - 1 - int(np.argmax(away[::-1] > PACE_TURNS[0]))
        near = far + int(np.argmax(away[far:] < PACE_TURNS[1]))
        return float(self.times_s[near] - self.times_s[far])

    @property
    def turns_before_launch(self) -> float:
        return float(np.ptp(self.along[: self.launch + 1]))

    @property
    def rocked_turns(self) -> float:
        return float(np.ptp(self.along[self.end :]))

    def speed_noise(self, speed: Floats, smoothing: int) -> Floats:
        """The noise in a speed, from the sensor itself and from jitter in its timestamps."""
        jitter_turns = self._jitter_s * np.abs(speed)
        return np.maximum(self.step_noise_turns, jitter_turns) * _noise_gain(smoothing)

    @cached_property
    def _jitter_s(self) -> float:
        coast = slice(self.release, self.end)
        if not len(roughness := np.diff(self.along[coast], 3) / np.sqrt(20)):
            return 0.0
        return min(robust_sigma(roughness / np.maximum(self.speed[coast][3:], 1.0)), STEP_S / 2)


def rate(values: Floats, smoothing: int) -> Floats:
    """The rate of change a second, smoothed over `smoothing` steps each way."""
    padded = np.concatenate(
        [np.repeat(values[:1], smoothing, 0), values, np.repeat(values[-1:], smoothing, 0)]
    )
    means = running_mean(padded, smoothing)
    behind = smoothing // 2
    change = means[behind + smoothing :][: len(values)] - means[behind:][: len(values)]
    return np.asarray(change / (smoothing * STEP_S))


def _noise_gain(smoothing: int) -> float:
    return float(np.sqrt(2 / smoothing) / (smoothing * STEP_S))


def find_flight(course: Course) -> Flight:
    times_s, turns = _on_grid(course)
    sample_s = max(median(np.diff(course.times_s)), STEP_S / 20)
    step_noise = course.noise_turns * float(np.sqrt(min(sample_s / STEP_S, 1.0)))
    smoothing = next(
        (s for s in SMOOTHING_STEPS if step_noise * _noise_gain(s) < WANTED_SPEED_NOISE_REV_S),
        SMOOTHING_STEPS[-1],
    )
    smoothing = max(smoothing, round(sample_s / STEP_S))
    speed = rate(turns, smoothing)
    moving_rev_s = max(
        MOVING_SHARE_OF_PEAK * float(np.abs(speed).max()),
        MOVING_SIGMAS * step_noise * _noise_gain(smoothing),
    )
    moving_rev_s = min(moving_rev_s, MOVING_REV_S)
    first, end = _longest_run(turns, speed, moving_rev_s)
    direction = 1 if turns[end] >= turns[first] else -1
    along, speed = turns * direction, speed * direction
    launch = _launch(along, speed, first, end)
    release = _release(speed, launch, end, smoothing)
    if unseen := [gap for gap in course.gaps if gap.begin_s <= times_s[release]]:
        after_gap = int(np.searchsorted(times_s, unseen[-1].end_s)) + smoothing
        if unseen[-1].end_s > times_s[launch]:
            release = max(release, _release(speed, min(after_gap, end), end, smoothing))
    stray = (
        0 * times_s if course.stray is None else np.interp(times_s, course.times_s, course.stray)
    )
    marks = direction, launch, release, end, smoothing
    return Flight(
        times_s, turns, along, speed, *marks, step_noise, moving_rev_s, stray, course.slack_turns
    )


def _on_grid(course: Course) -> tuple[Floats, Floats]:
    # Long silences are shortened first, so that an hour's pause does not become an hour's grid.
    steps_s = np.minimum(np.diff(course.times_s, prepend=course.times_s[0]), 2 * BLIND_GAP_S)
    elapsed_s = np.cumsum(steps_s)
    grid_s = np.arange(0.0, elapsed_s[-1] + STEP_S, STEP_S)
    turns = np.interp(grid_s, *bin_means(elapsed_s, course.turns, STEP_S))
    return np.interp(grid_s, elapsed_s, course.times_s), turns


def _longest_run(turns: Floats, speed: Floats, moving_rev_s: float) -> tuple[int, int]:
    heading = np.sign(speed) * (np.abs(speed) > moving_rev_s)
    cuts = np.concatenate([[0], np.flatnonzero(np.diff(heading)) + 1, [len(turns) - 1]])
    best = int(np.argmax(np.abs(np.diff(turns[cuts]))))
    return max(int(cuts[best]) - 1, 0), int(cuts[best + 1])


def _launch(along: Floats, speed: Floats, first: int, end: int) -> int:
    """The start of the run, unless that was only the handle being carried into the flick."""
    peak = first + int(np.argmax(speed[first : end + 1]))
    slow = np.flatnonzero(speed[first:peak] < FOOT_OF_PEAK * speed[peak])
    if not len(slow):
        return first
    foot = first + int(slow[-1])
    steep = RELEASE_GAIN_SHARE * (speed[foot + 1] - speed[foot])
    while foot > first and speed[foot] - speed[foot - 1] > steep:
        foot -= 1
    carried = speed[first : foot + 1].max() < min(
        STEADY_CARRY_REV_S, STEADY_CARRY_RATIO * speed[foot]
    )
    short = along[foot] - along[first] < HANDLING_TURNS
    return foot if short and (speed[foot] < HANDLING_END_REV_S or carried) else first


def _release(speed: Floats, launch: int, end: int, smoothing: int) -> int:
    best_gain = 0.0
    for index in range(launch, end):
        ahead = speed[index : index + RELEASE_LOOKAHEAD_STEPS]
        gain = ahead[min(GAIN_STEPS, len(ahead) - 1)] - ahead[0]
        best_gain = max(best_gain, gain)
        coasting = ahead[0] > STEADY_CARRY_REV_S and ahead[:COASTING_STEPS].max() < 1.05 * ahead[0]
        near_peak = ahead[0] > RELEASE_SPEED_SHARE * ahead.max()
        if gain <= RELEASE_GAIN_SHARE * best_gain and (near_peak or coasting):
            return min(index + smoothing, end)
    return end
