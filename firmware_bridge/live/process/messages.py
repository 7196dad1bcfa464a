"""All that passes between a station and its sampling process, which is its own child."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from firmware_bridge.errors import HardwareError
from firmware_bridge.live.wiring import Hints, Ports, Wiring, Wirings
from firmware_bridge.spin import Sample, Spinner

HEARTBEAT_S = 0.5

SpinnerGroup = tuple[Spinner, ...]


@dataclass(frozen=True)
class Start:
    """The first request."""

    wirings: Wirings
    found: Wirings
    ports: Ports
    hints: Hints


@dataclass(frozen=True)
class Pace:
    """Every later request: the spinners whose sensors are wanted at the full rate, and why."""

    moving: frozenset[Spinner] = frozenset()
    tapped: frozenset[Spinner] = frozenset()


@dataclass(frozen=True)
class Roster:
    """Sent first, and again whenever it changes."""

    wirings: Wirings
    found: Wirings
    unopened: Mapping[Spinner, HardwareError]
    opened: Mapping[SpinnerGroup, Wiring]
    faults: Mapping[SpinnerGroup, HardwareError]


Batch = tuple[SpinnerGroup, Sequence[Sample]]
Delivery = Roster | list[Batch]
"""A list comes at least every `HEARTBEAT_S`, if only an empty one."""


def send(pipe: IO[bytes], message: Start | Pace | Delivery) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def received(pipe: IO[bytes]) -> Iterator[Any]:
    """Until the other end is closed, even in the middle of a message."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
