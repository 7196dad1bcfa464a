"""The verdict on one motion."""

from dataclasses import dataclass, field, replace
from typing import Literal

from firmware_bridge.referee import winding
from firmware_bridge.referee.coast import ROCKING_IMBALANCE, Coast
from firmware_bridge.referee.flight import STEP_S, Flight, find_flight
from firmware_bridge.referee.jolts import Findings, find_jolts, shoved_after_stop
from firmware_bridge.referee.path import Path
from firmware_bridge.spin import Spin, Spinner, Verdict

Strictness = Literal["count_only", "lenient", "normal", "strict"]
STRICTNESSES: tuple[Strictness, ...] = ("count_only", "lenient", "normal", "strict")

USUAL_TURNS: dict[Spinner, float] = {"carpet": 2.0, "genie": 1.0}

# The share of its speed that a spin may gain or lose at a stroke, beyond what friction explains.
UNEXPLAINED_SHARE: dict[Strictness, float] = {"lenient": 0.26, "normal": 0.14, "strict": 0.09}
UNPRACTISED_EXTRA_SHARE = 0.06
SHARP_PUSH = 1.2
LONGEST_PUSH_S = 0.32  # a slow spinner helped for longer than this was wound, not pushed
FRICTION_SCALES = (0.4, 2.2)  # outside these, the whole coast was helped or hindered

# Less than a turn is handling, unless it is flicked: quickly up to speed, then a longer coast.
HANDLING_TURNS = 1.0
WEAKEST_ATTEMPT_TURNS = 0.2
FLICK_SHARE_OF_TIME = 0.33
RESPIN_TURNS = 1.25  # more than this straight before a flick was a spin, caught and sent off again

GAP_REACH_S = 0.15
HARMLESS_GAP_S = 0.03
PATCHY_SHARE = 0.08
HIDDEN_SPIN_S = 0.5

# How hard a stopped spinner must lean, as a share of its friction, to be worth waiting for.
ROCKING_LEAN_UNPRACTISED = 0.4
ROCKING_LEAN_IF_STEADY = 0.9
PRECARIOUS_LEAN = 0.6


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    reason: str
    start_s: float
    turns: float
    attempt: bool = True
    may_rock: bool = False
    precarious: bool = False
    flight: Flight | None = field(default=None, repr=False)

    def as_spin(
        self, spinner: Spinner, stop_s: float, decided_s: float, angle_deg: float, doubt_deg: float
    ) -> Spin:
        return Spin(
            spinner,
            start_s=min(self.start_s, stop_s),
            stop_s=stop_s,
            decided_s=decided_s,
            turns=abs(self.turns),
            direction=1 if self.turns >= 0 else -1,
            angle_deg=angle_deg % 360,
            doubt_deg=doubt_deg,
            verdict=self.verdict,
            reason=self.reason,
            attempt=self.attempt,
        )


@dataclass
class Referee:
    """Judges one spinner. The companion changes the first two fields from turn to turn."""

    least_turns: float
    strictness: Strictness = "normal"
    coast: Coast | None = None

    def rule(self, path: Path, start_s: float, finished: bool = True) -> Ruling:
        net = float(path.turns[-1] - path.turns[0]) + path.earlier_turns
        if not finished:
            return Ruling("unfinished", "still_moving", start_s, net)
        if path.flaw:
            return Ruling("unreadable", path.flaw, start_s, net, abs(net) > WEAKEST_ATTEMPT_TURNS)
        if blind := [gap for gap in path.gaps if gap.blind]:
            hidden = max(gap.end_s - gap.begin_s for gap in blind) > HIDDEN_SPIN_S
            return Ruling("unreadable", "gap", start_s, net, hidden or abs(net) > HANDLING_TURNS)
        if float(path.turns.max() - path.turns.min()) < WEAKEST_ATTEMPT_TURNS:
            return Ruling("too_few_turns", "handling", start_s, net, attempt=False)
        flight = find_flight(path)
        if not path.earlier_turns:
            net = float(path.turns[-1] - flight.turns[flight.launch])
            start_s = max(start_s, float(flight.times_s[flight.launch]))
        return self._weigh(path, flight, Ruling("fair", "free_flight", start_s, net, flight=flight))

    def _weigh(self, path: Path, flight: Flight, fair: Ruling) -> Ruling:
        turns = abs(fair.turns)
        doubt = sum(gap.doubt_turns for gap in path.gaps)
        if turns - doubt < self.least_turns <= turns + doubt:
            return replace(fair, verdict="unreadable", reason="gap")
        handling = turns < HANDLING_TURNS and not _flicked(flight)
        if handling or turns < self.least_turns:
            reason = "handling" if handling else "count"
            return replace(fair, verdict="too_few_turns", reason=reason, attempt=not handling)

        share = UNEXPLAINED_SHARE.get(self.strictness, 1.0)
        findings = find_jolts(
            flight, self.coast, share + UNPRACTISED_EXTRA_SHARE * (not self.coast)
        )
        lean = findings.lean_at_rest_rev_s2 / max(findings.final_friction_rev_s2, 1e-3)
        fair = replace(fair, may_rock=self._may_rock(findings), precarious=lean > PRECARIOUS_LEAN)
        foul = None if self.strictness == "count_only" else self._foul(flight, findings)
        if foul is None:
            return fair
        verdict, reason, when_s = foul
        if path.blemish or _patchy(path, flight) or _gap_near(path, when_s):
            verdict, reason = "unreadable", path.blemish or "gap"
        return replace(fair, verdict=verdict, reason=reason, may_rock=False)

    def _foul(self, flight: Flight, found: Findings) -> tuple[Verdict, str, float | None] | None:
        slow = flight.peak_rev_s < winding.FASTEST_HAND_REV_S
        if winding.carried_too_long(flight):
            return "hand_guided", "carried", None
        if found.push > SHARP_PUSH and not (slow and found.pushing_s > LONGEST_PUSH_S):
            return "interfered", "pushed", found.push_s
        kept_going = winding.kept_going(flight, self.coast)
        helped = kept_going or found.friction_scale < FRICTION_SCALES[0] or found.push > SHARP_PUSH
        if slow and (helped or winding.never_slows(flight)):
            return "hand_guided", "never_slowed", None
        if found.brake > max(found.push, 1):
            return "interfered", "braked", found.brake_s
        if found.push > 1 or kept_going:
            return "interfered", "pushed", found.push_s if found.push > 1 else None
        if found.friction_scale > FRICTION_SCALES[1]:
            return "interfered", "braked", None
        if flight.turns_before_launch > RESPIN_TURNS or shoved_after_stop(flight, found):
            return "interfered", "pushed", None
        return None

    def _may_rock(self, found: Findings) -> bool:
        friction, lean = found.final_friction_rev_s2, found.lean_at_rest_rev_s2
        if self.coast:
            return self.coast.rocks or lean > ROCKING_LEAN_IF_STEADY * friction
        top_heavy = found.imbalance_rev_s2 > ROCKING_IMBALANCE * friction
        return top_heavy and lean > ROCKING_LEAN_UNPRACTISED * friction


def _flicked(flight: Flight) -> bool:
    rise = flight.release - flight.launch - 3 * flight.smoothing
    return (
        rise * STEP_S < winding.BRISK_FLICK_S
        and rise < FLICK_SHARE_OF_TIME * (flight.end - flight.launch - 2 * flight.smoothing)
        and flight.coast_turns > WEAKEST_ATTEMPT_TURNS
    )


def _patchy(path: Path, flight: Flight) -> bool:
    """Only the flight counts, because a spinner at rest is sampled slowly on purpose."""
    begin_s, end_s = float(flight.times_s[flight.release]), float(flight.times_s[flight.end])
    missing_s = sum(gap.end_s - gap.begin_s for gap in path.gaps if begin_s < gap.begin_s < end_s)
    return missing_s > PATCHY_SHARE * (end_s - begin_s)


def _gap_near(path: Path, when_s: float | None) -> bool:
    """A foul that shows only where samples are missing is not held against the player."""
    for gap in path.gaps:
        near = when_s is None or gap.begin_s - GAP_REACH_S < when_s < gap.end_s + GAP_REACH_S
        if near and gap.end_s - gap.begin_s > HARMLESS_GAP_S and (when_s or gap.doubt_turns):
            return True
    return False
