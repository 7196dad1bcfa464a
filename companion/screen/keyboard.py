"""Keyboards, read through evdev."""

import os
from contextlib import ExitStack
from pathlib import Path

from companion.dialogue.inputs import Button, Press
from companion.screen.evdev import EV_KEY, InputDevice, Listener, input_devices, read_events

# The codes are those of linux/input-event-codes.h, which name places and not letters.
KEY_ESC, KEY_BACKSPACE, KEY_R, KEY_ENTER, KEY_M, KEY_KPENTER = 1, 14, 19, 28, 50, 96
KEY_H, KEY_F1 = 35, 59
KEY_UP, KEY_LEFT, KEY_RIGHT, KEY_DOWN = 103, 105, 106, 108
KEYS: dict[int, Button] = {
    **dict.fromkeys((KEY_LEFT, KEY_UP), "left"),
    **dict.fromkeys((KEY_RIGHT, KEY_DOWN), "right"),
    **dict.fromkeys((KEY_ENTER, KEY_KPENTER), "ok"),
    **dict.fromkeys((KEY_BACKSPACE, KEY_ESC), "back"),
    KEY_M: "menu",
    KEY_R: "repeat",
    **dict.fromkeys((KEY_H, KEY_F1), "help"),
}
AUTO_REPEAT = 2


class Keyboards:
    """All of them as one, since a Pi lists each HDMI port's remote control as a keyboard too."""

    def __init__(self, devices: list[InputDevice], listener: Listener) -> None:
        self._files = []
        with ExitStack() as stack:
            for device in devices:
                self._files.append(device.open(listener))
                stack.callback(os.close, self._files[-1])
            self._stack = stack.pop_all()

    def poll(self) -> list[Press]:
        return [
            Press(KEYS[code], bool(value))
            for file in self._files
            for kind, code, value in read_events(file)
            if kind == EV_KEY and code in KEYS and value != AUTO_REPEAT
        ]

    def close(self) -> None:
        self._stack.close()


def open_keyboards(root: Path, listener: Listener) -> Keyboards | None:
    devices = [device for device in input_devices(root) if any(map(device.has_key, KEYS))]
    return Keyboards(devices, listener) if devices else None
