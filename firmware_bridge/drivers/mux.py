"""The TCA9548A, which lets two chips with one address share a bus."""

from firmware_bridge.drivers.i2c import Bus

USUAL_ADDRESS = 0x70


class MuxChannel:
    """One downstream bus.

    The channel is selected before every transfer. A remembered selection would be wrong after a
    brown-out, and reading the other spinner's chip would give a believable, wrong angle.
    """

    def __init__(self, bus: Bus, channel: int, address: int = USUAL_ADDRESS) -> None:
        self._bus = bus
        self._address = address
        self._selection = bytes([1 << channel])

    def transfer(self, address: int, write: bytes, read_count: int = 0) -> bytes:
        # The switch happens at STOP, so selecting must be a transfer of its own.
        self._bus.transfer(self._address, self._selection)
        return self._bus.transfer(address, write, read_count)

    def close(self) -> None:
        self._bus.close()
