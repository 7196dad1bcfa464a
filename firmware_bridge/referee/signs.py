"""A flight in brief, and how far each sign of a hand goes past what its spinner's fair ones do."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from firmware_bridge.numeric import percentile, running_mean
from firmware_bridge.referee.coast import MARGIN, Coast, Flown, Sign, recur
from firmware_bridge.referee.course import Course
from firmware_bridge.referee.flight import STEP_S, Flight
from firmware_bridge.referee.jolts import Kind, find_jolts, tolerance
from firmware_bridge.referee.resting import rocks
from firmware_bridge.referee.slowing import Slowing
from firmware_bridge.spin import Verdict

SIGN_OF: dict[Kind, Sign] = {"lost": "braked", "gained": "pushed", "gathered": "never_slowed"}
FASTEST_HAND_REV_S = 4.0
SHARP_SHARE = 0.55  # one push gives this much of all that it gathers, and no other is near it
SURE_SHARE_OF_FRICTION = 0.3  # wear can halve it, and pawns change it again
MOST_KEPT = 0.965  # even before a hard skid, a free coast has lost more of its speed than this

BRISK_FLICK_S, LONGEST_FLICK_TURNS, MOST_FLICK_SHARE = 0.3, 0.7, 0.4
RESPIN_TURNS = 1.25  # more than this straight before a flick was a spin, caught and sent off again

HARDEST_LOAD = 1.7  # pawns make a skid so much harder
GENTLEST_GRAB_REV_S2 = 3.5

UNSEEN_SIZE, UNSEEN_STOP_REV_S2 = 0.9, 6.0  # what more it may do, until its flights are known
STIR_SIZE, STIR_S = 2.0, 0.07  # nobody can tell just when the finger left


def in_brief(course: Course, slowing: Slowing, coast: Coast) -> Flown:
    flight = slowing.flight
    least = SURE_SHARE_OF_FRICTION * coast.least_friction(flight.speed)
    jolts, stop_rev_s2 = find_jolts(slowing, least)
    return Flown(
        seconds=round((flight.end - flight.release) * STEP_S, 2),
        speeds_rev_s=tuple(slowing.speeds_rev_s.round(3).tolist()),
        friction_rev_s2=tuple(slowing.friction_rev_s2.round(3).tolist()),
        imbalance_rev_s2=round(slowing.imbalance_rev_s2, 3),
        rocks=rocks(slowing),
        stop_rev_s2=round(stop_rev_s2, 2),
        kept=round(_kept(flight), 3),
        carried=round(_carried(flight), 2),
        restarted=round(_restarted(slowing), 2),
        grounded=round(flight.peak_rev_s / 2 / (course.should_lift_rev_s or math.inf), 2),
        jolts=tuple(jolts),
    )


def _kept(flight: Flight) -> float:
    """Speeds are compared whole turns apart, where imbalance and a sensor's error cancel."""
    coast = slice(flight.release + flight.smoothing, flight.end)
    along, speed = flight.along[coast], running_mean(flight.speed, 8)[coast]
    apart = max(1, int(0.6 * flight.coast_turns))
    early = (along + apart < flight.along[flight.end]) & (speed > flight.moving_rev_s)
    if flight.peak_rev_s > FASTEST_HAND_REV_S or not early.any():
        return 0.0
    return percentile(np.interp(along[early] + apart, along, speed) / speed[early], 50)


def _carried(flight: Flight) -> float:
    release = max(flight.release - 2 * flight.smoothing, flight.launch)
    slow = (release - flight.launch) * STEP_S / BRISK_FLICK_S
    turns, whole = flight.along[[release, flight.end]] - flight.along[flight.launch]
    share = turns / max(whole, 1e-9) / MOST_FLICK_SHARE
    return float(max(min(slow / 2, turns / LONGEST_FLICK_TURNS), min(slow, share)))


def _restarted(slowing: Slowing) -> float:
    """After its first stop it may swing, but no more sharply than its own lean can swing it."""
    flight, lag = slowing.flight, 10
    tail, shoved = np.abs(flight.speed[flight.end + flight.smoothing :]), 0.0
    if len(tail) > lag and flight.rocked_turns > 2 * flight.slack_turns:
        allowed = 2 * tolerance(flight, 0 * flight.speed, flight.smoothing, 0 * flight.speed)[-1]
        shoved = (tail[lag:] - tail[:-lag]).max() / (
            allowed + 2 * slowing.imbalance_rev_s2 * lag * STEP_S
        )
    return float(max(shoved, flight.turns_before_launch / RESPIN_TURNS))


def shown(
    flown: Flown, coast: Coast, leeway: float, skids: bool, doubting: bool = False
) -> dict[Sign, float | None]:
    """The signs of a hand, plainest first, each with how long after the flick it showed.

    `leeway` scales what any spinner may do. What this one always does is never held against it.
    When `doubting`, the coast's doubts are heeded, but a dead stop is never passed over.
    """
    known, easy = coast.flights, max(leeway, 1)
    stop = flown.stop_rev_s2 / _hardest_stop(flown, coast, skids) / easy
    alike = [each.speeds_rev_s[-1] < MARGIN * flown.speeds_rev_s[-1] for each in known]
    kept = MOST_KEPT + coast.most(np.multiply([each.kept for each in known], alike)) ** 8 / 3
    grounded = max(leeway**4, MARGIN * coast.most([each.grounded for each in known]))
    figures: list[tuple[float, Sign, float | None]] = [
        (stop, "stopped", flown.seconds),
        (flown.kept / kept, "never_slowed", None),
        (flown.carried**3, "carried", 0.0),
        (flown.restarted, "pushed", None),
        (flown.grounded / grounded, "no_lift", None),
    ]
    habits = coast.habits(flown.jolts)
    if doubting and coast.doubted:
        doubts = [SIGN_OF[each.kind] in coast.doubted for each in flown.jolts]
        habits = np.where(doubts, coast.habits(flown.jolts, lone=True) / 2, 0).clip(habits)
    for jolt, habit in zip(flown.jolts, habits, strict=True):
        stir = STIR_SIZE * math.exp(-((jolt.since_s / STIR_S) ** 2))
        limit = max(leeway + stir + UNSEEN_SIZE / max(coast.witnesses, 1), MARGIN * habit * easy)
        figures.append((jolt.size / limit, SIGN_OF[jolt.kind], jolt.since_s))
    found: dict[Sign, float | None] = {}
    for figure, sign, since_s in sorted(figures, key=lambda each: -each[0]):
        doubted = doubting and sign in coast.doubted
        if figure > 1 + doubted and not (doubted and coast.failed and sign != "stopped"):
            found.setdefault(sign, since_s)
    return found


def alike(flights: Sequence[Flown], sign: Sign) -> bool:
    """Whether they all showed it at about one time, one speed or one angle."""
    plainest = [
        next((jolt for jolt in each.jolts if SIGN_OF[jolt.kind] == sign), None) for each in flights
    ]
    return recur([jolt for jolt in plainest if jolt])


def foul(found: Collection[Sign], flown: Flown) -> tuple[Verdict, str]:
    """A hand winds a spinner slowly and smoothly. Any other that kept going was pushed."""
    (gained, again, *_), (gathered, *_) = (
        [*(each.size for each in flown.jolts if each.kind == kind), 0, 0]
        for kind in ("gained", "gathered")
    )
    sharp = "pushed" in found and gained > SHARP_SHARE * gathered and again < SHARP_SHARE * gained
    slow = flown.speeds_rev_s[-1] < FASTEST_HAND_REV_S
    if "carried" in found or ("never_slowed" in found and slow and not sharp):
        return "hand_guided", "carried" if "carried" in found else "never_slowed"
    plainest = next(iter(found))
    return "interfered", {"stopped": "braked", "never_slowed": "pushed"}.get(plainest, plainest)


def _hardest_stop(flown: Flown, coast: Coast, skids: bool) -> float:
    margin = MARGIN * (HARDEST_LOAD if skids else 1)
    flying = np.array(flown.speeds_rev_s[-2:])
    own = float(np.mean(flown.friction_rev_s2[-2:]))
    stops = [
        each.stop_rev_s2 * np.clip(own / (each.friction(flying).mean() + 1e-3), 0.7, 2.0)
        for each in coast.flights
    ]
    if sum(each.vouched and each.stop_rev_s2 > 0 for each in coast.flights) > 2:
        return max(margin * coast.most(stops), GENTLEST_GRAB_REV_S2)
    unseen = np.clip(4 * own, UNSEEN_STOP_REV_S2, 3 * UNSEEN_STOP_REV_S2)
    return float(max(unseen, margin * max(stops, default=0)))
