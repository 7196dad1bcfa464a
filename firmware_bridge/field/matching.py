"""Which spinner's loop a motion drew."""

from collections.abc import Mapping

import numpy as np

from firmware_bridge.field.fitting import Fit
from firmware_bridge.field.learning import path_of
from firmware_bridge.field.loop import Loop
from firmware_bridge.referee.flight import find_flight
from firmware_bridge.spin import Spinner

# How far a motion may stray from a loop: a multiple of what practice did, and a share of its size.
MISFIT_PER_ROUGHNESS = 1.8
MISFIT_SHARE = 0.025
RIVAL_RATIO = 1.35  # the other spinner's loop must fit this much worse

LIFTED = 0.25
SURELY_LIFTS_RATIO = 1.5


def allowed_misfit_ut(loop: Loop) -> float:
    return MISFIT_PER_ROUGHNESS * loop.roughness_ut + MISFIT_SHARE * loop.radius_ut


def lifted(fit: Fit) -> bool:
    return bool(np.percentile(fit.lift, 90) > LIFTED)


def should_have_lifted(loop: Loop, peak_rev_s: float) -> bool:
    above_rev_s = loop.lifts_above_rev_s
    return above_rev_s is not None and peak_rev_s > SURELY_LIFTS_RATIO * above_rev_s


def best_match(fits: Mapping[Spinner, Fit]) -> tuple[Spinner, bool]:
    """The likeliest spinner, and whether it is beyond doubt."""
    best, *rivals = sorted(fits, key=lambda spinner: _misfit(fits[spinner]))
    close = [r for r in rivals if _misfit(fits[r]) < RIVAL_RATIO * _misfit(fits[best])]
    candidates = [best, *close]
    if close:
        # Two loops of one size differ only in that the carpet's changes in flight.
        candidates = [each for each in candidates if not _stayed_down(fits[each])] or candidates
    return candidates[0], len(candidates) == 1 and _misfit(fits[candidates[0]]) < 1


def _misfit(fit: Fit) -> float:
    return fit.misfit_ut / allowed_misfit_ut(fit.loop)


def _stayed_down(fit: Fit) -> bool:
    peak_rev_s = find_flight(path_of(fit, fit.loop.noise_ut)).peak_rev_s
    return should_have_lifted(fit.loop, peak_rev_s) and not lifted(fit)
