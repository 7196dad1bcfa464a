"""Whatever screen, touch panel and keyboards are plugged in, as one lasting display."""

import os
import sys
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from companion.connectors import connected_screens
from companion.dialogue.inputs import Contact, Finger, Input
from companion.files.devices import DeviceMemory, Point
from companion.files.settings import ScreenSettings
from companion.hotplug import Slot, nodes
from companion.screen import evdev
from companion.screen.framebuffer import Framebuffer, find_panel
from companion.screen.keyboard import Keyboards, open_keyboards
from companion.screen.surface_canvas import SMALLEST
from companion.screen.touch import TouchPanel, find_touch_panels, is_resistive
from companion.screen.window import Window
from firmware_bridge.clock import Clock

KEPT_CONTACTS = 32


def on_a_desktop() -> bool:
    """Then the desktop looks after screens and input, and the companion is one window on it."""
    named = os.environ.get("SDL_VIDEODRIVER", "").lower()
    if named:
        return named != "kmsdrm"
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def turned(point: Point, clockwise_deg: int) -> Point:
    """Where a point of a picture, in shares of its size, lies once the picture is turned."""
    x, y = point
    for _ in range(clockwise_deg % 360 // 90):
        x, y = 1 - y, x
    return x, y


class PluggedDisplay:
    """`contacts` holds what the touch panel has lately felt, for calibrating it."""

    def __init__(
        self, settings: ScreenSettings, memory: DeviceMemory, clock: Clock, root: Path = Path("/")
    ) -> None:
        self._settings, self.memory, self._root = settings, memory, root
        inputs, self._listener = partial(evdev.plugged_in, root), evdev.Listener()
        self.screen: Slot[Window | Framebuffer] = Slot("screen", clock, self._look, self._open)
        self.touch = Slot("touch", clock, lambda: (inputs(), self._beside_panel), self._open_touch)
        self.keyboard = Slot(
            "keyboard", clock, inputs, partial(open_keyboards, root, self._listener)
        )
        self.contacts: deque[Contact] = deque(maxlen=KEPT_CONTACTS)
        self.size: tuple[int, int] = SMALLEST
        self._rotate_deg = 0
        self._windowed = on_a_desktop() and settings.output != "framebuffer"
        self._beside_panel = False
        self._frame: pygame.Surface | None = None
        self._painted = False
        self.screen.use(lambda _: None)

    def _look(self) -> object:
        if self._windowed:
            return None
        if self._wants_framebuffer():
            return nodes(self._root, "sys/class/graphics/fb[0-9]*")
        return connected_screens(self._root)

    def _wants_framebuffer(self) -> bool:
        if self._settings.output != "auto":
            return self._settings.output == "framebuffer"
        if on_a_desktop() or connected_screens(self._root):
            return False
        return bool(self._settings.device or find_panel(self._root))

    def _open(self) -> Window | Framebuffer:
        settings = self._settings
        device = (
            Framebuffer(settings.device, self._root)
            if self._wants_framebuffer()
            else Window((settings.width, settings.height))
        )
        self._windowed = isinstance(device, Window) and not device.whole_screen
        self._beside_panel = isinstance(device, Window) and bool(find_panel(self._root))
        self._rotate_deg = self._rotation_deg(device)
        self.size = device.size[::-1] if self._rotate_deg % 180 else device.size
        self._painted = False
        return device

    def _rotation_deg(self, device: Window | Framebuffer) -> int:
        """A portrait screen, such as Touch Display 2, is laid on its side unless told otherwise."""
        named, upright = self._settings.rotate, device.size[1] > device.size[0]
        if self._windowed or (isinstance(device, Window) and not upright):
            return 0
        if named is None:
            return 90 if upright and self._settings.output != "framebuffer" else 0
        return named

    def _open_touch(self) -> TouchPanel | None:
        """While an SPI panel is dark beside another screen, its touch film is not that screen's."""
        panels = find_touch_panels(self._settings, self._root)
        if self._beside_panel and not self._settings.touch_device:
            panels = [panel for panel in panels if not is_resistive(panel)]
        return TouchPanel(panels[0], self._settings, self._listener) if panels else None

    def show(self, frame: pygame.Surface) -> None:
        self._frame, self._painted = frame, False
        self.screen.use(self._paint)

    def _paint(self, device: Window | Framebuffer) -> None:
        """A screen that has come back gets the latest frame, if that still fits."""
        frame = self._frame
        if frame and not self._painted and frame.get_size() == self.size:
            device.show(
                pygame.transform.rotate(frame, -self._rotate_deg) if self._rotate_deg else frame
            )
            self._painted = True

    def poll(self) -> list[Input]:
        inputs = self.screen.use(self._serve) or []
        if not self._windowed:
            inputs += self.keyboard.use(Keyboards.poll) or []
            inputs += self.touch.use(self._touches) or []
        return inputs

    def _serve(self, device: Window | Framebuffer) -> list[Input]:
        """On a bare screen, SDL's own reading of the input devices is passed over."""
        self._paint(device)
        inputs = device.poll() if isinstance(device, Window) else []
        return inputs if self._windowed else []

    def _touches(self, panel: TouchPanel) -> list[Input]:
        known, contacts = self.memory.known.touch, panel.poll()
        touch_map = known if known and known.panel == panel.name else panel.uncalibrated
        self.contacts.extend(contacts)
        return [
            Finger(*turned(touch_map.place(raw), -self._rotate_deg), down) for raw, down in contacts
        ]

    @property
    def is_heard(self) -> bool:
        return not self._windowed

    def on_input(self, call: Callable[[], None]) -> None:
        self._listener.on_event = call

    @property
    def resistive_panel(self) -> str | None:
        """The name of a panel that needs calibrating, while its crosses could be seen."""
        panel = self.touch.device
        return panel.name if panel and panel.resistive and self.screen.device else None

    def on_panel(self, point: Point) -> Point:
        return turned(point, self._rotate_deg)

    def close(self) -> None:
        for slot in self.touch, self.keyboard, self.screen:
            slot.close()
        self._listener.close()
