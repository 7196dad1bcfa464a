"""Which spinner's loop a motion drew."""

import math
from collections.abc import Mapping

import numpy as np

from firmware_bridge.field.fitting import Fit, fit_loop
from firmware_bridge.field.landings import Scatter
from firmware_bridge.field.loop import Loop
from firmware_bridge.field.looseness import LOOSENESS
from firmware_bridge.field.motion import Motion, circle_through
from firmware_bridge.field.stretch import LEAST_SAMPLES
from firmware_bridge.numeric import percentile
from firmware_bridge.spin import Spinner

JIGGLE_RADII = 0.8
SIZE_RATIO = 1.6  # a stack that sits 3 mm higher or lower changes a loop by less than this

# How far a motion may stray from a loop: a multiple of what practice did, and a share of its size.
ROUGHNESS_RATIO, ROUGHNESS_SHARE = 2.0, 0.04
REMOUNTED_SIZE = 0.05
TILT = 0.04
RIVAL_MARGIN = 6.0  # in squared sigmas, or about twenty to one
LOUDEST_VOTE = 16.0


def match(motion: Motion, loops: Mapping[Spinner, Loop]) -> tuple[Spinner, Fit, bool] | None:
    """The likeliest spinner, its fit, and whether it is beyond doubt. None for a mere jiggle."""
    misses = {
        spinner: abs(
            math.log(circle_through(loop.seen(motion.field_ut)[0], motion.way)[1]) - loop.size
        )
        for spinner, loop in loops.items()
        if len(motion.times_s) >= 2 * LEAST_SAMPLES
        and motion.spread_ut > JIGGLE_RADII * loop.radius_ut
    }
    reach = max(min(misses.values(), default=0) + math.log(SIZE_RATIO), 0.0)
    fits = {
        spinner: fit
        for spinner, miss in misses.items()
        if miss <= reach and (fit := fit_loop(motion, loops[spinner]))
    }
    if not fits:
        return None
    fitting = {spinner: _oddness(fit) for spinner, fit in fits.items() if _fits(fit)}
    if not fitting:
        spinner = min(fits, key=misses.__getitem__)
        return spinner, fits[spinner], False
    best, *rivals = sorted(fitting, key=fitting.__getitem__)
    return best, fits[best], all(fitting[each] > fitting[best] + RIVAL_MARGIN for each in rivals)


def allowed_roughness(fit: Fit) -> float:
    noise = fit.motion.noise_ut / fit.loop.radius_ut
    return ROUGHNESS_RATIO * max(fit.loop.roughness, noise / 2) + ROUGHNESS_SHARE


def _fits(fit: Fit) -> bool:
    sized = abs(fit.size - fit.loop.size) < math.log(SIZE_RATIO)
    return sized and fit.roughness < allowed_roughness(fit)


def _oddness(fit: Fit) -> float:
    """Twice the log of how unlikely its size, shape, roughness and landing are for this spinner."""
    loop, loose, scatter = fit.loop, LOOSENESS[fit.loop.magnets], Scatter.of(fit.loop)
    landing = complex(percentile(fit.larger[-10:], 50), percentile(fit.higher[-10:], 50))
    off = (landing - scatter.usual) / scatter.across
    noise = fit.motion.noise_ut / loop.radius_ut
    rise_sigma = scatter.rise_sigma / (1 if loop.magnets == "lamp" else 2)
    pairs = [
        (fit.size - loop.size, math.hypot(loose.size, REMOUNTED_SIZE)),
        (math.hypot(*fit.height_terms[1:3]), TILT),
        (math.log((fit.roughness + noise / 4 + 1e-3) / (loop.roughness + noise / 4 + 1e-3)), 0.4),
        (off.real, math.hypot(scatter.sigma, noise / 2, 0.01)),
        (off.imag, math.hypot(rise_sigma, noise / 2, 0.01)),
    ]
    shape = np.abs(fit.terms - loop.values) ** 2 / (loop.doubts**2 + np.square(loose.spin_terms))
    votes = (min((odd / sigma) ** 2, LOUDEST_VOTE) + 2 * math.log(sigma) for odd, sigma in pairs)
    return sum(votes) + min(float(shape.sum()) / 2, LOUDEST_VOTE)
