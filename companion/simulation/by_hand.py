"""The companion at the virtual table, played by hand."""

import time
from contextlib import ExitStack, closing, suppress

from companion.appliance import assembly
from companion.appliance.assembly import PhoneWish
from companion.appliance.event_loop import PERIOD_S, Controls, EventLoop, stop_on_signals
from companion.appliance.pacing import Pacer
from companion.appliance.running import Start
from companion.errors import NoScreenError
from companion.files.places import Places
from companion.files.settings import Settings
from companion.flows.language import asked_first
from companion.flows.mishaps import guarded
from companion.play.choices import Choices
from companion.screen.screen import Screen
from companion.screen.window import start_video
from companion.simulation import toys
from companion.simulation.on_a_page import TableOnAPage
from companion.simulation.virtual_table import VirtualTable
from companion.simulation.window import TableWindow
from companion.wording import say
from firmware_bridge.live.wiring import Sensor


def play(
    places: Places,
    settings: Settings,
    sensor: Sensor | None,
    start: Start,
    new_toy: bool = False,
    phone: PhoneWish | None = None,
    speed: float | None = None,
    language: str = "",
) -> None:
    """With a `speed`, time is virtual, so no sample is late however busy the computer is."""
    with stop_on_signals() as stopping, ExitStack() as stack:
        if not phone:
            start_video()
        virtual = toys.virtual_toy(settings, sensor, new_toy)
        station = virtual.station
        companion = assembly.open_companion(
            stack, places, settings, lambda: toys.open_spinners(virtual, places, new_toy), language
        )
        window = None
        with suppress(*[NoScreenError] if phone else []):
            window = stack.enter_context(closing(_window(virtual, companion.choices)))
        if not speed:
            virtual.rig.clock.run_in_real_time()
            station.start_threads()
        speaker = assembly.open_speaker(stack, companion, places)
        flow = guarded(companion, asked_first(companion, start(companion)), start)
        loop = stack.enter_context(closing(EventLoop(companion, flow, speaker)))
        loop.speaker = speaker
        loop.controls += [_metronome(speed)] if speed else []
        if window:
            window.awaited = lambda: loop.conductor.page.spinner
            window.game = lambda: companion.match.rules.name if companion.match else None
            loop.screen = Screen(
                window, station.clock, companion.choices.wording, settings.screen.dim_after_s
            )
        assembly.open_phone(loop, places, phone, TableOnAPage(virtual))
        loop.run(stopping, (lambda: PERIOD_S) if speed else Pacer(loop).patience_s)


def _metronome(speed: float) -> Controls:
    due_s = time.monotonic()

    def wait() -> tuple[()]:
        nonlocal due_s
        time.sleep(max(due_s - time.monotonic(), 0))
        due_s = time.monotonic() + PERIOD_S / speed
        return ()

    return wait


def _window(virtual: VirtualTable, choices: Choices) -> TableWindow:
    size = choices.settings.screen.width, choices.settings.screen.height
    return TableWindow(size, virtual, choices.wording, say("table.help"))
