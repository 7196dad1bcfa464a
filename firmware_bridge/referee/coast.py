"""A spinner's own coast-down, learned from practice spins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firmware_bridge.numeric import hats, ridge, robust_sigma
from firmware_bridge.referee.flight import Flight
from firmware_bridge.referee.windows import Windows, measure
from firmware_bridge.spin import Floats

# Close together at low speed, where the carpet touches down.
KNOTS_REV_S = (0.3, 0.7, 1.0, 1.35, 1.75, 2.2, 2.8, 3.6, 5.0, 7.0, 10.0, 14.0, 20.0, 28.0)
TOUCH_DOWN_SPREAD = (0.82, 1.0, 1.2)  # it does not come at quite the same speed each time
LEARNING_LAG_STEPS = 8
LEAST_FRICTION_REV_S2 = 0.005
ROCKED_TURNS = 3 / 360
ROCKING_IMBALANCE = 0.6  # leaning this share of its friction, it can linger and then swing on
LOSS_FLOOR_REV_S = 0.01
RIPPLE_PRIOR_TURNS = 2 / 360
BEND_WEIGHT = 4.0


@dataclass(frozen=True)
class Coast:
    """Deceleration against speed. `scatter` is how far practice strayed from it, as a share."""

    speeds_rev_s: tuple[float, ...]
    friction_rev_s2: tuple[float, ...]
    imbalance_rev_s2: float
    scatter: float
    rocks: bool

    def __post_init__(self) -> None:
        if not 2 <= len(self.speeds_rev_s) == len(self.friction_rev_s2):
            raise ValueError("a coast needs one friction for each of two or more speeds")
        if min(*self.speeds_rev_s, *self.friction_rev_s2) <= 0:
            raise ValueError("a coast's speeds and frictions must be above zero")

    def friction(self, speed: Floats, drag_power: int = 1) -> Floats:
        """Past the fastest practice spin, friction is taken to grow as speed to `drag_power`."""
        beyond = np.maximum(speed / self.speeds_rev_s[-1], 1.0)
        known = np.interp(speed, self.speeds_rev_s, self.friction_rev_s2)
        return np.asarray(known * beyond**drag_power)

    def least_friction(self, speed: Floats) -> Floats:
        return np.asarray(np.min([self.friction(speed * s, 0) for s in TOUCH_DOWN_SPREAD], axis=0))

    def most_friction(self, speed: Floats) -> Floats:
        return np.asarray(np.max([self.friction(speed * s, 2) for s in TOUCH_DOWN_SPREAD], axis=0))


def learn_coast(flights: Sequence[Flight]) -> Coast:
    measured = [
        measure(flight, flight.smoothing + 1, LEARNING_LAG_STEPS + flight.smoothing)
        for flight in flights
    ]
    windows = [each for each in measured if each is not None]
    fastest = max(float(each.entry_speed.max()) for each in windows)
    knots = np.array([*(k for k in KNOTS_REV_S if k < 0.8 * fastest), fastest])
    features = np.vstack([_features(each, knots) for each in windows])
    loss = np.concatenate([each.loss for each in windows])
    noise = np.concatenate([each.noise for each in windows]) + LOSS_FLOOR_REV_S

    solution = _robust_fit(features, loss, noise, len(knots))
    friction = np.maximum(solution[: len(knots)], LEAST_FRICTION_REV_S2)
    expected = np.maximum(features[:, : len(knots)] @ friction, 1e-6)
    clear = np.argsort(noise / expected)[: len(loss) // 3 + 1]
    stray = robust_sigma(((loss - features @ solution) / expected)[clear])
    from_noise = float(np.median((noise / expected)[clear]))
    imbalance = float(np.hypot(*solution[len(knots) : len(knots) + 2]))
    top_heavy = imbalance > ROCKING_IMBALANCE * float(friction[:2].mean())
    return Coast(
        speeds_rev_s=tuple(knots.round(3).tolist()),
        friction_rev_s2=tuple(friction.round(4).tolist()),
        imbalance_rev_s2=round(imbalance, 4),
        scatter=round(float(np.sqrt(max(stray**2 - from_noise**2, 0.0))), 3),
        rocks=top_heavy or any(_rocked_back(flight) for flight in flights),
    )


def _rocked_back(flight: Flight) -> bool:
    settled = flight.along[-10:].mean()
    retreat = flight.along[flight.end :].max() - settled
    return bool(retreat > ROCKED_TURNS + 4 * flight.step_noise_turns)


def _features(windows: Windows, knots: Floats) -> Floats:
    moving = np.clip(windows.speed / knots[0] * 2, 0, 1)[:, None]
    friction = windows.total(hats(windows.speed, knots) * moving)
    return np.hstack([friction, windows.lean, windows.ripple])


def _robust_fit(features: Floats, loss: Floats, noise: Floats, knot_count: int) -> Floats:
    window_s = float(features[:, :knot_count].sum(axis=1).max())
    typical = max(abs(float(loss.mean())), LOSS_FLOOR_REV_S)
    # Rows that ask neighbouring knots to agree carry the speeds that practice rushed through.
    bends = np.diff(np.eye(knot_count, features.shape[1]), axis=0) * window_s
    rows = np.vstack([features, bends])
    target = np.concatenate([loss, np.zeros(len(bends))])
    prior = np.full(features.shape[1], 100.0)
    prior[knot_count + 2 :] = RIPPLE_PRIOR_TURNS
    sigma = np.hypot(noise, 0.15 * typical)
    weights = sigma**-2.0
    for _ in range(4):
        all_weights = np.concatenate([weights, np.full(len(bends), BEND_WEIGHT / typical**2)])
        solution = ridge(rows, target, all_weights, prior)
        weights = 1 / (sigma**2 + (loss - features @ solution) ** 2 / 4)
    return solution
