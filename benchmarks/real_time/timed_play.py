"""Starts the companion, plays it by buttons and flicks, and notes how long each answer takes."""

import json
import os
import select
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.real_time.household import add_photos
from benchmarks.real_time.tape import USUAL_COPY, Tape, practice

GUEST, TREE = Path(__file__).with_name("guest"), Path(__file__).parents[2]
SETTINGS = '[carpet]\nsensor = "lis3mdl"\n[genie]\nsensor = "lis3mdl"\n'
LANGUAGE = os.environ.get("BENCHMARK_LANGUAGE", "de")
WITH_A_PAGE = "--phone", "--port", "0", "--listen", "127.0.0.1"
SKIPPED_PAGES = "realign_offer", "briefing", "teach_offer"
LISTENS_EVERY = 3  # this family waits for the voice before every third spin
VOICE_S, PAUSE_S, LESSON_S, LAST_ROLL_S = 2.2, 0.5, 3.0, 2.5
PATIENCE_S, LONGEST_SPIN_S, STARTING_S = 6.0, 30.0, 120.0
BETWEEN_PRESSES_S = 0.15, 0.2
SILENT_AFTER_S = 9.0


@dataclass
class Timings:
    """`sure_s` is the part of each of `results_s` that passed before the rest was believed.

    `between_frames_s` is by what was moving, and `slow_steps` has seconds and a name.
    """

    verdicts: list[str] = field(default_factory=list)
    gaps_ms: list[float] = field(default_factory=list)
    lasted_s: list[float] = field(default_factory=list)
    results_s: list[float] = field(default_factory=list)
    sure_s: list[float] = field(default_factory=list)
    watched_s: list[float] = field(default_factory=list)
    presses_s: list[float] = field(default_factory=list)
    speech_s: list[float] = field(default_factory=list)
    frames_s: list[float] = field(default_factory=list)
    between_frames_s: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    slow_steps: list[tuple[float, str]] = field(default_factory=list)


class TimedPlay:
    """`python` runs the companion in `tree`. If it is a stand-in, its voices lie beside it.

    An earlier release has no photos, and speaks English.
    """

    def __init__(self, folder: Path, python: Path, tree: Path, copy: int) -> None:
        self.data, self._python, self._tree = folder / "data", python, tree
        self.tape, self.printed = Tape(folder / "tape", copy), list[str]()
        self.timings = Timings()
        self._rng, self._events, self._unread = Random(1), list[dict[str, Any]](), b""
        self._page: dict[str, Any] = {}
        self._spoken_s = 0.0
        self._play = ["play", *(["--language", LANGUAGE] if tree == TREE else [])]
        if tree == TREE:
            add_photos(self.data)
        (folder / "settings.toml").write_text(SETTINGS)
        (folder / "practice.json").write_text(json.dumps(practice(copy)))
        self._environment = {
            **os.environ,
            "PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": os.pathsep.join(
                filter(None, [str(GUEST), str(tree), os.environ.get("BENCHMARK_PATH")])
            ),
            "PYTHONDONTWRITEBYTECODE": "",  # an installed companion is already compiled
            "BENCHMARK_TAPE": str(folder / "tape"),
            "MAGIC_CARPET_CONFIG": str(folder / "settings.toml"),
            "MAGIC_CARPET_DATA_DIR": str(self.data),
        }
        self._folder = folder

    def teach(self, python: Path | None = None) -> dict[str, float]:
        paths = GUEST / "teach.py", self._folder / "practice.json", self.data / "calibration.toml"
        return self._ask(python or self._python, *paths)

    def floor(self, seconds: float) -> dict[str, float]:
        return self._ask(self._python, GUEST / "floor.py", str(seconds))

    def _ask(self, *command: str | Path) -> dict[str, float]:
        return dict(json.loads(subprocess.check_output(command, env=self._environment)))

    def start_s(self) -> tuple[float, float]:
        """From the service's command to its first frame, and to its being ready."""
        with (
            tempfile.TemporaryDirectory() as name,
            socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
        ):
            systemd.bind(address := f"{name}/notify")
            systemd.settimeout(STARTING_S)
            environment, began_s = self._environment | {"NOTIFY_SOCKET": address}, time.monotonic()
            with subprocess.Popen(
                [self._python, "-m", "companion", *self._play],
                env=environment,
                cwd=self._tree,
                stderr=subprocess.DEVNULL,
            ) as process:
                message, first_s = systemd.recv(999), time.monotonic() - began_s
                while b"READY" not in message:
                    message = systemd.recv(999)
                process.terminate()
                return first_s, time.monotonic() - began_s

    @contextmanager
    def running(self, *flags: str) -> Iterator[None]:
        command: list[str | Path] = [self._python, GUEST / "watched.py", *self._play, *flags]
        self.tape.wind()
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self._environment, bufsize=0
        ) as self._process:
            try:
                assert self._next("frame", STARTING_S, lambda each: each["name"] != "waking")
                yield
            finally:
                self._process.terminate()

    def pause(self, seconds: float) -> None:
        self._next("nothing", seconds)

    def pause_until_silent(self) -> None:
        while self._next("speech", SILENT_AFTER_S):
            pass

    def _next(
        self, kind: str, seconds: float, wanted: Callable[[Any], bool] = bool
    ) -> dict[str, Any] | None:
        deadline_s, pipe = time.monotonic() + seconds, self._process.stdout
        assert pipe
        while True:
            while self._events:
                self._take(event := self._events.pop(0))
                if event["kind"] == kind and wanted(event):
                    return event
            if time.monotonic() > deadline_s:
                return None
            self.tape.wind()
            if select.select([pipe], [], [], 0.04)[0]:
                more = pipe.read(1 << 16)
                assert more, "the companion has stopped"
                *lines, self._unread = (self._unread + more).split(b"\n")
                self._events += [json.loads(line) for line in lines if line.startswith(b"{")]
                self.printed += [line.decode() for line in lines if not line.startswith(b"{")]

    def _take(self, event: dict[str, Any]) -> None:
        match event["kind"]:
            case "frame":
                self._page = event
            case "speech":
                self._spoken_s = event["at_s"]
            case "motion":
                self.timings.between_frames_s[event["of"]] += event["between_s"]
            case "gaps":
                self.timings.gaps_ms += [each / 1000 for each in event["us"]]
            case "slow":
                self.timings.slow_steps.append((event["took_s"], event["step"]))

    def _press(self, button: str) -> None:
        assert self._process.stdin
        self.pause(PAUSE_S * (button == "ok") + self._rng.uniform(*BETWEEN_PRESSES_S))
        pressed_s = time.monotonic()
        self._process.stdin.write(f"{button}\n".encode())
        if frame := self._next("frame", PATIENCE_S, lambda each: each["at_s"] > pressed_s):
            self.timings.presses_s.append(frame["at_s"] - pressed_s)
            self.timings.frames_s.append(frame["at_s"])

    def _spin(self) -> None:
        timings = self.timings
        self.pause(VOICE_S if len(timings.verdicts) % LISTENS_EVERY == 0 else PAUSE_S)
        if not self._page["spinner"]:
            return
        self.tape.flick(self._page["spinner"])
        spin = self._next("spin", LONGEST_SPIN_S)
        timings.verdicts.append(spin["verdict"] if spin else "unseen")
        if not spin:
            return
        timings.lasted_s.append(spin["lasted_s"])
        frame, stopped_s = self._next("frame", PATIENCE_S), self.tape.stopped_s
        if frame and stopped_s and spin["verdict"] == "fair":
            if spin["was_watched"]:
                timings.watched_s.append(frame["at_s"] - stopped_s)
            else:
                timings.results_s.append(frame["at_s"] - stopped_s)
                timings.sure_s.append(spin["decided_s"] - stopped_s)
            timings.frames_s.append(frame["at_s"])
            if spin["may_speak"] and (self._spoken_s > spin["at_s"] or self._next("speech", 3.0)):
                timings.speech_s.append(self._spoken_s - spin["at_s"])
        while not self.tape.stopped_s:
            self.pause(PAUSE_S)

    def to_a_spin(self) -> None:
        while not self._page["spinner"]:
            self.pause(LESSON_S * self._page["is_lesson"])
            if self._page["options"] > 1:
                self._press("right")
                if self._page["name"] not in SKIPPED_PAGES:
                    self._press("left")
            if not self._page["spinner"]:
                self._press("ok")

    def to_a_still_spin(self) -> None:
        """A practice flight's page is a lesson, and goes on moving."""
        self.to_a_spin()
        while self._page["name"] != "spin":
            self._spin()
            self.to_a_spin()

    def play(self, spins: int) -> None:
        """The tape can then be left."""
        wanted = len(self.timings.verdicts) + spins
        while len(self.timings.verdicts) < wanted:
            self.to_a_spin()
            self._spin()
        self.pause(LAST_ROLL_S)
        self.tape.leave()

    def take_timings(self) -> Timings:
        taken, self.timings = self.timings, Timings()
        return taken

    def link(self) -> str:
        """For pairing."""
        while not self.printed:
            self.pause(0.1)
        return self.printed[0]

    def _processes(self) -> list[Path]:
        main = Path(f"/proc/{self._process.pid}")
        children = [
            pid for file in main.glob("task/*/children") for pid in file.read_text().split()
        ]
        return [main, *(Path("/proc", pid) for pid in children)]

    def cpu_percent(self, seconds: float) -> float:
        def used_s() -> float:
            tasks = (file for each in self._processes() for file in each.glob("task/*/schedstat"))
            return sum(int(file.read_text().split()[0]) for file in tasks) / 1e9

        before_s = used_s()
        self.pause(seconds)
        return 100 * (used_s() - before_s) / seconds

    def memory_mb(self) -> tuple[float, float]:
        """Of the game and its sampler, and of every process.

        It is the most that the game has held, and what is the others' alone: at least their PSS.
        The peak, because a virtual machine may take unused pages away.
        """
        sizes_mb = {}
        for number, process in enumerate(self._processes()):
            file, start = ("smaps_rollup", "Private") if number else ("status", "VmHWM:")
            lines = (process / file).read_text().splitlines()
            counted = (each for each in lines if each.startswith(start))
            command = (process / "cmdline").read_text() if number else "process.child"
            sizes_mb[number, "process.child" in command] = sum(
                int(each.split()[1]) * 1024 / 1e6 for each in counted
            )
        return sum(mb for (_, is_core), mb in sizes_mb.items() if is_core), sum(sizes_mb.values())


@contextmanager
def timed_play(
    python: Path = Path(sys.executable), tree: Path = TREE, copy: int = USUAL_COPY
) -> Iterator[TimedPlay]:
    # Not under /tmp, which may be in memory and so make saving look quicker than it is.
    with tempfile.TemporaryDirectory(dir=".", prefix=".benchmark-") as name:
        yield TimedPlay(Path(name).absolute(), python, tree, copy)
