"""Plays speech, effects and the whoosh. The game waits for none, and effects not for the voice."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice, zip_longest

from companion.hotplug import LOOK_EVERY_S, Slot
from companion.sound.effects import TUNES, WIND_PITCHES_HZ, effect_pcm, lap_bell, wind_pcm
from companion.sound.mixer import Mixer
from companion.sound.outputs import Output
from companion.sound.sink import Sink
from companion.sound.voices import Voice, sentences
from firmware_bridge.clock import RealClock

EFFECT_UNDER_SPEECH = 0.5  # of its loudness, so that the first word need not wait for it
WIND_UNDER_SPEECH = 0.4
MOST_FORESEEN = 100
POLL_S = 0.02


@dataclass
class _Announcement:
    """`sink` is the one on which it has begun."""

    text: str = ""
    sound: str | None = None
    sink: Sink | None = None
    sentences: deque[tuple[str, Future[bytes]]] = field(default_factory=deque)


def _openings_first(texts: Iterable[str]) -> Iterator[str]:
    """Later sentences can still be rendered while the first is being said."""
    split = [sentences(text) for text in islice(texts, MOST_FORESEEN)]
    yield from dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*split))))


class Speaker:
    """One thread plays and another renders speech. `loudness` gives 0 to 1.

    `recall` gives at once what `voice` has rendered before.
    """

    def __init__(
        self,
        voice: Voice,
        loudness: Callable[[], float],
        find: Callable[[], Sequence[Output]],
        recall: Callable[[str], bytes] = lambda _: b"",
    ) -> None:
        self.outputs: Sequence[Output] = ()
        self._find, self._recall = find, recall
        self._voice, self._loudness = voice, loudness
        self._trying: str | None = None
        self._remote: Sink | None = None
        self.slot = Slot("speaker", RealClock(), self._look, lambda: Mixer(self.outputs))
        self._renderer = ThreadPoolExecutor(1, "voice")
        self._latest = _Announcement()
        self._foreseen: Iterator[str] | None = None
        self._stock: Iterator[str] = iter(())
        self._unmade = chain(map(wind_pcm, WIND_PITCHES_HZ), map(effect_pcm, TUNES))
        self._preparing: Future[bytes] | None = None
        self._wind_rev_s = 0.0
        self._laps = self._laps_rung = 0
        self._speaking = self._closing = False
        self._turn = threading.Lock()
        self._stirred = threading.Event()
        self._thread = threading.Thread(target=self._run, name="speaker", daemon=True)
        self._thread.start()

    @property
    def output(self) -> Output | None:
        mixer = self.slot.device
        return mixer.output if mixer else None

    @property
    def busy(self) -> bool:
        with self._turn:
            unfinished = not self._latest.sink or self._latest.sentences or self._speaking
        return bool(unfinished) and bool(self._remote or not self.slot.fault)

    def share_with(self, remote: Sink | None) -> None:
        self._remote = remote
        self._stirred.set()

    def try_output(self, name: str | None) -> None:
        """Put this output before the others, until it is called with None."""
        self._trying = name
        self.slot.look_now()
        self._stirred.set()

    def _look(self) -> Sequence[Output]:
        self.outputs = sorted(self._find(), key=lambda output: output.name != self._trying)
        return self.outputs

    def announce(self, text: str, sound: str | None = None) -> None:
        with self._turn:
            self._replace(_Announcement(text, sound))
        self._stirred.set()

    def foresee(self, texts: Iterable[str]) -> None:
        """These are rendered ahead, in place of any before, while the voice has nothing to do."""
        with self._turn:
            self._foreseen = _openings_first(texts)
        self._stirred.set()

    def stock_up(self, texts: Iterable[str]) -> None:
        """These are rendered once, whenever all that is foreseen has been."""
        self._stock = _openings_first(texts)

    def _replace(self, announcement: _Announcement) -> None:
        for _, rendering in self._latest.sentences:
            rendering.cancel()
        self._latest = announcement

    def whoosh(self, speed_rev_s: float, turns: float = 0.0) -> None:
        """The wind follows the speed, and so does the pitch of a bell that rings once a turn."""
        if (speed_rev_s, int(turns)) != (self._wind_rev_s, self._laps):
            self._wind_rev_s, self._laps = speed_rev_s, int(turns)
            self._stirred.set()

    def _run(self) -> None:
        while not self._closing:
            self._stirred.clear()
            if not self.slot.use(self._play) and (remote := self._remote):
                self._play(remote)
            self._stirred.wait(POLL_S if self.busy else LOOK_EVERY_S)
        self.slot.close()

    def _play(self, first: Sink) -> bool:
        loudness = self._loudness()
        sinks = [*dict.fromkeys(filter(None, (first, self._remote)))]
        self._fly(sinks, loudness * (WIND_UNDER_SPEECH if self._speaking else 1.0))
        with self._turn:
            if self._latest.sink is not first:  # new, or not yet heard from this output
                self._replace(replace(self._latest, sink=first, sentences=deque()))
                self._begin(self._latest, sinks, loudness)
            waiting = self._latest.sentences
            if waiting and waiting[0][1].done() and not any(sink.speaking for sink in sinks):
                sentence, rendering = waiting.popleft()
                for sink in sinks:
                    sink.speak(sentence, rendering.result(), loudness)
            self._speaking = any(sink.speaking for sink in sinks)
            jobs = (*(rendering for _, rendering in waiting), self._preparing)
            idle = all(job.done() for job in jobs if job)
            if loudness and idle and self._foreseen:
                self._preparing = self._submit(partial(self._prepare, self._foreseen))
        return True

    def _fly(self, sinks: list[Sink], loudness: float) -> None:
        speed_rev_s, laps = self._wind_rev_s, self._laps
        for sink in sinks:
            sink.whoosh(speed_rev_s, loudness)
            if loudness and laps > self._laps_rung:
                sink.effect(lap_bell(speed_rev_s), loudness)
        self._laps_rung = laps

    def _prepare(self, foreseen: Iterator[str]) -> bytes:
        """One sentence or effect, so that a real one never waits for more than that."""
        wanted = chain(foreseen, self._stock)
        if sentence := next((each for each in wanted if not self._recall(each)), None):
            return self._voice.render(sentence)
        if made := next(self._unmade, None):
            return made
        with self._turn:
            if self._foreseen is foreseen:
                self._foreseen = None
        return b""

    def _submit(self, job: Callable[[], bytes]) -> Future[bytes]:
        future = self._renderer.submit(job)
        future.add_done_callback(lambda _: self._stirred.set())
        return future

    def _rendered(self, sentence: str) -> Future[bytes]:
        if not (pcm := self._recall(sentence)):
            return self._submit(partial(self._voice.render, sentence))
        future: Future[bytes] = Future()
        future.set_result(pcm)
        return future

    def _begin(self, announcement: _Announcement, sinks: list[Sink], loudness: float) -> None:
        for sink in sinks:
            sink.stop_speaking()
        if not loudness:
            return
        said = sentences(announcement.text)
        announcement.sentences.extend((each, self._rendered(each)) for each in said)
        if sound := announcement.sound:
            announcement.sound = None
            for sink in sinks:
                sink.effect(sound, loudness * (EFFECT_UNDER_SPEECH if announcement.text else 1.0))

    def close(self) -> None:
        self._closing = True
        self._stirred.set()
        self._thread.join(timeout=1.0)
        self._renderer.shutdown(wait=False, cancel_futures=True)
        self._voice.close()
