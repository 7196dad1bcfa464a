"""Follows both spinners through the field under the base."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from firmware_bridge.field import matching
from firmware_bridge.field.counter import TurnCounter
from firmware_bridge.field.doubt import rest_doubt_deg
from firmware_bridge.field.fitting import Fit, Motion, fit_loop
from firmware_bridge.field.learning import PRACTICE_REST_S, path_of
from firmware_bridge.field.loop import Loop
from firmware_bridge.field.settling import slip_deg, stop_time_s
from firmware_bridge.field.watcher import FieldWatcher
from firmware_bridge.numeric import rms, running_mean
from firmware_bridge.referee.judge import Referee, Ruling
from firmware_bridge.spin import Activity, Floats, Sample, Spin, Spinner
from firmware_bridge.tracking.tracker import NUDGE_S, REST_S, ROCKING_REST_S

LEAST_SAMPLES = 20
JIGGLE_RADII = 0.8
LONGEST_REST_S = 0.46
WANTED_NOISE_DEG = 0.35  # rest is averaged until the noise is this small, if time allows
RECHECK_S = 0.04
PRECARIOUS_REST_S = 3.0  # noise hides the creep of a spinner that is about to topple
NUDGE_RADII = 0.35

REST_STRAY_SHARE = 0.035
ROCKING_STRAY_SHARE = 0.012
LARGEST_SLIP_DEG = 5.0
SLIP_DOUBT = 2.0  # a disturbance may have begun before the stop, so the slip is only part of it


class FieldTracker:
    """With no loops yet it only reports that something turned, for counting practice spins."""

    def __init__(self, loops: Mapping[Spinner, Loop], referees: Mapping[Spinner, Referee]) -> None:
        self._loops = loops
        self._referees = referees
        self._watcher = FieldWatcher(max((loop.noise_ut for loop in loops.values()), default=None))
        self._wanted_still_s = self._shortest_rest_s = REST_S if loops else PRACTICE_REST_S
        self._lingering: Spin | None = None
        self._lingered_ut = (0.0, 0.0, 0.0)
        self._left_s = math.inf
        self._last_spun: tuple[Spinner, Floats] | None = None
        self._counter = TurnCounter()
        self._time_s = 0.0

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
            self._wanted_still_s = self._shortest_rest_s
            self._counter.step(sample[0], watcher.block_ut, watcher.noise_ut)
            return self._leave_lingering(self._lingering) if self._lingering else None
        if watcher.still_s < self._wanted_still_s:
            return None
        spin, wait_s = self._read(watcher.motion(), finished=True)
        if wait_s > 0:
            rested = spin and self._time_s - spin.stop_s > REST_S
            self._lingering, self._lingered_ut = spin if rested else None, watcher.anchor_ut
            self._left_s = math.inf
            self._wanted_still_s = watcher.still_s + max(wait_s, RECHECK_S / 2)
            return None
        watcher.end_motion()
        self._lingering, self._counter = None, TurnCounter()
        return spin

    def _leave_lingering(self, spin: Spin) -> Spin | None:
        self._left_s = min(self._left_s, self._time_s)
        leap_ut = math.dist(self._watcher.block_ut, self._lingered_ut)
        if self._time_s - self._left_s > NUDGE_S:
            self._lingering = None
        elif leap_ut > NUDGE_RADII * self._loops[spin.spinner].radius_ut + 2 * self.noise_ut:
            self._lingering, self._counter = None, TurnCounter()
            self._watcher.start_s = self._left_s
            return replace(spin, decided_s=self._time_s)
        return None

    def finish(self) -> Spin | None:
        if not self.moving:
            return None
        return self._read(self._watcher.motion(), self._watcher.still_s >= REST_S)[0]

    def _read(self, motion: Motion, finished: bool) -> tuple[Spin | None, float]:
        """The spin in a motion, if any, and how much longer to wait before trusting its rest."""
        if len(motion.times_s) < LEAST_SAMPLES:
            return None, 0.0
        if not self._loops:
            return self._untaught(), 0.0
        size_ut = float(np.linalg.norm(np.ptp(running_mean(motion.field_ut, 5), axis=0)))
        fits = {
            spinner: fit_loop(motion, loop)
            for spinner, loop in self._loops.items()
            if size_ut > JIGGLE_RADII * loop.radius_ut
        }
        if not fits:
            return None, 0.0
        spinner, sure = matching.best_match(fits)
        if not sure:
            return self._unclear(spinner, fits[spinner], finished), 0.0
        return self._judge(spinner, fits[spinner], finished)

    def _untaught(self) -> Spin | None:
        ruling = Ruling("unreadable", "untaught", self._watcher.start_s, self._counter.turns)
        return self._anonymous("carpet", ruling) if self._counter.turns >= 1 else None

    def _unclear(self, spinner: Spinner, fit: Fit, finished: bool) -> Spin | None:
        """Something changed the field, such as a phone put down. It matters only if it turned."""
        hidden = any(gap.blind for gap in fit.gaps)
        if self._counter.turns < 1 and not hidden:
            return None
        reason = "gap" if hidden else "disturbed"
        ruling = Ruling("unfinished", "still_moving", self._watcher.start_s, self._counter.turns)
        return self._anonymous(
            spinner, replace(ruling, verdict="unreadable", reason=reason) if finished else ruling
        )

    def _anonymous(self, spinner: Spinner, ruling: Ruling) -> Spin:
        spin = ruling.as_spin(spinner, self._watcher.changed_s, self._time_s, 0.0, 180.0)
        return replace(spin, spinner_known=False)

    def _judge(self, spinner: Spinner, fit: Fit, finished: bool) -> tuple[Spin | None, float]:
        watcher, loop, times_s = self._watcher, fit.loop, fit.motion.times_s
        path = path_of(fit, self.noise_ut)
        stop_s = stop_time_s(times_s, fit.turns, path.noise_turns, watcher.changed_s)
        stop_s = max(stop_s, watcher.changed_s - RECHECK_S)
        resting = times_s >= min(max(stop_s, watcher.changed_s), times_s[-3])
        rest_turns, stray_ut = loop.locate(
            fit.motion.field_ut[resting].mean(axis=0) - fit.centre_ut
        )
        count = int(np.count_nonzero(resting))
        rest_noise_ut = self.noise_ut * math.sqrt(1 / count + 2 / len(times_s))

        turns = fit.turns.copy()
        turns[-1] = rest_turns + round(float(turns[resting].mean()) - rest_turns)
        allowed_ut = 4 * rest_noise_ut + loop.roughness_ut + REST_STRAY_SHARE * loop.radius_ut
        path = replace(
            path,
            turns=turns,
            flaw="disturbed" if finished and stray_ut > allowed_ut else None,
            blemish="disturbed"
            if rms(fit.stray_ut) > 1.5 * matching.allowed_misfit_ut(loop)
            else None,
        )
        ruling = self._referees[spinner].rule(path, watcher.start_s, finished)
        ruling, lifted = self._weigh_lift(spinner, fit, ruling)
        excess_ut = max(stray_ut - 2 * rest_noise_ut, 0.0)
        slipped_deg = self._slip_deg(spinner, ruling, float(turns[-1]), excess_ut)
        if slipped_deg > LARGEST_SLIP_DEG:
            ruling = replace(ruling, verdict="unreadable", reason="disturbed")
        if np.ptp(turns) > 1 and not path.flaw:
            self._last_spun = spinner, fit.centre_ut

        doubt_deg = rest_doubt_deg(loop, rest_noise_ut, excess_ut, float(times_s[-1]) - stop_s)
        # Less than a whole loop pins its centre poorly.
        doubt_deg /= min(max(float(np.ptp(turns)), 0.4), 1.0) ** 3
        doubt_deg += SLIP_DOUBT * slipped_deg
        spin = ruling.as_spin(spinner, stop_s, self._time_s, rest_turns * 360, doubt_deg)
        noise_deg = math.degrees(self.noise_ut / loop.radius_ut)
        rested_s = float(times_s[-1] - times_s[resting][0])
        wanted_s = (noise_deg / WANTED_NOISE_DEG) ** 2 * rested_s / count
        wanted_s = min(max(wanted_s, REST_S), LONGEST_REST_S)
        if ruling.may_rock:
            wanted_s = PRECARIOUS_REST_S if ruling.precarious else ROCKING_REST_S
        wait_s = wanted_s - (self._time_s - stop_s) if ruling.verdict == "fair" else 0.0
        return replace(spin, lifted=lifted), wait_s if watcher.still_s < PRECARIOUS_REST_S else 0.0

    def _slip_deg(self, spinner: Spinner, ruling: Ruling, turns: float, stray_ut: float) -> float:
        """A spinner that rocks may truly move on, but then it stays on its loop."""
        coast = self._referees[spinner].coast
        rocked = ruling.may_rock and stray_ut < ROCKING_STRAY_SHARE * self._loops[spinner].radius_ut
        if ruling.verdict != "fair" or not ruling.flight or not coast or rocked:
            return 0.0
        return slip_deg(ruling.flight, turns, coast)

    def _weigh_lift(self, spinner: Spinner, fit: Fit, ruling: Ruling) -> tuple[Ruling, bool | None]:
        """A carpet that stays down at a speed where it always rose is being held."""
        strictness = self._referees[spinner].strictness
        if fit.loop.lifts_above_rev_s is None or ruling.flight is None:
            return ruling, None
        lifted = matching.lifted(fit)
        fast = matching.should_have_lifted(fit.loop, ruling.flight.peak_rev_s)
        refused = strictness == "strict" or (fast and strictness == "normal")
        if not lifted and refused and ruling.verdict == "fair":
            ruling = replace(ruling, verdict="interfered", reason="no_lift")
        return ruling, lifted

    def activity(self) -> Activity | None:
        if not self.moving:
            return None
        speed = 0.0 if self._watcher.still_s > RECHECK_S else self._counter.speed_rev_s
        return Activity(self._watcher.start_s, self._counter.turns, speed)

    def pointing_deg(self, spinner: Spinner) -> float | None:
        """Known from the centre of this spinner's last spin, until the other one is moved."""
        steady = not self.moving and self._watcher.still_s >= LONGEST_REST_S
        if not steady or not self._last_spun or self._last_spun[0] != spinner:
            return None
        loop = self._loops[spinner]
        turns, stray_ut = loop.locate(np.array(self._watcher.anchor_ut) - self._last_spun[1])
        return turns * 360 % 360 if stray_ut < 2 * matching.allowed_misfit_ut(loop) else None
