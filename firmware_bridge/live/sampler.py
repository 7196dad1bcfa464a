"""Runs the probes: on threads of their own in real time, or in turn on virtual time."""

import threading
from collections import deque
from collections.abc import Sequence
from typing import Protocol

from firmware_bridge.clock import Clock
from firmware_bridge.live.probe import Probe, Report

STUCK_AFTER_S = 10.0  # far longer than the kernel lets one transfer hang


class Sampler(Protocol):
    def wait(self, timeout_s: float) -> list[Report]:
        """The spins decided since the last call, waiting up to `timeout_s` for one."""

    def is_alive(self) -> bool:
        """Whether reads keep returning, even if only with errors."""

    def close(self) -> None: ...


class _Rota:
    """Takes probes in turn, each when it is due."""

    def __init__(self, probes: Sequence[Probe], clock: Clock) -> None:
        self._probes = probes
        self._clock = clock
        self._due_s = [clock.now()] * len(probes)

    def next_due_s(self) -> float:
        return min(self._due_s)

    def poll_next(self) -> Report | None:
        due_s = min(self._due_s)
        turn = self._due_s.index(due_s)
        now_s = self._clock.now()
        if due_s > now_s:
            self._clock.sleep(due_s - now_s)
            now_s = due_s
        report, period_s = self._probes[turn].poll()
        self._due_s[turn] = now_s + period_s
        return report


class VirtualSampler:
    def __init__(self, probes: Sequence[Probe], clock: Clock) -> None:
        self._rota = _Rota(probes, clock) if probes else None
        self._clock = clock

    def wait(self, timeout_s: float) -> list[Report]:
        deadline_s = self._clock.now() + timeout_s
        while self._rota and self._rota.next_due_s() <= deadline_s:
            if report := self._rota.poll_next():
                return [report]
        self._clock.sleep(max(deadline_s - self._clock.now(), 0.0))
        return []

    def is_alive(self) -> bool:
        return True

    def close(self) -> None:
        self._rota = None


class ThreadedSampler:
    """One thread for each bus, so that the screen, the disk and another bus cannot hold it up."""

    def __init__(self, buses: Sequence[Sequence[Probe]], clock: Clock) -> None:
        self._clock = clock
        self._probes = [probe for bus in buses for probe in bus]
        self._reports: deque[Report] = deque()
        self._reported = threading.Event()
        self._closing = False
        self._threads = [
            threading.Thread(
                target=self._run, args=[_Rota(bus, clock)], name="sampler", daemon=True
            )
            for bus in buses
        ]
        for thread in self._threads:
            thread.start()

    def _run(self, rota: _Rota) -> None:
        while not self._closing:
            if report := rota.poll_next():
                self._reports.append(report)
                self._reported.set()

    def wait(self, timeout_s: float) -> list[Report]:
        if self._reported.wait(timeout_s):
            self._reported.clear()
        return [self._reports.popleft() for _ in range(len(self._reports))]

    def is_alive(self) -> bool:
        now_s = self._clock.now()
        return all(thread.is_alive() for thread in self._threads) and all(
            now_s - probe.returned_s < STUCK_AFTER_S for probe in self._probes
        )

    def close(self) -> None:
        self._closing = True
        for thread in self._threads:
            thread.join(timeout=1.5)
