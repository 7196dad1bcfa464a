"""The companion on real hardware, started by hand or by systemd."""

import gc
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

from companion.appliance import assembly
from companion.appliance.assembly import PhoneWish
from companion.appliance.early_screen import EarlyScreen
from companion.appliance.event_loop import EventLoop, stop_on_signals
from companion.appliance.notify import Watchdog, under_systemd
from companion.appliance.pacing import Pacer
from companion.appliance.service_stops import looking_out
from companion.dialogue.page import Flow
from companion.errors import CompanionError
from companion.files import spare
from companion.files.devices import sensor_hints
from companion.files.places import Places
from companion.files.settings import Settings, load_settings, read_settings
from companion.flows.boot import boot
from companion.flows.mishaps import guarded
from companion.play.companion import Companion
from companion.screen.plugged import PluggedDisplay
from companion.screen.screen import Screen
from companion.teaching.calibration_file import load_calibration
from companion.teaching.spinners import Spinners
from companion.wording import Wording
from companion.wording.languages import nearest_code
from companion.work import on_a_thread
from firmware_bridge.clock import RealClock
from firmware_bridge.live.process.supervisor import SamplingProcess
from firmware_bridge.live.sensors import Sensors
from firmware_bridge.live.station import OpenSampling, Station
from firmware_bridge.live.wiring import Ports, RealPorts, Wiring

RETRY_S = 2.0
Start = Callable[[Companion], Flow[None]]


def run(
    places: Places,
    start: Start,
    sensors: bool = True,
    needs_sensors: bool = True,
    phone: PhoneWish | None = None,
    early: EarlyScreen | None = None,
    language: str = "",
) -> None:
    """Under systemd, what stops the start is shown on the screen until it has been put right."""
    with (
        stop_on_signals() as stopping,
        looking_out(places.data) as lookout,
        closing(early or EarlyScreen(places)) as early,
    ):
        watchdog = Watchdog(RealClock())
        while not stopping.is_set():
            with ExitStack() as stack:
                try:
                    settings = load_settings(places.config)
                    if not sensors:
                        settings = replace(settings, carpet=Wiring("none"), genie=Wiring("none"))
                    ports = stack.enter_context(closing(RealPorts(settings.gpio.library)))
                    companion = open_appliance(
                        stack, places, settings, ports, SamplingProcess, language
                    )
                    companion.spinners.runner = on_a_thread
                except CompanionError as error:
                    if not under_systemd():
                        raise
                    early.complain(error, lambda: _wording_despite_faults(places, language))
                else:
                    _check_sensors(companion.spinners.station, needs_sensors)
                    lit = early.hand_over(settings.screen)
                    loop = assemble(stack, places, companion, ports, start, phone, lit)
                    loop.lookout = lookout
                    gc.freeze()  # or each full collection would walk all that has been imported
                    return loop.run(stopping, Pacer(loop).patience_s)
            watchdog.feed()
            stopping.wait(RETRY_S)
    return None


def _wording_despite_faults(places: Places, language: str) -> Wording:
    settings = Settings()
    with suppress(CompanionError):
        settings = Settings(language=nearest_code(read_settings(places.config)[0].language))
    return assembly.familys_wording(settings, places, language)


def open_appliance(
    stack: ExitStack,
    places: Places,
    settings: Settings,
    ports: Ports,
    sampling: OpenSampling = Sensors,
    language: str = "",
) -> Companion:
    def open_spinners() -> Spinners:
        calibration = load_calibration(spare.best(places.calibration, load_calibration))
        before = spare.before_change(places.calibration)
        as_taught = load_calibration(before) if before else calibration
        station = Station(settings.wirings, ports, sampling, sensor_hints(places.devices))
        changed_from = as_taught if as_taught != calibration else None
        return Spinners(station, calibration, places.calibration, as_taught=changed_from)

    companion = assembly.open_companion(stack, places, settings, open_spinners, language)
    assembly.open_devices(companion, places)
    return companion


def _has_no_hardware(station: Station) -> bool:
    """As on a laptop. A bus on which no sensor has been found yet is hardware."""
    return not station.sources and all(
        each.code != "not_found" for each in station.unopened.values()
    )


def _check_sensors(station: Station, needed: bool) -> None:
    for fault in station.unopened.values():
        hopeless = fault.code == "in_use" or (needed and _has_no_hardware(station))
        if hopeless and not under_systemd():
            raise CompanionError(
                f"{fault} To play without the hardware, run `magic-carpet play --sim`; to enter "
                "every spin by button, add --no-sensors."
            )


def assemble(
    stack: ExitStack,
    places: Places,
    companion: Companion,
    ports: Ports,
    start: Start,
    phone: PhoneWish | None = None,
    lit: PluggedDisplay | None = None,
) -> EventLoop:
    """The service starts without a screen and waits for one. By hand, only a phone can stand in."""
    settings, devices, controls = companion.choices.settings, companion.devices, []
    station = companion.spinners.station
    display = assembly.open_display(stack, settings.screen, devices, ports.clock, lit)
    if display.screen.fault and not (under_systemd() or phone):
        raise display.screen.fault
    if settings.gpio.buttons:
        controls.append(assembly.open_buttons(stack, settings.gpio, devices, ports, station.wake))
        if _has_no_hardware(station) and not under_systemd():
            devices.slots.pop("buttons").is_expected = False  # a laptop has no pins either
    speaker = assembly.open_speaker(stack, companion, places)
    flow = guarded(companion, boot(companion, start(companion)), start)
    loop = stack.enter_context(closing(EventLoop(companion, flow, speaker)))
    loop.screen = Screen(display, ports.clock, loop.narrator.wording, settings.screen.dim_after_s)
    loop.controls, loop.speaker = controls, speaker
    assembly.open_phone(loop, places, phone)
    return loop
