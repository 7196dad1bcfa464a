"""Which sensor reads each spinner, and where it is plugged in."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Protocol

from msgspec import Meta

from firmware_bridge.clock import Clock, RealClock
from firmware_bridge.drivers import mux
from firmware_bridge.drivers.as5600 import AS5600
from firmware_bridge.drivers.chip import Chip
from firmware_bridge.drivers.i2c import Bus, LinuxBus
from firmware_bridge.drivers.lis3mdl import LIS3MDL
from firmware_bridge.drivers.mlx90393 import MLX90393
from firmware_bridge.drivers.pins import PinFactory, PinLibrary, open_factory
from firmware_bridge.drivers.quadrature import QuadratureEncoder
from firmware_bridge.live.probe import Driver
from firmware_bridge.spin import SampleKind
from firmware_bridge.tracking.counts import USUAL_COUNTS_PER_TURN

Sensor = Literal["as5600", "quadrature", "mlx90393", "lis3mdl"]
SAMPLE_KINDS: dict[Sensor, SampleKind] = {
    "as5600": "angle",
    "quadrature": "quadrature",
    "mlx90393": "field",
    "lis3mdl": "field",
}
CHIPS: dict[str, type[Chip]] = {"as5600": AS5600, "mlx90393": MLX90393, "lis3mdl": LIS3MDL}

Address = Annotated[int, Meta(ge=0x03, le=0x77)]
GpioNumber = Annotated[int, Meta(ge=0, le=27)]


@dataclass(frozen=True)
class Wiring:
    """Two spinners with the same three-axis wiring share that one sensor.

    `zero_deg` is what the sensor reads on the first line of the layout, and `clockwise` whether
    its reading grows clockwise. Teaching measures both, and then takes their place.
    """

    sensor: Sensor | Literal["none"] = "lis3mdl"
    bus: Annotated[int, Meta(ge=0, le=255)] = 1
    address: Address | None = None
    mux_channel: Annotated[int, Meta(ge=0, le=7)] | None = None
    mux_address: Address = mux.USUAL_ADDRESS
    pins: tuple[GpioNumber, GpioNumber, GpioNumber] | None = None
    counts_per_turn: Annotated[int, Meta(ge=16, le=10_000)] = USUAL_COUNTS_PER_TURN
    zero_deg: Annotated[float, Meta(ge=-360, le=360)] = 0.0
    clockwise: bool = True

    def __post_init__(self) -> None:
        if self.sensor == "quadrature" and self.pins is None:
            raise ValueError("a quadrature sensor needs pins = [A, B, index]")

    @property
    def socket(self) -> tuple[object, ...]:
        """Equal for two wirings that name the same physical sensor."""
        if self.sensor not in CHIPS:
            return self.sensor, self.pins
        address = self.address or CHIPS[self.sensor].USUAL_ADDRESS
        return self.bus, self.mux_channel, address


class Ports(Protocol):
    """All that the simulator replaces."""

    @property
    def clock(self) -> Clock: ...

    def open_bus(self, number: int) -> Bus: ...

    def pin_factory(self) -> PinFactory: ...


class RealPorts:
    def __init__(self, pin_library: PinLibrary, devices: Path = Path("/dev")) -> None:
        self.clock: Clock = RealClock()
        self._devices = devices
        self._pin_library = pin_library
        self._factory: PinFactory | None = None
        self._buses: dict[int, Bus] = {}

    def open_bus(self, number: int) -> Bus:
        if number not in self._buses:
            self._buses[number] = LinuxBus(self._devices / f"i2c-{number}")
        return self._buses[number]

    def pin_factory(self) -> PinFactory:
        self._factory = self._factory or open_factory(self._pin_library)
        return self._factory

    def close(self) -> None:
        if self._factory:
            self._factory.close()


def open_driver(wiring: Wiring, ports: Ports) -> Driver:
    if wiring.sensor == "quadrature" and wiring.pins:
        return QuadratureEncoder(ports.pin_factory(), ports.clock, wiring.pins)
    bus = ports.open_bus(wiring.bus)
    if wiring.mux_channel is not None:
        bus = mux.MuxChannel(bus, wiring.mux_channel, wiring.mux_address)
    return CHIPS[wiring.sensor](bus, ports.clock, wiring.address)
