"""Finds, opens and reads every sensor, in whichever process holds the hardware."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Generic, Protocol, TypeVar

from firmware_bridge.errors import HardwareError
from firmware_bridge.live.mishaps import Mishaps
from firmware_bridge.live.reader import Listen, Reader
from firmware_bridge.live.sampler import Lanes, Sampler, Task, ThreadedSampler, VirtualSampler
from firmware_bridge.live.search import Search, TwinSearch, not_found, share_out
from firmware_bridge.live.wiring import (
    NO_HINTS,
    SAMPLE_KINDS,
    Hints,
    ListsBuses,
    Ports,
    Wiring,
    Wirings,
    open_driver,
)
from firmware_bridge.spin import LAMP, SPINNERS, Spinner

T = TypeVar("T")

MUSTER_EVERY_S = 0.5
SIGNS_OF_LEAVING = "no_answer", "wrong_chip"


class Sampling(Protocol[T]):
    """A sensor that cannot be opened or found is in `unopened` until it can; the others work.

    `wirings` is what is in use, with each "auto" replaced once it is in `found`. All three change
    only within `wait`, by being replaced.
    """

    wirings: Wirings
    found: Wirings
    unopened: Mapping[Spinner, HardwareError]

    def start_threads(self) -> None:
        """From now on sampling runs by itself, and not only inside `wait`."""

    def wait(self, timeout_s: float) -> list[T]:
        """What the listeners have made since the last call, waiting up to `timeout_s` for it."""

    def wake(self) -> None:
        """From any thread: ends a `wait` on real time."""

    def is_alive(self) -> bool:
        """False if only a restart of this process can bring sampling back."""

    def close(self) -> None: ...


class Sensors(Generic[T]):
    """Sampling in this process. `found` is what an earlier search came upon."""

    def __init__(
        self,
        wirings: Wirings,
        ports: Ports,
        listen: Listen[T],
        hints: Hints = NO_HINTS,
        found: Wirings | None = None,
    ) -> None:
        self.found = found or {}
        self.wirings = {**wirings, **found} if found else wirings
        self.readers: dict[Spinner, Reader[T]] = {}
        self.unopened: Mapping[Spinner, HardwareError] = {}
        self._ports, self._clock, self._listen = ports, ports.clock, listen
        self._hints, self._mishaps = hints, Mishaps()
        self._is_woken = False
        self._opened_as: dict[Spinner, Wiring] = {}
        self._sought: dict[int, list[Spinner]] = defaultdict(list)
        for spinner in SPINNERS:
            if (wiring := wirings.get(spinner)) and wiring.sensor == "auto":
                self._sought[wiring.bus].append(spinner)
        self._searches = [
            Search(bus, ports, hints, partial(self._may_search, bus)) for bus in self._sought
        ]
        self._twin_searches: dict[int, TwinSearch] = {}
        for search in self._searches:
            search.look()
        for search in self._widen():
            search.look()
        self._sampler: Sampler[T] = VirtualSampler(self._clock)
        self._muster()
        self._sampler.run(self._lanes())

    def _muster(self) -> None:
        """Takes in what the searches found, and opens whatever is not open yet."""
        self._muster_s = self._clock.now() + MUSTER_EVERY_S
        unopened: dict[Spinner, HardwareError] = {}
        for search in self._searches:
            unopened |= self._take_in(search)
        sharing: dict[object, list[Spinner]] = defaultdict(list)
        for spinner, wiring in self.wirings.items():
            if wiring.sensor in SAMPLE_KINDS:
                sharing[wiring.socket].append(spinner)
        for spinners in sharing.values():
            if any(self._opened_as.get(name) != self.wirings[name] for name in spinners):
                unopened |= self._open(tuple(spinners))
        self.unopened = unopened

    def _lacks_a_twin(self) -> bool:
        return any(
            search.has_lone_angle_chip
            and self._may_search(search.bus)
            and len(self._spare(search.chips, search.bus)) < len(self._sought[search.bus])
            for search in self._searches
        )

    def _widen(self) -> list[TwinSearch]:
        """Other buses are left alone unless they may have the second of two angle chips."""
        ports = self._ports
        if not (isinstance(ports, ListsBuses) and self._lacks_a_twin()):
            return []
        new = {
            bus: TwinSearch(bus, ports, self._hints, self._lacks_a_twin)
            for bus in ports.bus_numbers()
            if bus not in self._sought and bus not in self._twin_searches
        }
        self._twin_searches |= new
        return list(new.values())

    def _spare(self, chips: list[Wiring], bus: int) -> list[Wiring]:
        return [chip for chip in chips if not self._is_taken(chip, self._sought[bus])]

    def _take_in(self, search: Search) -> dict[Spinner, HardwareError]:
        """Returns why each spinner that is still sought has no sensor."""
        sought, outcome = self._sought[search.bus], search.outcome
        if isinstance(outcome, HardwareError):
            reason = outcome
        else:
            reason = not_found(search.bus)
            spare = self._spare(outcome, search.bus)
            if search.has_lone_angle_chip:
                twins = [chip for each in self._twin_searches.values() for chip in each.chips]
                twins = self._spare(twins, search.bus)
                spare += twins if len(twins) == 1 and len(spare) < len(sought) else []
                if self._hints.lamp_bus == search.bus:
                    sought = sorted(sought, key=lambda spinner: spinner != LAMP)
            for spinner, chip in share_out(spare, sought).items():
                self._adopt(spinner, chip)
        return {spinner: reason for spinner in sought if spinner not in self.found}

    def _is_taken(self, chip: Wiring, by_other_than: list[Spinner]) -> bool:
        return SAMPLE_KINDS[chip.sensor] != "field" and any(
            wiring.socket == chip.socket and spinner not in by_other_than
            for spinner, wiring in self.wirings.items()
        )

    def _adopt(self, spinner: Spinner, chip: Wiring) -> None:
        before = self.wirings[spinner]
        wiring = replace(chip, zero_deg=before.zero_deg, clockwise=before.clockwise)
        if wiring != before and self._is_missing(spinner) and not self._is_taken(chip, [spinner]):
            self.found = {**self.found, spinner: wiring}
            self.wirings = {**self.wirings, spinner: wiring}

    def _is_missing(self, spinner: Spinner) -> bool:
        if (reader := self.readers.get(spinner)) is None:
            return True
        return (fault := reader.fault()) is not None and fault.code in SIGNS_OF_LEAVING

    def _may_search(self, bus: int) -> bool:
        """Not during a spin, whose samples it would hold up."""
        return any(map(self._is_missing, self._sought[bus])) and not any(
            reader.listener.moving and not reader.fault() for reader in self.readers.values()
        )

    def _open(self, spinners: tuple[Spinner, ...]) -> dict[Spinner, HardwareError]:
        wiring = self.wirings[spinners[0]]
        try:
            driver = open_driver(wiring, self._ports, vouched_for=spinners[0] not in self.found)
        except Exception as error:  # noqa: BLE001 - it is reported, and tried again
            return dict.fromkeys(spinners, self._mishaps.explain("sensor's driver", error))
        reader = Reader(driver, wiring, spinners, self._clock, self._listen)
        self.readers = self.readers | dict.fromkeys(spinners, reader)
        self._opened_as |= {spinner: self.wirings[spinner] for spinner in spinners}
        return {}

    def each_reader(self) -> list[Reader[T]]:
        return list(dict.fromkeys(self.readers.values()))

    def _each_search(self) -> list[Search]:
        return [*self._searches, *self._twin_searches.values()]

    def _lanes(self) -> Lanes[T]:
        lanes: dict[Hashable, list[Task[T]]] = defaultdict(list)
        for reader in self.each_reader():
            lanes[reader.wiring.bus if reader.wiring.on_i2c else "pins"].append(reader)
        for search in self._each_search():
            lanes[search.bus].append(search)
        return lanes

    def start_threads(self) -> None:
        self._sampler = ThreadedSampler(self._clock)
        self._sampler.run(self._lanes())

    def wait(self, timeout_s: float) -> list[T]:
        deadline_s = self._clock.now() + timeout_s
        while True:
            if (self.unopened or self._searches) and self._clock.now() >= self._muster_s:
                readers = self.readers
                self._muster()
                if self._widen() or self.readers is not readers:
                    self._sampler.run(self._lanes())
            made = self._sampler.wait(step_s := min(timeout_s, MUSTER_EVERY_S))
            for reader in self.each_reader():
                reader.count_wait(step_s)
            if made or self._is_woken or timeout_s <= MUSTER_EVERY_S:
                self._is_woken = False
                return made
            timeout_s = max(deadline_s - self._clock.now(), 0.0)

    def wake(self) -> None:
        self._is_woken = True
        self._sampler.wake()

    def is_alive(self) -> bool:
        return self._sampler.is_alive()

    def close(self) -> None:
        self._sampler.close()
        for reader in self.each_reader():
            reader.driver.close()
        for search in self._each_search():
            search.close()
        self._muster_s = math.inf
