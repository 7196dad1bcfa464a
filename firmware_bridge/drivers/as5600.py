"""The AS5600 absolute angle sensor. CONF is the only register written, so nothing is burned."""

import errno

from firmware_bridge.drivers.chip import Chip
from firmware_bridge.errors import HardwareError

CONF, STATUS, AGC = b"\x07", b"\x0b", b"\x1a"
MAGNET_FOUND, TOO_WEAK, TOO_STRONG = 0x20, 0x10, 0x08
MAGNET_BITS = MAGNET_FOUND | TOO_WEAK | TOO_STRONG

# The quickest filter. No watchdog and no low-power mode: either would sleep through a flick.
CONF_OURS = 0x3F0F
CONF_WANTED = 0x0300
DEG_PER_CODE = 360 / 4096


class AS5600(Chip):
    NAME = "AS5600"
    USUAL_ADDRESS = 0x36
    HARMLESS_READ = b"\x00", 9
    period_s = 0.002

    def gain(self) -> int:
        """The automatic gain: 0-128 at 3.3 V, high for a weak field. Mid-range is best."""
        return self._transfer(AGC, 1)[0]

    def _conf(self) -> int:
        return int.from_bytes(self._transfer(CONF, 2))

    def _set_up(self) -> None:
        # The unnamed bits may hold factory data, so they are written back as they were.
        self._transfer(CONF + (self._conf() & ~CONF_OURS | CONF_WANTED).to_bytes(2))

    def _is_set_up(self) -> bool:
        return self._conf() & CONF_OURS == CONF_WANTED

    def _measure(self) -> tuple[float]:
        # One transfer for the status and both bytes of RAW ANGLE, which would tear if read apart.
        status, high, low = self._transfer(STATUS, 3)
        if status & MAGNET_BITS != MAGNET_FOUND:
            raise _magnet_error(status)
        return (((high & 0x0F) << 8 | low) * DEG_PER_CODE,)


def _magnet_error(status: int) -> Exception:
    if status & TOO_WEAK and status & TOO_STRONG:
        return OSError(errno.EIO, "all ones, as when a wire drops in mid-read")
    if not status & MAGNET_FOUND:
        return HardwareError(
            "no_magnet",
            "The AS5600 finds no magnet",
            "Fit a diametric magnet on the axis, 0.5-3 mm from the chip.",
        )
    if status & TOO_WEAK:
        return HardwareError(
            "weak_magnet", "The AS5600's magnet is too weak", "Move it closer to the chip."
        )
    return HardwareError(
        "strong_magnet", "The AS5600's magnet is too strong", "Move it further from the chip."
    )
