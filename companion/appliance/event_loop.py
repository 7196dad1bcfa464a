"""The one loop that joins spins, presses, the screen and the sound, on real or virtual time."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from companion.appliance.likely_speech import likely_texts, stock_texts
from companion.appliance.notify import Status, Watchdog, notify
from companion.appliance.phone_switch import PhoneSwitch
from companion.appliance.service_stops import Lookout
from companion.dialogue.conductor import Conductor
from companion.dialogue.inputs import Press, Quit, Tap
from companion.dialogue.narrator import Announcer, Narrator
from companion.dialogue.page import Flow
from companion.dialogue.view import View, Whirl
from companion.play.companion import Companion
from companion.play.keeping_up import KeepingUp
from companion.plugins.catalogue import TALES
from companion.sound.offers import can_say, language_spoken
from companion.story.storyteller import Storyteller

if TYPE_CHECKING:  # they bring in pygame, which a game without a screen does not need
    from companion.screen.screen import Screen
    from companion.sound.speaker import Speaker

PERIOD_S = 0.02  # longer than a contact bounces, and short enough to feel instant
LEAST_COUNTED_TURNS = 0.4  # less may be only the handle being moved into place
SAVE_AGAIN_S = 5.0  # while the disk is full

Controls = Callable[[], Iterable[Press | Tap | Quit]]


class EventLoop:
    """Runs one flow. `controls` are polled at each step, and each output may be set."""

    def __init__(
        self, companion: Companion, flow: Flow[object], voice: Announcer | None = None
    ) -> None:
        self.companion, self._station = companion, companion.spinners.station
        self.narrator = Narrator(companion.choices.wording, self._station.clock, voice)
        self.narrator.pronunciations = self._pronunciations
        self.conductor = Conductor(flow, self.narrator, self._station.clock)
        self.controls: list[Controls] = []
        self.screen: Screen | None = None
        self.speaker: Speaker | None = None
        self.phone: PhoneSwitch | None = None
        self.lookout: Lookout | None = None
        self.is_press_near: Callable[[], bool] = bool
        self.stopped = False
        self.view = View(self.conductor.page)
        self._keeping_up = KeepingUp(self.narrator)
        self._storyteller: Storyteller | None = None
        self._viewed: object = None
        self._stocked_for: object = None
        self._save_again_s = 0.0

    def _pronunciations(self) -> dict[str, str]:
        """Whoever has a name that the voice cannot say is called by their emblem."""
        choices, playing = self.companion.choices, self.companion.playing
        spoken = choices.pronunciations(playing)
        language = language_spoken(choices.settings.sound, choices.wording.language)
        return spoken | {
            name: emblem
            for name, emblem in choices.emblems_by_name(playing).items()
            if not can_say(spoken.get(name, name), language)
        }

    def step(self, patience_s: float = PERIOD_S) -> None:
        """Waits so long for a spin, and then does whatever is due."""
        try:
            self._step(patience_s)
        except Exception as error:  # noqa: BLE001 - the flow explains it, or raises it again
            self.conductor.fail(error)

    def _step(self, patience_s: float) -> None:
        reports = self._station.wait(patience_s)
        self.companion.spinners.follow_sensors()
        for report in reports:
            self.conductor.hear(report)
        for poll in [*self.controls, *([self.screen.poll] if self.screen else [])]:
            for action in poll():
                self._act(action)
        if self.phone:
            self.phone.poll()
        self.conductor.tick()
        if self.view.page is self.conductor.page and self.is_press_near():
            return  # a frame or a chore that began now would hold its answer up
        self._show()
        self._do_chores()

    def _show(self) -> None:
        conductor, page = self.conductor, self.conductor.page
        moving = {
            spinner: activity
            for spinner in (self._station.sources if self.screen or page.spinner else ())
            if (activity := self._station.activity(spinner))
            and activity.turns >= LEAST_COUNTED_TURNS
        }
        if moving:
            conductor.stir()
        spin, whirl = moving.get(page.spinner) if page.spinner else None, None
        if spin and page.spinner:
            least = self._station.expected(page.spinner).least_turns
            whirl = Whirl(round(spin.turns, 2), spin.turns >= least, spin.settling)
        was_shown_s = self.view.shown_s
        if self._viewed != (conductor.changes, whirl):
            self._viewed = conductor.changes, whirl
            muted = self.companion.choices.family.muted
            emblems = self.companion.choices.emblems_by_name(self.companion.playing)
            album = self.companion.album
            self.view = View(page, conductor.focus, conductor.shown_s, whirl, muted, emblems, album)
        if self.screen:
            if moving:
                self.screen.wake()
            self.screen.refresh(self.view)
        if self.phone:
            self.phone.show(self.view)
        self._fill_the_gaps(spin.speed_rev_s if spin else 0.0)
        if self.speaker:
            if spin and page.spinner == "carpet":
                self.speaker.whoosh(spin.speed_rev_s, spin.turns)
            else:
                self.speaker.whoosh(0.0)
            if was_shown_s != conductor.shown_s:
                self._prepare_speech(self.speaker)

    def _prepare_speech(self, speaker: "Speaker") -> None:
        if (sitting := self.companion.sitting) and sitting is not self._stocked_for:
            self._stocked_for = sitting
            speaker.stock_up(stock_texts(sitting, self.narrator))
        story = self._storyteller.coming() if self._storyteller else []
        speaker.foresee(likely_texts(self.companion, self.narrator, self.conductor.page, story))

    def _fill_the_gaps(self, speed_rev_s: float) -> None:
        """The story is only spoken, so there is none unless somebody can listen."""
        sitting, now_s = self.companion.sitting, self._station.clock.now()
        self._keeping_up.tick(sitting, now_s)
        if not (
            sitting and sitting.game.name in TALES and (self.speaker or self.narrator.listeners)
        ):
            self._storyteller = None
            return
        if not self._storyteller or self._storyteller.sitting is not sitting:
            self._storyteller = Storyteller(sitting, TALES[sitting.game.name], self.narrator)
        self._storyteller.tick(self.conductor.page, now_s, speed_rev_s)

    def _do_chores(self) -> None:
        for _ in range(len(self.companion.chores)):  # one that adds itself goes on next frame
            self.companion.chores.popleft()()
        if (now_s := self._station.clock.now()) >= self._save_again_s:
            self._save_again_s = now_s + SAVE_AGAIN_S
            self.companion.store.catch_up()
            if self.lookout:
                self.lookout.look()

    def _act(self, action: Press | Tap | Quit) -> None:
        if isinstance(action, Quit):
            self.stopped = True
            return
        asleep = self.screen and self.screen.dimmed
        if self.screen:
            self.screen.wake()
        if not asleep:  # a press in the dark only wakes the screen
            self.conductor.handle(action)

    def run(
        self, stopping: threading.Event, patience_s: Callable[[], float] = lambda: PERIOD_S
    ) -> None:
        """A dead sensor still returns errors, and so is no reason for systemd to restart."""
        station = self._station
        screen = self.companion.devices.slots.get("screen")
        watchdog, status = Watchdog(station.clock), Status()
        while not (self.stopped or self.conductor.finished or stopping.is_set()):
            self.step(patience_s())
            status.show(self.conductor.page.name, screen.fault if screen else None)
            if station.is_alive():
                watchdog.feed()
        if self.stopped:
            stopping.set()

    def close(self) -> None:
        if self.phone:
            self.phone.close()
        self.conductor.close()


@contextmanager
def stop_on_signals() -> Iterator[threading.Event]:
    """Enter before SDL starts, which would otherwise take SIGTERM for itself."""
    stopping = threading.Event()
    numbers = (signal.SIGTERM, signal.SIGINT)
    previous = [signal.signal(number, lambda *_: stopping.set()) for number in numbers]
    try:
        yield stopping
    finally:
        notify("STOPPING=1")
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, handler)
