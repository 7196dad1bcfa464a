"""Checks an installation: each fault, its likely wire or setting, and the next step."""

import os
import shutil
import statistics
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Literal

from companion.appliance import assembly
from companion.appliance.signal_check import field_noise_ut, listen
from companion.errors import CompanionError
from companion.files.calibration import load_calibration
from companion.files.mat import load_mat
from companion.files.places import Places
from companion.files.settings import Settings
from companion.storage.folder import Folder
from firmware_bridge.drivers.as5600 import AS5600
from firmware_bridge.drivers.buttons import Buttons
from firmware_bridge.drivers.chip import Chip
from firmware_bridge.errors import HardwareError
from firmware_bridge.live.station import Station
from firmware_bridge.live.wiring import SAMPLE_KINDS, Ports
from firmware_bridge.spin import Spinner

LISTENING_S = 1.2
SLOW_BUS_HZ = 200_000
COMFORTABLE_GAIN = range(16, 113)
NOISIEST_UT = {"lis3mdl": 1.5, "mlx90393": 8.0}  # about three times the datasheets' figures
LEAST_FREE_BYTES = 20_000_000


@dataclass(frozen=True)
class Finding:
    """Only "fail" means that play would fail."""

    check: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    remedy: str = ""


def failure(check: str, error: Exception, status: Literal["warn", "fail"] = "fail") -> Finding:
    if isinstance(error, HardwareError):
        return Finding(check, status, error.fault, error.remedy)
    text = str(error)
    detail, _, remedy = text.partition(". ") if ". " in text else text.rpartition("; ")
    return Finding(check, status, detail or remedy, remedy if detail else "Correct that.")


def examine(places: Places, settings: Settings, ports: Ports, simulated: bool) -> Iterator[Finding]:
    if not simulated and Folder(places.data).is_in_use():
        detail = "Another companion is running, and holds the hardware"
        yield Finding("instance", "fail", detail, "Stop it first: sudo systemctl stop magic-carpet")
        return
    with closing(Station(settings.wirings, ports)) as station:
        for spinner in settings.wirings:
            yield from _sensor(station, spinner)
    yield from _pins(settings, ports)
    yield _screen(settings, simulated)
    yield from _sound(settings, places)
    yield from _files(settings, places, simulated)
    yield from _storage(places)


def _sensor(station: Station, spinner: Spinner) -> Iterator[Finding]:
    check, sensor = f"{spinner} sensor", station.wirings[spinner].sensor
    if sensor == "none":
        yield Finding(check, "ok", "None is set, so spins are entered by button")
        return
    samples = listen(station, spinner, LISTENING_S) if spinner in station.probes else []
    if fault := station.fault(spinner):
        yield failure(check, fault)
        return
    yield Finding(
        check, "ok", f"{sensor} answers, {len(samples) / LISTENING_S:.0f} samples a second"
    )
    driver = station.probes[spinner].driver
    try:
        if isinstance(driver, Chip):
            yield _bus_speed(f"{spinner} bus", driver)
        if isinstance(driver, AS5600):
            yield _magnet(f"{spinner} magnet", driver.gain())
    except OSError:
        yield Finding(check, "fail", "It answers only now and then", "Reseat or shorten its cable.")
    if SAMPLE_KINDS[sensor] == "field" and samples:
        noise_ut = field_noise_ut(samples)
        quiet = noise_ut < NOISIEST_UT[sensor]
        remedy = "" if quiet else "Move power supplies, speakers and motors away from the board."
        yield Finding(
            f"{spinner} field", "ok" if quiet else "warn", f"Noise {noise_ut:.2f} µT", remedy
        )


def _bus_speed(check: str, chip: Chip) -> Finding:
    hertz = statistics.median(chip.time_bus_hz() for _ in range(5))
    detail = f"Runs at about {hertz / 1000:.0f} kHz"
    if hertz >= SLOW_BUS_HZ:
        return Finding(check, "ok", detail)
    remedy = (
        "Set dtparam=i2c_arm_baudrate=400000 in config.txt; on a Pi 4 or older, also give "
        "core_freq_min the value of core_freq."
    )
    return Finding(check, "warn", detail, remedy)


def _magnet(check: str, gain: int) -> Finding:
    if gain in COMFORTABLE_GAIN:
        return Finding(check, "ok", f"Gain {gain} of 128")
    way = "closer to" if gain > COMFORTABLE_GAIN[-1] else "further from"
    return Finding(
        check, "warn", f"Gain {gain} of 128", f"Move the magnet a little {way} the chip."
    )


def _pins(settings: Settings, ports: Ports) -> Iterator[Finding]:
    pins = settings.gpio.button_pins
    if not settings.gpio.buttons:
        yield Finding("buttons", "ok", "Switched off; touch or a keyboard is used")
        return
    try:
        factory = ports.pin_factory()
        yield Finding("pin factory", "ok", type(factory).__name__)
        held = Buttons(factory, pins).held()
    except HardwareError as error:
        yield failure("buttons", error)
        return
    if held:
        names = ", ".join(f"{name} (GPIO {pins[name]})" for name in sorted(held))
        remedy = "Let go of it, or check that it joins its pin to GND only while pressed."
        yield Finding("buttons", "warn", f"Held down: {names}", remedy)
    else:
        yield Finding("buttons", "ok", "All four are up")


def _screen(settings: Settings, simulated: bool) -> Finding:
    try:
        with ExitStack() as stack:
            width, height = assembly.open_display(stack, settings.screen).size
    except CompanionError as error:
        return failure("screen", error, "warn" if simulated else "fail")
    return Finding("screen", "ok", f"{width}x{height} through {settings.screen.output}")


def _sound(settings: Settings, places: Places) -> Iterator[Finding]:
    import pygame

    from companion.sound.speaker import open_mixer
    from companion.sound.voices import open_voice

    try:
        open_mixer()
        pygame.mixer.quit()
        yield Finding("audio", "ok", "A device opens")
    except (pygame.error, NotImplementedError) as error:
        remedy = "Plug in a USB or HDMI speaker and join the audio group. Play works without."
        yield Finding("audio", "warn", f"No device opens ({error})", remedy)
    try:
        if voice := open_voice(settings.sound, places):
            with closing(voice):
                voice.render("Hello.")
        yield Finding("voice", "ok", settings.sound.voice)
    except CompanionError as error:
        yield failure("voice", error, "warn")


def _files(settings: Settings, places: Places, simulated: bool) -> Iterator[Finding]:
    try:
        calibration = load_calibration(places.calibration)
        usable = calibration.fitted_to(settings.wirings)
        wired = [name for name, wiring in settings.wirings.items() if wiring.sensor != "none"]
        if simulated or not (calibration.layout.stand_in or len(usable) < len(wired)):
            yield Finding("calibration", "ok", "The virtual table's own" if simulated else "Taught")
        else:
            remedy = "Choose Teach me on the screen, or run: magic-carpet calibrate"
            yield Finding("calibration", "warn", "The board has not been taught", remedy)
    except CompanionError as error:
        yield failure("calibration", error)
    try:
        assembly.open_wording(settings, places)
    except CompanionError as error:
        yield failure("catalogue", error)
    try:
        load_mat(places.mat)
    except CompanionError as error:
        yield failure("Gigantik mat", error, "warn")


def _storage(places: Places) -> Iterator[Finding]:
    """Changes nothing: repairs are left to the next start, which tells the family."""
    existing = next(folder for folder in (places.data, *places.data.parents) if folder.exists())
    if existing.is_dir() and os.access(existing, os.W_OK | os.X_OK):
        yield Finding("permissions", "ok", f"{places.data} can be written")
    else:
        remedy = "Correct its owner, or pass --data-dir. Until then no game is saved."
        yield Finding("permissions", "fail", f"{existing} cannot be written", remedy)
    free = shutil.disk_usage(existing).free
    try:
        damage = Folder(places.data).damage()
    except CompanionError as error:
        yield failure("storage", error)
        return
    if damage:
        yield Finding(
            "storage",
            "warn",
            f"The games are damaged ({damage})",
            "The next start uses the backup.",
        )
    elif free < LEAST_FREE_BYTES:
        yield Finding("storage", "warn", f"Only {free // 10**6} MB are free", "Free some space.")
    else:
        yield Finding("storage", "ok", f"Sound, with {free // 10**6} MB free")
