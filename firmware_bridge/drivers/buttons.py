"""Push buttons between a GPIO pin and ground."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from firmware_bridge.drivers.pins import PinFactory, open_input

NameT = TypeVar("NameT")


class Buttons(Generic[NameT]):
    """Polled, which outlasts contact bounce and works when edge callbacks do not."""

    def __init__(self, factory: PinFactory, pins: Mapping[NameT, int]) -> None:
        self._pins = {name: open_input(factory, number) for name, number in pins.items()}
        self._down = self.held()

    def held(self) -> set[NameT]:
        return {name for name, pin in self._pins.items() if not pin.state}

    def changes(self) -> list[tuple[NameT, bool]]:
        """Each button that went down (True) or up (False) since the last call."""
        before, self._down = self._down, self.held()
        return [(name, name in self._down) for name in before ^ self._down]
