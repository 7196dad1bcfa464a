"""One three-axis sensor under the base, over random mountings and spinners."""

from collections.abc import Iterator

from benchmarks.figures import Figure, milliseconds, percentile, share
from benchmarks.scoring import error_deg, fair_and_accepted, run_tables, trials_of, verdicts
from firmware_bridge.live.wiring import Sensor

TABLES = 150
TARGETS: dict[Sensor, tuple[str, ...]] = {
    "lis3mdl": ("0", "99 %", "98 %", "2°", "350 ms"),
    "mlx90393": ("0", "98 %", "95 %", "4°", "600 ms"),
}


def figures(scale: float) -> Iterator[Figure]:
    for sensor, targets in TARGETS.items():
        tables, name = run_tables(sensor, TABLES * scale), sensor.upper()
        trials = trials_of(tables)
        good = fair_and_accepted(trials)
        yield from verdicts(name, trials, targets)
        both, lamp, carpet = (
            percentile((error_deg(t) for t in good if t.spinner != other), 99)
            for other in (None, "carpet", "genie")
        )
        yield Figure(
            f"{name}: rest angle, p99",
            f"{both:.1f}° (lamp {lamp:.1f}°, carpet {carpet:.1f}°)",
            targets[3],
        )
        steady, rocking = (
            milliseconds((t.latency_s or 0.0 for t in good if t.rocks == rocks), 99)
            for rocks in (False, True)
        )
        yield Figure(
            f"{name}: rest to verdict, p99", f"{steady} ({rocking} if it rocks back)", targets[4]
        )
        yield Figure(
            f"{name}: mountings refused in teaching",
            share(sum(bool(t.refused) for t in tables), len(tables)),
        )
