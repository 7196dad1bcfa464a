"""The kernel's input devices, which is how a screen without a desktop is touched and typed on."""

import os
import select
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion.hotplug import nodes
from firmware_bridge.errors import HardwareError

EVENT = struct.Struct("llHHi")
EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
BITS_A_WORD = 8 * struct.calcsize("l")
MOST_EVENTS_A_READ = 256


@dataclass(frozen=True)
class InputDevice:
    """`keys` and `axes` have a bit set for each code that the device can send."""

    path: Path
    name: str
    keys: int = 0
    axes: int = 0

    def has_key(self, code: int) -> bool:
        return bool(self.keys >> code & 1)

    def has_axis(self, code: int) -> bool:
        return bool(self.axes >> code & 1)

    def open(self, listener: "Listener") -> int:
        try:
            file = os.open(self.path, os.O_RDONLY | os.O_NONBLOCK)
        except OSError as error:
            denied = isinstance(error, PermissionError)
            remedy = "Join the input group." if denied else "Check its cable, and [screen]."
            raise HardwareError("no_input", f"{self.path}: {error.strerror}", remedy) from error
        listener.listen_to(file)
        return file


class Listener:
    """Calls `on_event`, on a thread of its own, when a device has new events. It reads none."""

    def __init__(self) -> None:
        self.on_event: Callable[[], None] = lambda: None
        self._files: select.epoll | None = None

    def listen_to(self, file: int) -> None:
        """Until that is closed."""
        if not self._files:
            self._files, self._closing = select.epoll(), os.eventfd(0)
            self._files.register(self._closing, select.EPOLLIN)
            arguments = self._files, self._closing
            threading.Thread(target=self._run, args=arguments, name="input", daemon=True).start()
        with suppress(PermissionError):  # a plain file, which has no events to wait for
            self._files.register(file, select.EPOLLIN | select.EPOLLET)

    def _run(self, files: "select.epoll", closing: int) -> None:
        with files:
            while closing not in dict(files.poll()):
                self.on_event()
        os.close(closing)

    def close(self) -> None:
        if self._files:
            self._files = None
            os.eventfd_write(self._closing, 1)


def plugged_in(root: Path) -> dict[str, int]:
    return nodes(root, "sys/class/input/event*")


def describe(root: Path, path: Path) -> InputDevice:
    """`path` may be a link, as those in /dev/input/by-id are."""
    facts = root / "sys/class/input" / path.resolve().name / "device"
    with suppress(OSError):
        keys, axes = (_bits((facts / "capabilities" / kind).read_text()) for kind in ("key", "abs"))
        return InputDevice(path, (facts / "name").read_text(errors="replace").strip(), keys, axes)
    return InputDevice(path, path.name)


def input_devices(root: Path) -> list[InputDevice]:
    return [describe(root, root / "dev/input" / name) for name in plugged_in(root)]


def _bits(words: str) -> int:
    """The kernel prints a bitmap as hexadecimal words, the highest first and without padding."""
    return sum(int(word, 16) << BITS_A_WORD * n for n, word in enumerate(reversed(words.split())))


def read_events(file: int) -> list[tuple[int, int, int]]:
    """The kind, code and value of each new event. Raises OSError once the device has gone."""
    try:
        data = os.read(file, MOST_EVENTS_A_READ * EVENT.size)
    except BlockingIOError:
        return []
    return [(kind, code, value) for _, _, kind, code, value in EVENT.iter_unpack(data)]
