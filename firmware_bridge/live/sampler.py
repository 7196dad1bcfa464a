"""Runs the readers: on threads of their own in real time, or in turn on virtual time."""

import threading
from collections import deque
from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, Protocol, TypeVar

from firmware_bridge.clock import Clock

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

STUCK_AFTER_S = 10.0  # far longer than the kernel lets one transfer hang
LONGEST_NAP_S = 0.05  # so that a thread soon sees new tasks, or that it is to end


class Task(Protocol[T_co]):
    returned_s: float

    def begin(self) -> None:
        """A thread is about to poll it without pause."""

    def poll(self) -> tuple[T_co | None, float]:
        """Whatever this completed, and the seconds until the next poll. It never raises."""


Lanes = Mapping[Hashable, Sequence[Task[T]]]
"""The tasks of each bus, none of them empty. They must take turns; those of two buses need not."""


class Sampler(Protocol[T]):
    def run(self, lanes: Lanes[T]) -> None:
        """These tasks take the place of any before."""

    def wait(self, timeout_s: float) -> list[T]:
        """What the tasks have made since the last call, waiting up to `timeout_s` for it."""

    def wake(self) -> None: ...

    def is_alive(self) -> bool:
        """Whether reads keep returning, even if only with errors."""

    def close(self) -> None: ...


class _Rota(Generic[T]):
    """Takes tasks in turn, each when it is due."""

    def __init__(self, tasks: Sequence[Task[T]], clock: Clock) -> None:
        self.tasks = tasks
        self.next_due_s = clock.now()
        self._clock = clock
        self._due_s = [self.next_due_s] * len(tasks)

    def poll_next(self) -> T | None:
        due_s, now_s = self.next_due_s, self._clock.now()
        turn = self._due_s.index(due_s)
        if due_s > now_s:
            if due_s - now_s > LONGEST_NAP_S:
                self._clock.sleep(LONGEST_NAP_S)
                return None
            self._clock.sleep(due_s - now_s)
            now_s = due_s
        made, period_s = self.tasks[turn].poll()
        self._due_s[turn] = now_s + period_s
        self.next_due_s = min(self._due_s)
        return made


class VirtualSampler(Generic[T]):
    def __init__(self, clock: Clock) -> None:
        self._rota: _Rota[T] | None = None
        self._clock = clock

    def run(self, lanes: Lanes[T]) -> None:
        tasks = [task for lane in lanes.values() for task in lane]
        self._rota = _Rota(tasks, self._clock) if tasks else None

    def wait(self, timeout_s: float) -> list[T]:
        rota, deadline_s = self._rota, self._clock.now() + timeout_s
        while rota and rota.next_due_s <= deadline_s:
            if made := rota.poll_next():
                return [made]
        self._clock.sleep(max(deadline_s - self._clock.now(), 0.0))
        return []

    def wake(self) -> None:
        """Nobody sleeps on virtual time."""

    def is_alive(self) -> bool:
        return True

    def close(self) -> None:
        self._rota = None


class ThreadedSampler(Generic[T]):
    """One thread for each bus, so that neither another bus nor whoever waits can hold it up."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._rotas: dict[Hashable, _Rota[T]] = {}
        self._threads: dict[Hashable, threading.Thread] = {}
        self._made: deque[T] = deque()
        self._ready = threading.Event()
        self._closing = False

    def run(self, lanes: Lanes[T]) -> None:
        for name, tasks in lanes.items():
            for task in tasks:
                task.begin()
            self._rotas[name] = _Rota(tasks, self._clock)
            if name not in self._threads:
                thread = threading.Thread(
                    target=self._serve, args=[name], name="sampler", daemon=True
                )
                self._threads[name] = thread
                thread.start()

    def _serve(self, lane: Hashable) -> None:
        while not self._closing:
            if made := self._rotas[lane].poll_next():
                self._made.append(made)
                self._ready.set()

    def wait(self, timeout_s: float) -> list[T]:
        if self._ready.wait(timeout_s):
            self._ready.clear()
        return [self._made.popleft() for _ in range(len(self._made))]

    def wake(self) -> None:
        self._ready.set()

    def is_alive(self) -> bool:
        now_s = self._clock.now()
        return all(thread.is_alive() for thread in self._threads.values()) and all(
            now_s - task.returned_s < STUCK_AFTER_S
            for rota in self._rotas.values()
            for task in rota.tasks
        )

    def close(self) -> None:
        self._closing = True
        for thread in self._threads.values():
            thread.join(timeout=1.5)
