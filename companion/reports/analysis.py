"""Judging a recording with the trackers and the referee of live play."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from companion.errors import CompanionError
from firmware_bridge.errors import PracticeError
from firmware_bridge.practice import Profile, Source, learn, make_tracker
from firmware_bridge.referee.judge import Referee
from firmware_bridge.spin import SPINNERS, Sample, Spin, Spinner
from firmware_bridge.traces.reader import Trace
from firmware_bridge.tracking.tracker import spins_in

Watch = Callable[[Trace], Iterable[Sample]]


@dataclass(frozen=True)
class Analysis:
    """`profiles` serve where no practice trace is given."""

    spinner: Spinner
    counts_per_turn: int
    referees: Mapping[Spinner, Referee]
    practice: Mapping[Spinner, Path] = field(default_factory=dict)
    profiles: Mapping[Spinner, Profile] = field(default_factory=dict)

    def spins(self, path: Path, watch: Watch = iter) -> Iterator[Spin]:
        """`watch` sees the samples go by, for a progress bar or a plot."""
        with Trace(path) as trace:
            spinners = SPINNERS if trace.kind == "field" else (self.spinner,)
            source = Source(trace.kind, spinners, self.counts_per_turn, trace.indexed)
            profiles = {spinner: self._profile(path, source, spinner) for spinner in spinners}
            yield from spins_in(watch(trace), make_tracker(source, profiles, self.referees))

    def _profile(self, path: Path, source: Source, spinner: Spinner) -> Profile:
        if spinner not in self.practice:
            profile = self.profiles.get(spinner, Profile())
            if source.kind == "field" and not profile.loop:
                raise CompanionError(
                    f"{path} is a field trace, which needs practice spins of both spinners; "
                    f"add --practice-{spinner} TRACE, or --calibrated to use what was taught"
                )
            return profile
        with Trace(self.practice[spinner]) as practice:
            if practice.kind != source.kind:
                raise CompanionError(
                    f"{practice.path} holds {practice.kind} samples and {path} {source.kind} "
                    "samples; record the practice with the same sensor"
                )
            try:
                return learn(
                    replace(source, spinners=(spinner,), indexed=practice.indexed), practice
                )
            except PracticeError as error:
                raise CompanionError(f"{practice.path} (--practice-{spinner}): {error}") from error


def as_line(spin: Spin) -> dict[str, object]:
    line: dict[str, object] = {
        "spinner": spin.spinner,
        "start": round(spin.start_s, 6),
        "stop": round(spin.stop_s, 6),
        "decided": round(spin.decided_s, 6),
        "turns": round(spin.turns, 3),
        "angle": round(spin.angle_deg, 2) % 360,
        "verdict": spin.verdict,
        "reason": spin.reason,
        "uncertainty": round(spin.doubt_deg, 2),
        "attempt": spin.attempt,
    }
    extras = {"counts": spin.counts, "illegal_steps": spin.illegal_steps, "lifted": spin.lifted}
    return line | {key: value for key, value in extras.items() if value is not None}
