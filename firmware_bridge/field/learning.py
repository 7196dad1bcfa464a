"""Learns a spinner's loop from practice spins."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from firmware_bridge.errors import PracticeError
from firmware_bridge.field.fitting import Fit, Motion, fit_loop
from firmware_bridge.field.loop import ORDERS, Loop, as_vectors
from firmware_bridge.field.watcher import FieldWatcher
from firmware_bridge.numeric import harmonics, median, rms, running_mean
from firmware_bridge.referee.flight import Flight, find_flight
from firmware_bridge.referee.linearity import learn_linearity
from firmware_bridge.referee.path import Path
from firmware_bridge.spin import Floats, Sample

PRACTICE_REST_S = 0.45
MOST_MOTIONS = 40
LEAST_TURNS = 1.2
ROUNDS, ROUNDS_WITHOUT_LIFT = 20, 6
MOMENTUM = 0.8
LEAST_SIGNAL_TO_NOISE = 3.2
LEAST_RADIUS_UT = 2.0
FLATTEST_LOOP = 0.3
ROUGHEST_LOOP = 0.12
MOST_OVERTONES = 0.6
LARGEST_ERROR_DEG = 3.0

# Lift moves the loop and shrinks it. A dipole's field falls with about the cube of distance and its
# gradient with the fourth power, so the overtones of an off-axis sensor shrink faster. Any other
# change of the first two orders must earn its place against these shares of the radius.
OVERTONE_FADING = 0.4
LIFT_PRIORS = (0.1, 0.0015)
FLYING_REV_S = 3.0
LEAST_LIFT = 0.03
CLEAR_LIFT = 0.08
CLEARLY_UP = 0.5


def practice_motions(samples: Iterable[Sample]) -> tuple[list[Motion], float]:
    """The finished motions in a recording that starts at rest, and the sensor's noise."""
    watcher, motions = FieldWatcher(), []
    for sample in samples:
        if watcher.feed(sample) and watcher.moving and watcher.still_s >= PRACTICE_REST_S:
            motions.append(watcher.motion())
            watcher.end_motion()
            if len(motions) > MOST_MOTIONS:
                motions.remove(min(motions[1:], key=_spread_ut))
    if watcher.moving and watcher.still_s > PRACTICE_REST_S / 3:
        motions.append(watcher.motion())
    return motions, watcher.noise_ut


def path_of(fit: Fit, noise_ut: float) -> Path:
    noise_turns = np.hypot(noise_ut, fit.loop.roughness_ut / 2) / fit.loop.radius_ut / (2 * np.pi)
    return Path(fit.motion.times_s, fit.turns, float(noise_turns), fit.gaps)


def learn_loop(motions: Sequence[Motion], noise_ut: float) -> tuple[Loop, list[Fit]]:
    """The angle is 0 where practice began, and grows the way that its first spin went."""
    widest = max(map(_spread_ut, motions), default=0.0)
    large = [motion for motion in motions if _spread_ut(motion) > widest / 2]
    if not large:
        raise _none_seen()
    loop = _first_loop(large, noise_ut)
    fits = _spins([fit_loop(motion, loop) for motion in large], noise_ut)
    fits = [replace(fit, lift=_guessed_lift(fit, noise_ut)) for fit in fits]
    solved: list[Loop] = []
    for number in range(ROUNDS):
        paths = [path_of(fit, noise_ut) for fit in fits]
        linearity = learn_linearity([(path, find_flight(path)) for path in paths], ORDERS - 1)
        loop = _solve_loop(fits, [linearity.straighten(fit.turns) for fit in fits], loop)
        solved.append(loop)
        if number >= ROUNDS_WITHOUT_LIFT and not loop.lifts:
            break
        if loop.lifts and 2 <= number < ROUNDS - 2:
            loop = _ahead(solved[-2], loop)
        fits = _spins([fit_loop(fit.motion, loop) for fit in fits], noise_ut)

    loop = _oriented(loop, fits, motions[0], noise_ut)
    fits = [fit_loop(fit.motion, loop) for fit in fits]
    loop = replace(
        loop,
        noise_ut=round(noise_ut, 3),
        roughness_ut=round(median(np.array([fit.misfit_ut for fit in fits])), 3),
        error_deg=linearity.error_deg,
        lifts_above_rev_s=_lift_off_speed(loop, fits, noise_ut),
    )
    _check(loop)
    return loop, [replace(fit, loop=loop) for fit in fits]


def _ahead(before: Loop, now: Loop) -> Loop:
    """The rounds creep toward the answer, so each step is carried further the way it went."""
    if not before.lifts:
        return now
    old, new = (
        np.vstack([each.flat, each.lift_change, each.lift_shift_ut]) for each in (before, now)
    )
    rows = as_vectors(new + MOMENTUM * (new - old))
    return Loop(rows[: 2 * ORDERS], rows[2 * ORDERS : -1], rows[-1])


def _none_seen() -> PracticeError:
    return PracticeError(
        "too_few_spins",
        "no clear spin was seen; record a second of rest and then five free spins "
        "of two turns or more, and if that was done, use a larger magnet",
    )


def _too_weak(radius_ut: float, noise_ut: float) -> PracticeError:
    return PracticeError(
        "too_weak",
        f"signal too weak ({radius_ut:.1f} µT against {noise_ut:.1f} µT of noise): "
        "use a larger magnet",
    )


def _not_a_loop() -> PracticeError:
    return PracticeError(
        "not_a_loop",
        "the field does not draw one round loop a turn; use one magnet on this spinner, centre "
        "the sensor under the base, and keep the other spinner still",
    )


def _spread_ut(motion: Motion) -> float:
    return float(np.linalg.norm(np.ptp(running_mean(motion.field_ut, 5), axis=0)))


def _first_loop(motions: Sequence[Motion], noise_ut: float) -> Loop:
    """An ellipse with the spread of the samples, counting each by the distance it covers."""
    covariance = np.zeros((3, 3))
    for motion in motions:
        smooth = running_mean(motion.field_ut, 3)
        covered = np.linalg.norm(smooth[4:] - smooth[:-4], axis=1) ** 2 + 1e-9
        covariance += np.cov(smooth[2:-2].T, aweights=covered) / len(motions)
    variances, axes = np.linalg.eigh(covariance)
    radii = np.sqrt(2 * np.maximum(variances, 0))
    if radii[2] < max(LEAST_SIGNAL_TO_NOISE * noise_ut * 0.8, LEAST_RADIUS_UT):
        raise _too_weak(radii[2], noise_ut)
    if radii[1] < FLATTEST_LOOP * radii[2]:
        raise _not_a_loop()
    flat = np.zeros((2 * ORDERS, 3))
    flat[:2] = (axes * radii).T[1:]
    return Loop(as_vectors(flat))


def _spins(fits: Sequence[Fit], noise_ut: float) -> list[Fit]:
    """The motions that went round, less any that something else disturbed."""
    spun = [
        fit
        for fit in fits
        if abs(fit.turns[-1] - fit.turns[0]) >= LEAST_TURNS
        and not any(gap.blind for gap in fit.gaps)
    ]
    if not spun:
        raise _none_seen()
    usual = median(np.array([fit.misfit_ut for fit in spun]))
    return [fit for fit in spun if fit.misfit_ut < 3 * usual + noise_ut + 1e-6]


def _speeds(fit: Fit, flight: Flight) -> Floats:
    return np.interp(fit.motion.times_s, flight.times_s, np.abs(flight.speed))


def _guessed_lift(fit: Fit, noise_ut: float) -> Floats:
    speeds = _speeds(fit, find_flight(path_of(fit, noise_ut)))
    return np.clip((speeds - 0.5) / (FLYING_REV_S - 0.5), 0, 1)


def _solve_loop(fits: Sequence[Fit], turns: Sequence[Floats], previous: Loop) -> Loop:
    """The loop that best fits every spin, each with a centre of its own."""
    lift = np.concatenate([fit.lift for fit in fits])
    lift = lift / max(float(np.percentile(lift, 95)), 1e-6)
    field = np.vstack([fit.motion.field_ut for fit in fits])
    waves = harmonics(np.concatenate(turns), ORDERS)
    centres = np.repeat(np.eye(len(fits)), [len(fit.turns) for fit in fits], axis=0)
    lifted = lift[:, None]
    misfit_ut = rms(np.array([fit.misfit_ut for fit in fits]))
    # Residuals come in runs, so a few hundred samples weigh about as much as one fresh fact.
    penalty = np.zeros(2 * ORDERS + 5 + len(fits)) + 1e-6
    priors_ut = np.repeat(LIFT_PRIORS, 2) * previous.radius_ut
    penalty[2 * ORDERS + 1 : 2 * ORDERS + 5] = 30 * (misfit_ut / priors_ut) ** 2
    shrink = 0.0
    fading = np.repeat(1 + OVERTONE_FADING * np.arange(ORDERS), 2)
    for _ in range(5):
        features = np.hstack(
            [waves * (1 + shrink * fading * lifted), lifted, lifted * waves[:, :4], centres]
        )
        solution = np.linalg.solve(features.T @ features + np.diag(penalty), features.T @ field)
        flat, extra = solution[: 2 * ORDERS], solution[2 * ORDERS + 1 : 2 * ORDERS + 5]
        change = shrink * fading[:, None] * flat
        change[:4] += extra
        shrink = float(np.sum(change[:2] * flat[:2]) / np.sum(flat[:2] ** 2))
    shift = solution[2 * ORDERS]
    if np.linalg.matrix_rank(flat[:2].round(3)) < 2:
        raise _not_a_loop()
    if (
        np.hypot(np.linalg.norm(change[:2]), np.linalg.norm(shift))
        < LEAST_LIFT * previous.radius_ut
    ):
        plain = np.linalg.lstsq(np.hstack([waves, centres]), field, rcond=None)[0]
        return Loop(as_vectors(plain[: 2 * ORDERS]))
    return Loop(as_vectors(flat), as_vectors(change), as_vectors(shift[None, :])[0])


def _oriented(loop: Loop, fits: Sequence[Fit], opening: Motion, noise_ut: float) -> Loop:
    at_rest = opening.field_ut[opening.times_s < opening.times_s[0] + 0.2].mean(axis=0)
    zero, _ = loop.locate(at_rest - fits[0].centre_ut)
    direction = find_flight(path_of(fits[0], noise_ut)).direction
    grid = np.arange(32) / 32
    rotation = np.linalg.lstsq(
        harmonics(grid, ORDERS), harmonics(zero + direction * grid, ORDERS), rcond=None
    )[0]
    return replace(
        loop,
        flat_ut=as_vectors(rotation @ loop.flat),
        lift_change_ut=as_vectors(rotation @ loop.lift_change),
    )


def _lift_off_speed(loop: Loop, fits: Sequence[Fit], noise_ut: float) -> float | None:
    size_ut = np.hypot(np.linalg.norm(loop.lift_change[:2]), np.linalg.norm(loop.lift_shift_ut))
    if size_ut < max(CLEAR_LIFT * loop.radius_ut, 2 * noise_ut):
        return None
    fastest_grounded = 0.0
    for fit in fits:
        flight = find_flight(path_of(fit, noise_ut))
        coasting = fit.motion.times_s > flight.times_s[flight.release] + 0.2
        if fit.lift.max() < CLEARLY_UP:
            fastest_grounded = max(fastest_grounded, flight.peak_rev_s)
        down = _speeds(fit, flight)[coasting & (fit.lift < CLEARLY_UP)]
        fastest_grounded = max(fastest_grounded, float(down.max(initial=0.0)))
    return round(fastest_grounded, 2)


def _check(loop: Loop) -> None:
    if loop.radius_ut < LEAST_SIGNAL_TO_NOISE * loop.noise_ut:
        raise _too_weak(loop.radius_ut, loop.noise_ut)
    overtones = np.linalg.norm(loop.flat[2:]) / np.linalg.norm(loop.flat[:2])
    rough = loop.roughness_ut > ROUGHEST_LOOP * loop.radius_ut + loop.noise_ut
    if rough or overtones > MOST_OVERTONES:
        raise _not_a_loop()
    if loop.error_deg > LARGEST_ERROR_DEG:
        raise PracticeError(
            "too_few_spins", "the spins were too short or uneven to learn from; flick harder"
        )
