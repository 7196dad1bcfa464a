"""The sampling process. It holds the drivers and nothing else, and ends when its input does."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO

from firmware_bridge.live.process.messages import (
    HEARTBEAT_S,
    Batch,
    Pace,
    Roster,
    Start,
    received,
    send,
)
from firmware_bridge.live.process.stirring import Stirring
from firmware_bridge.live.reader import OpenSensor
from firmware_bridge.live.sensors import Sensors
from firmware_bridge.spin import Sample

BUSY_BATCH_S, IDLE_BATCH_S = 0.01, 0.4
NICENESS = -10  # the unit's LimitNICE allows it


class Outbox:
    """Gathers one sensor's samples into batches, since each sending wakes two processes."""

    def __init__(self, sensor: OpenSensor, pace: Pace) -> None:
        self.pace = pace
        self._spinners = sensor.spinners
        self._stirring = Stirring()
        self._samples: list[Sample] = []
        self._sent_s = 0.0

    @property
    def moving(self) -> bool:
        return self._stirring.stirred or not self.pace.moving.isdisjoint(self._spinners)

    @property
    def tapped(self) -> bool:
        return not self.pace.tapped.isdisjoint(self._spinners)

    def take(self, samples: Sequence[Sample]) -> Batch | None:
        self._samples += samples
        self._stirring.feed(samples[-1])
        now_s = samples[-1][0]
        if now_s - self._sent_s < (BUSY_BATCH_S if self.moving or self.tapped else IDLE_BATCH_S):
            return None
        batch, self._samples, self._sent_s = self._samples, [], now_s
        return self._spinners, batch

    def resume(self) -> None:
        """It lives no longer than its sampling does."""


class Server:
    """Each bus has its thread. Another sends, so a station that is not listening delays nothing."""

    def __init__(self, start: Start) -> None:
        self._pace = Pace()
        self._outboxes: list[Outbox] = []
        self._sensors = Sensors(start.wirings, start.ports, self._listen, start.hints, start.found)

    def _listen(self, sensor: OpenSensor) -> Outbox:
        self._outboxes.append(outbox := Outbox(sensor, self._pace))
        return outbox

    def obey(self, requests: Iterator[Pace]) -> None:
        for self._pace in requests:
            for outbox in self._outboxes:
                outbox.pace = self._pace
        os._exit(0)  # at once, even from under a hung bus; the kernel lets go of the devices

    def serve(self, replies: IO[bytes]) -> None:
        """Returns if a read has got stuck, which only a new process can mend."""
        sensors, told = self._sensors, None
        sensors.start_threads()
        batches: list[Batch] = []
        has_sent = False
        while sensors.is_alive():
            if (roster := self._roster()) != told:
                send(replies, told := roster)
            if has_sent := bool(batches) or not has_sent:
                send(replies, batches)
            batches = sensors.wait(HEARTBEAT_S / 2)  # so that a fault is soon told

    def _roster(self) -> Roster:
        sensors, readers = self._sensors, self._sensors.each_reader()
        opened = {reader.spinners: reader.wiring for reader in readers}
        faults = {reader.spinners: fault for reader in readers if (fault := reader.fault())}
        return Roster(sensors.wirings, sensors.found, sensors.unopened, opened, faults)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # systemd sends it to the station too
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing that a library prints is taken for a reply
    if sys.platform != "win32":
        with suppress(PermissionError):
            os.setpriority(os.PRIO_PROCESS, 0, NICENESS)
    requests = received(sys.stdin.buffer)
    for start in requests:
        server = Server(start)
        gc.freeze()  # what is left to collect then takes microseconds
        threading.Thread(target=server.obey, args=[requests], daemon=True).start()
        with suppress(BrokenPipeError):
            server.serve(replies)
        os._exit(1)
