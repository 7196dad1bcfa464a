"""Both spinners' sensors, as one thing to wait on."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from firmware_bridge.errors import HardwareError
from firmware_bridge.live.probe import Probe, Report
from firmware_bridge.live.reader import Listen, OpenSensor
from firmware_bridge.live.sensors import Sampling, Sensors
from firmware_bridge.live.wiring import NO_HINTS, Hints, Ports, Wirings
from firmware_bridge.practice import Profile, Source, as_refined, make_tracker
from firmware_bridge.referee.judge import USUAL_TURNS, Referee, Strictness
from firmware_bridge.spin import LAMP, SPINNERS, Activity, Sample, Spinner
from firmware_bridge.tracking.field import FieldTracker
from firmware_bridge.tracking.tracker import Tracker

MOST_TAPPED_SAMPLES = 200_000
UNWIRED = HardwareError("unwired", "No sensor is set for this spinner", "Enter spins by button.")

OpenSampling = Callable[[Wirings, Ports, Listen[Report], Hints], Sampling[Report]]


@dataclass(frozen=True)
class SpinRequest:
    """What a spinner's next spins must do to be fair. `who` tells one player from another."""

    spinner: Spinner
    least_turns: float
    strictness: Strictness = "normal"
    who: str = ""


class Station:
    """Is sent requests, and gives back spins.

    `sampling` is `Sensors` for this process, or `SamplingProcess` for one of its own. `sources`
    has each spinner whose sensor has been opened. None ever leaves it, and it changes only within
    `wait`, by being replaced. `wirings`, `found` and `unopened` are as in `Sampling`. One that
    `wakes_for_motion` also ends a `wait` when a spinner begins to move.
    """

    def __init__(
        self,
        wirings: Wirings,
        ports: Ports,
        sampling: OpenSampling = Sensors,
        hints: Hints = NO_HINTS,
    ) -> None:
        self.clock = ports.clock
        self.referees = {spinner: Referee(USUAL_TURNS[spinner]) for spinner in SPINNERS}
        self.profiles: Mapping[Spinner, Profile] = {}
        self.probes: dict[Spinner, Probe] = {}
        self.sources: Mapping[Spinner, Source] = {}
        self.wakes_for_motion = False
        self._asked, self._hints, self._has_threads = wirings, hints, False
        self._open = partial(sampling, wirings, ports, self._listen)
        self._sampling = self._open(hints)

    def _listen(self, sensor: OpenSensor) -> Probe:
        probe = Probe(sensor, self.clock, self._new_tracker, self._notice_motion)
        self.probes = self.probes | dict.fromkeys(sensor.spinners, probe)
        self.sources = {spinner: each.source for spinner, each in self.probes.items()}
        return probe

    def _notice_motion(self) -> None:
        if self.wakes_for_motion:
            self.wake()

    def _new_tracker(self, source: Source) -> Tracker:
        return make_tracker(source, self.profiles, self.referees)

    @property
    def wirings(self) -> Wirings:
        return self._sampling.wirings

    @property
    def found(self) -> Wirings:
        return self._sampling.found

    @property
    def unopened(self) -> Mapping[Spinner, HardwareError]:
        return self._sampling.unopened

    @property
    def has_twins(self) -> bool:
        """Whether an angle chip was found on each of two buses, with no word of which is which."""
        buses = {wiring.bus for wiring in self.found.values()}
        return len(buses) > 1 and len({wiring.bus for wiring in self._asked.values()}) == 1

    @property
    def is_guessing(self) -> bool:
        """Until `put_lamp_on`, each of the twins may be reading the other's spinner."""
        return self.has_twins and self.found[LAMP].bus != self._hints.lamp_bus

    def put_lamp_on(self, bus: int) -> None:
        self._hints = replace(self._hints, lamp_bus=bus)
        if self.is_guessing:
            self._sampling.close()
            self._sampling = self._open(self._hints)
            if self._has_threads:
                self._sampling.start_threads()

    def start_threads(self) -> None:
        """From now on sampling runs by itself, and not only inside `wait`."""
        self._has_threads = True
        self._sampling.start_threads()

    def expect(self, request: SpinRequest) -> None:
        """It stands until the next one for that spinner."""
        referee = self.referees[request.spinner]
        referee.least_turns, referee.strictness = request.least_turns, request.strictness
        referee.who = request.who

    def expected(self, spinner: Spinner) -> SpinRequest:
        referee = self.referees[spinner]
        return SpinRequest(spinner, referee.least_turns, referee.strictness, referee.who)

    def use(self, profiles: Mapping[Spinner, Profile]) -> None:
        """Judge by what practice taught."""
        unchanged, self.profiles = profiles == self.refined(), dict(profiles)
        for probe in () if unchanged else dict.fromkeys(self.probes.values()):
            tracker = self._new_tracker(probe.source)
            if isinstance(tracker, FieldTracker) and isinstance(probe.tracker, FieldTracker):
                tracker.carry_on_from(probe.tracker)
            # An encoder's tracker learns nothing from practice, and a new one would lose the index.
            if probe.source.kind != "quadrature":
                probe.tracker = tracker

    def refined(self) -> dict[Spinner, Profile]:
        """The profiles in use, with what fair spins have added to them since."""
        return dict(self.profiles) | {
            spinner: as_refined(profile, spinner, probe.tracker, self.referees[spinner])
            for spinner, profile in self.profiles.items()
            if (probe := self.probes.get(spinner))
        }

    def wait(self, timeout_s: float) -> list[Report]:
        return self._sampling.wait(timeout_s)

    def wake(self) -> None:
        """From any thread: ends the `wait` that is under way on real time, or else the next."""
        self._sampling.wake()

    def is_alive(self) -> bool:
        return self._sampling.is_alive()

    def fault(self, spinner: Spinner) -> HardwareError | None:
        if probe := self.probes.get(spinner):
            return probe.fault()
        return self.unopened.get(spinner, UNWIRED)

    def activity(self, spinner: Spinner) -> Activity | None:
        probe = self.probes.get(spinner)
        return probe.ask(lambda tracker: tracker.activity()) if probe else None

    def pointing_deg(self, spinner: Spinner) -> float | None:
        probe = self.probes.get(spinner)
        return probe.ask(lambda tracker: tracker.pointing_deg(spinner)) if probe else None

    @contextmanager
    def tapped(self, spinner: Spinner) -> Iterator[deque[Sample]]:
        """Collects every sample, at the full rate even while nothing moves."""
        probe = self.probes[spinner]
        samples: deque[Sample] = deque(maxlen=MOST_TAPPED_SAMPLES)
        probe.taps += (samples,)
        try:
            yield samples
        finally:
            probe.taps = tuple(each for each in probe.taps if each is not samples)

    def close(self) -> None:
        self._sampling.close()
