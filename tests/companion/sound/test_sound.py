import queue
import shutil
import subprocess
import sys
import threading
import time

import numpy as np
import pygame
import pytest

from companion.play.telling import SOUNDS
from companion.sound import effects
from companion.sound.speaker import Speaker
from companion.sound.voices import Cached, Espeak, Piper, VoiceError, find_model

FAKE_PIPER = """
import pathlib, sys, wave
folder = pathlib.Path(sys.argv[sys.argv.index("--output_dir") + 1])
for number, line in enumerate(sys.stdin):
    with wave.open(str(folder / f"{number}.wav"), "wb") as file:
        file.setparams((1, 2, 11025, 0, "NONE", ""))
        file.writeframes(bytes(200 * len(line.strip())))
    print(f"INFO:__main__:Wrote {folder}/{number}.wav", file=sys.stderr, flush=True)
"""


class SlowVoice:
    def __init__(self):
        self.asked, self.go_on = queue.Queue(), threading.Semaphore(0)

    def render(self, sentence):
        self.asked.put(sentence)
        self.go_on.acquire()
        return sentence.encode().ljust(2000, b"\0")

    def close(self):
        self.go_on.release()


def finish(speaker):
    while speaker.busy:
        time.sleep(0.01)
    speaker.close()


def test_speech_never_holds_up_play_and_is_cut_off_when_the_state_moves_on(mocker):
    voice, sound = SlowVoice(), mocker.patch("pygame.mixer.Sound", wraps=pygame.mixer.Sound)
    speaker = Speaker(lambda: voice, lambda: 1.0, pytest.fail)
    speaker.announce("Old news. More old news.")
    assert voice.asked.get() == "Old news."
    speaker.announce("Overtaken.")
    speaker.announce("New!")
    voice.go_on.release(2)
    assert voice.asked.get() == "New!"
    finish(speaker)
    assert [call.kwargs["buffer"].rstrip(b"\0") for call in sound.call_args_list] == [b"New!"]


def test_muted_it_says_nothing():
    voice = SlowVoice()
    speaker = Speaker(lambda: voice, lambda: 0.0, pytest.fail)
    speaker.announce("Hush.", "win")
    finish(speaker)
    assert voice.asked.empty()


def test_with_no_audio_device_it_says_so_once(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    troubles = []
    speaker = Speaker(SlowVoice, lambda: 1.0, troubles.append)
    for _ in range(3):
        speaker.announce("Hello.", "chime")
        speaker.whoosh(3)
    finish(speaker)
    assert troubles == ["silent"]


def test_a_pygame_without_its_mixer_is_only_silent():
    script = """import sys; sys.modules["pygame.mixer"] = None
from companion.sound.speaker import Speaker
Speaker(None, None, print).close()"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("silent\n")


def test_an_engine_that_fails_is_reported_once(mocker):
    voice, troubles = mocker.Mock(**{"render.side_effect": VoiceError}), []
    speaker = Speaker(lambda: voice, lambda: 1.0, troubles.append)
    speaker.announce("One. Two. Three.")
    finish(speaker)
    assert troubles == ["voiceless"]


def test_the_whoosh_follows_the_speed():
    speaker = Speaker(lambda: None, lambda: 1.0, pytest.fail)
    speaker.announce("Ready.")
    while speaker.busy:
        time.sleep(0.01)
    high, volumes = pygame.mixer.Channel(3), []
    for speed in 1, 4, 8:
        speaker.whoosh(speed)
        volumes.append(high.get_volume())
    assert volumes[0] < volumes[1] < volumes[2]
    speaker.whoosh(0)
    assert not high.get_busy()
    speaker.close()


def test_each_sound_is_its_own_and_none_clips():
    sounds = [effects.effect(name) for name in {*SOUNDS.values(), "chime", "again", "tick"}]
    assert len({effects.as_pcm(sound) for sound in sounds}) == len(sounds)
    assert all(0.1 < np.abs(sound).max() < 1 for sound in sounds)


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_espeak_speaks_whatever_a_name_looks_like(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in "Zoë, spin the lamp!", "-w stolen.wav", "$(touch stolen) [[h@loU]]":
        assert np.abs(np.frombuffer(Espeak("en-gb").render(text), np.int16)).max() > 1000
    assert list(tmp_path.iterdir()) == []


def test_piper_runs_once_and_its_phrases_are_cached(tmp_path):
    (model := tmp_path / "voice.onnx").touch()
    assert (
        find_model("voice", tmp_path) == find_model(str(tmp_path), tmp_path / "elsewhere") == model
    )
    voice = Cached(Piper([sys.executable, "-c", FAKE_PIPER], model), "voice", tmp_path / "phrases")
    first, second = voice.render("Hi\nyou"), voice.render("Hello there")
    assert (len(first), len(second)) == (2 * 200 * 6, 2 * 200 * 11)
    voice.close()
    voice = Cached(
        Piper([sys.executable, "-c", "exit('no model')"], model), "voice", tmp_path / "phrases"
    )
    assert voice.render("Hello there") == second
    with pytest.raises(VoiceError, match="no model"):
        voice.render("Something new")
    voice.close()
