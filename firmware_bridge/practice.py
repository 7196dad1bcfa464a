"""Learns a spinner from its practice spins, and builds the trackers that use what was learned."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from firmware_bridge.errors import PracticeError
from firmware_bridge.field.fitting import fit_loop
from firmware_bridge.field.learning import learn_loop, path_of, practice_motions
from firmware_bridge.field.loop import Loop
from firmware_bridge.field.matching import best_match
from firmware_bridge.referee.coast import Coast, learn_coast
from firmware_bridge.referee.judge import Referee
from firmware_bridge.referee.linearity import Linearity, learn_linearity
from firmware_bridge.referee.path import Path
from firmware_bridge.referee.windows import RIPPLE_ORDERS
from firmware_bridge.spin import SPINNERS, Sample, SampleKind, Spinner
from firmware_bridge.tracking.angle import MOUNTING_DOUBT_DEG, AngleTracker
from firmware_bridge.tracking.counts import USUAL_COUNTS_PER_TURN, CountTracker
from firmware_bridge.tracking.field import FieldTracker
from firmware_bridge.tracking.tracker import Tracker, spins_in

PRACTICE_SPINS = 5
LEAST_SPINS = 2
MOST_PRACTICE_SPINS = 30
LEAST_PRACTICE_TURNS = 1.0
SHORTEST_COAST_STEPS = 30


@dataclass(frozen=True)
class Profile:
    """What practice taught about one spinner. Any part may be unknown."""

    coast: Coast | None = None
    linearity: Linearity | None = None
    loop: Loop | None = None
    spins: int = 0

    def straight_deg(self, sensor_deg: float) -> float:
        """An angle without the error of the magnet's mounting, as far as that is known."""
        return self.linearity.straighten_deg(sensor_deg) if self.linearity else sensor_deg


@dataclass(frozen=True)
class Source:
    """What a stream of samples is, whether it comes from a sensor or a file."""

    kind: SampleKind
    spinners: tuple[Spinner, ...]
    counts_per_turn: int = USUAL_COUNTS_PER_TURN
    indexed: bool = True


def make_tracker(
    source: Source, profiles: Mapping[Spinner, Profile], referees: Mapping[Spinner, Referee]
) -> Tracker:
    for spinner in source.spinners:
        referees[spinner].coast = profiles.get(spinner, Profile()).coast
    if source.kind == "field":
        loops = {name: profile.loop for name, profile in profiles.items() if profile.loop}
        return FieldTracker(loops, referees)
    [spinner] = source.spinners
    return _single_tracker(source, referees[spinner], profiles.get(spinner, Profile()).linearity)


def _single_tracker(
    source: Source, referee: Referee, linearity: Linearity | None = None
) -> AngleTracker | CountTracker:
    if source.kind == "angle":
        return AngleTracker(source.spinners[0], referee, linearity)
    return CountTracker(source.spinners[0], referee, source.counts_per_turn, source.indexed)


def learn(source: Source, samples: Iterable[Sample]) -> Profile:
    """From a second of rest and then about five free spins of one spinner."""
    referee = Referee(LEAST_PRACTICE_TURNS, "lenient")
    loop = None
    if source.kind == "field":
        motions, noise_ut = practice_motions(samples)
        loop, fits = learn_loop(motions, noise_ut)
        paths = [path_of(fit, noise_ut) for fit in fits]
    else:
        paths = _practice_paths(_single_tracker(source, referee), samples)
    rulings = [(path, referee.rule(path, float(path.times_s[0]))) for path in paths]
    free = [
        (path, ruling.flight)
        for path, ruling in rulings
        if ruling.verdict == "fair"
        and ruling.flight
        and ruling.flight.end - ruling.flight.release > SHORTEST_COAST_STEPS
    ]
    if len(free) < LEAST_SPINS:
        raise PracticeError(
            "too_few_spins",
            f"only {len(free)} free spins were seen; record a second of rest and then five, "
            "each flicked and left to stop by itself",
        )
    linearity = learn_linearity(free, RIPPLE_ORDERS) if source.kind == "angle" else None
    if linearity and linearity.error_deg > MOUNTING_DOUBT_DEG / 4:
        linearity = None
    return Profile(learn_coast([flight for _, flight in free]), linearity, loop, len(free))


def _practice_paths(tracker: AngleTracker | CountTracker, samples: Iterable[Sample]) -> list[Path]:
    paths: list[Path] = []
    for spin in spins_in(samples, tracker):
        if spin.verdict == "fair" and tracker.last_path and len(paths) < MOST_PRACTICE_SPINS:
            paths.append(tracker.last_path)
    return paths


def check_distinct(
    profiles: Mapping[Spinner, Profile], practice: Mapping[Spinner, Sequence[Sample]]
) -> None:
    """Refuses two loops so alike that the practice spins themselves cannot be told apart."""
    loops = {name: profile.loop for name, profile in profiles.items() if profile.loop}
    if len(loops) < len(SPINNERS):
        return
    for spinner, samples in practice.items():
        motions, _ = practice_motions(samples)
        longest = sorted(motions, key=lambda motion: -len(motion.times_s))[
            : profiles[spinner].spins
        ]
        matches = [
            best_match({name: fit_loop(motion, loop) for name, loop in loops.items()})
            for motion in longest
        ]
        if matches.count((spinner, True)) < len(matches):
            raise PracticeError(
                "too_alike",
                "the two spinners' signals are too alike: change the size of one magnet",
            )
