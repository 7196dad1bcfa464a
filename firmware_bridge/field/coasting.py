"""Reads a long flight as it goes, so that only its last few turns are left to fit at rest."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from firmware_bridge.field.fitting import Fit
from firmware_bridge.field.landings import lifted
from firmware_bridge.field.loop import Loop
from firmware_bridge.field.matching import match
from firmware_bridge.field.watcher import LEAD_IN_S, FieldWatcher
from firmware_bridge.numeric import percentile
from firmware_bridge.referee.course import MOST_SAMPLES, Course
from firmware_bridge.spin import Spinner

EVERY_S, LEFT_TURNS = 1.2, 2.5


@dataclass(frozen=True)
class Part:
    """A motion's course so far. It is good until `seam_s`, where the next fit takes over."""

    spinner: Spinner
    course: Course
    lifted: bool | None
    seam_s: float = 0.0

    @classmethod
    def of(cls, spinner: Spinner, fit: Fit, before: "Part | None") -> "Part":
        if before is None:
            return cls(spinner, fit.course, lifted(fit))
        course = _joined(before.course, fit.course, before.seam_s)
        return cls(spinner, course, before.lifted or lifted(fit))


class Coasting:
    """Follows one motion."""

    def __init__(self) -> None:
        self._marks: list[tuple[float, float]] = []
        self._read: Part | None = None
        self._stopped: tuple[Spinner, Fit] | None = None

    def step(self, watcher: FieldWatcher, turns: float, loops: Mapping[Spinner, Loop]) -> None:
        now_s, marks = watcher.changed_s, self._marks
        if now_s - (marks[-1][0] if marks else watcher.start_s) < EVERY_S:
            return
        done = [time_s for time_s, then in marks if turns - then > LEFT_TURNS]
        self._marks = [*marks[len(done) :], (now_s, turns)]
        if done and (found := self.look(watcher, loops)) and found[2]:
            self._read, self._stopped = replace(found[0], seam_s=done[-1]), None

    def forget_fit(self) -> None:
        self._stopped = None

    def look(
        self, watcher: FieldWatcher, loops: Mapping[Spinner, Loop]
    ) -> tuple[Part, Fit, bool] | None:
        """All of the motion, the fit of its end, and whether its spinner is beyond doubt."""
        read = self._read
        if self._stopped:
            spinner, fit = self._stopped
            if crept := fit.crept_on(watcher.motion(fit.motion.times_s[-1] + LEAD_IN_S)):
                return Part.of(spinner, crept, read), crept, True
        matched = match(watcher.motion(read.seam_s if read else None), loops)
        self._stopped = matched[:2] if matched and matched[2] else None
        if read and not (matched and matched[2] and matched[0] == read.spinner):
            self._read = self._stopped = None
            return self.look(watcher, loops)
        return (Part.of(*matched[:2], read), *matched[1:]) if matched else None


def _joined(early: Course, late: Course, seam_s: float) -> Course:
    """Each fit has its own centre, so the first is moved to meet the second where both saw it."""
    shared = np.abs(late.times_s - seam_s) <= LEAD_IN_S / 2
    shared[np.abs(late.times_s - seam_s).argmin()] = True
    shift = percentile(
        late.turns[shared] - np.interp(late.times_s[shared], early.times_s, early.turns), 50
    )
    last, first = (int(np.searchsorted(each.times_s, seam_s)) for each in (early, late))
    dropped = max(last - MOST_SAMPLES, 0)
    assert early.stray is not None
    assert late.stray is not None
    return replace(
        late,
        times_s=np.concatenate([early.times_s[dropped:last], late.times_s[first:]]),
        turns=np.concatenate([early.turns[dropped:last] + shift, late.turns[first:]]),
        stray=np.concatenate([early.stray[dropped:last], late.stray[first:]]),
        gaps=(
            *(gap for gap in early.gaps if gap.end_s <= seam_s),
            *(gap for gap in late.gaps if gap.end_s > seam_s),
        ),
        earlier_turns=early.earlier_turns + float(early.turns[dropped] - early.turns[0]),
    )
