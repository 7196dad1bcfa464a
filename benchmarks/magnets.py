"""How much each size of magnet bends the odds, and how much signal it gives."""

import math
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.figures import Figure
from firmware_bridge.spin import Spinner
from hw_sim import hands
from hw_sim.magnets import Mounting, dipole_field
from hw_sim.rig import TOY_BODIES, Rig, usual_wirings

FLICKS = 1440
SECTORS = 8
CARPET_DISCS_MM = (2.0, 1.0), (3.0, 1.5), (5.0, 2.0)
LAMP_DISCS_MM = (4.0, 2.0), (5.0, 2.0), (6.0, 3.0), (10.0, 3.0)


def _worst_odds(mounting: Mounting, spinner: Spinner) -> float:
    """The most that any eighth's odds differ from fair.

    Flicks from evenly spread starts at evenly spread speeds land evenly unless something pulls.
    """
    bodies = {name: replace(body, imbalance=0, wander=0) for name, body in TOY_BODIES.items()}
    rig = Rig(usual_wirings("lis3mdl"), 0, bodies, mounting)
    rotor, waves, time_s = rig.rotors[spinner], [], 0.0
    for other in rig.rotors.values():
        other.place(0.0)
    for number in range(FLICKS):
        rotor.place(number / FLICKS)
        hands.flick(rotor, time_s + 0.1, 3.0 + 0.3 * (number % 12) + 0.001)
        time_s += 20
        waves.append(np.exp(2j * np.pi * rotor.turns_at(time_s)))
    return float(2 * abs(np.mean(waves)) * np.sinc(1 / SECTORS))


def _signal_ut(mounting: Mounting, spinner: Spinner) -> float:
    dipole = (
        partial(mounting.carpet_dipole, tilt_rad=0.0)
        if spinner == "carpet"
        else mounting.lamp_dipole
    )
    fields = np.array([dipole_field(*dipole(step / 36), mounting.sensor_mm) for step in range(36)])
    return math.sqrt(float(fields.var(axis=0).sum()))


def _figure(choice: tuple[Spinner, tuple[float, float]]) -> Figure:
    spinner, size_mm = choice
    mounting = (
        Mounting(carpet_disc_mm=size_mm) if spinner == "carpet" else Mounting(lamp_disc_mm=size_mm)
    )
    carpet, lamp = (100 * _worst_odds(mounting, name) for name in ("carpet", "genie"))
    place = "carpet" if spinner == "carpet" else "lamp"
    return Figure(
        f"{size_mm[0]:g} x {size_mm[1]:g} mm on the {place}",
        f"{_signal_ut(mounting, spinner):.0f} µT; "
        f"odds off by {carpet:.1f} % (carpet), {lamp:.1f} % (lamp)",
    )


def figures(scale: float) -> Iterator[Figure]:
    choices: list[tuple[Spinner, tuple[float, float]]] = [
        ("carpet", size) for size in CARPET_DISCS_MM
    ]
    choices += [("genie", size) for size in LAMP_DISCS_MM]
    with ProcessPoolExecutor() as pool:
        yield from pool.map(_figure, choices)
