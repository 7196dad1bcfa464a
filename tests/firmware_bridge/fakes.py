"""Stand-ins for the kernel's I²C ioctl and for RPi.GPIO, beneath the real libraries."""

import ctypes
import errno
import os
from pathlib import Path
from types import SimpleNamespace

I2C_FUNCS, I2C_RDWR, READ_FLAG = 0x0705, 0x0707, 1


def ioctl_over(rig, devices):
    """Makes a device file for each of the rig's buses, and answers as a Pi 0-4 would."""
    buses = {}
    for number, bus in rig.buses.items():
        file = Path(devices, f"i2c-{number}")
        file.touch()
        buses[file.stat().st_ino] = bus

    def ioctl(descriptor, request, argument):
        if request == I2C_FUNCS:
            argument.value = 0x0EFF0009
            return
        assert request == I2C_RDWR
        write, *reads = (argument.msgs[n] for n in range(argument.nmsgs))
        if write.flags & READ_FLAG or len(reads) > 1:
            raise OSError(errno.EOPNOTSUPP, "a read must be the last message")
        bus = buses[os.fstat(descriptor).st_ino]
        reply = bus.transfer(write.addr, bytes(write), reads[0].len if reads else 0)
        if reads:
            ctypes.memmove(reads[0].buf, reply, len(reply))

    return ioctl


class FakeGpio:
    """RPi.GPIO: a callback gets only the channel, and must read the level for itself."""

    BCM, IN, OUT, I2C, SPI, HARD_PWM, SERIAL, UNKNOWN = 11, 1, 0, 42, 41, 43, 40, -1
    PUD_OFF, PUD_DOWN, PUD_UP, RISING, FALLING, BOTH = 20, 21, 22, 31, 32, 33

    def __init__(self, edge_error=None):
        self.levels, self.callbacks, self.edge_error = {}, {}, edge_error
        self.setmode = self.setwarnings = self.setup = self.cleanup = lambda *_, **__: None

    def gpio_function(self, channel):
        return self.IN

    def input(self, channel):
        return self.levels.get(channel, 1)

    def add_event_detect(self, channel, edges, callback, bouncetime):
        if self.edge_error:
            raise self.edge_error
        assert edges == self.BOTH
        self.callbacks[channel] = callback

    def remove_event_detect(self, channel):
        self.callbacks.pop(channel, None)

    def wire(self, channel):
        def drive(level, time_s, heard=True):
            self.levels[channel] = level
            if heard and channel in self.callbacks:
                self.callbacks[channel](channel)

        return SimpleNamespace(drive=drive)
