"""One sensor in play: its driver, its tracker, its health and its latest samples."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from firmware_bridge.clock import Clock
from firmware_bridge.errors import HardwareError
from firmware_bridge.practice import Source
from firmware_bridge.spin import Sample, Spin
from firmware_bridge.tracking.angle import AngleTracker
from firmware_bridge.tracking.tracker import Tracker

IDLE_PERIOD_S = 0.016  # a flick is still caught within its first half turn
RETRY_PERIOD_S = 0.25
DEAD_AFTER_S = 0.7  # long enough to ride out a few NACKs or a brown-out
ALIVE_AFTER_SAMPLES = 10
KEPT_SAMPLES = 20_000
KEPT_LEAD_IN_S = 1.0


class Driver(Protocol):
    @property
    def period_s(self) -> float: ...

    def read(self) -> Sequence[Sample]: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Report:
    """A spin, with the raw samples from which it can be judged again."""

    spin: Spin
    source: Source
    samples: Sequence[Sample]


class Probe:
    """Only `poll` runs on the sampling thread; the rest is safe to use from another."""

    def __init__(self, driver: Driver, source: Source, tracker: Tracker, clock: Clock) -> None:
        self.driver = driver
        self.source = source
        self.tracker = tracker
        self.tap: deque[Sample] | None = None
        self.returned_s = clock.now()
        self._clock = clock
        self._recent: deque[Sample] = deque(maxlen=KEPT_SAMPLES)
        self._heard_s = clock.now()
        self._error: HardwareError | None = None
        self._samples_to_revive = 0

    def poll(self) -> tuple[Report | None, float]:
        """Read once. Returns any spin that this decided, and the seconds until the next read."""
        try:
            samples, failed = self.driver.read(), False
        except HardwareError as error:
            self._error, samples, failed = error, (), True
        self.returned_s = now_s = self._clock.now()
        if now_s - self._heard_s > DEAD_AFTER_S:
            self._samples_to_revive = ALIVE_AFTER_SAMPLES
        if not samples:
            dead = self._samples_to_revive == ALIVE_AFTER_SAMPLES
            return None, RETRY_PERIOD_S if failed and dead else self.driver.period_s / 3
        self._heard_s = now_s
        if self._samples_to_revive:
            self._samples_to_revive -= 1
        else:
            self._error = None
        self._recent.extend(samples)
        if (tap := self.tap) is not None:
            tap.extend(samples)
        report, tracker = None, self.tracker
        for sample in samples:
            if (spin := tracker.feed(sample)) and (report is None or spin.attempt):
                report = Report(spin, self.source, self._samples_since(spin.start_s))
        return report, self.driver.period_s if tracker.moving or tap is not None else IDLE_PERIOD_S

    def _samples_since(self, start_s: float) -> list[Sample]:
        """Also forgets older ones, so that a quiet table holds little memory."""
        while self._recent[0][0] < start_s - KEPT_LEAD_IN_S:
            self._recent.popleft()
        return list(self._recent)

    def fault(self) -> HardwareError | None:
        """Why this sensor cannot be used now. It needs no answer from a bus that may be stuck."""
        now_s = self._clock.now()
        if now_s - self._heard_s > DEAD_AFTER_S or self._samples_to_revive:
            return self._error or HardwareError(
                "no_answer", "The sensor gives no readings", "Check its cable."
            )
        if isinstance(self.tracker, AngleTracker) and self.tracker.glitches.mirrored(now_s):
            return HardwareError(
                "floating_dir",
                "The AS5600 jumps between an angle and its mirror image",
                "Wire its DIR pin to GND.",
            )
        return None
