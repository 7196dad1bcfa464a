"""Both spinners' sensors, as one thing to wait on."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from firmware_bridge.errors import HardwareError
from firmware_bridge.live.probe import Probe, Report
from firmware_bridge.live.sampler import Sampler, ThreadedSampler, VirtualSampler
from firmware_bridge.live.wiring import SAMPLE_KINDS, Ports, Wiring, open_driver
from firmware_bridge.practice import Profile, Source, make_tracker
from firmware_bridge.referee.judge import USUAL_TURNS, Referee
from firmware_bridge.spin import SPINNERS, Activity, Sample, Spinner

MOST_TAPPED_SAMPLES = 200_000
UNWIRED = HardwareError("unwired", "No sensor is set for this spinner", "Enter spins by button.")


class Station:
    """A sensor that cannot be opened is listed in `unopened`; the others still work."""

    def __init__(self, wirings: Mapping[Spinner, Wiring], ports: Ports) -> None:
        self.clock = ports.clock
        self.wirings = wirings
        self.referees = {spinner: Referee(USUAL_TURNS[spinner]) for spinner in SPINNERS}
        self.profiles: Mapping[Spinner, Profile] = {}
        self.probes: dict[Spinner, Probe] = {}
        self.unopened: dict[Spinner, HardwareError] = {}
        self._buses: dict[object, list[Probe]] = defaultdict(list)
        sharing: dict[object, list[Spinner]] = defaultdict(list)
        for spinner, wiring in wirings.items():
            sharing[wiring.socket].append(spinner)
        for spinners in sharing.values():
            self._open(tuple(spinners), wirings[spinners[0]], ports)
        self._sampler: Sampler = VirtualSampler(self._all_probes(), self.clock)

    def _open(self, spinners: tuple[Spinner, ...], wiring: Wiring, ports: Ports) -> None:
        if wiring.sensor == "none":
            return
        try:
            driver = open_driver(wiring, ports)
        except HardwareError as error:
            self.unopened.update(dict.fromkeys(spinners, error))
            return
        source = Source(SAMPLE_KINDS[wiring.sensor], spinners, wiring.counts_per_turn)
        probe = Probe(driver, source, make_tracker(source, {}, self.referees), self.clock)
        self.probes.update(dict.fromkeys(spinners, probe))
        self._buses["pins" if wiring.sensor == "quadrature" else wiring.bus].append(probe)

    def _all_probes(self) -> list[Probe]:
        return [probe for bus in self._buses.values() for probe in bus]

    def start_threads(self) -> None:
        """From now on sampling runs by itself, and not only inside `wait`."""
        self._sampler = ThreadedSampler(list(self._buses.values()), self.clock)

    def use(self, profiles: Mapping[Spinner, Profile]) -> None:
        """Judge by what practice taught."""
        self.profiles = dict(profiles)
        for probe in self._all_probes():
            tracker = make_tracker(probe.source, profiles, self.referees)
            # An encoder's tracker learns nothing from practice, and a new one would lose the index.
            if probe.source.kind != "quadrature":
                probe.tracker = tracker

    def wait(self, timeout_s: float) -> list[Report]:
        return self._sampler.wait(timeout_s)

    def is_alive(self) -> bool:
        return self._sampler.is_alive()

    def fault(self, spinner: Spinner) -> HardwareError | None:
        if probe := self.probes.get(spinner):
            return probe.fault()
        return self.unopened.get(spinner, UNWIRED)

    def activity(self, spinner: Spinner) -> Activity | None:
        probe = self.probes.get(spinner)
        return probe.tracker.activity() if probe and not probe.fault() else None

    def pointing_deg(self, spinner: Spinner) -> float | None:
        probe = self.probes.get(spinner)
        return probe.tracker.pointing_deg(spinner) if probe and not probe.fault() else None

    @contextmanager
    def tapped(self, spinner: Spinner) -> Iterator[deque[Sample]]:
        """Collects every sample, at the full rate even while nothing moves."""
        probe = self.probes[spinner]
        samples: deque[Sample] = deque(maxlen=MOST_TAPPED_SAMPLES)
        probe.tap = samples
        try:
            yield samples
        finally:
            probe.tap = None

    def close(self) -> None:
        self._sampler.close()
        for probe in self._all_probes():
            probe.driver.close()
