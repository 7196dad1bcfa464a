"""A touch panel read through the kernel's evdev interface."""

import os
import struct
from dataclasses import replace
from pathlib import Path

from companion.errors import NoScreenError
from companion.files.settings import Screen
from companion.play.inputs import Touch

EVENT = struct.Struct("llHHi")
AXIS_RANGE = struct.Struct("6i")
EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
BTN_TOUCH = 0x14A
AXES = {0x00: 0, 0x01: 1, 0x35: 0, 0x36: 1}  # ABS_X, ABS_Y and their multi-touch twins
EVIOCGABS = 0x80184540
TWELVE_BITS = 0, 4095


def open_touch_panel(settings: Screen, root: Path) -> "TouchPanel | None":
    """The named device, or else the first with absolute X and Y. Buttons work without one."""
    names = [
        axes.parents[2].name
        for axes in sorted(root.glob("sys/class/input/event*/device/capabilities/abs"))
        if int(axes.read_text().split()[-1], 16) & 0b11 == 0b11
    ]
    if not names and not settings.touch_device:
        return None
    device = root / (settings.touch_device.lstrip("/") or f"dev/input/{names[0]}")
    try:
        return TouchPanel(os.open(device, os.O_RDONLY | os.O_NONBLOCK), settings)
    except OSError as error:
        raise NoScreenError(
            f"{device}: {error.strerror}. Join the input group, or correct screen.touch_device"
        ) from error


def unrotated(touch: Touch, rotate_deg: int) -> Touch:
    """From the panel's own axes to those of a picture turned clockwise on it."""
    for _ in range(rotate_deg // 90):
        touch = replace(touch, x=touch.y, y=1 - touch.x)
    return touch


class TouchPanel:
    def __init__(self, file: int, settings: Screen) -> None:
        self._file, self._settings = file, settings
        self._ranges = [self._range(axis) for axis in (0, 1)]
        self._place = [0.0, 0.0]
        self._down = self._reported_down = False

    def _range(self, axis: int) -> tuple[int, int]:
        import fcntl  # which Windows lacks

        try:
            reply = fcntl.ioctl(self._file, EVIOCGABS + axis, bytes(AXIS_RANGE.size))
        except OSError:
            return TWELVE_BITS
        _, low, high, *_ = AXIS_RANGE.unpack(reply)
        return (low, high) if high > low else TWELVE_BITS

    def poll(self) -> list[Touch]:
        try:
            data = os.read(self._file, 256 * EVENT.size)
        except OSError:  # nothing new, or the panel has been unplugged
            return []
        touches = []
        for _, _, kind, code, value in EVENT.iter_unpack(data):
            if kind == EV_ABS and code in AXES:
                low, high = self._ranges[AXES[code]]
                self._place[AXES[code]] = (value - low) / (high - low)
            elif kind == EV_KEY and code == BTN_TOUCH:
                self._down = bool(value)
            elif kind == EV_SYN and self._down != self._reported_down:
                self._reported_down = self._down
                touches.append(self._touch())
        return touches

    def _touch(self) -> Touch:
        settings = self._settings
        x, y = reversed(self._place) if settings.touch_swap_xy else self._place
        x, y = 1 - x if settings.touch_flip_x else x, 1 - y if settings.touch_flip_y else y
        return Touch(x, y, self._down)

    def close(self) -> None:
        os.close(self._file)
