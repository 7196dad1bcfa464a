"""Turns one sensor's samples into spins, and keeps the latest of them."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from firmware_bridge.clock import Clock
from firmware_bridge.errors import HardwareError
from firmware_bridge.live.mishaps import Mishaps
from firmware_bridge.live.reader import DEAD_AFTER_S as DEAD_AFTER_S
from firmware_bridge.live.reader import OpenSensor, Reader
from firmware_bridge.live.wiring import SAMPLE_KINDS
from firmware_bridge.live.wiring import Driver as Driver
from firmware_bridge.practice import Source
from firmware_bridge.spin import Sample, Spin
from firmware_bridge.tracking.angle import AngleTracker
from firmware_bridge.tracking.tracker import Tracker

T = TypeVar("T")

CRASH_SHOWN_S = 3.0  # long enough for the spin that was lost with it to be entered by button
KEPT_SAMPLES = 20_000
KEPT_LEAD_IN_S, KEPT_AT_REST_S = 1.0, 5.0


@dataclass(frozen=True)
class Report:
    """A spin, with the raw samples from which it can be judged again."""

    spin: Spin
    source: Source
    samples: Sequence[Sample]


class Probe:
    """`take` may run on a sampling thread; the rest is safe to use from another."""

    def __init__(
        self,
        sensor: OpenSensor,
        clock: Clock,
        new_tracker: Callable[[Source], Tracker],
        on_motion: Callable[[], None] = lambda: None,
    ) -> None:
        wiring, self._on_motion = sensor.wiring, on_motion
        self.source = Source(SAMPLE_KINDS[wiring.sensor], sensor.spinners, wiring.counts_per_turn)
        self.tracker = new_tracker(self.source)
        self.taps: tuple[deque[Sample], ...] = ()
        self._sensor, self._clock, self._new_tracker = sensor, clock, new_tracker
        self._mishaps = Mishaps()
        self._recent: deque[Sample] = deque(maxlen=KEPT_SAMPLES)
        self._crash: HardwareError | None = None
        self._crashed_s = -math.inf
        self._missed_edges = False

    @property
    def driver(self) -> Driver:
        return self._reader().driver

    @driver.setter
    def driver(self, driver: Driver) -> None:
        self._reader().driver = driver

    def _reader(self) -> Reader[Report]:
        if not isinstance(self._sensor, Reader):
            raise AttributeError("this sensor's driver is in the sampling process")
        return self._sensor

    @property
    def moving(self) -> bool:
        return self.tracker.moving

    @property
    def tapped(self) -> bool:
        return bool(self.taps)

    def resume(self) -> None:
        """Other sensors' gaps show in their times, but an encoder is silent at rest too."""
        self._missed_edges = self.source.kind == "quadrature"

    def take(self, samples: Sequence[Sample]) -> Report | None:
        if self._missed_edges:
            samples, self._missed_edges = [(*samples[0][:-1], True), *samples[1:]], False
        self._recent.extend(samples)
        for tap in self.taps:
            tap.extend(samples)
        report, tracker = None, self.tracker
        try:
            was_moving = tracker.moving
            for sample in samples:
                if (spin := tracker.feed(sample)) and (report is None or spin.attempt):
                    report = Report(spin, self.source, self._samples_since(spin.start_s))
            if tracker.moving and not was_moving:
                self._on_motion()
            elif not tracker.moving:
                self._forget_before(samples[-1][0] - KEPT_AT_REST_S)
        except Exception as error:  # noqa: BLE001 - it is reported, and sampling goes on
            self._replace_tracker(error)
        return report

    def _replace_tracker(self, error: Exception) -> None:
        """One that has thrown may be left in any state."""
        self._crash = self._mishaps.explain("tracker", error)
        self._crashed_s = self._clock.now()
        self.tracker = self._new_tracker(self.source)

    def _samples_since(self, start_s: float) -> list[Sample]:
        self._forget_before(start_s - KEPT_LEAD_IN_S)
        return list(self._recent)

    def _forget_before(self, time_s: float) -> None:
        while self._recent[0][0] < time_s:
            self._recent.popleft()

    def ask(self, question: Callable[[Tracker], T]) -> T | None:
        """What the tracker says, or None while the sensor cannot be used."""
        try:
            return None if self.fault() else question(self.tracker)
        except Exception as error:  # noqa: BLE001 - it is reported, and play goes on
            self._replace_tracker(error)
            return None

    def fault(self) -> HardwareError | None:
        if fault := self._sensor.fault():
            return fault
        now_s = self._clock.now()
        if now_s - self._crashed_s < CRASH_SHOWN_S:
            return self._crash
        if isinstance(self.tracker, AngleTracker) and self.tracker.glitches.mirrored(now_s):
            return HardwareError(
                "floating_dir",
                "The AS5600 jumps between an angle and its mirror image",
                "Wire its DIR pin to GND.",
            )
        return None
