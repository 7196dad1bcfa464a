"""Reads out to the host each page that the companion draws, in place of a family's eyes.

Python loads it at start-up. It knows only `draw_page` and what that is given, as the release has
them too, and it changes nothing.
"""

import json
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

ADDRESS = "/run/onlooker"
HELP = "what_now"  # a press that a busy host draws out opens it, over the same question
LOOK_EVERY_S = 0.2


def start() -> None:
    if "play" in sys.orig_argv:
        threading.Thread(target=_look_on, daemon=True).start()


def _look_on() -> None:
    sights: SimpleQueue[bytes] = SimpleQueue()
    # Importing it here would change the order in which the companion starts.
    while not (holders := _holders_of_draw_page()):
        time.sleep(LOOK_EVERY_S)
    watched = Watched(holders[0].draw_page, sights.put)
    while unwatched := [each for each in _holders_of_draw_page() if each.draw_page is not watched]:
        unwatched[0].draw_page = watched
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as host:
        while host.connect_ex(ADDRESS):
            time.sleep(LOOK_EVERY_S)
        while True:
            host.send(sights.get())


def _holders_of_draw_page() -> list[Any]:
    return [
        module
        for name, module in sys.modules.copy().items()
        if name.startswith("companion.") and "draw_page" in vars(module)
    ]


def _plain(value: Any) -> object:
    """An outcome of a spin is told as its line in the game's record."""
    if hasattr(value, "move"):
        return value.move and sys.modules["game.carpet.record"].write_move(value.move)
    return getattr(value, "line", value)


class Watched:
    """`draw_page`, which also tells of each new page or focus in a line of JSON."""

    def __init__(self, draw_page: Callable[..., object], tell: Callable[[bytes], None]) -> None:
        self._draw_page, self._tell = draw_page, tell
        self._page, self._focus, self._picture = None, 0, None
        self._changes = self._pictures = 0

    def __call__(self, canvas: Any, box: Any, page: Any, focus: int, *more: Any) -> object:
        drawn = self._draw_page(canvas, box, page, focus, *more)
        is_shown = sys._getframe(1).f_code.co_name != "_draw_ahead"
        if is_shown and (page is not self._page or focus != self._focus):
            self._page, self._focus = page, focus
            self._read_out(page, focus, getattr(canvas, "wording", str))
        return drawn

    def _read_out(self, page: Any, focus: int, worded: Callable[[Any], str]) -> None:
        self._changes += 1
        if page.options and page.name != HELP and page.picture is not self._picture:
            self._picture, self._pictures = page.picture, self._pictures + 1
        sight = {
            "process": os.getpid(),
            "changes": self._changes,
            "pictures": self._pictures,
            "name": page.name,
            "title": worded(page.title),
            "body": worded(page.body),
            "news": worded(page.news.text) if page.news else "",
            "spinner": page.spinner,
            "values": [_plain(each.value) for each in page.options],
            "focus": focus,
        }
        self._tell(json.dumps(sight, default=str).encode() + b"\n")
