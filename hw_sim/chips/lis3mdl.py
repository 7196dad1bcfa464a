"""A LIS3MDL in the field under the base."""

import struct
from random import Random

from firmware_bridge.clock import Clock
from hw_sim.magnets import FieldAtSensor

WHO_AM_I, CTRL_1, CTRL_2, CTRL_3, CTRL_4, CTRL_5, STATUS, DATA = (
    0x0F, 0x20, 0x21, 0x22, 0x23, 0x24, 0x27, 0x28
)  # fmt: skip
AUTO_INCREMENT, FAST_ODR, SOFT_RESET, BLOCK_UPDATE, NEW_DATA = 0x80, 0x02, 0x04, 0x40, 0x0F
FAST_HERTZ = (1000, 560, 300, 155)
NOISE_UT = (0.53, 0.46, 0.40, 0.35)
CODES_PER_UT = (68.42, 34.21, 22.81, 17.11)
TEAR_SHARE = 0.05


class LIS3MDLChip:
    def __init__(self, field: FieldAtSensor, clock: Clock, rng: Random) -> None:
        self._field, self._clock, self._rng = field, clock, rng
        self._offset_ut = [rng.uniform(-100, 100) for _ in range(3)]
        self._oscillator = rng.uniform(0.95, 1.05)
        self.power_up()

    def power_up(self) -> None:
        self.registers = bytearray(128)
        self.registers[WHO_AM_I], self.registers[CTRL_1], self.registers[CTRL_3] = 0x3D, 0x10, 0x03
        self._pointer, self._step, self._sample_number = 0, 0, -1

    def write(self, data: bytes) -> None:
        if data:
            self._pointer, self._step = data[0] & 0x7F, int(bool(data[0] & AUTO_INCREMENT))
        for value in data[1:]:
            if self._pointer == CTRL_2 and value & SOFT_RESET:
                self.power_up()
            elif CTRL_1 <= self._pointer <= CTRL_5:
                self.registers[self._pointer] = value
            self._pointer = (self._pointer + self._step) % 128

    def read(self, count: int) -> bytes:
        self._convert()
        start = self._pointer
        if not self._step:
            return bytes([self.registers[start]]) * count
        reply = bytes(self.registers[start : start + count])
        if start < DATA + 6 and start + count > DATA:
            self.registers[STATUS] = 0
        return reply

    def _convert(self) -> None:
        registers = self.registers
        if registers[CTRL_3] & 3:
            return
        mode = registers[CTRL_1] >> 5 & 3
        slow_hertz = 0.625 * 2 ** (registers[CTRL_1] >> 2 & 7)
        hertz = (
            FAST_HERTZ[mode] if registers[CTRL_1] & FAST_ODR else slow_hertz
        ) * self._oscillator
        number = int(self._clock.now() * hertz)
        if number == self._sample_number:
            return
        self._sample_number = number
        scale, gauss = CODES_PER_UT[registers[CTRL_2] >> 5 & 3], self._rng.gauss
        field = self._field.sample(number / hertz, axis_skew_s=1 / 4 / max(hertz, 155))
        codes = [
            max(-32768, min(32767, round((axis + offset + gauss(0, NOISE_UT[mode])) * scale)))
            for axis, offset in zip(field, self._offset_ut, strict=True)
        ]
        stale_low_byte = registers[DATA]
        struct.pack_into("<hhh", registers, DATA, *codes)
        if not registers[CTRL_5] & BLOCK_UPDATE and self._rng.random() < TEAR_SHARE:
            registers[DATA] = stale_low_byte
        registers[STATUS] = NEW_DATA
