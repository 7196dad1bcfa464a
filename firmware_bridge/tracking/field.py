"""Follows both spinners through the field under the base."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from firmware_bridge.field import landings
from firmware_bridge.field.coasting import Coasting
from firmware_bridge.field.counter import TurnCounter
from firmware_bridge.field.fitting import Fit, Rest
from firmware_bridge.field.loop import Loop
from firmware_bridge.field.matching import allowed_roughness, match
from firmware_bridge.field.motion import Motion
from firmware_bridge.field.refining import refined
from firmware_bridge.field.settling import slip_deg, stop_time_s
from firmware_bridge.field.watcher import BLOCK_S, PRACTICE_REST_S, FieldWatcher
from firmware_bridge.numeric import percentile
from firmware_bridge.referee.coast import Coast
from firmware_bridge.referee.judge import Referee, Ruling
from firmware_bridge.referee.resting import REST_S, ROCKING_REST_S, is_precarious, rocks
from firmware_bridge.spin import SIGMAS, Activity, Sample, Spin, Spinner, doubt_of
from firmware_bridge.tracking.tracker import ENDED_AT_REST_S, NUDGE_S

SHORTEST_AVERAGE_S = REST_S - BLOCK_S  # the block that last changed is not in the count
LONGEST_AVERAGE_S = 0.28
WANTED_NOISE_DEG = 0.3  # rest is averaged until the noise is this small, if time allows
EARLY_LOOK_S, EARLY_LOOKS = 0.075, 3
RECHECK_S = 0.04
PRECARIOUS_REST_S = 3.0  # noise hides the creep of a spinner that is about to topple
SLIPPERY_REV_S2 = 1.2  # it may then rock back, and one magnet's wobble hides whether it will
NUDGE_RADII, CREEP_RADII = 0.35, 0.015

LARGEST_SLIP_DEG = 6.0
SLIP_PER_STRAY = 8.0  # a disturbance seldom lies nearer than this to the line of the loop
WIDEST_DOUBT_DEG = 30.0
POINTED_STRAY = 0.05
NOISIEST = 0.1  # of the radius, unless it was taught so: a slow end would pass for rest


@dataclass(frozen=True)
class _Stopped:
    """A motion that has been fitted and judged, and waits out its rest."""

    spinner: Spinner
    fit: Fit
    ruling: Ruling
    lifted: bool | None
    stop_s: float
    due_s: float


class FieldTracker:
    """With no loops yet it only reports that something turned, for counting practice spins.

    Each exemplary spin refines `loops`.
    """

    def __init__(self, loops: Mapping[Spinner, Loop], referees: Mapping[Spinner, Referee]) -> None:
        self.loops = dict(loops)
        self._referees = referees
        self._watcher = FieldWatcher(max((loop.noise_ut for loop in loops.values()), default=None))
        self._stopped: _Stopped | None = None
        self._lingering: Spin | None = None
        self._lingered = (0.0, 0.0, 0.0), 0.0
        self._left_s = math.inf
        self._last_spun: Motion | None = None
        self._centred: tuple[Spinner, Fit] | None = None
        self._counter, self._coasting = TurnCounter(), Coasting()
        self._early_looks, self._has_slowed = EARLY_LOOKS, False
        self._time_s = 0.0

    def carry_on_from(self, old: "FieldTracker") -> None:
        """With new loops it still knows the noise, and the centre of the last spin."""
        self._watcher, self._counter, self._last_spun = old._watcher, old._counter, old._last_spun
        if self._last_spun and (matched := match(self._last_spun, self.loops)) and matched[2]:
            self._centred = matched[:2]

    @property
    def moving(self) -> bool:
        return self._watcher.moving

    @property
    def noise_ut(self) -> float:
        return self._watcher.noise_ut

    def feed(self, sample: Sample) -> Spin | None:
        watcher, self._time_s = self._watcher, sample[0]
        if not watcher.feed(sample) or not watcher.moving:
            return None
        if not watcher.still_s:
            self._stopped = None
            self._counter.step(sample[0], watcher.block_ut, watcher.noise_ut)
            if self.loops:
                self._coasting.step(watcher, self._counter.turns, self.loops)
            return self._leave_lingering(self._lingering) if self._lingering else None
        if not self._stopped and watcher.still_s < (REST_S if self.loops else PRACTICE_REST_S):
            self._look_early()
            return None
        if not (stopped := self._stopped):
            self._coasting.forget_fit()  # a foul, or a spinner that may rock, deserves a fresh one
            found = self._look(finished=True)
            if not isinstance(found, _Stopped):
                return self._end(found)
            self._stopped, self._lingering = (stopped := found), None
        # Missing samples are never rest, so the wait is counted in samples seen.
        rested_s = watcher.changed_s + watcher.still_s
        if rested_s >= stopped.due_s and not self._is_creeping(stopped):
            return self._end(self._read(stopped, learns=True))
        if not self._lingering and rested_s > stopped.stop_s + LONGEST_AVERAGE_S:
            self._lingering, self._left_s = self._read(stopped), math.inf
            self._lingered = watcher.anchor_ut, self._counter.turns
        return None

    def _is_creeping(self, stopped: _Stopped) -> bool:
        """A small loop can move some degrees without any one block showing it."""
        resting = self._watcher.since(max(stopped.stop_s, self._time_s - 2 * REST_S))[:, 1:]
        early, late = (half.mean(axis=0) for half in np.array_split(resting, 2))
        noise_ut = 2 * self.noise_ut / math.sqrt(len(resting))
        allowed_ut = math.hypot((SIGMAS + 0.5) * noise_ut, CREEP_RADII * stopped.fit.loop.radius_ut)
        return stopped.ruling.verdict == "fair" and math.dist(early, late) > allowed_ut

    def _look_early(self) -> None:
        """A Pi is slow, so a spin is fitted as it stops, and judged while it must still rest."""
        if not (self.loops and self._early_looks and self._counter.turns >= 1):
            return
        if not self._has_slowed:
            self._has_slowed = True
            self._coasting.look(self._watcher, self.loops)
        elif self._watcher.still_s >= EARLY_LOOK_S:
            self._early_looks -= 1
            found = self._look(finished=True)
            if (
                isinstance(found, _Stopped)
                and found.ruling.verdict == "fair"
                and found.ruling.watch_s <= REST_S
            ):
                self._stopped, self._lingering = found, None
            else:
                self._early_looks = 0

    def _end(self, spin: Spin | None) -> Spin | None:
        self._watcher.end_motion()
        self._early_looks, self._has_slowed, self._coasting = EARLY_LOOKS, False, Coasting()
        self._stopped, self._lingering, self._counter = None, None, TurnCounter()
        return spin

    def _leave_lingering(self, spin: Spin) -> Spin | None:
        """It may swing on. A leap, or the other spinner circling, is a new motion."""
        self._left_s = min(self._left_s, self._time_s)
        field_ut, turns = self._lingered
        reach_ut = NUDGE_RADII * self.loops[spin.spinner].radius_ut + 2 * self.noise_ut
        gone = math.dist(self._watcher.block_ut, field_ut) > reach_ut
        if gone and self._time_s - self._left_s > NUDGE_S:
            self._lingering = None
        elif gone or abs(self._counter.turns - turns) > 1:
            self._lingering, self._counter, self._coasting = None, TurnCounter(), Coasting()
            self._watcher.start_s = self._left_s
            return replace(spin, decided_s=self._time_s)
        return None

    def finish(self) -> Spin | None:
        if not self.moving:
            return None
        found = self._stopped or self._look(finished=self._watcher.still_s >= ENDED_AT_REST_S)
        return self._read(found) if isinstance(found, _Stopped) else found

    def _look(self, finished: bool) -> _Stopped | Spin | None:
        watcher = self._watcher
        if not self.loops:
            if self._counter.turns < 1:
                return None
            self._last_spun = watcher.motion()
            return self._anonymous("carpet", "untaught")
        if not (found := self._coasting.look(watcher, self.loops)):
            return None
        whole, fit, sure = found
        spinner, course = whole.spinner, whole.course
        if not sure:
            # Something changed the field, such as a phone put down. It matters only if it turned.
            hidden = any(gap.blind for gap in course.gaps)
            reason = "still_moving" if not finished else "gap" if hidden else "disturbed"
            return self._anonymous(spinner, reason) if hidden or self._counter.turns >= 1 else None

        stirred = course.stray is not None and course.stray.mean() > allowed_roughness(fit)
        noisy = self.noise_ut > max(2 * fit.loop.noise_ut, NOISIEST * fit.loop.radius_ut)
        course = replace(
            landings.as_judged(course, fit.loop, whole.lifted),
            flaw="disturbed" if noisy else None,
            blemish="disturbed" if stirred else None,
        )
        ruling = self._referees[spinner].rule(course, watcher.start_s, finished)
        stop_s = stop_time_s(course.times_s, course.turns, course.noise_turns, watcher.changed_s)
        stop_s = min(max(stop_s, watcher.changed_s - RECHECK_S), self._time_s)
        return _Stopped(spinner, fit, ruling, whole.lifted, stop_s, stop_s + _wait_s(fit, ruling))

    def _anonymous(self, spinner: Spinner, reason: str) -> Spin:
        watcher, moving = self._watcher, reason == "still_moving"
        ruling = Ruling(
            "unfinished" if moving else "unreadable", reason, watcher.start_s, self._counter.turns
        )
        spin = ruling.as_spin(spinner, watcher.changed_s, self._time_s, 0.0, 180.0)
        return replace(spin, spinner_known=False)

    def _read(self, stopped: _Stopped, learns: bool = False) -> Spin:
        """The angle from the latest of the rest, and a doubt with every cause in it."""
        spinner, fit, ruling = stopped.spinner, stopped.fit, stopped.ruling
        from_s = max(stopped.stop_s, self._watcher.changed_s, self._time_s - 2 * LONGEST_AVERAGE_S)
        resting = self._watcher.since(from_s)[:, 1:]
        rest = fit.locate(resting.mean(axis=0))
        noise_ut = self.noise_ut / math.sqrt(len(resting))
        variance = landings.rest_variance(fit.loop, rest, noise_ut, self._time_s - stopped.stop_s)
        slipped_deg = _slipped_deg(fit, ruling, rest, self._referees[spinner].coast)
        doubt_deg = doubt_of(variance + slipped_deg**2)
        lost = slipped_deg > LARGEST_SLIP_DEG or doubt_deg > WIDEST_DOUBT_DEG
        if lost and ruling.verdict == "fair":
            ruling = replace(ruling, verdict="unreadable", reason="disturbed")
        if learns and not lost and ruling.slowing and abs(ruling.turns) > 1:
            self._last_spun, self._centred = fit.motion, (spinner, fit)
            if ruling.exemplary and not slipped_deg:
                self.loops = {**self.loops, spinner: refined(fit, rest)}
            self._referees[spinner].learn_from(ruling)
        angle_deg = (rest.turns - fit.loop.zero_turns) * 360
        spin = ruling.as_spin(spinner, stopped.stop_s, self._time_s, angle_deg, doubt_deg)
        return replace(spin, lifted=stopped.lifted)

    def activity(self) -> Activity | None:
        if not self.moving:
            return None
        speed = 0.0 if self._watcher.still_s > RECHECK_S else self._counter.speed_rev_s
        return Activity(self._watcher.start_s, self._counter.turns, speed, bool(self._lingering))

    def pointing_deg(self, spinner: Spinner) -> float | None:
        """Known from the centre of this spinner's last spin, until the other one is moved."""
        steady = not self.moving and self._watcher.still_s >= PRACTICE_REST_S
        if not steady or not self._centred or self._centred[0] != spinner:
            return None
        fit = self._centred[1]
        # Only the latest, since a last nudge of a small loop is too slight to count as a change.
        rest = fit.locate(self._watcher.since(self._time_s - PRACTICE_REST_S)[:, 1:].mean(axis=0))
        on_loop = landings.Scatter.of(fit.loop).stray(rest) < POINTED_STRAY
        return (rest.turns - fit.loop.zero_turns) * 360 % 360 if on_loop else None


def _wait_s(fit: Fit, ruling: Ruling) -> float:
    if not ruling.slowing:
        return 0.0
    if ruling.watch_s > REST_S:
        return max(ruling.watch_s, PRECARIOUS_REST_S * is_precarious(ruling.slowing))
    slippery = ruling.slowing.final_rev_s2 < SLIPPERY_REV_S2
    if slippery and fit.loop.magnets == "one":
        return ROCKING_REST_S
    step_s = percentile(np.diff(fit.course.times_s), 50)
    average_s = (360 * fit.course.noise_turns / WANTED_NOISE_DEG) ** 2 * step_s
    wait_s = min(max(average_s, SHORTEST_AVERAGE_S), LONGEST_AVERAGE_S)
    return wait_s if ruling.verdict == "fair" else 0.0


def _slipped_deg(fit: Fit, ruling: Ruling, rest: Rest, coast: Coast | None) -> float:
    """A spinner that rocks may truly move on, but then it stays on its loop."""
    if ruling.verdict != "fair" or not ruling.slowing:
        return 0.0
    slipped_deg = slip_deg(ruling.slowing, rest.turns)
    if ruling.watch_s > REST_S or rocks(ruling.slowing) or (coast and coast.rocks):
        stray_deg = math.degrees(landings.Scatter.of(fit.loop).stray(rest))
        return min(slipped_deg, SLIP_PER_STRAY * stray_deg)
    return slipped_deg
