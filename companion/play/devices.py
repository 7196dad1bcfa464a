"""The speaker, screen and buttons, as far as flows may ask about them or set them up."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from companion.dialogue.inputs import Contact
from companion.files.devices import DeviceMemory, Point
from companion.files.guests import Guests
from companion.hotplug import Role, Slot
from companion.sound.offers import Offer
from companion.sound.outputs import Output


class Speakers(Protocol):
    @property
    def outputs(self) -> Sequence[Output]: ...

    @property
    def output(self) -> Output | None: ...

    def try_output(self, name: str | None) -> None: ...


class Voices(Protocol):
    @property
    def failure(self) -> Exception | None: ...

    def offers(self) -> Sequence[Offer]: ...

    def is_missing(self, offer: Offer) -> bool: ...


class TouchScreen(Protocol):
    size: tuple[int, int]
    contacts: deque[Contact]

    @property
    def is_heard(self) -> bool:
        """Whether every touch and key calls whatever `on_input` was given."""

    def on_input(self, call: Callable[[], None]) -> None: ...

    @property
    def resistive_panel(self) -> str | None: ...

    def on_panel(self, point: Point) -> Point:
        """Where a point of the picture lies on the panel, which may be mounted on its side."""


@dataclass
class Devices:
    """A simulation leaves out what it has no use for."""

    memory: DeviceMemory = field(default_factory=DeviceMemory)
    data_folder: Path | None = None
    slots: dict[Role, Slot[Any]] = field(default_factory=dict)
    speaker: Speakers | None = None
    voices: Voices | None = None
    display: TouchScreen | None = None
    guests: Guests | None = None

    def add(self, *slots: Slot[Any]) -> None:
        self.slots.update({slot.role: slot for slot in slots})

    def with_news(self) -> list[Slot[Any]]:
        """A phone can be the screen and the voice, so then neither is missed."""
        optional = ("screen", "speaker") if self.guests and self.guests.is_on else ()
        return [slot for slot in self.slots.values() if slot.news and slot.role not in optional]
