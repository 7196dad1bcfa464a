"""A touch panel, read through evdev."""

import os
import statistics
import struct
from collections import deque
from pathlib import Path

from companion.dialogue.inputs import Contact
from companion.files.devices import Point, TouchMap
from companion.files.settings import ScreenSettings
from companion.screen import evdev
from companion.screen.evdev import EV_ABS, EV_KEY, EV_SYN, InputDevice, Listener

ABS_X, ABS_Y, ABS_MT_POSITION_X, ABS_MT_POSITION_Y = 0x00, 0x01, 0x35, 0x36
AXES = {ABS_X: 0, ABS_Y: 1, ABS_MT_POSITION_X: 0, ABS_MT_POSITION_Y: 1}
BTN_TOUCH, BTN_LEFT = 0x14A, 0x110  # some USB panels pose as a mouse that knows where it is
BTN_TOOL_FINGER = 0x145  # what marks a touchpad
EVIOCGABS = 0x80184540
AXIS_FACTS = struct.Struct("6i")
TWELVE_BITS = 0, 4095
RESISTIVE_SPAN = 200, 3900  # about as much of its converter's twelve bits as the film can reach
KEPT_READINGS = 64


def find_touch_panels(settings: ScreenSettings, root: Path) -> list[InputDevice]:
    """The named device, or else every one that says where it is pressed, touch screens first."""
    if settings.touch_device:
        return [evdev.describe(root, root / settings.touch_device.lstrip("/"))]
    panels = [
        device
        for device in evdev.input_devices(root)
        if device.has_axis(ABS_X) and device.has_axis(ABS_Y)
        if device.has_key(BTN_TOUCH) or device.has_key(BTN_LEFT)
    ]
    return sorted(panels, key=lambda each: (each.has_key(BTN_TOOL_FINGER), each.has_key(BTN_LEFT)))


def is_resistive(device: InputDevice) -> bool:
    """Other kinds follow several fingers or pose as a mouse, and come calibrated."""
    return not (device.has_axis(ABS_MT_POSITION_X) or device.has_key(BTN_LEFT))


class TouchPanel:
    def __init__(self, device: InputDevice, settings: ScreenSettings, listener: Listener) -> None:
        self.name, self.resistive = device.name, is_resistive(device)
        self._file = device.open(listener)
        (x, x_span), (y, y_span) = self._axis(ABS_X), self._axis(ABS_Y)
        self.uncalibrated = _map_by_settings(self.name, x_span, y_span, settings)
        self._place = [x, y]
        self._down = False
        self._readings: deque[Point] = deque(maxlen=KEPT_READINGS)

    def _axis(self, axis: int) -> tuple[int, tuple[int, int]]:
        """Its latest reading, and the readings at the screen's two edges."""
        import fcntl  # which Windows lacks

        try:
            reply = fcntl.ioctl(self._file, EVIOCGABS + axis, bytes(AXIS_FACTS.size))
        except OSError:
            reply = bytes(AXIS_FACTS.size)
        value, low, high, *_ = AXIS_FACTS.unpack(reply)
        span = (low, high) if high > low else TWELVE_BITS
        return value, RESISTIVE_SPAN if self.resistive and span == TWELVE_BITS else span

    def poll(self) -> list[Contact]:
        contacts = []
        for kind, code, value in evdev.read_events(self._file):
            if kind == EV_ABS and code in AXES:
                self._place[AXES[code]] = value
            elif kind == EV_KEY and code in (BTN_TOUCH, BTN_LEFT):
                self._down = bool(value)
            elif kind == EV_SYN and (contact := self._change()):
                contacts.append(contact)
        return contacts

    def _change(self) -> Contact | None:
        """A lift is placed at the median, since a light first or last reading can be far off."""
        readings = self._readings
        if self._down:
            readings.append((self._place[0], self._place[1]))
            return Contact(readings[0], True) if len(readings) == 1 else None
        if not readings:
            return None
        x, y = map(statistics.median, zip(*readings, strict=True))
        readings.clear()
        return Contact((x, y), False)

    def close(self) -> None:
        os.close(self._file)


def _map_by_settings(
    name: str, x_span: tuple[int, int], y_span: tuple[int, int], settings: ScreenSettings
) -> TouchMap:
    def row(raw_axis: int, flipped: bool) -> tuple[float, float, float]:
        low, high = (x_span, y_span)[raw_axis][:: -1 if flipped else 1]
        weight = 1 / (high - low)
        return (0.0, weight, -low * weight) if raw_axis else (weight, 0.0, -low * weight)

    across, down = (1, 0) if settings.touch_swap_xy else (0, 1)
    return TouchMap(name, row(across, settings.touch_flip_x), row(down, settings.touch_flip_y))
