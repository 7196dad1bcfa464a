"""Plays speech, effects and the whoosh, on a thread that the game never waits for."""

from __future__ import annotations  # pygame.mixer raises on use where its libraries are missing

import re
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Literal

import pygame

from companion.hush import hushed
from companion.sound import effects
from companion.sound.voices import Voice, VoiceError

Trouble = Literal["silent", "voiceless"]

BUFFER_SAMPLES = 1024
EFFECT_LEAD_S = 0.25
POLL_S = 0.02
WIND_PITCHES_HZ = 350.0, 1100.0
LOUDEST_WIND_REV_S = 8.0
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def open_mixer() -> None:
    """Raises pygame.error when there is no audio device."""
    with hushed():
        pygame.mixer.init(effects.RATE_HZ, -16, 1, BUFFER_SAMPLES, allowedchanges=0)


class Speaker:
    """`loudness` gives 0 to 1. `complain` is told, once, why there is no sound or no voice."""

    def __init__(
        self,
        open_voice: Callable[[], Voice | None],
        loudness: Callable[[], float],
        complain: Callable[[Trouble], None],
    ) -> None:
        self._open_voice, self._loudness, self._complain = open_voice, loudness, complain
        self._voice: Voice | None = None
        self._channels: list[pygame.mixer.Channel] = []
        self._wanted: tuple[str, str | None] | None = None
        self._changed = threading.Condition()
        self._closing = self._working = False
        self._wind_rev_s = 0.0
        self._thread = threading.Thread(target=self._run, name="speaker", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        speaking = (
            self._wanted or self._working or (self._channels and self._channels[0].get_busy())
        )
        return bool(speaking) and self._thread.is_alive()

    def announce(self, text: str, sound: str | None = None) -> None:
        with self._changed:
            self._wanted = text, sound
            if self._channels:
                self._channels[0].stop()
            self._changed.notify()

    def whoosh(self, speed_rev_s: float) -> None:
        """The faster the carpet flies, the louder and higher the wind."""
        if not self._channels or speed_rev_s == self._wind_rev_s:
            return
        self._wind_rev_s = speed_rev_s
        share = min(speed_rev_s / LOUDEST_WIND_REV_S, 1.0)
        winds = zip(self._channels[2:], WIND_PITCHES_HZ, (1 - share, share), strict=True)
        for channel, pitch_hz, blend in winds:
            if not share:
                channel.stop()
            elif not channel.get_busy():
                channel.play(pygame.mixer.Sound(buffer=_wind(pitch_hz)), loops=-1)
            channel.set_volume(self._loudness() * blend * share**0.5)

    def _run(self) -> None:
        try:
            open_mixer()
        except (pygame.error, NotImplementedError):
            return self._complain("silent")
        self._channels = [pygame.mixer.Channel(n) for n in range(2 + len(WIND_PITCHES_HZ))]
        try:
            self._voice = self._open_voice()
        except (VoiceError, OSError):
            self._complain("voiceless")
        while request := self._next_request():
            self._perform(*request)
        return None

    def _next_request(self) -> tuple[str, str | None] | None:
        with self._changed:
            self._working = False
            self._changed.wait_for(lambda: self._wanted or self._closing)
            self._working = not self._closing
            request, self._wanted = self._wanted, None
        return None if self._closing else request

    def _perform(self, text: str, sound: str | None) -> None:
        if not self._loudness():
            return
        free_s = time.monotonic()
        if sound:
            self._play(self._channels[1], _effect(sound))
            free_s += 0.0 if sound == "tick" else EFFECT_LEAD_S
        for sentence in _SENTENCE_END.split(text):
            pcm = self._render(sentence)
            with self._changed:
                while not self._overtaken() and (
                    self._channels[0].get_busy() or time.monotonic() < free_s
                ):
                    self._changed.wait(POLL_S)
                if self._overtaken():
                    return
                self._play(self._channels[0], pcm)

    def _overtaken(self) -> bool:
        return self._wanted is not None or self._closing

    def _render(self, sentence: str) -> bytes:
        try:
            wanted = any(map(str.isalnum, sentence)) and not self._overtaken()
            return self._voice.render(sentence) if self._voice and wanted else b""
        except VoiceError:
            self._drop_voice()
            self._complain("voiceless")
            return b""

    def _drop_voice(self) -> None:
        voice, self._voice = self._voice, None
        if voice:
            voice.close()

    def _play(self, channel: pygame.mixer.Channel, pcm: bytes) -> None:
        if pcm:
            sound = pygame.mixer.Sound(buffer=pcm)
            sound.set_volume(self._loudness())
            channel.play(sound)

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join(timeout=1.0)
        self._drop_voice()
        if self._channels:
            self._channels = []
            pygame.mixer.quit()


@cache
def _effect(name: str) -> bytes:
    return effects.as_pcm(effects.effect(name))


@cache
def _wind(pitch_hz: float) -> bytes:
    return effects.as_pcm(effects.wind(pitch_hz))
