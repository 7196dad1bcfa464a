"""Finds changes of speed that friction and imbalance do not explain."""

from dataclasses import dataclass

import numpy as np

from firmware_bridge.numeric import harmonics, median, ridge, running_mean
from firmware_bridge.referee.coast import RIPPLE_PRIOR_TURNS, Coast
from firmware_bridge.referee.flight import STEP_S, Flight
from firmware_bridge.referee.windows import Windows, measure
from firmware_bridge.spin import Floats

FOUL_STEPS = 10  # the long window holds the whole of a 100 ms touch
SNAP_STEPS = 2  # the short one tells a dead stop from a hard skid
NOISE_SIGMAS = 5.0
PUSHING_SHARE = 0.25
SMALLEST_JOLT_REV_S = 0.13

# Real coasts stray 5-17 % rms from any smooth friction law, and over 50 % for a moment.
STRAY_UNPRACTISED = 0.6
LEAST_STRAY = 0.25
STRAY_PER_SCATTER = 3.5

# Riders change the carpet's weight and balance, so each spin may differ this much from practice.
FRICTION_PRIOR = 0.2
IMBALANCE_PRIOR = 0.3
MOST_LEAN_REV_S2 = 5.0

# Without practice, a lasting rise in friction at low speed is taken for the carpet's skid.
SKID_BELOW_REV_S = 6.0
SKID_RATIO = 4.0
SKID_REV_S2 = (6.0, 18.0)
SKID_MARGIN = 1.5
MOST_FRICTION_REV_S2 = (0.08, 1.0, 9.0)  # as a polynomial in speed: no toy in flight has more

FIT_ROUNDS = 4
FIT_SHARE_OF_TOLERANCE = 0.3
OVERLAP = 6.0  # neighbouring windows share their samples, so each is worth less than a whole one


@dataclass(frozen=True)
class Findings:
    """`push` and `brake` are the worst jolts, as multiples of what a fair spin may show."""

    push: float = 0.0
    push_s: float = 0.0
    brake: float = 0.0
    brake_s: float = 0.0
    pushing_s: float = 0.0
    friction_scale: float = 1.0
    final_friction_rev_s2: float = 0.0
    imbalance_rev_s2: float = 0.0
    lean_at_rest_rev_s2: float = 0.0


@dataclass(frozen=True)
class _Fit:
    friction: Floats
    lean: Floats
    ripple: Floats


def find_jolts(flight: Flight, coast: Coast | None, speed_share: float) -> Findings:
    """`speed_share` is the part of its speed that a spin may gain or lose unexplained."""
    smoothing = flight.smoothing + 1
    long = measure(flight, smoothing, FOUL_STEPS + round(1.4 * smoothing))
    if long is None:
        return Findings()
    fit = _fit(flight, long, coast, speed_share)
    short = measure(flight, flight.smoothing, SNAP_STEPS + round(1.5 * flight.smoothing))
    pushes: list[tuple[float, float]] = []
    brakes: list[tuple[float, float]] = []
    pushing_s = 0.0
    for windows in filter(None, (long, short)):
        gained, lost = _excess(flight, windows, fit, coast, speed_share)
        pushing_s = max(pushing_s, np.count_nonzero(gained > PUSHING_SHARE) * STEP_S)
        for found, excess in ((pushes, gained), (brakes, lost)):
            worst = int(np.argmax(excess))
            when_s = flight.times_s[windows.first + worst + windows.lag // 2]
            found.append((float(excess[worst]), float(when_s)))
    final = _friction(flight, np.array([0.5]), fit.friction, coast)
    return Findings(
        *max(pushes),
        *max(brakes),
        pushing_s=float(pushing_s),
        friction_scale=1.0 + float(fit.friction[0]) if coast else 1.0,
        final_friction_rev_s2=float(final[0]),
        imbalance_rev_s2=float(np.hypot(*fit.lean)),
        lean_at_rest_rev_s2=abs(float(harmonics(flight.turns[-1:], 1)[0] @ fit.lean)),
    )


def _friction_terms(flight: Flight, speed: Floats, coast: Coast | None) -> Floats:
    if coast:
        return coast.friction(speed)[:, None]
    share = np.maximum(speed, 0) / flight.peak_rev_s
    return np.column_stack([np.ones_like(share), share, share**2])


def _friction(flight: Flight, speed: Floats, fitted: Floats, coast: Coast | None) -> Floats:
    return np.asarray(_friction_terms(flight, speed, coast) @ (fitted + 1 if coast else fitted))


def _moving(windows: Windows) -> Floats:
    return np.clip(windows.speed / 0.15, 0, 1)


def _tolerance(windows: Windows, expected: Floats, coast: Coast | None, share: float) -> Floats:
    stray = max(LEAST_STRAY, STRAY_PER_SCATTER * coast.scatter) if coast else STRAY_UNPRACTISED
    return np.sqrt(
        (share * windows.entry_speed) ** 2
        + (min(stray, STRAY_UNPRACTISED) * expected) ** 2
        + (NOISE_SIGMAS * windows.noise) ** 2
        + SMALLEST_JOLT_REV_S**2
    )


def _fit(flight: Flight, windows: Windows, coast: Coast | None, share: float) -> _Fit:
    """This spin's friction, imbalance and sensor ripple, fitted so that a jolt cannot sway them."""
    terms = windows.total(_friction_terms(flight, windows.speed, coast) * _moving(windows)[:, None])
    if coast:
        usual = terms[:, 0]
        lean_prior = coast.imbalance_rev_s2 + IMBALANCE_PRIOR * min(coast.friction_rev_s2)
        prior = [FRICTION_PRIOR, lean_prior, lean_prior]
        target, residual = windows.loss - usual, windows.loss - usual
    else:
        plausible = np.polyval(MOST_FRICTION_REV_S2, windows.entry_speed) * windows.length_s
        typical = max(median(np.minimum(windows.loss, plausible)), 0.01)
        usual = np.full(len(windows.loss), typical)
        friction = typical / windows.length_s
        prior = [5 * friction, 2 * friction, 2 * friction] + [
            min(2 * friction, MOST_LEAN_REV_S2)
        ] * 2
        target, residual = windows.loss, windows.loss - usual
    features = np.hstack([terms, windows.lean, windows.ripple])
    prior_sigma = np.array(prior + [RIPPLE_PRIOR_TURNS] * windows.ripple.shape[1])
    sigma = FIT_SHARE_OF_TOLERANCE * _tolerance(windows, usual, coast, share / 2)
    for _ in range(FIT_ROUNDS):
        weights = 1 / (OVERLAP * sigma**2 * (1 + (residual / (2.5 * sigma)) ** 2) ** 2)
        solution = ridge(features, target, weights, prior_sigma)
        residual = target - features @ solution
    count = terms.shape[1]
    return _Fit(solution[:count], solution[count : count + 2], solution[count + 2 :])


def _excess(
    flight: Flight, windows: Windows, fit: _Fit, coast: Coast | None, share: float
) -> tuple[Floats, Floats]:
    loss = windows.loss - windows.lean @ fit.lean - windows.ripple @ fit.ripple
    moving = _moving(windows)
    if coast:
        scale = 1 + fit.friction[0]
        least = windows.total(coast.least_friction(windows.speed) * moving) * scale
        most = usual = windows.total(coast.most_friction(windows.speed) * moving) * scale
    else:
        friction = _friction(flight, windows.speed, fit.friction, None)
        friction = np.clip(friction, 0, np.polyval(MOST_FRICTION_REV_S2, windows.speed))
        usual = windows.total(friction * moving)
        least, most = np.zeros_like(usual), usual + _skid_allowance(windows, loss, usual)
    least *= 1 - windows.stops_inside
    gained = (least - loss) / _tolerance(windows, least, coast, share)
    lost = (loss - most) / _tolerance(windows, usual, coast, share)
    return gained, lost


def _skid_allowance(windows: Windows, loss: Floats, usual: Floats) -> Floats:
    """A skid lasts to the stop, so what follows a window shows how hard it can have been."""
    hardest = np.clip(SKID_RATIO * usual / windows.length_s, *SKID_REV_S2) * windows.length_s
    ahead = np.minimum(np.arange(len(loss)) + round(1.5 * windows.lag), len(loss) - 1)
    lasting = SKID_MARGIN * running_mean(loss - usual, windows.lag // 2 + 1)[ahead]
    allowance = np.where(windows.stops_inside[ahead] > 0, hardest, np.clip(lasting, 0, hardest))
    return allowance * (windows.entry_speed < SKID_BELOW_REV_S)


def shoved_after_stop(flight: Flight, findings: Findings) -> bool:
    """Whether it moved on from its first stop more sharply than its own lean could swing it."""
    tail = flight.speed[flight.end + flight.smoothing :]
    if len(tail) <= FOUL_STEPS:
        return False
    gain = np.abs(tail[FOUL_STEPS:]) - np.abs(tail[:-FOUL_STEPS])
    swing = 2 * findings.imbalance_rev_s2 * FOUL_STEPS * STEP_S
    noise = NOISE_SIGMAS * np.sqrt(2) * flight.speed_noise(np.zeros(1), flight.smoothing)[0]
    return bool(gain.max() > swing + noise + 2 * SMALLEST_JOLT_REV_S)
