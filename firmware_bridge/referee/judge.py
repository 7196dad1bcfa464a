"""The verdict on one motion."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from firmware_bridge.referee import resting, signs
from firmware_bridge.referee.coast import Coast, Flown, Sign
from firmware_bridge.referee.course import BLIND_GAP_S, Course
from firmware_bridge.referee.flight import Flight, find_flight
from firmware_bridge.referee.slowing import Slowing
from firmware_bridge.spin import LAMP, Spin, Spinner, Verdict

Strictness = Literal["count_only", "lenient", "normal", "strict"]
STRICTNESSES: tuple[Strictness, ...] = ("count_only", "lenient", "normal", "strict")

USUAL_TURNS: dict[Spinner, float] = {"carpet": 2.0, LAMP: 1.0}

LEEWAYS: dict[Strictness, float] = {"lenient": 1.9, "normal": 1.0, "strict": 0.7}
FOULS_BEFORE_DOUBT = 3  # in a row, and not all by one player

# Less than a turn is handling, unless it is flicked and goes this far.
WEAKEST_ATTEMPT_TURNS = 0.2

GAP_REACH_S = 0.15
HARMLESS_GAP_S = 0.03
PATCHY_SHARE = 0.08
ALIASING_TURNS = 0.3  # from one sample to the next


@dataclass(frozen=True)
class Ruling:
    """`watch_s` is how long the spinner must stay still for this to stand.

    `flown` is there if it went far enough and was seen clearly. `odd` has the signs that normal
    strictness would hold against it, whatever this referee was told or has come to doubt.
    """

    verdict: Verdict
    reason: str
    start_s: float
    turns: float
    attempt: bool = True
    watch_s: float = resting.REST_S
    slowing: Slowing | None = field(default=None, repr=False)
    flown: Flown | None = field(default=None, repr=False)
    odd: tuple[Sign, ...] = ()

    @property
    def exemplary(self) -> bool:
        return self.flown is not None and not self.odd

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
    """Judges one spinner. The companion sets the first two fields and `who` from turn to turn."""

    least_turns: float
    strictness: Strictness = "normal"
    coast: Coast | None = None
    skids: bool = True
    who: str = ""
    _fouls: list[Ruling] = field(default_factory=list, repr=False, compare=False)
    _last: Ruling | None = field(default=None, repr=False, compare=False)

    def rule(self, course: Course, start_s: float, finished: bool = True) -> Ruling:
        """It changes nothing. The ruling that stands is then given to `learn_from`."""
        net = float(course.turns[-1] - course.turns[0]) + course.earlier_turns
        if not finished:
            return Ruling("unfinished", "still_moving", start_s, net)
        blind_s = max((gap.end_s - gap.begin_s for gap in course.gaps if gap.blind), default=0)
        if course.flaw or blind_s:
            tried = (
                abs(net) > (1 if blind_s else WEAKEST_ATTEMPT_TURNS) or blind_s > 2 * BLIND_GAP_S
            )
            return Ruling("unreadable", course.flaw or "gap", start_s, net, tried)
        flight = find_flight(course) if np.ptp(course.turns) >= WEAKEST_ATTEMPT_TURNS else None
        if flight and not course.earlier_turns:
            net = float(course.turns[-1] - flight.turns[flight.launch])
            start_s = max(start_s, float(flight.times_s[flight.launch]))
        hidden = sum(gap.doubt_turns for gap in course.gaps)
        if not flight or (abs(net) + hidden < 1 and not _flicked(flight)):
            return Ruling("too_few_turns", "handling", start_s, net, attempt=False)
        return self._weigh(course, flight, Ruling("fair", "free_flight", start_s, net))

    def _weigh(self, course: Course, flight: Flight, fair: Ruling) -> Ruling:
        coast, turns = self.coast or Coast(), abs(fair.turns)
        slowing = Slowing.of(flight, coast.imbalance_rev_s2)
        watch_s = resting.watch_s(slowing, coast.rocks or resting.rocks(slowing))
        fair = replace(fair, watch_s=watch_s, slowing=slowing)
        thin = course.blemish or ("gap" if _thinly_sampled(course, flight) else None)
        hidden = sum(gap.doubt_turns for gap in course.gaps)
        if turns - hidden < self.least_turns:
            unseen = course.blemish or (thin and _could_alias(course, flight))
            if unseen or turns + hidden >= self.least_turns:
                return replace(fair, verdict="unreadable", reason=thin or "gap")
            return replace(fair, verdict="too_few_turns", reason="count")

        flown = replace(signs.in_brief(course, slowing, coast), by=self.who)
        odd = signs.shown(flown, coast, LEEWAYS["normal"], self.skids)
        if not thin and turns > 1:
            fair = replace(fair, flown=flown, odd=tuple(odd))
        if self._doubts_after(fair):
            coast = _doubting(coast, [*self._fouls, fair])
        leeway = LEEWAYS.get(self.strictness)
        if leeway == LEEWAYS["normal"] and not coast.doubted:
            held = odd
        else:
            held = signs.shown(flown, coast, leeway, self.skids, doubting=True) if leeway else {}
        if not held:
            return fair
        since_s = next(iter(held.values()))
        when_s = None if since_s is None else since_s + float(flight.times_s[flight.release])
        if thin or _gap_near(course, when_s):
            return replace(fair, verdict="unreadable", reason=thin or "gap", flown=None, odd=())
        verdict, reason = signs.foul(held, flown)
        return replace(fair, verdict=verdict, reason=reason, watch_s=resting.REST_S)

    def _doubts_after(self, ruling: Ruling) -> bool:
        """Several players seldom foul alike in a row, so the fault is likelier its own."""
        row = [*self._fouls, ruling]
        flights = [each.flown for each in row if each.flown]
        if len(flights) < FOULS_BEFORE_DOUBT or len({each.by for each in flights}) < 2:
            return False
        shared = set.intersection(*(set(each.odd) for each in row))
        return any(signs.alike(flights, sign) for sign in shared)

    def learn_from(self, ruling: Ruling) -> None:
        coast, last = self.coast or Coast(), self._last
        self._last = ruling if ruling.attempt else last
        if not ruling.flown:
            return
        if ruling.verdict != "fair":
            self._fouls = [*self._fouls, ruling][1 - FOULS_BEFORE_DOUBT :]
        elif self._doubts_after(ruling):
            self.coast, self._fouls = _doubting(coast, [*self._fouls, ruling]), []
        elif set(ruling.odd) <= set(coast.doubted):
            self.coast = coast.after(ruling.flown, as_expected=not ruling.odd)
            if not (last and last.verdict != "fair" and last.flown and last.flown.by == self.who):
                self._fouls = []

    def overruled(self) -> None:
        """A grown-up says that the last spin, which was called a foul, was fair."""
        if self._last and self._last.flown and self._last.verdict != "fair":
            self.coast = _doubting(self.coast or Coast(), [self._last], vouched=True)
            self._last, self._fouls = None, []


def _doubting(coast: Coast, rulings: Sequence[Ruling], vouched: bool = False) -> Coast:
    for ruling in rulings:
        if ruling.flown:
            coast = coast.after(ruling.flown, vouched=vouched).doubting(ruling.odd)
    return coast


def _flicked(flight: Flight) -> bool:
    """Quickly up to speed, and then a longer coast."""
    lasted_s = flight.flick_s + flight.coast_s
    brisk = flight.flick_s < min(signs.BRISK_FLICK_S, lasted_s / 3)
    return brisk and flight.coast_turns > WEAKEST_ATTEMPT_TURNS


def _thinly_sampled(course: Course, flight: Flight) -> bool:
    """Only the flight counts, because a spinner at rest is sampled slowly on purpose."""
    begin_s = float(flight.times_s[flight.launch]) + 2 * HARMLESS_GAP_S
    end_s = float(flight.times_s[flight.end])
    missing_s = sum(gap.end_s - gap.begin_s for gap in course.gaps if begin_s < gap.begin_s < end_s)
    leaps = np.abs(np.diff(course.turns)) > ALIASING_TURNS
    leaps &= ~np.isin(course.times_s[1:], [gap.end_s for gap in course.gaps])
    return missing_s > PATCHY_SHARE * (end_s - begin_s) > 0 or int(leaps.sum()) > 1


def _could_alias(course: Course, flight: Flight) -> bool:
    return flight.peak_rev_s * float(np.diff(course.times_s).max()) > ALIASING_TURNS / 2


def _gap_near(course: Course, when_s: float | None) -> bool:
    """A foul that shows only where samples are missing is not held against the player."""
    for gap in course.gaps:
        near = when_s is None or gap.begin_s - GAP_REACH_S < when_s < gap.end_s + GAP_REACH_S
        if near and gap.end_s - gap.begin_s > HARMLESS_GAP_S and (when_s or gap.doubt_turns):
            return True
    return False
