import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing

import numpy as np
import pygame
import pytest

from companion.files.devices import Known
from companion.play.telling import SOUNDS
from companion.sound import effects
from companion.sound.cache import Cached
from companion.sound.mixer import Mixer
from companion.sound.outputs import SYSTEM, find_outputs
from companion.sound.speaker import Speaker
from tests.machine import Machine

JACK = "bcm2835 Headphones"


class SlowVoice:
    def __init__(self):
        self.asked, self.go_on = queue.Queue(), threading.Semaphore(0)

    def render(self, sentence):
        self.asked.put(sentence)
        self.go_on.acquire()
        return sentence.encode().ljust(2000, b"\0")

    def close(self):
        self.go_on.release()


def until(condition):
    deadline_s = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline_s
        time.sleep(0.005)


@pytest.fixture
def speak(monkeypatch):
    monkeypatch.setattr("companion.hotplug.LOOK_EVERY_S", 0.02)
    monkeypatch.setattr("companion.sound.speaker.LOOK_EVERY_S", 0.02)
    with ExitStack() as stack:
        yield lambda voice, loudness=1.0, find=lambda: [SYSTEM], **more: stack.enter_context(
            closing(Speaker(voice, lambda: loudness, find, **more))
        )


@pytest.fixture
def played(mocker):
    sound = mocker.patch("pygame.mixer.Sound", wraps=pygame.mixer.Sound)
    return lambda: [call.kwargs["buffer"].rstrip(b"\0") for call in sound.call_args_list]


@pytest.fixture
def opened(mocker):
    """The ALSA device that SDL was pointed at, for each opening. HDMI's second port refuses."""
    devices, init = [], pygame.mixer.init

    def watched(*arguments, **flags):
        if "vc4hdmi1" in (device := os.environ["AUDIODEV"]):
            raise pygame.error("Unknown error 524")
        devices.append(device)
        init(*arguments, **flags)

    mocker.patch("pygame.mixer.init", watched)
    return devices


def test_speech_never_holds_up_play_and_is_cut_off_when_the_state_moves_on(speak, played):
    speaker = speak(voice := SlowVoice())
    speaker.announce("Old news. More old news.")
    assert voice.asked.get() == "Old news."
    speaker.announce("Overtaken.")
    speaker.announce("New!")
    voice.go_on.release(2)
    assert voice.asked.get() == "New!"
    until(lambda: not speaker.busy)
    assert played() == [b"New!"]


def test_foreseen_sentences_are_rendered_ahead_and_said_without_waiting_for_the_voice(
    speak, played, tmp_path
):
    cached = Cached(voice := SlowVoice(), "slow", tmp_path)
    speaker = speak(cached, recall=cached.recall)
    speaker.foresee(["A wish! Choose.", "The Genie! Choose."])
    voice.go_on.release(2)
    assert [voice.asked.get() for _ in range(3)] == ["A wish!", "The Genie!", "Choose."]
    speaker.announce("The Genie!")
    until(played)
    assert played() == [b"The Genie!"]


def test_stock_sentences_and_then_effects_are_made_once_all_that_is_foreseen_is_ready(speak):
    effects.effect_pcm.cache_clear()
    speaker = speak(voice := SlowVoice())
    speaker.stock_up(["Seven.", "Eight."])
    speaker.foresee(["One."])
    voice.go_on.release(1)
    assert [voice.asked.get() for _ in range(2)] == ["One.", "Seven."]
    speaker.foresee(["Two."])
    voice.go_on.release(3)
    assert [voice.asked.get() for _ in range(2)] == ["Two.", "Eight."]
    until(lambda: effects.effect_pcm.cache_info().currsize == len(effects.TUNES))


def test_a_real_sentence_waits_for_one_foreseen_one_at_most(speak):
    speaker = speak(voice := SlowVoice())
    speaker.foresee(["One.", "Two.", "Three."])
    assert voice.asked.get() == "One."
    speaker.announce("Now. And now.")
    until(lambda: speaker._latest.sentences)
    voice.go_on.release(3)
    assert [voice.asked.get() for _ in range(3)] == ["Now.", "And now.", "Two."]


def test_effects_go_on_while_the_voice_hangs(speak, played):
    speaker = speak(voice := SlowVoice())
    speaker.announce("This never comes.")
    voice.asked.get()
    speaker.announce("Nor this.", "win")
    until(played)
    assert played() == [effects.as_pcm(effects.effect("win")).rstrip(b"\0")]


def test_muted_it_says_nothing(speak, played):
    speaker = speak(voice := SlowVoice(), loudness=0.0)
    speaker.announce("Hush.", "win")
    until(lambda: not speaker.busy)
    assert (voice.asked.empty(), played()) == (True, [])


def test_a_sound_card_that_comes_late_or_comes_back_says_the_latest_line(
    speak, machine, played, opened
):
    machine.set_cards()
    (voice := SlowVoice()).go_on.release(9)
    speaker = speak(voice, find=lambda: find_outputs(Known(), machine.root))
    speaker.announce("Hello.")
    for arrivals in 1, 2:
        until(lambda: speaker.slot.fault)
        speaker.whoosh(0)
        assert not speaker.busy
        machine.set_cards("usb")
        until(lambda: played().count(b"Hello.") == arrivals)  # noqa: B023
        machine.set_cards()
    assert set(opened) == {"sysdefault:CARD=Device"}
    assert "AUDIODEV" not in os.environ


@pytest.mark.parametrize(
    ("cards", "known", "order"),
    [
        ("jack hdmi0 hdmi1 microphone usb", Known(), "Device vc4hdmi0 Headphones"),
        ("hdmi1 jack", Known(), "Headphones"),
        ("usb jack", Known(met=("USB2.0 Device",), speaker=JACK), "Headphones Device"),
        ("jack usb", Known(met=("USB2.0 Device",), speaker=JACK), "Headphones Device"),
        ("hdmi0 jack usb", Known(speaker=JACK), "Device Headphones vc4hdmi0"),
    ],
)
def test_usb_comes_before_a_connected_hdmi_and_the_jack_unless_another_was_chosen(
    machine, cards, known, order
):
    machine.set_cards(*cards.split())
    machine.connect("HDMI-A-1")
    machine.connect("HDMI-A-2", "disconnected")
    devices = [output.alsa_device for output in find_outputs(known, machine.root)]
    assert devices == [f"sysdefault:CARD={card}" for card in order.split()]


@pytest.mark.parametrize("variable", ["AUDIODEV", "XDG_RUNTIME_DIR"])
def test_a_device_named_in_the_environment_or_a_desktops_choice_stands(
    tmp_path, monkeypatch, variable
):
    Machine(tmp_path).set_cards("usb")
    (tmp_path / "pipewire-0").touch()
    for name in "SDL_AUDIODRIVER", "AUDIODEV", "XDG_RUNTIME_DIR", "PULSE_SERVER":
        monkeypatch.delenv(name, raising=False)
    assert find_outputs(Known(), tmp_path) != [SYSTEM]
    monkeypatch.setenv(variable, str(tmp_path))
    assert find_outputs(Known(), tmp_path) == [SYSTEM]


def test_an_output_that_does_not_open_gives_way_to_the_next(machine, opened):
    machine.set_cards("jack", "hdmi1")
    machine.connect("HDMI-A-2")
    with closing(Mixer(find_outputs(Known(), machine.root))) as mixer:
        assert (mixer.output.name, opened) == (JACK, ["sysdefault:CARD=Headphones"])


def test_a_speaker_that_is_seen_before_udev_has_set_it_up_is_not_passed_over_for_good(
    speak, machine, mocker
):
    init, control = pygame.mixer.init, machine.root / "dev/snd/controlC1"

    def strict(*arguments, **flags):
        if os.environ["AUDIODEV"].endswith("Device") and not control.exists():
            raise pygame.error("Permission denied")
        init(*arguments, **flags)

    mocker.patch("pygame.mixer.init", strict)
    machine.set_cards("jack", "usb")
    speaker = speak(SlowVoice(), find=lambda: find_outputs(Known(), machine.root))
    until(lambda: (output := speaker.output) and output.kind == "jack")
    for name in "pcmC1D0p", control.name:
        machine.write(f"dev/snd/{name}")
    until(lambda: (output := speaker.output) and output.kind == "usb")


def test_a_pygame_without_its_mixer_is_only_silent():
    script = """import sys, time; sys.modules["pygame.mixer"] = None
from companion.sound.outputs import SYSTEM
from companion.sound.speaker import Speaker
speaker = Speaker(None, None, lambda: [SYSTEM])
while speaker.busy: time.sleep(0.01)
print(speaker.slot.fault.code)"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.endswith("no_speaker\n")


def test_the_whoosh_follows_the_speed(speak):
    speaker = speak(SlowVoice())
    until(lambda: speaker.output)
    high = pygame.mixer.Channel(3)
    speaker.whoosh(effects.LOUDEST_WIND_REV_S / 4)
    until(lambda: high.get_busy() and 0 < high.get_volume() < 0.2)
    speaker.whoosh(effects.LOUDEST_WIND_REV_S)
    until(lambda: high.get_volume() > 0.9)
    speaker.whoosh(0)
    until(lambda: not high.get_busy())


def test_a_bell_rings_once_a_turn_and_falls_as_the_carpet_slows(speak, mocker):
    rung = mocker.patch("companion.sound.mixer.Mixer.effect")
    speaker = speak(SlowVoice())
    for count, flight in enumerate([(4.0, 1.1), (2.5, 2.0), (1.0, 3.2)], start=1):
        speaker.whoosh(flight[0] + 0.1, flight[1] - 0.5)
        speaker.whoosh(*flight)
        until(lambda count=count: rung.call_count == count)
    bells = [effects.effect(call.args[0]) for call in rung.call_args_list]
    high, middle, low = (np.abs(np.fft.rfft(bell)).argmax() for bell in bells)
    assert high > middle > low


def test_each_sound_is_its_own_and_none_clips():
    sounds = [effects.effect(name) for name in {*SOUNDS.values(), "chime", "again", "tick"}]
    assert len({effects.as_pcm(sound) for sound in sounds}) == len(sounds)
    assert all(0.1 < np.abs(sound).max() < 1 for sound in sounds)
