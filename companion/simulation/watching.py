"""The demo in a window, slowed to real time and waiting for the voice."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial

from companion.appliance import assembly
from companion.appliance.loop import stop_on_signals
from companion.errors import NoScreenError
from companion.files.places import Places
from companion.play.inputs import Quit
from companion.play.page import Page
from companion.screen.screen import Screen
from companion.screen.window import INVISIBLE_DRIVERS, start_video
from companion.simulation.demo import Demo
from companion.simulation.window import TableWindow
from firmware_bridge.clock import RealClock

CELEBRATING_S = 5.0
FRAME_S = 0.02


def watch(stack: ExitStack, demo: Demo, places: Places) -> Iterator[Page]:
    """Each page once. Raises NoScreenError."""
    if start_video() in INVISIBLE_DRIVERS:
        raise NoScreenError("Nobody could watch this display")
    table, loop, clock = demo.table, demo.loop, demo.virtual.rig.clock
    stopping = stack.enter_context(stop_on_signals())
    size = table.settings.screen.width, table.settings.screen.height
    window = stack.enter_context(closing(TableWindow(size, demo.virtual, "")))
    loop.screen = screen = Screen(window, RealClock())
    # A notice on the screen would take a press, and so change the seed's game.
    loop.speaker = speaker = assembly.open_speaker(
        stack, table, places, partial(print, file=sys.stderr)
    )
    demo.listeners.append(speaker.announce)

    def linger(while_: Callable[[], bool]) -> None:
        while while_() and not loop.stopped:
            time.sleep(FRAME_S)
            screen.refresh(demo.conductor)
            loop.stopped = stopping.is_set() or any(
                isinstance(each, Quit) for each in window.poll()
            )

    def paced() -> Iterator[Page]:
        last, ahead_s = None, clock.now() - time.monotonic()
        for page in demo.steps():
            loop.stopped |= stopping.is_set()
            time.sleep(max(clock.now() - time.monotonic() - ahead_s, 0.0))
            if page is not last:
                yield (last := page)
                linger(lambda: speaker.busy)
                ahead_s = clock.now() - time.monotonic()
        over_s = time.monotonic() + CELEBRATING_S
        linger(lambda: time.monotonic() < over_s)

    return paced()
