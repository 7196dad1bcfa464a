import math
from dataclasses import replace
from random import Random

import magpylib
import numpy as np
import pytest

from hw_sim import hands
from hw_sim.body import Body
from hw_sim.magnets import Mounting, dipole_field, random_mounting
from hw_sim.rotor import Rotor

DRY = Body(dry=2, viscous=0, drag=0, imbalance=0, wander=0)


def flown(body, speed, seed=0):
    rotor = Rotor(body, Random(seed))
    hands.flick(rotor, 0.1, speed)
    return rotor.turns_at(60) - rotor.released_turns


def test_dry_friction_stops_it_where_the_textbook_says():
    assert flown(DRY, 6) == pytest.approx(6**2 / (2 * 2), rel=0.01)


def test_a_carpet_skids_harder_after_touch_down():
    assert flown(replace(DRY, lift_rev_s=2, skid=2), 6) == pytest.approx(9 - 0.5, abs=0.2)


def test_one_seed_gives_one_flight():
    assert flown(Body(), 6, 1) == flown(Body(), 6, 1) != flown(Body(), 6, 2)


def disc(size_mm, moment, place_mm):
    magnet = magpylib.magnet.Cylinder(polarization=(0, 0, 1.3), dimension=np.array(size_mm) / 1000)
    axis = np.cross((0, 0, 1), moment)
    if np.linalg.norm(axis):
        magnet.rotate_from_angax(math.acos(moment[2] / np.linalg.norm(moment)), axis, degrees=False)
    return magnet.move(np.array(place_mm) / 1000)


@pytest.mark.parametrize("seed", range(6))
def test_the_field_agrees_with_magpylib(seed):
    rng = Random(seed)
    mounting = random_mounting(rng)
    for size_mm, (moment, place) in (
        (mounting.carpet_disc_mm, mounting.carpet_dipole(rng.random(), rng.uniform(0, 0.15))),
        (mounting.lamp_disc_mm, mounting.lamp_dipole(rng.random())),
    ):
        exact_ut = disc(size_mm, moment, place).getB(np.array(mounting.sensor_mm) / 1000) * 1e6
        ours_ut = dipole_field(moment, place, mounting.sensor_mm)
        assert np.linalg.norm(ours_ut - exact_ut) < 0.01 * np.linalg.norm(exact_ut)


def test_the_pull_between_the_magnets_is_their_energys_slope():
    mounting = Mounting()
    moment, place = mounting.carpet_dipole(0, 0)
    field_t = disc(mounting.lamp_disc_mm, *mounting.lamp_dipole(0)).getB(np.array(place) / 1000)
    energy_uj = disc(mounting.carpet_disc_mm, moment, place).dipole_moment[2] * field_t[2] * 1e6
    assert mounting.pulls_unm()[0] == pytest.approx(energy_uj, rel=0.03)
