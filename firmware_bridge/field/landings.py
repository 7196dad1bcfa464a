"""What a spinner's own landings say: how far out a reading may be, and whether it flew.

Play in the hub, the ball and a dragged neighbour push a resting field off its loop in every
direction alike. The push along the loop is the error, and cannot be seen. The push across it can,
so its scatter over the latest landings is the measure of the error.
"""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np

from firmware_bridge.field.fitting import Fit, Rest
from firmware_bridge.field.loop import Loop
from firmware_bridge.field.looseness import DRIFT_UT_S, LOOSENESS
from firmware_bridge.numeric import percentile, running_mean
from firmware_bridge.referee.course import Course
from firmware_bridge.spin import Floats, doubt_of

KEPT_LANDINGS = 30
ASSUMED_LANDINGS = 2  # the usual scatter weighs as much as this many measured ones
FEW_LANDINGS = 2.0  # a scatter from n landings may be too small by about this over n
FIT_SHARE = 0.6  # the fit allows for a looser toy than any one is
USUAL_STRAY_SIGMAS = 2.0
LEAST_RISE_SCATTER = 0.1  # the arm may hang high, and the hub's play shows in the height

CLEAR_LIFT, CLEAR_LIFT_SIGMAS, LEAST_LANDINGS = 0.08, 3.0, 3
LIFTED, LIFT_SAMPLES = 0.25, 16


@dataclass(frozen=True)
class Scatter:
    """Landings as complex numbers, larger + i·higher, with `across` the direction that counts."""

    usual: complex
    across: complex
    sigma: float
    rise_sigma: float
    count: int

    @classmethod
    def of(cls, loop: Loop) -> "Scatter":
        landings = np.array([complex(*each) for each in loop.landings])
        count, rigid = len(landings), loop.magnets == "lamp"
        usual = complex(landings.mean()) if count and not rigid else 0j
        # An arm that hangs high only undoes some of its lift, which does not turn the reading.
        across = 1j * cmath.sqrt(landings @ landings) if count and not rigid else 0j
        across = across / abs(across) if across else 1 + 0j
        off = (landings - usual) / across
        assumed = ASSUMED_LANDINGS * LOOSENESS[loop.magnets].scatter ** 2
        freedom = ASSUMED_LANDINGS + max(count - 2 * (not rigid), 0)
        sigma, rise = (
            math.sqrt((assumed + part @ part) / freedom) for part in (off.real, off.imag)
        )
        return cls(usual, across, sigma, rise if rigid else max(rise, LEAST_RISE_SCATTER), count)

    def stray(self, rest: Rest) -> float:
        """How much further off its loop this rest lies than landings usually do, in radii."""
        if not self.count and self.rise_sigma >= LEAST_RISE_SCATTER:
            return 0.0
        off = (complex(rest.larger, rest.higher) - self.usual) / self.across
        return math.hypot(
            max(abs(off.real) - USUAL_STRAY_SIGMAS * self.sigma, 0),
            max(abs(off.imag) - USUAL_STRAY_SIGMAS * self.rise_sigma, 0),
        )

    def tamed(self, rest: Rest) -> tuple[float, float]:
        """A landing to remember. One freak must not widen every doubt after it."""
        landing = complex(rest.larger, rest.higher)
        if self.count >= LEAST_LANDINGS:
            off, most = (landing - self.usual) / self.across, 2 * USUAL_STRAY_SIGMAS
            across = min(max(off.real, -most * self.sigma), most * self.sigma)
            rise = min(max(off.imag, -most * self.rise_sigma), most * self.rise_sigma)
            landing = self.usual + complex(across, rise) * self.across
        return round(min(max(landing.real, -2), 2), 4), round(min(max(landing.imag, -2), 2), 4)


def usual_variance(loop: Loop, least: float = 0.0) -> float:
    """Of an ordinary reading, in square degrees. The scatter holds the noise, but is no less."""
    scatter = Scatter.of(loop)
    measured = math.degrees(scatter.sigma * (1 + FEW_LANDINGS / (scatter.count + 3))) ** 2
    return max(measured, least) + LOOSENESS[loop.magnets].unseen_deg ** 2


def rest_variance(loop: Loop, rest: Rest, noise_ut: float, rested_s: float) -> float:
    """`noise_ut` is that of the mean at rest. A push across the loop may be as large along it."""
    field = math.hypot(noise_ut, DRIFT_UT_S * rested_s) / loop.radius_ut
    known = math.degrees(field) ** 2 + (FIT_SHARE * 360 * rest.doubt_turns) ** 2
    stray = max(Scatter.of(loop).stray(rest) - field, 0)
    return usual_variance(loop, known) + math.degrees(stray) ** 2


def as_judged(course: Course, loop: Loop, has_lifted: bool | None) -> Course:
    """With what the referee must know of this loop."""
    return replace(
        course,
        slack_turns=doubt_of(usual_variance(loop)) / 360,
        should_lift_rev_s=loop.lifts_above_rev_s if has_lifted is False else None,
    )


def lift_of(fit: Fit) -> Floats | None:
    """Each sample's lift against this flight's own, where 1 is usual. None if it cannot be told."""
    landings = np.array([complex(*each) for each in fit.loop.landings])
    if fit.loop.magnets == "lamp" or len(landings) < LEAST_LANDINGS:
        return None
    usual = landings.mean()
    if abs(usual) < CLEAR_LIFT or CLEAR_LIFT_SIGMAS * (landings / usual).real.std() > 1:
        return None
    return np.asarray(-((fit.larger + 1j * fit.higher) / usual).real)


def lifted(fit: Fit) -> bool | None:
    """Whether it ever stood clearly higher than at some other moment."""
    if (lift := lift_of(fit)) is None:
        return None
    ends = min(percentile(lift[:LIFT_SAMPLES], 50), percentile(lift[-LIFT_SAMPLES:], 50))
    return min(ends, percentile(running_mean(lift, LIFT_SAMPLES), 5)) < -LIFTED
