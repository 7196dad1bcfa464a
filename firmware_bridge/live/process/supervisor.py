"""Starts the sampling process, passes on its samples, and replaces it if it dies or hangs."""

import logging
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from firmware_bridge.errors import HardwareError
from firmware_bridge.live.process.messages import (
    HEARTBEAT_S,
    Delivery,
    Pace,
    Roster,
    SpinnerGroup,
    Start,
    received,
    send,
)
from firmware_bridge.live.reader import Listen, Listener
from firmware_bridge.live.wiring import NO_HINTS, Hints, Ports, Wiring, Wirings
from firmware_bridge.spin import Spinner

T = TypeVar("T")

STARTING_S = 30.0  # a Pi Zero that is still booting reads its card slowly
HUNG_AFTER_S = 3.0
MISSED_AFTER_S = 1.5  # a quick restart is not worth a word
RESTART_EVERY_S = 1.0
PARTING_S = 1.0
STOPPED = HardwareError(
    "crashed",
    "The process that reads the sensors has stopped, and is being started again",
    "If this stays, please report it, with the log.",
)
_MAIN = "from firmware_bridge.live.process.child import main; main()"
_WAKE: Delivery = []  # among the replies, and told from them by identity


class _Child:
    """`replies` ends with None."""

    def __init__(self, start: Start) -> None:
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        # lgpio's FIFO there has a fixed name, and is already the buttons'.
        environment.pop("RUNTIME_DIRECTORY", None)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _MAIN],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            start_new_session=True,  # out of reach of the terminal's Ctrl-C
        )
        self.replies: queue.SimpleQueue[Delivery | None] = queue.SimpleQueue()
        self.pace = Pace()
        self.patience_s = STARTING_S
        threading.Thread(target=self._listen, name="samples", daemon=True).start()
        threading.Thread(target=self._log, name="sampling log", daemon=True).start()
        self.ask(start)

    def _listen(self) -> None:
        if pipe := self.process.stdout:
            with pipe:
                for reply in received(pipe):
                    self.replies.put(reply)
        self.process.wait()
        self.replies.put(None)

    def _log(self) -> None:
        if pipe := self.process.stderr:
            with pipe:
                for line in pipe:
                    logging.getLogger(__name__).error(line.decode(errors="replace").rstrip())

    def ask(self, request: Start | Pace) -> None:
        if pipe := self.process.stdin:
            with suppress(OSError, ValueError):  # the end of its replies will tell of that
                send(pipe, request)

    def end(self) -> None:
        self.process.kill()
        if pipe := self.process.stdin:
            with suppress(OSError):
                pipe.close()


@dataclass(eq=False)
class _Remote:
    wiring: Wiring
    spinners: SpinnerGroup
    trouble: HardwareError | None = None

    def fault(self) -> HardwareError | None:
        return self.trouble


class SamplingProcess(Generic[T]):
    """`Sampling`, for ports that can be pickled and whose clock every process shares.

    The listeners run within `wait`, and outlive a restart with all that they have learned.
    """

    def __init__(
        self, wirings: Wirings, ports: Ports, listen: Listen[T], hints: Hints = NO_HINTS
    ) -> None:
        self.wirings, self._hints = wirings, hints
        self.found: Wirings = {}
        self._asked, self._ports, self._clock, self._listen = wirings, ports, ports.clock, listen
        self.unopened = self._stopped(wirings)
        self._sensors: dict[SpinnerGroup, tuple[_Remote, Listener[T]]] = {}
        self._faults: dict[SpinnerGroup, HardwareError] = {}
        self._silent_s = 0.0
        self._start()
        with suppress(queue.Empty):
            self._take(self._child.replies.get(timeout=STARTING_S))

    @property
    def pid(self) -> int:
        return self._child.process.pid

    @staticmethod
    def _stopped(wirings: Wirings) -> Mapping[Spinner, HardwareError]:
        return {name: STOPPED for name, wiring in wirings.items() if wiring.sensor != "none"}

    def _start(self) -> None:
        self._child = _Child(Start(self._asked, self.found, self._ports, self._hints))
        self._started_s, self._running = self._clock.now(), True

    def start_threads(self) -> None:
        """It has run by itself from the start."""

    def wait(self, timeout_s: float) -> list[T]:
        deadline_s = self._clock.now() + timeout_s
        while True:
            self._supervise()
            now_s = self._clock.now()
            left_s = max(deadline_s - now_s, 0.0)
            try:
                reply = self._child.replies.get(timeout=(step_s := min(left_s, HEARTBEAT_S)))
            except queue.Empty:
                self._count_silence(step_s)
                if step_s == left_s:
                    return []
                continue
            if reply is _WAKE:
                self._count_silence(min(self._clock.now() - now_s, step_s))
                deadline_s = now_s
            elif made := self._take(reply):
                return made

    def wake(self) -> None:
        self._child.replies.put(_WAKE)

    def _supervise(self) -> None:
        if not self._running and self._clock.now() - self._started_s >= RESTART_EVERY_S:
            for _, listener in self._sensors.values():
                listener.resume()
            with suppress(OSError):  # short of memory, perhaps; it is tried again
                self._started_s = self._clock.now()
                self._start()
        sensors = self._sensors.items()
        pace = Pace(
            frozenset(name for names, (_, each) in sensors if each.moving for name in names),
            frozenset(name for names, (_, each) in sensors if each.tapped for name in names),
        )
        if pace != self._child.pace:
            self._child.pace = pace
            self._child.ask(pace)

    def _count_silence(self, seconds: float) -> None:
        """Only time spent waiting counts, since the whole machine may have been paused."""
        self._silent_s += seconds
        self._child.patience_s -= seconds
        if self._silent_s > MISSED_AFTER_S:
            for sensor, _ in self._sensors.values():
                sensor.trouble = STOPPED
        if self._running and self._child.patience_s < 0:
            self._give_up("hangs")

    def _give_up(self, what_happened: str) -> None:
        logging.getLogger(__name__).error("The sampling process %s; restarting it", what_happened)
        self._child.end()
        self._running = False

    def _take(self, reply: Delivery | None) -> list[T]:
        if reply is None:
            if self._running:
                self._give_up(f"ended with status {self._child.process.returncode}")
            return []
        self._silent_s, self._child.patience_s = 0.0, HUNG_AFTER_S
        if isinstance(reply, Roster):
            self._enrol(reply)
            return []
        for sensor, _ in self._sensors.values():
            sensor.trouble = self._faults.get(sensor.spinners)
        listeners = {spinners: listener for spinners, (_, listener) in self._sensors.items()}
        heard = [listeners[names].take(samples) for names, samples in reply if names in listeners]
        return [each for each in heard if each]

    def _enrol(self, roster: Roster) -> None:
        if roster.wirings != self.wirings:
            self.wirings, self.found = roster.wirings, roster.found
        self.unopened, self._faults = roster.unopened, dict(roster.faults)
        for spinners, wiring in roster.opened.items():
            if spinners not in self._sensors or self._sensors[spinners][0].wiring != wiring:
                sensor = _Remote(wiring, spinners)
                for replaced in [names for names in self._sensors if {*names} <= {*spinners}]:
                    del self._sensors[replaced]
                self._sensors[spinners] = sensor, self._listen(sensor)
        for spinners in self._sensors.keys() - roster.opened.keys():
            self._faults[spinners] = roster.unopened.get(spinners[0], STOPPED)

    def is_alive(self) -> bool:
        """Whatever becomes of the sampling process is mended here."""
        return True

    def close(self) -> None:
        self._child.end()
        with suppress(subprocess.TimeoutExpired):  # in a hung transfer, it cannot die just yet
            self._child.process.wait(PARTING_S)
