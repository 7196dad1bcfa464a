"""Opening GPIO pins through gpiozero, with its failures explained."""

import os
import tempfile
from collections.abc import Callable
from contextlib import chdir
from functools import cache
from importlib import import_module
from typing import Any, Literal, Protocol

from firmware_bridge.errors import HardwareError

PinLibrary = Literal["lgpio", "rpigpio"]

_FACTORIES = {"lgpio": "LGPIOFactory", "rpigpio": "RPiGPIOFactory"}
_USE_LGPIO = 'Install python3-lgpio with apt and set gpio.library = "lgpio".'


class Pin(Protocol):
    function: str
    pull: str
    edges: str
    bounce: float | None
    when_changed: Callable[[Any, int], None] | None

    @property
    def state(self) -> int: ...

    def close(self) -> None: ...


class PinFactory(Protocol):
    def pin(self, name: int) -> Pin: ...

    def ticks_diff(self, later: Any, earlier: Any) -> float: ...

    def close(self) -> None: ...


@cache
def _scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="magic-carpet-")


def open_factory(library: PinLibrary) -> PinFactory:
    """The named factory or an error. gpiozero's own fall-back would hide why one failed."""
    try:
        # Importing lgpio makes a FIFO in the working directory, which may be read-only.
        with chdir(os.environ.get("RUNTIME_DIRECTORY") or _scratch_folder().name):
            module = import_module(f"gpiozero.pins.{library}")
            factory: PinFactory = getattr(module, _FACTORIES[library])()
    except ImportError as error:
        raise HardwareError("no_gpio", f"{library} is not installed", _USE_LGPIO) from error
    except AttributeError as error:
        raise HardwareError(
            "no_gpio",
            f"The installed {library} is an empty module, as pip gives on newer Pythons",
            "Uninstall it with pip. " + _USE_LGPIO,
        ) from error
    except Exception as error:  # each pin library raises a type of its own
        raise HardwareError(
            "no_gpio",
            f"{library} cannot reach the GPIO pins ({error})",
            "On a Pi, add the user to the gpio group. " + _USE_LGPIO,
        ) from error
    return factory


def open_input(
    factory: PinFactory, number: int, when_changed: Callable[[Any, int], None] | None = None
) -> Pin:
    """A pulled-up input. gpiozero holds `when_changed` weakly, so the caller must keep it."""
    try:
        pin = factory.pin(number)
        pin.function = "input"
        pin.pull = "up"
        if when_changed:
            pin.bounce = None
            pin.edges = "both"
            pin.when_changed = when_changed
    except Exception as error:  # each pin library raises a type of its own
        remedy = "Check that no overlay or other program uses it."
        if isinstance(error, RuntimeError):
            remedy = "RPi.GPIO cannot watch pins on a Pi 5 or from kernel 6.6. " + _USE_LGPIO
        raise HardwareError("no_gpio", f"GPIO {number} cannot be used ({error})", remedy) from error
    return pin
