"""The `magic-carpet` command as on a Pi. It says when things happen, and takes presses as lines."""

import json
import sys
import threading
import time
from bisect import bisect
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise, permutations
from typing import Any

from companion.process import keep_libraries_lean

SETTLED_S = 0.1  # sampling speeds up once a flick has been noticed
WATCHED_S = 0.75  # only a spinner that may rock is waited for as long as this
SLOW_S = 0.01
BOUNCES, BOUNCE_S, HELD_S = 2, 0.0003, 0.08


def _note(kind: str, **facts: object) -> None:
    sys.stdout.write(json.dumps({"kind": kind, "at_s": time.monotonic(), **facts}) + "\n")
    sys.stdout.flush()


def _after(owner: Any, name: str, then: Callable[..., None]) -> None:
    method = getattr(owner, name)

    def call(*arguments: Any) -> Any:
        result = method(*arguments)
        then(*arguments)
        return result

    setattr(owner, name, call)


def _time(owner: Any, name: str, step: Callable[[], str]) -> None:
    method = getattr(owner, name)

    def call(*arguments: Any) -> Any:
        began_s, result = time.monotonic(), method(*arguments)
        if (took_s := time.monotonic() - began_s) > SLOW_S:
            _note("slow", took_s=took_s, step=step())
        return result

    setattr(owner, name, call)


def _press_buttons(pins: dict[Any, Any]) -> None:
    for line in sys.stdin:
        pin = pins[line.strip()]
        for drive, undo in permutations([pin.drive_low, pin.drive_high]):
            for bounce in [drive, undo] * BOUNCES:
                bounce()
                time.sleep(BOUNCE_S)
            drive()
            time.sleep(HELD_S * (drive == pin.drive_low))


def _pose_as_a_pi() -> None:
    """It has buttons on its pins, and a screen with no desktop."""
    from gpiozero.pins.mock import MockFactory

    from companion.files.settings import Gpio
    from companion.screen import plugged, window
    from firmware_bridge.live.wiring import RealPorts

    header = MockFactory()
    RealPorts.pin_factory = lambda _: header  # type: ignore[assignment,method-assign]
    pins = {name: header.pin(number) for name, number in Gpio().button_pins.items()}
    threading.Thread(target=_press_buttons, args=[pins], daemon=True).start()
    plugged.on_a_desktop = bool
    _after(window.Window, "__init__", lambda made, *_: setattr(made, "whole_screen", True))


class Watcher:
    def __init__(self) -> None:
        self.narrator: Any = None
        self.page: Any = None
        self._focus, self._moving = 0, ""
        self._shown: tuple[Any, int] = None, 0
        self._drawn_s: list[float] = []
        self._reports: list[Any] = []

    def drawing(self, view: Any) -> None:
        page, focus = view.page, view.focus
        moving = "flight" if view.whirl else "lesson" if getattr(page, "shows_how", False) else ""
        if moving != self._moving or page is not self.page:
            if between_s := [later - earlier for earlier, later in pairwise(self._drawn_s)]:
                _note("motion", of=self._moving, between_s=between_s)
            self._drawn_s = []
        self.page, self._focus, self._moving = page, focus, moving

    def shown(self, *_: object) -> None:
        page = self.page
        if self._moving:
            self._drawn_s.append(time.monotonic())
        if self._shown[0] is not page or self._shown[1] != self._focus:
            self._shown = page, self._focus
            facts = {"name": page.name, "spinner": page.spinner, "options": len(page.options)}
            _note("frame", is_lesson=self._moving == "lesson", **facts)

    def judged(self, report: Any) -> None:
        spin, narrator = report.spin, self.narrator
        unsaid = [*narrator.waiting, *[narrator._current] * narrator.voice.busy]
        self._reports.append(report)
        _note(
            "spin",
            verdict=spin.verdict,
            lasted_s=spin.stop_s - spin.start_s,
            decided_s=spin.decided_s,
            was_watched=spin.decided_s - spin.stop_s > WATCHED_S,
            may_speak=not any(each.must_be_heard for each in unsaid),
        )

    def catch_up(self) -> None:
        """Once a spin has been answered, or this work would be counted as the companion's."""
        while self._reports:
            report = self._reports.pop()
            times_s = [each[0] for each in report.samples]
            times_s = times_s[bisect(times_s, report.spin.start_s + SETTLED_S) :]
            _note("gaps", us=[int(1e6 * (later - earlier)) for earlier, later in pairwise(times_s)])


def main() -> None:
    keep_libraries_lean()
    _pose_as_a_pi()
    from companion import cli
    from companion.appliance.event_loop import EventLoop
    from companion.appliance.phone_switch import PhoneSwitch
    from companion.dialogue.conductor import Conductor
    from companion.dialogue.narrator import Narrator
    from companion.screen import screen, window
    from companion.sound import mixer
    from firmware_bridge.live.probe import Probe
    from firmware_bridge.live.station import Station

    watcher, wait, refresh = Watcher(), Station.wait, screen.Screen.refresh

    def waiting(station: Station, timeout_s: float) -> Any:
        watcher.catch_up()
        for report in (reports := wait(station, timeout_s)):
            if report.spin.attempt:
                watcher.judged(report)
        return reports

    def refreshing(showing: screen.Screen, view: Any) -> None:
        watcher.drawing(view)
        refresh(showing, view)

    Station.wait = waiting  # type: ignore[assignment,method-assign]
    screen.Screen.refresh = refreshing  # type: ignore[assignment,method-assign]
    _after(window.Window, "show", watcher.shown)
    _after(Narrator, "__init__", lambda made, *_: setattr(watcher, "narrator", made))
    _after(mixer.Mixer, "speak", lambda *_: _note("speech"))
    _time(Probe, "take", lambda: "fitting a spin")
    _time(Conductor, "_advance", lambda: f"going on from {watcher.page and watcher.page.name}")
    _time(screen.Screen, "refresh", lambda: f"drawing {watcher.page.name}")
    _time(EventLoop, "_do_chores", lambda: "saving after a spin")
    _time(PhoneSwitch, "show", lambda: f"sending {watcher.page.name} to the tablet")
    with suppress(ImportError):  # the last release draws nothing ahead
        from companion.appliance.pacing import Pacer

        _time(Pacer, "patience_s", lambda: f"drawing ahead of {watcher.page.name}")
    cli.main()


if __name__ == "__main__":
    main()
