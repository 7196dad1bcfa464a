"""An SPI panel, drawn by writing to its framebuffer. SDL 2 has no driver for one."""

import os
from contextlib import suppress
from pathlib import Path

import pygame

from companion.errors import NoScreenError
from companion.files.settings import Screen
from companion.play.inputs import Input
from companion.screen.touch import open_touch_panel, unrotated

PANEL_NAMES = ("ili9", "st77", "mipi-dbi", "fb_")
DEPTHS = (16, 24, 32)
CURE = "Run the installer with --screen ili9341 or --screen st7789, check the wiring, and restart"


def _find_panel(graphics: Path) -> str:
    """By name, because a panel is fb0 without HDMI and fb1 with it."""
    for name in sorted(graphics.glob("fb[0-9]*/name")):
        if any(word in name.read_text().lower() for word in PANEL_NAMES):
            return name.parent.name
    raise NoScreenError(f"No SPI panel has a framebuffer. {CURE}; or name one in screen.device")


class Framebuffer:
    def __init__(self, settings: Screen, root: Path = Path("/")) -> None:
        graphics = root / "sys/class/graphics"
        device = root / "dev" / (Path(settings.device).name or _find_panel(graphics))
        facts = graphics / device.name
        try:
            width, height = map(int, (facts / "virtual_size").read_text().split(","))
            depth = int((facts / "bits_per_pixel").read_text())
            self._row_bytes = self._stride = width * depth // 8
            with suppress(FileNotFoundError):
                self._stride = int((facts / "stride").read_text())
            if depth not in DEPTHS:
                raise ValueError(f"it has {depth} bits a pixel, not 16, 24 or 32")
            self._file = os.open(device, os.O_WRONLY)
        except PermissionError as error:
            raise NoScreenError(f"{device} may not be opened. Join the video group") from error
        except (OSError, ValueError) as error:
            raise NoScreenError(f"{device} cannot be used ({error}). {CURE}") from error
        self._native = pygame.Surface((width, height), 0, depth)
        self._rotate = settings.rotate
        self.size = (height, width) if settings.rotate % 180 else (width, height)
        self._touch = open_touch_panel(settings, root)
        self._rows = [b""] * height

    def show(self, frame: pygame.Surface) -> None:
        """Only rows that changed are written: a whole frame takes 38 ms on the wire."""
        self._native.blit(pygame.transform.rotate(frame, -self._rotate), (0, 0))
        pixels, pitch = self._native.get_buffer().raw, self._native.get_pitch()
        rows = [pixels[at : at + self._row_bytes] for at in range(0, len(pixels), pitch)]
        if changed := [number for number, row in enumerate(rows) if row != self._rows[number]]:
            span = rows[changed[0] : changed[-1] + 1]
            data = b"".join(row.ljust(self._stride, b"\0") for row in span)
            os.pwrite(self._file, data, changed[0] * self._stride)
        self._rows = rows

    def poll(self) -> list[Input]:
        return [unrotated(each, self._rotate) for each in self._touch.poll()] if self._touch else []

    def close(self) -> None:
        os.close(self._file)
        if self._touch:
            self._touch.close()
