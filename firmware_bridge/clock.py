"""Time is injected, so that whole games can run without sleeping."""

import time
from typing import Protocol


class Clock(Protocol):
    def now(self) -> float:
        """Seconds from an arbitrary origin. Never runs backwards."""

    def sleep(self, seconds: float) -> None: ...


class RealClock:
    def now(self) -> float:
        # On Windows, monotonic() ticks only every 16 ms before Python 3.13.
        return time.perf_counter()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class VirtualClock:
    def __init__(self) -> None:
        self._now_s = 0.0

    def now(self) -> float:
        return self._now_s

    def sleep(self, seconds: float) -> None:
        self._now_s += seconds
