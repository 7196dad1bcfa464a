"""The MLX90393 three-axis hall sensor, in burst mode. Its store command is never sent."""

import errno
import struct
from contextlib import suppress

from firmware_bridge.drivers.chip import Chip
from firmware_bridge.errors import HardwareError

XYZ = 0x0E
START_BURST, READ_MEASUREMENT = bytes([0x10 | XYZ]), bytes([0x40 | XYZ])
EXIT, RESET, NOP = b"\x80", b"\xf0", b"\x00"
READ_REGISTER, WRITE_REGISTER = 0x50, 0x60
IN_BURST, ERROR = 0x80, 0x10

EXIT_S, RESET_S = 0.001, 0.0015
RESERVED_BITS = 0xFE00
GAIN_7_HALLCONF_C = 0x007C
FILTER_3 = 3 << 2  # 2.2 ms a sample; the power-on setting gives wrong values
XY_UT_PER_CODE, Z_UT_PER_CODE = 0.150, 0.242
CLIPPED_CODE = 30_000


class MLX90393(Chip):
    NAME = "MLX90393"
    USUAL_ADDRESS = 0x18
    HARMLESS_READ = READ_MEASUREMENT, 7
    period_s = 0.0022

    def _set_up(self) -> None:
        # It stays in burst mode across a restart of this program, and then refuses registers.
        self._transfer(EXIT, 1)
        self._clock.sleep(EXIT_S)
        with suppress(OSError):  # its documents disagree on whether a reset answers
            self._transfer(RESET, 1)
        self._clock.sleep(RESET_S)
        self._write(0, self._register(0) & RESERVED_BITS | GAIN_7_HALLCONF_C)
        self._write(1, 0)
        self._write(2, FILTER_3)
        if self._register(2) != FILTER_3 or not self._transfer(START_BURST, 1)[0] & IN_BURST:
            raise HardwareError(
                "wrong_chip",
                f"The chip at address {self.address:#04x} does not behave as an MLX90393",
                "Check sensor and address in the settings.",
            )

    def _register(self, number: int) -> int:
        return int.from_bytes(self._transfer(bytes([READ_REGISTER, number << 2]), 3)[1:])

    def _write(self, number: int, value: int) -> None:
        self._transfer(bytes([WRITE_REGISTER, *value.to_bytes(2), number << 2]), 1)

    def _is_set_up(self) -> bool:
        return bool(self._transfer(NOP, 1)[0] & IN_BURST)

    def _measure(self) -> tuple[float, float, float] | None:
        status, x, y, z = struct.unpack(">Bhhh", self._transfer(READ_MEASUREMENT, 7))
        if status == 0xFF:
            raise OSError(errno.EIO, "all ones, as when a wire drops in mid-read")
        if not status & IN_BURST:
            self._ready = False
            return None
        if status & ERROR:  # routine: the next sample is not ready yet
            return None
        if max(abs(x), abs(y), abs(z)) >= CLIPPED_CODE:
            raise self._saturated()
        return x * XY_UT_PER_CODE, y * XY_UT_PER_CODE, z * Z_UT_PER_CODE
