"""Opens the parts of a running companion. Each is closed again by the ExitStack it is given."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from companion.appliance.event_loop import Controls, EventLoop
from companion.appliance.phone_switch import PhoneSwitch
from companion.dialogue.inputs import Press
from companion.dialogue.page import News
from companion.errors import CompanionError
from companion.files import settings as files
from companion.files import spare
from companion.files.devices import DeviceMemory
from companion.files.guests import Guests
from companion.files.mat import load_mat
from companion.files.places import Places
from companion.hotplug import Slot, nodes
from companion.log import logging_to
from companion.play.choices import Choices
from companion.play.companion import Companion
from companion.play.devices import Devices
from companion.sound.chosen_voice import ChosenVoice, Wish
from companion.sound.outputs import find_outputs
from companion.storage.store import Store
from companion.teaching.calibration_file import load_calibration
from companion.teaching.spinners import Spinners
from companion.wording import Wording, Words, languages, say
from companion.wording.problems import problem
from firmware_bridge.clock import Clock
from firmware_bridge.drivers.buttons import Buttons
from firmware_bridge.live.wiring import Ports

if TYPE_CHECKING:
    from companion.phone.hands import Toy
    from companion.screen.plugged import PluggedDisplay
    from companion.sound.speaker import Speaker


PHONE_START_S = 60.0


class PhoneWish(NamedTuple):
    """`play --phone`, with whatever its flags put in place of the settings."""

    address: str | None = None
    port: int | None = None


def open_wording(settings: files.Settings, places: Places, language: str = "") -> Wording:
    """A `language` is for this run. Otherwise it follows the Choices that it is given to."""
    catalogue, config = settings.sound.catalogue, places.config
    try:
        languages.shipped_code(settings.language or languages.ENGLISH_CODE)
    except CompanionError as error:
        message = f"{config}: language: {error}"
        raise CompanionError(message, "key", file=config.name, key="language") from error
    own = config.parent / Path(catalogue).expanduser() if catalogue else None
    return Wording(own, forgiving=True, language=language)


def familys_wording(settings: files.Settings, places: Places, language: str = "") -> Wording:
    """Held in the language that play would speak. It changes no file."""
    wording = open_wording(settings, places, language)
    with suppress(CompanionError), closing(Store.existing(places.data)) as store:
        Choices(settings, store, wording)
    wording.is_held = True
    return wording


def _is_new(choices: Choices, places: Places) -> bool:
    """One that a release has been used on was never asked, and goes on as it spoke."""
    taught = places.calibration, places.simulated_calibration, places.mat
    is_used = choices.chosen or choices.store.summaries(1) or any(map(Path.exists, taught))
    return not (is_used or choices.language or choices.wording.is_held)


def open_store_alone(stack: ExitStack, data: Path | None) -> Store:
    """For a command that plays: two at once would fight over the hardware and the latest game."""
    store = stack.enter_context(closing(Store(data)))
    if store.folder.in_use:
        raise CompanionError(
            f"Another companion is running, and holds the hardware and the games in {data}. "
            "Stop it first (sudo systemctl stop magic-carpet), or pass another --data-dir",
            "in_use",
        )
    if data:
        stack.enter_context(logging_to(data))
    return store


def open_companion(
    stack: ExitStack,
    places: Places,
    settings: files.Settings,
    open_spinners: Callable[[], Spinners],
    language: str = "",
) -> Companion:
    """The spinners are opened last, once the files are mended and the games are ours alone."""
    wording, store = open_wording(settings, places, language), open_store_alone(stack, places.data)
    notices = deque(mend_files(places))
    spinners, choices = open_spinners(), Choices(settings, store, wording)
    stack.callback(spinners.station.close)
    devices = Devices(guests=Guests(places.phone))
    companion = Companion(spinners, choices, store, devices, mat_path=places.mat, notices=notices)
    if len(languages.codes()) > 1 and _is_new(choices, places):
        companion.asks_language = True
        wording.follow(languages.systems_code())
    return companion


def files_with_spares(places: Places) -> list[tuple[Path, spare.Load]]:
    """Deleting the notes about devices is the way to be asked again, so that is no damage."""
    notes = [(places.devices, DeviceMemory)] if places.devices.exists() else []
    return [(places.calibration, load_calibration), (places.mat, load_mat), *notes]


def mend_files(places: Places) -> list[Words]:
    """Gives a notice for each file whose spare had to take its place.

    A changed calibration is not accepted here: the family is asked about it.
    """
    causes = {path.name: spare.mend(path, load) for path, load in files_with_spares(places)}
    for path in places.mat, places.devices:
        if path.exists() and not causes[path.name]:
            spare.accept_change(path)
    return [
        say("trouble.mended_file", file=name, cause=problem(why))
        for name, why in causes.items()
        if why
    ]


def open_devices(companion: Companion, places: Places) -> None:
    """Unreadable notes are left as they are, and stop nobody from playing."""
    companion.devices.data_folder = places.data
    try:
        companion.devices.memory = DeviceMemory(places.devices)
    except CompanionError as error:
        companion.notices.append(say("trouble.forgetful", cause=problem(error)))


def open_display(
    stack: ExitStack,
    settings: files.ScreenSettings,
    devices: Devices,
    clock: Clock,
    lit: "PluggedDisplay | None" = None,
) -> "PluggedDisplay":
    from companion.screen.plugged import PluggedDisplay

    display = stack.enter_context(closing(lit or PluggedDisplay(settings, devices.memory, clock)))
    display.memory = devices.memory
    devices.display = display
    devices.add(display.screen, display.touch, display.keyboard)
    return display


def open_voice(
    companion: Companion, places: Places, tell: Callable[[Words], None] | None = None
) -> ChosenVoice:
    """How a download goes is news, which needs no press, and so holds no game up."""
    choices, wording = companion.choices, companion.choices.wording
    complain = tell or companion.notices.append
    report = tell or (lambda words: companion.news.append(News(words)))
    return ChosenVoice(
        choices.settings.sound,
        places,
        lambda: Wish(
            wording.language, choices.family.voice, choices.family.speed, wording.is_trying
        ),
        lambda trouble: complain(say(f"trouble.{trouble}")),
        lambda progress: report(say(f"trouble.{progress}")),
    )


def open_speaker(
    stack: ExitStack,
    companion: Companion,
    places: Places,
    tell: Callable[[Words], None] | None = None,
) -> "Speaker":
    """With `tell`, that hears of a missing voice, and nothing about sound comes on the screen."""
    from companion.sound.speaker import Speaker

    devices, voices = companion.devices, open_voice(companion, places, tell)
    speaker = Speaker(
        voices,
        lambda: companion.choices.family.loudness,
        lambda: find_outputs(devices.memory.known),
        voices.recall,
    )
    if not tell:
        devices.speaker, devices.voices = speaker, voices
        devices.add(speaker.slot)
    return stack.enter_context(closing(speaker))


def open_phone(
    loop: EventLoop, places: Places, wish: PhoneWish | None, toy: "Toy | None" = None
) -> None:
    """With a `wish`, the page is on for this run, and a pairing link is printed once it listens."""
    settings = loop.companion.choices.settings.phone
    if toy and not settings.address:
        settings = replace(settings, address="127.0.0.1")
    if wish:
        settings = replace(
            settings, **{key: value for key, value in wish._asdict().items() if value is not None}
        )
    phone = loop.phone = PhoneSwitch(loop.companion, loop.conductor, places, settings, toy)
    if not wish:
        return
    phone.guests.is_on_for_this_run = True
    deadline_s = time.monotonic() + PHONE_START_S
    while not phone.guests.address:
        if phone.failure or time.monotonic() > deadline_s:
            raise CompanionError(
                f"The page cannot be served on port {settings.port} "
                f"({phone.failure or 'it did not start'}); pass another --port or --listen"
            )
        loop.step()
    print(phone.guests.invite("grown_up"), flush=True)


def open_buttons(
    stack: ExitStack, settings: files.Gpio, devices: Devices, ports: Ports, wake: Callable[[], None]
) -> Controls:
    slot = Slot(
        "buttons",
        ports.clock,
        partial(nodes, Path("/dev"), "gpiochip*"),
        lambda: Buttons(ports.pin_factory(), settings.button_pins, ports.clock, wake),
    )
    devices.add(stack.enter_context(closing(slot)))
    return lambda: [Press(name, down) for name, down in slot.use(Buttons.changes) or ()]
