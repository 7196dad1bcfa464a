"""Push buttons between a GPIO pin and ground."""

import math
from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from firmware_bridge.clock import Clock, VirtualClock
from firmware_bridge.drivers.pins import PinFactory, level_of, open_input, stop_watching
from firmware_bridge.errors import HardwareError

NameT = TypeVar("NameT")


class _Debouncing(NamedTuple):
    """How long a level must be steady, and how long a press that no poll saw must have been."""

    down_s: float
    up_s: float
    unseen_press_s: float


# A finger's quickest jab is longer than any of these, and a spark or a bounce shorter.
BY_POLLS = _Debouncing(0.0, 0.0, 0.025)
BY_EDGES = _Debouncing(0.005, 0.01, 0.005)
UNHEARD_STEADY_S = 0.015  # without edges, a bounce may hide between two polls


class _Button:
    """A level counts once two polls in a row have seen it, and it has been steady for long enough.

    A quick press can fall between the polls while the screen is being drawn, so the pin's edges
    are timed as well. Where edges cannot be watched, polling alone still works.
    """

    def __init__(
        self, factory: PinFactory, number: int, clock: Clock | None, on_edge: Callable[[], None]
    ) -> None:
        self._ticks_diff, self._on_edge = factory.ticks_diff, on_edge
        self._clock, self._debouncing = clock or VirtualClock(), BY_EDGES if clock else BY_POLLS
        self._unheard_steady_s = UNHEARD_STEADY_S if clock else 0.0
        self._fell: Any = None
        self._timed_presses = self._counted_presses = 0
        self._told_before_timed = False
        self._changed_s = -math.inf
        self.is_heard = True
        try:
            self.pin = open_input(factory, number, self._time_edge)
        except HardwareError:
            self.pin, self.is_heard = open_input(factory, number), False
        self.down = self._was_low = self._heard_low = self.is_low()

    def _time_edge(self, ticks: Any, level: int) -> None:
        if level and self._fell is not None:
            lasted_s = self._ticks_diff(ticks, self._fell)
            self._timed_presses += lasted_s >= self._debouncing.unseen_press_s
        self._fell = None if level else ticks
        self._changed_s, self._heard_low, self.is_heard = self._clock.now(), not level, True
        self._on_edge()

    def is_low(self) -> bool:
        return not level_of(self.pin)

    @property
    def due_s(self) -> float:
        """When the level that was last seen will count, if it does not yet."""
        if self._was_low == self.down:
            return math.inf
        steady_s = self._debouncing.down_s if self._was_low else self._debouncing.up_s
        return self._changed_s + (steady_s if self.is_heard else self._unheard_steady_s)

    def poll(self) -> bool:
        """Whether `down` changed."""
        was_down, low, timed_presses = self.down, self.is_low(), self._timed_presses
        if low != self._was_low and not (self.is_heard and low == self._heard_low):
            self._changed_s, self.is_heard = self._clock.now(), False
        if timed_presses != self._counted_presses:
            self.down = self.down or not self._told_before_timed
            self._counted_presses, self._told_before_timed = timed_presses, False
        elif low == self._was_low and self._clock.now() >= self.due_s:
            self._told_before_timed |= low
            self.down = low
        self._was_low = low
        return self.down != was_down


class Buttons(Generic[NameT]):
    """Opening and polling raise HardwareError.

    Without a `clock`, poll about every 20 ms. With one, it is enough to poll after each `on_edge`
    and at `due_s`, for as long as they `are_heard`.
    """

    def __init__(
        self,
        factory: PinFactory,
        pins: Mapping[NameT, int],
        clock: Clock | None = None,
        on_edge: Callable[[], None] = lambda: None,
    ) -> None:
        self._buttons = {name: _Button(factory, pin, clock, on_edge) for name, pin in pins.items()}

    @property
    def are_heard(self) -> bool:
        return all(button.is_heard for button in self._buttons.values())

    @property
    def due_s(self) -> float:
        return min((button.due_s for button in self._buttons.values()), default=math.inf)

    def held(self) -> set[NameT]:
        return {name for name, button in self._buttons.items() if button.is_low()}

    def changes(self) -> list[tuple[NameT, bool]]:
        """Each button that went down (True) or up (False) since the last call."""
        return [(name, button.down) for name, button in self._buttons.items() if button.poll()]

    def close(self) -> None:
        for button in self._buttons.values():
            stop_watching(button.pin)
