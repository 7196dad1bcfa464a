"""The referee over randomly drawn spinners, read by the AS5600 and by quadrature."""

from collections.abc import Iterator

from benchmarks.figures import Figure, milliseconds, percentile, share
from benchmarks.scoring import error_deg, fair_and_accepted, run_tables, trials_of, verdicts

TABLES = 520
SIDE_TABLES = 60


def figures(scale: float) -> Iterator[Figure]:
    trials = trials_of(run_tables("as5600", TABLES * scale))
    yield from verdicts("AS5600", trials, ("0", "99.5 %, aim 99.9 %", "99 %"))
    gentle, good = [t for t in trials if t.kind == "gentle"], fair_and_accepted(trials)
    yield Figure(
        "AS5600: gentler fouls (10-30 %) refused",
        share(sum(not t.accepted for t in gentle), len(gentle)),
    )
    for rocks, name, target in (
        (False, "steady spinners", "250 ms"),
        (True, "spinners that rock back", ""),
    ):
        latencies = [t.latency_s or 0.0 for t in good if t.rocks == rocks]
        yield Figure(
            f"AS5600: rest to verdict, p99, {name} ({len(latencies):,} spins)",
            milliseconds(latencies, 99),
            target,
        )
    own = percentile((abs(t.own_error_deg or 0.0) for t in good), 99)
    yield Figure("AS5600: rest angle against its own reading, p99", f"{own:.2f}°", "0.3°")
    yield Figure(
        "AS5600: rest angle against the truth, p99", f"{percentile(map(error_deg, good), 99):.2f}°"
    )
    yield from verdicts(
        "AS5600 without practice", trials_of(run_tables("as5600", SIDE_TABLES * scale, False))
    )
    yield from verdicts("Quadrature", trials_of(run_tables("quadrature", SIDE_TABLES * scale)))
