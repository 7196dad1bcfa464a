"""How far out a rest angle read from the field may be."""

import math

import numpy as np

from firmware_bridge.field.loop import Loop

SIGMAS = 3.5
LEAST_DEG = 0.35
DRIFT_UT_S = 0.2  # the centre is found while it turns, and the background moves on during a wait

# The resting loop of a spinner that lifts is seen only as it lands, so it is known the less well
# the more that lift changes it.
LIFTING_LEAST_DEG = 1.0
LIFTING_SIGMAS = 7.0
DEG_FOR_WHOLE_CHANGE = 6.5


def rest_doubt_deg(loop: Loop, noise_ut: float, stray_ut: float, rested_s: float) -> float:
    """`noise_ut` is that of the mean at rest, and `stray_ut` how far off the loop it truly lay."""
    field_ut = math.hypot(SIGMAS * noise_ut, 2 * stray_ut, DRIFT_UT_S * rested_s)
    return math.hypot(math.degrees(field_ut / loop.radius_ut), _loop_doubt_deg(loop))


def _loop_doubt_deg(loop: Loop) -> float:
    if not loop.lifts:
        return math.hypot(LEAST_DEG, SIGMAS * loop.error_deg)
    change = float(np.linalg.norm(loop.lift_change[:2])) / loop.radius_ut
    return math.hypot(
        LIFTING_LEAST_DEG, LIFTING_SIGMAS * loop.error_deg, DEG_FOR_WHOLE_CHANGE * change
    )
