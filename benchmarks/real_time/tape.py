"""The field of the engine's toy, written a little ahead into a file that the guest's chip reads."""

import mmap
import struct
import time
from functools import cache
from pathlib import Path
from random import Random

from benchmarks.figures import FIRST_SEED
from benchmarks.real_time.guest.smbus2 import RATE_HZ, SLOT_BYTES, SLOTS
from firmware_bridge.drivers.lis3mdl import LIS3MDL, UT_PER_CODE
from firmware_bridge.spin import SPINNERS, Sample, Spinner
from hw_sim import hands
from hw_sim.bench import Bench
from hw_sim.engine.toy import EngineToy
from hw_sim.rig import Rig, usual_wirings

USUAL_COPY = FIRST_SEED + 1  # the first that the last release can be taught too
FREE_RUNNING_COPY = FIRST_SEED  # its carpet flies for up to 17 s
LEAD_S = 0.25
WEAKEST_TURNS = 3.5  # a flick is aimed roughly, and one that falls short is no fault of the referee


def _rig(copy: int) -> Rig:
    return Rig(usual_wirings("lis3mdl"), copy, toy=EngineToy.drawn("ramp", copy))


@cache
def practice(copy: int) -> dict[Spinner, list[Sample]]:
    bench = Bench(_rig(copy), copy)
    with bench.in_bulk():
        return {each: bench.record_practice(each) for each in SPINNERS}


class Tape:
    def __init__(self, path: Path, copy: int) -> None:
        self._rig, self._rng, self._noise = _rig(copy), Random(copy), Random(copy)
        path.write_bytes(bytes(SLOTS * SLOT_BYTES))
        with path.open("r+b") as file:
            self._slots = mmap.mmap(file.fileno(), 0)
        self._slot, self._behind_s = 0, 0.0

    def wind(self) -> None:
        """Call often, until it is left."""
        now_s = time.monotonic()
        if self._slot / RATE_HZ < now_s - 1:
            self._slot = int(now_s * RATE_HZ)
            self._behind_s = self._slot / RATE_HZ - self._rig.clock.now()
        self._write_until(round((now_s + LEAD_S) * RATE_HZ))

    def leave(self) -> None:
        """Once all is at rest. The tape is a ring, which then plays nothing else."""
        self._write_until(self._slot + SLOTS)
        self._slot = 0

    def _write_until(self, last_slot: int) -> None:
        rig = self._rig
        assert rig.field
        while self._slot < last_slot:
            self._slot += 1
            rig.clock.sleep(1 / RATE_HZ)
            field_ut = rig.field.sample(rig.clock.now(), rig.field.axis_skew_s)
            codes = (
                round(self._noise.gauss(each, LIS3MDL.NOISE_UT) / UT_PER_CODE) for each in field_ut
            )
            struct.pack_into("<hhh", self._slots, self._slot % SLOTS * SLOT_BYTES, *codes)

    def flick(self, spinner: Spinner) -> None:
        rotor = self._rig.rotors[spinner]
        if spinner == "carpet":
            self._rig.toy.change_riders()
        turns = max(self._rng.uniform(*rotor.body.usual_turns), WEAKEST_TURNS)
        way = self._rng.choice((1, -1))
        hands.flick_for(rotor, self._rig.clock.now(), turns * way, rotor.body.flick_s)

    @property
    def stopped_s(self) -> float | None:
        """When the last spinner stops or stopped, by the clock that every process shares."""
        latest_s = max(rotor.stopped_s for rotor in self._rig.rotors.values())
        return latest_s + self._behind_s if self._rig.at_rest() else None
