"""A phone put down, or the other spinner nudged, at the worst moment: just as a spin ends."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.figures import FIRST_SEED, Figure
from benchmarks.scoring import is_wrong
from benchmarks.trials import Trial, board_deg, random_rig
from firmware_bridge.errors import PracticeError
from firmware_bridge.live.wiring import Sensor
from firmware_bridge.spin import SPINNERS
from hw_sim import hands
from hw_sim.bench import Bench

TABLES, SPINS_A_TABLE = 30, 20
LEAD_S, WINDOW_S = 0.35, 0.6
NUDGES_TURNS = 0.03, 0.1, 0.3, 1.0
PHONES_UT = 3.0, 10.0, 30.0


def _table(sensor: Sensor, seed: int) -> list[Trial]:
    bench = Bench(rig := random_rig(sensor, seed), seed)
    try:
        bench.practise()
        alignments = {spinner: bench.align(spinner) for spinner in SPINNERS}
    except PracticeError:
        return []
    rng, trials = bench.rng, []
    for number in range(SPINS_A_TABLE):
        spinner, other = rng.sample(SPINNERS, 2)
        rotor = rig.rotors[spinner]
        hands.flick_for(rotor, bench.now_s + 0.3, rng.uniform(2.5, 6) * rng.choice((1, -1)))
        bench.run(0.5)
        while abs(rotor.speed) > rotor.body.dry * LEAD_S:
            bench.run(0.01)
        after_s = rng.uniform(0, WINDOW_S)
        if number % 2 and rig.field:
            rig.field.phone_ut = [rng.gauss(0, rng.choice(PHONES_UT)) for _ in range(3)]
            rig.faults.inject("phone", after_s=after_s)
        else:
            hands.flick_for(rig.rotors[other], bench.now_s + after_s, rng.choice(NUDGES_TURNS))
        deadline_s, spin = bench.now_s + 12, None
        while not spin and bench.now_s < deadline_s:
            spin = next((each for each in bench.run(0.02) if each.attempt), None)
        read_deg = board_deg(bench, spin, alignments[spinner]) if spin else None
        trials.append(
            Trial(seed, spinner, "disturbed", False, rig.true_deg(spinner), "", spin, read_deg)
        )
        bench.settle()
        rig.faults.clear()
        bench.run(1.0)
        bench.settle()
    return trials


def figures(scale: float) -> Iterator[Figure]:
    seeds = range(FIRST_SEED, FIRST_SEED + max(round(TABLES * scale), 1))
    sensors: tuple[Sensor, ...] = "lis3mdl", "mlx90393"
    for sensor in sensors:
        with ProcessPoolExecutor() as pool:
            trials = [
                trial for table in pool.map(partial(_table, sensor), seeds) for trial in table
            ]
        wrong, read = sum(map(is_wrong, trials)), sum(trial.accepted for trial in trials)
        yield Figure(
            f"{sensor.upper()}: wrong spinner or space, when disturbed as it stops",
            f"{wrong} of {len(trials)} ({read - wrong} right, the rest void)",
            "0",
        )
