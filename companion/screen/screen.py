"""Keeps a display showing a view, and turns touches into presses and taps."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Protocol

import pygame

from companion.dialogue.inputs import Finger, Input, Press, Quit, Tap
from companion.dialogue.page import Page
from companion.dialogue.view import View, Whirl
from companion.screen.layout import draw_page
from companion.screen.surface_canvas import SurfaceCanvas
from companion.screen.tiles import Spot
from companion.wording import Wording
from firmware_bridge.clock import Clock

DIMMED = "#3c3c3c"
FRAME_S = 0.03  # mere motion is drawn no more often than this


class Display(Protocol):
    @property
    def size(self) -> tuple[int, int]: ...

    def show(self, frame: pygame.Surface) -> None: ...

    def poll(self) -> list[Input]: ...

    def close(self) -> None: ...


class Screen:
    """It draws only when something has changed."""

    def __init__(
        self, display: Display, clock: Clock, wording: Wording, dim_after_s: float = 0.0
    ) -> None:
        self.display = display
        self.canvas = SurfaceCanvas(display.size, wording)
        self.spots: list[Spot] = []
        self._clock = clock
        self._dim_after_s = dim_after_s or math.inf
        self._stirred_s = self._appeared_s = self._frame_s = clock.now()
        self._appearance: float | None = None
        self._drawn: object = None
        self._whirl: Whirl | None = None
        self._touched: Press | None = None

    @property
    def dimmed(self) -> bool:
        return self._clock.now() - self._stirred_s > self._dim_after_s

    def wake(self) -> None:
        self._stirred_s = self._clock.now()

    @property
    def next_frame_s(self) -> float:
        """Infinite while nothing moves."""
        is_moving = self.canvas.animating or (self._whirl and not self._whirl.settling)
        return self._frame_s + FRAME_S if is_moving else math.inf

    def refresh(self, view: View) -> None:
        now_s = self._clock.now()
        if self._appearance != view.shown_s:
            self._appearance, self._appeared_s = view.shown_s, now_s
            self.wake()
        if self.canvas.size != self.display.size:
            self.canvas = SurfaceCanvas(self.display.size, self.canvas.wording)
        canvas, still = self.canvas, replace(view, whirl=None) if view.whirl else view
        wanted = still, bool(view.whirl), self.dimmed, self.display.size, canvas.wording.code
        if wanted == self._drawn and now_s < self._frame_s + FRAME_S:
            return
        self._frame_s = now_s
        if wanted == self._drawn and view.whirl == self._whirl and not canvas.animating:
            return
        self._drawn, self._whirl = wanted, view.whirl
        canvas.spell(view.emblems)
        canvas.album = view.album
        canvas.begin(now_s, now_s - self._appeared_s)
        self.spots = draw_page(canvas, canvas.box, view.page, view.focus, view.whirl, view.muted)
        if self.dimmed:
            canvas.wash(DIMMED, pygame.BLEND_RGB_MULT)
        self.display.show(canvas.frame())

    def rehearse(self, pages: Iterable[Page]) -> Iterator[None]:
        """Each step is short, and leaves less to do if one of these pages comes."""
        for page in pages:
            yield
            yield from self.canvas.rehearse(partial(_draw_ahead, page))
        yield from self.canvas.unpack_photos()

    def poll(self) -> list[Press | Tap | Quit]:
        actions = (self._meaning(e) if isinstance(e, Finger) else e for e in self.display.poll())
        return [action for action in actions if action]

    def _meaning(self, touch: Finger) -> Press | Tap | None:
        if not touch.down:
            held, self._touched = self._touched, None
            return replace(held, down=False) if held else None
        place = touch.x * self.canvas.box.width, touch.y * self.canvas.box.height
        action = next((action for box, action in self.spots if box.contains(*place)), None)
        self._touched = action if isinstance(action, Press) else None
        return action or Press("repeat", down=False)  # which wakes the screen and does no more


def _draw_ahead(page: Page, canvas: SurfaceCanvas) -> None:
    draw_page(canvas, canvas.box, page, page.focus)
