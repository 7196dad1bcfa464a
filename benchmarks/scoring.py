"""Runs many tables and scores their trials."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.figures import FIRST_SEED, Figure, share
from benchmarks.trials import TableResult, Trial, run_table
from firmware_bridge.live.wiring import Sensor
from firmware_bridge.spin import wrap_deg
from game.carpet.layout import STAND_IN
from game.wheel import probes

SPINS_A_TABLE = 30
LINE_DEG = 1.5


def run_tables(sensor: Sensor, count: float, practised: bool = True) -> list[TableResult]:
    seeds = range(FIRST_SEED, FIRST_SEED + max(round(count), 1))
    with ProcessPoolExecutor() as pool:
        return list(
            pool.map(partial(run_table, sensor, spins=SPINS_A_TABLE, practised=practised), seeds)
        )


def trials_of(tables: Sequence[TableResult]) -> list[Trial]:
    return [trial for table in tables for trial in table.trials]


def fair_and_accepted(trials: Sequence[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.kind == "fair" and trial.accepted]


def error_deg(trial: Trial) -> float:
    return abs(wrap_deg((trial.board_deg or 0.0) - trial.true_deg))


def is_wrong(trial: Trial) -> bool:
    """The other spinner was named, or the true space was neither announced nor asked about."""
    if not trial.accepted or trial.spin is None or trial.board_deg is None:
        return False
    if trial.spin.spinner != trial.spinner:
        return True
    carpet = trial.spinner == "carpet"
    wheel, line_deg = (STAND_IN.board, LINE_DEG) if carpet else (STAND_IN.dial, 0.0)
    for offset_deg in (0.0, STAND_IN.tassels_deg) if carpet else (0.0,):
        angles = probes(
            trial.board_deg + offset_deg, trial.spin.doubt_deg, wheel.edges_deg(line_deg)
        )
        named = {label for angle in angles for label in wheel.under(angle, line_deg)}
        if wheel.under(trial.true_deg + offset_deg)[0] not in named:
            return True
    return False


def verdicts(
    name: str, trials: Sequence[Trial], targets: Sequence[str] = ("", "", "")
) -> Iterator[Figure]:
    fair = [trial for trial in trials if trial.kind == "fair"]
    gross = [trial for trial in trials if trial.kind not in ("fair", "gentle")]
    accepted = [trial for trial in trials if trial.accepted]
    wrong = sum(map(is_wrong, accepted))
    yield Figure(f"{name}: wrong spinner or space", f"{wrong} of {len(accepted):,}", targets[0])
    yield Figure(
        f"{name}: fair spins accepted", share(sum(t.accepted for t in fair), len(fair)), targets[1]
    )
    yield Figure(
        f"{name}: gross fouls refused",
        share(sum(not t.accepted for t in gross), len(gross)),
        targets[2],
    )
