"""The LIS3MDL three-axis magnetometer."""

import errno
import struct

from firmware_bridge.drivers.chip import Chip
from firmware_bridge.errors import HardwareError

WHO_AM_I, CTRL_1, STATUS = 0x0F, 0x20, 0x27
AUTO_INCREMENT = 0x80
IDENTITY = 0x3D
NEW_DATA = 0x08

CONTROLS = bytes(
    [
        0x22,  # medium-performance XY with FAST_ODR: 560 Hz
        0x20,  # ±0.8 mT
        0x00,  # continuous; the chip powers up switched off
        0x04,  # medium-performance Z
        0x40,  # block data update, so that a sample cannot tear
    ]
)
UT_PER_CODE = 100 / 3421
CLIPPED_CODE = 27_000  # the rated 0.8 mT


class LIS3MDL(Chip):
    NAME = "LIS3MDL"
    USUAL_ADDRESS = 0x1C
    HARMLESS_READ = bytes([STATUS | AUTO_INCREMENT]), 7
    period_s = 0.0018

    def _set_up(self) -> None:
        identity = self._transfer(bytes([WHO_AM_I]), 1)[0]
        if identity != IDENTITY:
            raise HardwareError(
                "wrong_chip",
                f"The chip at address {self.address:#04x} is no LIS3MDL (ID {identity:#04x})",
                "Check sensor and address in the settings.",
            )
        self._transfer(bytes([CTRL_1 | AUTO_INCREMENT]) + CONTROLS)

    def _is_set_up(self) -> bool:
        return self._transfer(bytes([CTRL_1 | AUTO_INCREMENT]), len(CONTROLS)) == CONTROLS

    def _measure(self) -> tuple[float, float, float] | None:
        reply = self._transfer(bytes([STATUS | AUTO_INCREMENT]), 7)
        status, x, y, z = struct.unpack("<Bhhh", reply)
        if x == y == z == -1:
            raise OSError(errno.EIO, "all ones, as when a wire drops in mid-read")
        if not status & NEW_DATA:
            if not (x or y or z):
                self._check_s = 0.0  # empty registers: it has just been reset
            return None
        if max(abs(x), abs(y), abs(z)) >= CLIPPED_CODE:
            raise self._saturated()
        return x * UT_PER_CODE, y * UT_PER_CODE, z * UT_PER_CODE
