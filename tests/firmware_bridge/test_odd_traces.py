"""Whatever a sensor or a file gives, a tracker reports only numbers and never raises."""

import contextlib
import math
from random import Random

import pytest

from firmware_bridge.errors import PracticeError
from firmware_bridge.practice import Source, learn, make_tracker
from firmware_bridge.referee.judge import Referee
from firmware_bridge.spin import SPINNERS
from firmware_bridge.tracking.tracker import spins_in
from tests.family import taught

SENSORS = {"angle": "as5600", "quadrature": "quadrature", "field": "lis3mdl"}


def odd_samples(kind, rng):
    time_s, turns, radius = rng.choice([0, -5, 1.7e9]), 0.0, rng.choice([0, 3, 37, 74, 900])
    for _ in range(rng.randrange(1, 14)):
        step_s = rng.choice([0, 1e-5, 0.002, 0.002, 0.002, 0.01, 0.05, 0.4])
        speed, noise = rng.choice([0, 0, 0, 0.3, -2, 7, 90]), rng.choice([0, 0, 0.001, 0.4])
        slowing = rng.choice([1, 0.99])
        for _ in range(rng.choice([1, 2, 9, 400])):
            time_s, turns, speed = time_s + step_s, turns + speed * step_s, speed * slowing
            seen = turns + rng.gauss(0, noise)
            if kind == "angle":
                yield time_s, seen * 360 % 360
            elif kind == "field":
                yield (
                    time_s,
                    radius * math.cos(math.tau * seen),
                    radius * math.sin(math.tau * seen),
                    40,
                )
            else:
                count = math.floor(seen * 360)
                yield time_s, count % 4 in (1, 2), count % 4 > 1, count % 360 < 2, 0
        time_s += rng.choice([0, 0, 0, 3, 1e6])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", SENSORS)
def test_nonsense_is_survived(kind):
    source = Source(kind, SPINNERS if kind == "field" else ("carpet",))
    learned = {name: each.profile for name, each in taught(SENSORS[kind]).spinners.items()}
    for seed in range(100):
        samples = list(odd_samples(kind, Random(seed)))
        tracker = make_tracker(
            source, learned if seed % 3 else {}, {name: Referee(1) for name in SPINNERS}
        )
        for spin in spins_in(samples, tracker):
            assert math.isfinite(spin.turns + spin.angle_deg + spin.doubt_deg), seed
            assert spin.start_s <= spin.stop_s <= spin.decided_s <= samples[-1][0], seed
        with contextlib.suppress(PracticeError):
            learn(source, samples)
