"""Whole games on random tables: how often the companion has to ask, and how fast they run."""

import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.figures import FIRST_SEED, Figure, share
from benchmarks.trials import random_rig
from companion.files.settings import Settings
from companion.simulation.demo import Demo, virtual_companion
from companion.simulation.truth import Witness
from companion.simulation.virtual_table import VirtualTable
from companion.storage.store import Store
from companion.wording import Wording
from firmware_bridge.errors import PracticeError
from firmware_bridge.live.wiring import Sensor

GAMES = 40
TARGETS: dict[Sensor, str] = {
    "as5600": "5 %",
    "quadrature": "",
    "lis3mdl": "5 %",
    "mlx90393": "10 %",
}


def _play(sensor: Sensor, seed: int) -> tuple[float, ...]:
    virtual = VirtualTable(random_rig(sensor, seed), seed)
    try:
        table = virtual_companion(virtual, Store(None), Wording(), Settings(), seed)
    except PracticeError:
        return 0, 0, 0, 0, 0
    witness, virtual_s, real_s = (
        Witness(table, virtual),
        virtual.rig.clock.now(),
        time.process_time(),
    )
    for _ in Demo(table, virtual, "carpet", seed, players=2 + seed % 3).pages():
        pass
    virtual_s, real_s = virtual.rig.clock.now() - virtual_s, time.process_time() - real_s
    return witness.questions, witness.readings, len(witness.misread), virtual_s, real_s


def figures(scale: float) -> Iterator[Figure]:
    seeds = range(FIRST_SEED, FIRST_SEED + max(round(GAMES * scale), 2))
    for sensor, target in TARGETS.items():
        with ProcessPoolExecutor() as pool:
            games = list(pool.map(partial(_play, sensor), seeds))
        questions, readings, misread, virtual_s, real_s = map(sum, zip(*games, strict=True))
        name = sensor.capitalize() if sensor == "quadrature" else sensor.upper()
        yield Figure(
            f"{name}: spins that end in a question", share(int(questions), int(readings)), target
        )
        yield Figure(
            f"{name}: moves that the truth would have played differently", f"{misread:.0f}", "0"
        )
        yield Figure(f"{name}: simulated play", f"{virtual_s / real_s:.0f} times real time", "50")
