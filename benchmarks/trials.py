"""Fair spins and fouls on one randomly drawn table, each compared with the simulator's truth."""

from dataclasses import dataclass, field, replace
from random import Random

from firmware_bridge.errors import PracticeError
from firmware_bridge.live.wiring import Sensor
from firmware_bridge.referee.judge import USUAL_TURNS
from firmware_bridge.spin import SPINNERS, Spin, Spinner, wrap_deg
from hw_sim import hands
from hw_sim.bench import Bench
from hw_sim.body import log_uniform, random_body
from hw_sim.magnets import random_mounting
from hw_sim.rig import Rig, usual_wirings

FOUL_SHARE = 0.35
FOULS = ("grab", "brake", "push", "pawn", "wind", "gentle")
FOUL_ABOVE_REV_S = 1.0

# As the build guide says: the noisier chip needs a larger magnet on a tall lamp.
TALL_LAMP_MM = 52.0
LARGER_DISC_MM = (6.0, 3.0)


@dataclass(frozen=True)
class Trial:
    """`kind` is "fair" or a foul. The reading's fields are None when no spin was reported."""

    seed: int
    spinner: Spinner
    kind: str
    rocks: bool
    true_deg: float
    note: str
    spin: Spin | None = None
    board_deg: float | None = None
    own_error_deg: float | None = None
    latency_s: float | None = None

    @property
    def accepted(self) -> bool:
        return self.spin is not None and self.spin.verdict == "fair"


@dataclass
class TableResult:
    trials: list[Trial] = field(default_factory=list)
    refused: str | None = None


def random_rig(sensor: Sensor, seed: int) -> Rig:
    rng = Random(f"table {seed}")
    bodies = {name: random_body(rng, lifts=name == "carpet") for name in SPINNERS}
    mounting = random_mounting(rng)
    if sensor == "mlx90393" and mounting.lamp_up_mm > TALL_LAMP_MM:
        mounting = replace(mounting, lamp_disc_mm=LARGER_DISC_MM)
    return Rig(usual_wirings(sensor), seed, bodies, mounting)


def run_table(sensor: Sensor, seed: int, spins: int, practised: bool = True) -> TableResult:
    bench = Bench(random_rig(sensor, seed), seed)
    try:
        if practised:
            bench.practise()
        alignments = {spinner: bench.align(spinner) for spinner in SPINNERS}
    except PracticeError as error:
        return TableResult(refused=error.code)
    result = TableResult()
    while len(result.trials) < spins:
        spinner = bench.rng.choice(SPINNERS)
        kind = bench.rng.choice(FOULS) if bench.rng.random() < FOUL_SHARE else "fair"
        if trial := _trial(bench, seed, spinner, kind, alignments[spinner]):
            result.trials.append(trial)
    return result


def board_deg(bench: Bench, spin: Spin, alignment: tuple[float, bool]) -> float:
    zero_deg, clockwise = alignment
    return (
        (bench.straight_deg(spin.spinner, spin.angle_deg) - zero_deg)
        * (1 if clockwise else -1)
        % 360
    )


def _launch(bench: Bench, spinner: Spinner) -> tuple[float, str]:
    """Flick, sometimes after moving the handle. Returns when the flick is over."""
    rng, rotor = bench.rng, bench.rig.rotors[spinner]
    at_s, note = bench.now_s + rng.uniform(0.3, 0.5), ""
    if rng.random() < 0.25:
        length_s, pause_s = rng.uniform(0.3, 0.8), rng.uniform(0.0, 0.4)
        hands.move_by(rotor, at_s, rng.uniform(-0.5, 0.5), length_s)
        at_s, note = at_s + length_s + pause_s, f"handle {pause_s:.2f}s before, "
    slowest = min(rotor.body.speed_for(USUAL_TURNS[spinner] + 0.3), hands.FASTEST_FLICK_REV_S)
    speed = log_uniform(rng, slowest, hands.FASTEST_FLICK_REV_S)
    length_s = rng.uniform(0.03, 0.3 if speed < 4 else 0.12)
    hands.flick(rotor, at_s, speed * rng.choice((1, -1)), length_s)
    return at_s + length_s, note + f"{speed:.1f} rev/s in {length_s:.2f}s"


def _foul(bench: Bench, spinner: Spinner, kind: str, released_s: float) -> str | None:
    """Interfere at a random moment of the coast. None if it had already slowed too much."""
    rng, rotor = bench.rng, bench.rig.rotors[spinner]
    bench.run(released_s + 0.15 - bench.now_s)
    at_rev_s = rng.uniform(FOUL_ABOVE_REV_S, max(abs(rotor.speed), FOUL_ABOVE_REV_S))
    while abs(rotor.speed) > at_rev_s + 0.1:
        bench.run(0.01)
    if abs(rotor.speed) <= FOUL_ABOVE_REV_S:
        return None
    factor = {
        "grab": 0.0,
        "brake": rng.uniform(0.2, 0.7),
        "push": rng.uniform(1.3, min(2.5, max(1.3, 25 / abs(rotor.speed)))),
        "pawn": rng.uniform(-0.4, 0.6),
        "gentle": 1 + rng.choice((1, -1)) * rng.uniform(0.1, 0.3),
    }[kind]
    length_s = rng.uniform(0.004, 0.02) if kind == "pawn" else rng.uniform(0.02, 0.1)
    hands.jolt(rotor, bench.now_s, factor, length_s)
    return f"x{factor:.2f} in {length_s:.3f}s at {abs(rotor.speed):.1f}"


def _trial(
    bench: Bench, seed: int, spinner: Spinner, kind: str, alignment: tuple[float, bool]
) -> Trial | None:
    rng, rotor, began_s = bench.rng, bench.rig.rotors[spinner], bench.now_s
    if kind == "wind":
        speed, turns = rng.uniform(0.5, 2.5), USUAL_TURNS[spinner] + rng.uniform(0.3, 3)
        hands.wind(rotor, bench.now_s + 0.3, turns, speed * rng.choice((1, -1)), rng)
        note = f"{turns:.1f} turns at {speed:.1f} rev/s"
    else:
        released_s, note = _launch(bench, spinner)
        if kind != "fair":
            foul = _foul(bench, spinner, kind, released_s)
            kind, note = (kind, f"{note}, {foul}") if foul else ("fair", note)
    spins = [spin for spin in bench.settle() if spin.attempt and spin.stop_s > began_s]
    if kind == "fair" and abs(rotor.turns - rotor.released_turns) < USUAL_TURNS[spinner] + 0.02:
        return None
    coast = bench.station.referees[spinner].coast
    rocks = bool(coast and coast.rocks)
    if not spins:
        return Trial(seed, spinner, kind, rocks, bench.rig.true_deg(spinner), note)
    spin = next((spin for spin in spins if spin.verdict == "fair"), spins[0])
    read_deg = board_deg(bench, spin, alignment)
    chip = bench.rig.angle_chips.get(spinner)
    own_deg = wrap_deg(spin.angle_deg - chip.ideal_deg(rotor.turns)) if chip else None
    latency_s = spin.decided_s - rotor.stopped_s
    true_deg = bench.rig.true_deg(spinner)
    return Trial(seed, spinner, kind, rocks, true_deg, note, spin, read_deg, own_deg, latency_s)
