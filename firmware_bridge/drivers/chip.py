"""What the I²C sensors share: setting up, timestamps, and recovering from a reset."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from firmware_bridge.clock import Clock
from firmware_bridge.drivers.i2c import BITS_A_BYTE, Bus, bus_error
from firmware_bridge.errors import HardwareError
from firmware_bridge.spin import Sample

SLOWEST_READ_S = 0.006  # a read that took longer has no trustworthy timestamp
ERRORS_BEFORE_SET_UP = 3
CHECK_EVERY_S = 0.5
TIMED_READS = 40


class Chip(ABC):
    NAME: ClassVar[str]
    USUAL_ADDRESS: ClassVar[int]
    HARMLESS_READ: ClassVar[tuple[bytes, int]]
    period_s: float

    def __init__(self, bus: Bus, clock: Clock, address: int | None = None) -> None:
        self.address = self.USUAL_ADDRESS if address is None else address
        self._bus = bus
        self._clock = clock
        self._ready = False
        self._errors = 0
        self._check_s = 0.0

    def read(self) -> Sequence[Sample]:
        """The newest sample, or none if the chip has nothing new. Raises HardwareError."""
        try:
            return self._read()
        except OSError as error:
            self._errors += 1
            self._ready = self._ready and self._errors < ERRORS_BEFORE_SET_UP
            self._check_s = 0.0
            raise bus_error(error, self.NAME, self.address) from error

    def _read(self) -> Sequence[Sample]:
        before_s = self._clock.now()
        # A brown-out can be too brief to fail a read, and still lose the chip's settings.
        if not self._ready or before_s >= self._check_s:
            if not self._ready or not self._is_set_up():
                self._ready = False
                self._set_up()
                self._ready = True
            before_s = self._clock.now()
            self._check_s = before_s + CHECK_EVERY_S
        values = self._measure()
        after_s = self._clock.now()
        self._errors = 0
        if values is None or after_s - before_s > SLOWEST_READ_S:
            return ()
        return (((before_s + after_s) / 2, *values),)

    def time_bus_hz(self) -> float:
        """The bus's real clock, from how much longer a long read takes. Raises OSError."""
        request, most = self.HARMLESS_READ
        quickest_s = [
            min(self._time_s(request, count) for _ in range(TIMED_READS)) for count in (1, most)
        ]
        return BITS_A_BYTE * (most - 1) / max(quickest_s[1] - quickest_s[0], 1e-6)

    def _time_s(self, request: bytes, count: int) -> float:
        before_s = self._clock.now()
        self._transfer(request, count)
        return self._clock.now() - before_s

    def close(self) -> None:
        self._bus.close()

    def _transfer(self, write: bytes, read_count: int = 0) -> bytes:
        return self._bus.transfer(self.address, write, read_count)

    def _saturated(self) -> HardwareError:
        return HardwareError(
            "saturated",
            f"The field is too strong for the {self.NAME}",
            "Move phones, speakers and loose magnets away, or use smaller magnets.",
        )

    @abstractmethod
    def _set_up(self) -> None: ...

    @abstractmethod
    def _is_set_up(self) -> bool: ...

    @abstractmethod
    def _measure(self) -> tuple[float, ...] | None: ...
