"""One flight's own friction and heavy side, fitted so that a jolt cannot sway them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from firmware_bridge.numeric import harmonics, hats, median, ridge, running_mean
from firmware_bridge.referee.flight import PACE_TURNS, STEP_S, Flight, rate
from firmware_bridge.spin import Floats

RIPPLE_ORDERS = 2  # an off-centre magnet misreads once and twice a turn
RIPPLE_PRIOR_TURNS = 2 / 360
KNOTS = np.array([0.0, 0.1, 0.25, 0.5, 1.0])  # of its top speed
WINDOW_STEPS = 12
FORGIVENESS = (10.0, 5.0, 2.5, 2.5)  # in sigmas: each round gives a stray window less say


@dataclass(frozen=True)
class Slowing:
    """`lean` is the pull of a heavy side, and `ripple` a sensor's error, as cosines and sines."""

    flight: Flight
    speeds_rev_s: Floats
    friction_rev_s2: Floats
    lean: Floats
    ripple: Floats

    @classmethod
    def of(cls, flight: Flight, usual_lean_rev_s2: float | None) -> "Slowing":
        smoothing = flight.smoothing + 1
        span = slice(min(flight.release + 1, flight.end), flight.end + 1)
        speed, knots = rate(flight.along, smoothing)[span], KNOTS * flight.peak_rev_s
        columns = np.hstack(
            [np.cumsum(hats(speed, knots), axis=0) * STEP_S, _by_angle(flight, smoothing)[span]]
        )
        lag = min(WINDOW_STEPS, len(speed) - 1)
        firsts = np.arange(0, len(speed) - lag, WINDOW_STEPS // 3)
        features, loss = (
            columns[firsts + lag] - columns[firsts],
            speed[firsts] - speed[firsts + lag],
        )

        # Friction is fitted as its middling value and a step at each knot, so that few steps do.
        steps = np.tri(len(knots))
        features[:, : len(knots)] = features[:, : len(knots)] @ steps
        usual = max(median(loss) / max(lag, 1) / STEP_S, 0.01)
        lean = usual if usual_lean_rev_s2 is None else usual_lean_rev_s2 + usual / 4
        prior = [2 * usual, *[usual] * (len(knots) - 1), lean, lean]
        prior += [RIPPLE_PRIOR_TURNS] * 2 * RIPPLE_ORDERS
        residual = loss = loss - usual * lag * STEP_S
        noise = 2 * flight.speed_noise(speed[firsts], smoothing)
        sigma = np.hypot(noise, 0.02 * speed[firsts] + 0.15 * usual * WINDOW_STEPS * STEP_S)
        for forgiven in FORGIVENESS:
            weights = (1 + (residual / (forgiven * sigma)) ** 2) ** -2 / (2 * sigma**2)
            solution = ridge(features, loss, weights, np.array(prior))
            residual = loss - features @ solution
        friction, lean_terms, ripple = np.split(solution, [len(knots), len(knots) + 2])
        return cls(flight, knots, np.maximum(usual + steps @ friction, 0), lean_terms, ripple)

    def level_speed(self, smoothing: int) -> Floats:
        """What its speed would have been on a level table, to a perfect sensor, but for a shift."""
        by_angle = _by_angle(self.flight, smoothing) @ np.concatenate([self.lean, self.ripple])
        return np.asarray(np.maximum(rate(self.flight.along, smoothing), 0) + by_angle)

    @cached_property
    def final_rev_s2(self) -> float:
        """The fit may take a short skid for a jolt, so its last degrees have their say too."""
        far, near = np.sqrt(PACE_TURNS)
        paced = 2 * ((far - near) / max(self.flight.pace_s, STEP_S)) ** 2 - self.lean_at_rest_rev_s2
        is_clear = self.flight.step_noise_turns < PACE_TURNS[1] / 10
        return float(max(self.friction_rev_s2[:2].mean(), paced * is_clear, 1e-3))

    @property
    def imbalance_rev_s2(self) -> float:
        return float(np.hypot(*self.lean))

    @cached_property
    def lean_at_rest_rev_s2(self) -> float:
        return abs(float(harmonics(self.flight.turns[-1:], 1)[0] @ self.lean))


def _by_angle(flight: Flight, smoothing: int) -> Floats:
    """The speed that a unit of each term has taken, or seems to have, by each step."""
    waves = harmonics(flight.turns, RIPPLE_ORDERS)
    lean = running_mean(waves[:, :2], smoothing)
    lean[flight.end :] = 0
    taken = np.hstack([np.cumsum(lean, axis=0) * STEP_S, -rate(waves, smoothing)])
    return np.asarray(taken * flight.direction)
