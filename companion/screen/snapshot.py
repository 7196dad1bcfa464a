"""Pages as picture files. This needs no display."""

from pathlib import Path

import pygame

from companion.play.page import Page
from companion.screen.layout import Flight, draw_page
from companion.screen.surface_canvas import SurfaceCanvas


class Camera:
    def __init__(self, size: tuple[int, int]) -> None:
        self._canvas = SurfaceCanvas(size)

    def shoot(self, page: Page, flight: Flight | None = None) -> pygame.Surface:
        draw_page(self._canvas, self._canvas.box, page, page.focus, flight)
        return self._canvas.surface

    def save(self, page: Page, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            pygame.image.save(self.shoot(page), file, "png")
