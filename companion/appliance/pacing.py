"""On real time, decides how long the loop may sleep, and has spare time put to use."""

import logging
import math
import time
from collections.abc import Iterator
from itertools import chain

from companion.appliance.event_loop import PERIOD_S, EventLoop
from companion.dialogue.page import Page
from companion.flows.foresight import likely_pages
from firmware_bridge.drivers.buttons import Buttons

DOZE_S = 0.5
DOZES_AFTER_S = 2.0  # longer than a button has to be held
REHEARSAL_S = 0.003  # between two steps, even if that makes a frame late
STOPPING_REV_S = 1.0


class Pacer:
    """The loop dozes only if every input would wake it. A desktop's window has to be asked."""

    def __init__(self, loop: EventLoop) -> None:
        self._loop, self._display = loop, loop.companion.devices.display
        self._station = loop.companion.spinners.station
        self._page: Page | None = None
        self._rehearsal: Iterator[None] = iter(())
        self._held_back_s = math.inf
        self._station.wakes_for_motion = True
        loop.is_press_near = self._is_press_near
        if self._display:
            self._display.on_input(self._station.wake)

    def patience_s(self) -> float:
        """Call before each step."""
        screen, buttons, now_s = self._loop.screen, self._buttons(), self._station.clock.now()
        frame_s = screen.next_frame_s if screen else math.inf
        if buttons and buttons.due_s < math.inf:
            return max(min(buttons.due_s - now_s, PERIOD_S), 0.0)
        if not self._is_stopping() and self._rehearse():
            return 0.0
        is_paced = frame_s < math.inf and self._is_woken(buttons)
        longest_s = DOZE_S if is_paced or self._may_doze(buttons) else PERIOD_S
        return max(min(frame_s - now_s, longest_s), 0.0)

    def _is_press_near(self) -> bool:
        """A button has moved and does not count yet. One that chatters must not stop the screen."""
        buttons, now_s = self._buttons(), self._station.clock.now()
        if buttons and buttons.due_s < math.inf:
            self._held_back_s = min(self._held_back_s, now_s)
        else:
            self._held_back_s = math.inf
        return 0 <= now_s - self._held_back_s < PERIOD_S

    def _buttons(self) -> Buttons[object] | None:
        slot = self._loop.companion.devices.slots.get("buttons")
        return slot.device if slot else None

    def _is_woken(self, buttons: Buttons[object] | None) -> bool:
        """By every input that there is."""
        is_heard = not buttons or buttons.are_heard
        return is_heard and bool(self._display and self._display.is_heard)

    def _may_doze(self, buttons: Buttons[object] | None) -> bool:
        """Only while the family is waited for. Any other page is waiting for work or the clock."""
        loop, page = self._loop, self._loop.conductor.page
        return (
            bool(page.options or page.spinner)
            and loop.conductor.calm_for_s > DOZES_AFTER_S
            and not (loop.narrator.is_speaking or loop.companion.chores)
            and not any(map(self._station.activity, self._station.sources))
            and self._is_woken(buttons)
        )

    def _is_stopping(self) -> bool:
        """A spinner, whose judging comes first."""
        moving = filter(None, map(self._station.activity, self._station.sources))
        return any(each.turns >= 1 and each.speed_rev_s < STOPPING_REV_S for each in moving)

    def _rehearse(self) -> bool:
        """Works for a moment on the pages that may come next. False once nothing is left."""
        loop, page = self._loop, self._loop.conductor.page
        if loop.screen and page is not self._page:
            # While a game is being set up, its first turn is still to come.
            self._page, left = page, self._rehearsal if loop.companion.joining else ()
            self._rehearsal = chain(loop.screen.rehearse(likely_pages(loop.companion, page)), left)
        deadline_s = time.monotonic() + REHEARSAL_S
        try:
            return any(time.monotonic() >= deadline_s for _ in self._rehearsal)
        except Exception:
            logging.getLogger(__name__).exception("A page could not be drawn ahead")
            return False
