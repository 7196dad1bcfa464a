"""What a sample and an edge cost."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from gpiozero import RotaryEncoder
from gpiozero.pins.mock import MockFactory

from benchmarks.figures import FIRST_SEED, Figure
from firmware_bridge.clock import RealClock
from firmware_bridge.drivers.quadrature import QuadratureEncoder
from firmware_bridge.live.wiring import Sensor
from firmware_bridge.practice import make_tracker
from firmware_bridge.referee.judge import Referee
from firmware_bridge.tracking.counts import CountTracker
from firmware_bridge.tracking.tracker import spins_in
from hw_sim.bench import Bench
from hw_sim.rig import Rig, usual_wirings

REPEATS = 7
CYCLES_A_POLL, POLLS = 20, 500
TARGETS: dict[Sensor, str] = {"as5600": "5 µs", "lis3mdl": "", "mlx90393": ""}


def _sample_cost_s(sensor: Sensor) -> float:
    """Over five spins and the rests between them, with the referee's verdicts included."""
    bench = Bench(Rig(usual_wirings(sensor), FIRST_SEED))
    profiles, source = bench.practise(), bench.station.probes["carpet"].source
    samples, times_s = bench.record_practice("carpet"), []
    for _ in range(REPEATS):
        tracker, began_s = (
            make_tracker(source, profiles, bench.station.referees),
            time.process_time(),
        )
        if len(list(spins_in(samples, tracker))) != 5:
            raise RuntimeError("the tracker did not see the five spins")
        times_s.append(time.process_time() - began_s)
    return min(times_s) / len(samples)


def _edge_rate(attach: Callable[[Any], Callable[[], int] | None]) -> float:
    """Edges a second on mock pins. `attach` returns what polls the reader and gives its count."""
    factory = MockFactory()
    factory.reset()
    a, b = factory.pin(12), factory.pin(16)
    a.drive_high()
    b.drive_high()
    counted, edges = attach(factory), 0
    began_s = time.process_time()
    for _ in range(POLLS):
        for _ in range(CYCLES_A_POLL):
            a.drive_low()
            b.drive_low()
            a.drive_high()
            b.drive_high()
        edges += 4 * CYCLES_A_POLL
        if counted and abs(counted()) != edges:
            raise RuntimeError("an edge was lost")
    return edges / (time.process_time() - began_s)


def _ours(factory: Any) -> Callable[[], int]:
    encoder = QuadratureEncoder(factory, RealClock(), (12, 16, 20))
    tracker = CountTracker("carpet", Referee(2), 360, indexed=False)

    def counted() -> int:
        for sample in encoder.read():
            tracker.feed(sample)
        return tracker.count

    return counted


def _gpiozeros(factory: Any) -> Callable[[], int]:
    encoder = RotaryEncoder(12, 16, max_steps=0, pin_factory=factory)
    return lambda: int(4 * encoder.steps)


def figures(scale: float) -> Iterator[Figure]:
    for sensor, target in TARGETS.items():
        yield Figure(
            f"{sensor.upper()}: tracker cost a sample",
            f"{_sample_cost_s(sensor) * 1e6:.1f} µs",
            target,
        )
    rounds = [
        [_edge_rate(each) for each in (_ours, _gpiozeros, lambda _: None)] for _ in range(REPEATS)
    ]
    ours, theirs, bare = map(max, zip(*rounds, strict=True))
    yield Figure(
        "Edges a second, against gpiozero's RotaryEncoder, none lost",
        f"{ours / theirs:.1f} times ({ours:,.0f} against {theirs:,.0f})",
        "3 times",
    )
    net = (1 / theirs - 1 / bare) / (1 / ours - 1 / bare)
    yield Figure("The same, less the cost of driving the mock pins", f"{net:.1f} times")
