"""The real `play` command on this computer, as a family plays it, beside the last release.

The two take turns, since a shared computer's speed wanders. It needs a clone with its history.
Only today's plays the toy whose flights are long, since that release cannot be taught it.
"""

import math
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from benchmarks.figures import Figure, milliseconds, percentile, share
from benchmarks.real_time.tablets import Tablets
from benchmarks.real_time.tape import FREE_RUNNING_COPY, USUAL_COPY
from benchmarks.real_time.timed_play import TREE, WITH_A_PAGE, TimedPlay, Timings, timed_play
from benchmarks.scoring import FOUL_VERDICTS
from companion.teaching.practice import CLOSING_REST_S

T = TypeVar("T")

LAST_RELEASE = "b2ce08c"
SPINS, LONG_SPINS, RELEASES_SPINS, TURNS = 276, 24, 48, 6
LOADED_SPINS, LOADED_COPIES = 300, range(USUAL_COPY, USUAL_COPY + 3)
TOYS_NICENESS = -15
STARTS, SLOW_STEPS = 5, 6
WAITING_S = 15.0


class Targets(NamedTuple):
    result_ms: str
    press_ms: str
    speech_ms: str
    frames: str
    ready_s: str
    cpu_percent: str
    game_mb: str
    all_mb: str
    gap_ms: str
    learning_s: str


TARGETS = Targets("250", "30", "50", "30", "1", "1", "90", "200", "5", "1")


def gaps(timings: Timings) -> str:
    return f"{percentile(timings.gaps_ms, 99.9):.1f} ms of {len(timings.gaps_ms):,}"


def _compared(name: str, both: Sequence[T], value: Callable[[T], float], target: str) -> Figure:
    now, before = map(value, both)
    return Figure(name, f"{now:.3g}; {LAST_RELEASE} {before:.3g}; ratio {now / before:.2f}", target)


def _delays(name: str, both: Sequence[Sequence[float]], target: str) -> Iterator[Figure]:
    name = f"{name}, ms, of {len(both[0])} and {len(both[1])}"
    yield _compared(f"{name}: median", both, lambda each: 1000 * percentile(each, 50), "")
    yield _compared(f"{name}: p99", both, lambda each: 1000 * percentile(each, 99), target)


def _spread(name: str, seconds: Sequence[float]) -> Figure:
    shown = f"{milliseconds(seconds, 50)}; {milliseconds(seconds, 99)}"
    return Figure(f"{name}, of {len(seconds)}: median; p99", shown if seconds else "none occurred")


def _verdicts(when: str, tables: Sequence[Timings], gap_ms: str) -> Iterator[Figure]:
    verdicts = [verdict for each in tables for verdict in each.verdicts]
    fouls = sum(each in FOUL_VERDICTS for each in verdicts)
    accepted = share(verdicts.count("fair"), len(verdicts))
    yield Figure(f"Honest spins accepted{when}", accepted, "99.5 %")
    yield Figure(f"Honest spins called a foul{when}", share(fouls, len(verdicts)), "0.2 %")
    pooled = Timings(gaps_ms=[gap for each in tables for gap in each.gaps_ms])
    yield Figure(f"Gap between samples in a spin{when}, p99.9", gaps(pooled), gap_ms)


def _answers(both: Sequence[Timings], targets: Targets) -> Iterator[Figure]:
    yield from _delays("Rest to result", [each.results_s for each in both], targets.result_ms)
    yield _spread("Of that, until the rest is believed", both[0].sure_s)
    after_s = [whole - sure for whole, sure in zip(both[0].results_s, both[0].sure_s, strict=True)]
    yield _spread("And from then on", after_s)
    yield from _delays("Button to frame", [each.presses_s for each in both], targets.press_ms)
    yield from _delays("Result to speech", [each.speech_s for each in both], targets.speech_ms)
    name = "Frames a second in a {}, median"
    yield _compared(name.format("flight"), both, partial(_frames, "flight"), targets.frames)
    yield Figure(name.format("lesson"), f"{_frames('lesson', both[0]):.3g}", targets.frames)


def _frames(moving: str, timings: Timings) -> float:
    return 1 / percentile(timings.between_frames_s[moving], 50)


def _flights(usual: Timings, long: Timings) -> Iterator[Figure]:
    for name, lasted_s in ("A usual spin", usual.lasted_s), ("A long one", long.lasted_s):
        yield Figure(f"{name} lasts", f"{min(lasted_s):.1f} to {max(lasted_s):.1f} s")
    yield _spread("Rest to result after a long one", long.results_s)
    yield _spread("Rest to result if it may rock", usual.watched_s + long.watched_s)
    yield Figure("Frames a second in a long flight, median", f"{_frames('flight', long):.3g}")
    slowest = {step: took_s for took_s, step in sorted(usual.slow_steps + long.slow_steps)}
    for step in sorted(slowest, key=slowest.__getitem__, reverse=True)[:SLOW_STEPS]:
        yield Figure(f"A slow step: {step}", f"{1000 * slowest[step]:.0f} ms")


def _in_turn(tables: Sequence[TimedPlay], scale: float) -> list[Timings]:
    turns = math.ceil(TURNS * scale)
    for _ in range(turns):
        for each, spins in zip(tables, (SPINS, RELEASES_SPINS, LONG_SPINS), strict=True):
            each.play(math.ceil(spins * scale / turns))
    return [each.take_timings() for each in tables]


def _waiting_percent(playing: TimedPlay) -> float:
    playing.to_a_still_spin()
    playing.pause_until_silent()
    percent = playing.cpu_percent(WAITING_S)
    playing.play(0)
    return percent


def _sit_down(stack: ExitStack, playing: TimedPlay) -> None:
    stack.enter_context(playing.running(*WITH_A_PAGE))
    stack.callback(Tablets(playing.link(), 1).leave)
    playing.play(0)
    playing.take_timings()


@contextmanager
def _every_core_loaded() -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(os.cpu_count() or 1):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy.kill)
        yield


@contextmanager
def _last_release() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        files = subprocess.check_output(["git", "-C", TREE, "archive", LAST_RELEASE])
        subprocess.run(["tar", "--extract", "--directory", name], input=files, check=True)
        yield Path(name)


def _quietly(python: Path, scale: float, targets: Targets) -> Iterator[Figure]:
    with ExitStack() as stack:
        trees = TREE, stack.enter_context(_last_release())
        both = [stack.enter_context(timed_play(python, tree)) for tree in trees]
        long = stack.enter_context(timed_play(python, copy=FREE_RUNNING_COPY))
        long.teach(Path(sys.executable))
        native, taught = both[0].teach(Path(sys.executable)), [each.teach() for each in both]
        slower = (f"{taught[0][each] / native[each]:.1f}" for each in ("plain_s", "learning_s"))
        yield Figure("Slowdown: plain Python; learning", "; ".join(slower))
        learning_s = [CLOSING_REST_S + each["learning_s"] for each in taught]
        yield _compared("Learning, s", learning_s, float, targets.learning_s)
        starts_s = [[each.start_s() for each in both] for _ in range(STARTS + 1)][1:]
        first_s, ready_s = np.median(starts_s, axis=0).T.tolist()
        yield _compared("Start to first frame, s", first_s, float, "")
        yield _compared("Start to ready, s", ready_s, float, targets.ready_s)
        for each in *both, long:
            _sit_down(stack, each)
        now, before, long_ones = _in_turn([*both, long], scale)
        yield from _verdicts("", [now, long_ones], targets.gap_ms)
        yield from _answers([now, before], targets)
        yield from _flights(now, long_ones)
        yield _compared("CPU while waiting, %", both, _waiting_percent, targets.cpu_percent)
        game_mb, all_mb = zip(*(each.memory_mb() for each in both), strict=True)
        yield _compared("Memory of the game and its sampler, MB", game_mb, float, targets.game_mb)
        yield _compared("Memory of every process, MB", all_mb, float, targets.all_mb)
        floor = both[0].floor(WAITING_S)
        yield Figure("CPU of a loop that only wakes as often, %", f"{floor['cpu_percent']:.2f}")
        yield Figure("Memory of Python with only the libraries, MB", f"{floor['mb']:.0f}")


def _play_loaded(playing: TimedPlay, spins: int) -> Timings:
    with suppress(PermissionError):  # the toy must not be what falls behind
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), TOYS_NICENESS)
    playing.play(spins)
    return playing.take_timings()


def _under_load(python: Path, scale: float) -> Iterator[Figure]:
    """Several copies of the toy are played at once, which saves time and adds to the load."""
    with ExitStack() as stack:
        tables = [stack.enter_context(timed_play(python, copy=each)) for each in LOADED_COPIES]
        for each in tables:
            each.teach(Path(sys.executable))
            _sit_down(stack, each)
        spins = math.ceil(LOADED_SPINS * scale / len(tables))
        with _every_core_loaded(), ThreadPoolExecutor(len(tables)) as pool:
            loaded = list(pool.map(partial(_play_loaded, spins=spins), tables))
    yield from _verdicts(", with every core loaded", loaded, "")


def measure(python: Path, scale: float, targets: Targets) -> Iterator[Figure]:
    yield from _quietly(python, scale, targets)
    yield from _under_load(python, scale)


def figures(scale: float) -> Iterator[Figure]:
    return measure(Path(sys.executable), scale, TARGETS)
