"""Screens, touch panels and keyboards on a machine without a desktop."""

import os
import queue
import struct
import sys

import pygame
import pytest

from companion.dialogue.inputs import Finger, Press
from companion.files.devices import DeviceMemory
from companion.files.settings import ScreenSettings
from companion.screen.console import KD_GRAPHICS, KD_TEXT, KDSETMODE
from companion.screen.framebuffer import Framebuffer
from companion.screen.plugged import PluggedDisplay
from companion.screen.window import Window
from firmware_bridge.clock import VirtualClock
from tests.machine import CAPACITIVE, GAMEPAD, KEY_ENTER, KEYBOARD, RESISTIVE, unplugged

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these devices are Linux's")


@pytest.fixture
def clock():
    return VirtualClock()


@pytest.fixture
def plug(machine, clock):
    displays = []

    def open_display(**settings):
        displays.append(
            PluggedDisplay(ScreenSettings(**settings), DeviceMemory(), clock, machine.root)
        )
        return displays[-1]

    yield open_display
    for display in displays:
        display.close()


@pytest.fixture
def kmsdrm(mocker):
    """Makes SDL behave as it does on a bare screen of the given size."""

    def as_screen(size):
        set_mode = pygame.display.set_mode
        mocker.patch("pygame.display.get_driver", return_value="KMSDRM")
        mocker.patch("pygame.display.set_mode", side_effect=lambda *_: set_mode(size))

    return as_screen


def dotted(size):
    frame = pygame.Surface(size, 0, 32)
    frame.set_at((0, 0), "red")
    return frame


def spanning(mocker, *spans):
    """The range that the kernel gives for X and for Y."""
    facts = [struct.pack("6i", 0, low, high, 0, 0, 0) for low, high in spans]
    mocker.patch("fcntl.ioctl", side_effect=lambda _, request, *__: facts[request & 1])


@pytest.mark.parametrize(
    ("depth", "stride", "red"), [(16, 512, b"\x00\xf8"), (32, 960, b"\x00\x00\xff")]
)
@pytest.mark.parametrize(
    ("rotate", "x", "y"), [(None, 0, 0), (90, 239, 0), (180, 239, 319), (270, 0, 319)]
)
def test_a_panel_is_found_drawn_and_touched_in_any_rotation(
    machine, plug, depth, stride, red, rotate, x, y
):
    machine.add_panel((240, 320), depth, stride)
    machine.add_input(GAMEPAD)
    machine.add_input(CAPACITIVE)
    display = plug(output="framebuffer", rotate=rotate)
    assert display.size == ((320, 240) if rotate in (90, 270) else (240, 320))
    display.show(pygame.Surface(display.size, 0, 32))
    display.show(dotted(display.size))
    assert len(machine.panel_bytes()) == 320 * stride
    assert machine.panel_bytes()[y * stride + x * depth // 8 :].startswith(red)
    machine.press(CAPACITIVE, 4095 * bool(x), 4095 * bool(y))
    machine.lift(CAPACITIVE)
    assert display.poll() == [Finger(0, 0), Finger(0, 0, down=False)]


def test_a_touch_panels_own_range_and_the_settings_axes_are_used(machine, plug, mocker):
    spanning(mocker, (200, 1224), (200, 1224))
    machine.add_panel()
    machine.add_input(RESISTIVE)
    machine.press(RESISTIVE, 456, 712)
    assert plug(touch_swap_xy=True, touch_flip_y=True).poll() == [Finger(0.5, 0.75)]


def test_touch_display_2_is_drawn_and_touched_in_landscape(machine, plug, kmsdrm, mocker):
    kmsdrm((720, 1280))
    spanning(mocker, (0, 720), (0, 1280))
    machine.connect("DSI-1")
    machine.add_input(CAPACITIVE)
    display = plug(output="sdl")
    assert display.size == (1280, 720)
    display.show(dotted(display.size))
    assert pygame.display.get_surface().get_at((719, 0)) == pygame.Color("red")
    machine.press(CAPACITIVE, 540, 640)
    pygame.event.post(pygame.event.Event(pygame.FINGERDOWN, x=0.75, y=0.5))  # SDL feels it too
    [touch] = display.poll()
    assert (touch.x, touch.y) == pytest.approx((0.5, 0.25))
    assert display.resistive_panel is None


def test_a_panels_rotation_does_not_turn_a_landscape_hdmi_screen(machine, plug, kmsdrm):
    kmsdrm((800, 480))
    machine.connect("HDMI-A-1")
    assert plug(output="sdl", rotate=90).size == (800, 480)


def test_with_no_screen_named_it_follows_the_screen_that_there_is(machine, plug, kmsdrm, clock):
    kmsdrm((800, 480))
    machine.add_panel()
    machine.add_input(RESISTIVE)
    machine.connect("SPI-1")
    display, seen = plug(), []
    for status in "disconnected", "connected", "disconnected":
        machine.connect("HDMI-A-1", status)
        clock.sleep(1)
        display.poll()
        seen.append((type(display.screen.device), display.size, display.resistive_panel))
    on_panel = Framebuffer, (320, 240), RESISTIVE
    assert seen == [on_panel, (Window, (800, 480), None), on_panel]


def test_a_panel_that_comes_late_or_comes_back_gets_the_picture(machine, plug, clock):
    display = plug(output="framebuffer")
    display.show(dotted(display.size))
    for _ in range(2):
        assert "--screen ili9341" in display.screen.fault.remedy
        machine.add_panel()
        clock.sleep(1)
        display.poll()
        assert machine.panel_bytes().startswith(b"\x00\xf8")
        machine.remove_panel()
        clock.sleep(1)
        display.poll()


def test_a_keyboard_works_on_a_panel_whenever_it_is_plugged_in(machine, plug, clock, mocker):
    machine.add_panel()
    display = plug()
    assert display.poll() == []
    for _ in range(2):
        machine.add_input(KEYBOARD)
        clock.sleep(1)
        machine.type(KEY_ENTER)
        assert display.poll() == [Press("ok"), Press("ok", down=False)]
        machine.remove_input(KEYBOARD)
        read = mocker.patch("os.read", side_effect=unplugged())
        assert display.poll() == []
        mocker.stop(read)
        assert (display.keyboard.device, display.keyboard.fault) == (None, None)


def test_the_console_is_kept_off_a_panel_and_given_back(machine, plug, mocker):
    ioctl, flush = mocker.patch("fcntl.ioctl"), mocker.patch("termios.tcflush")
    machine.add_panel()
    display = plug()
    assert ioctl.call_args_list == [mocker.call(0, KDSETMODE, KD_GRAPHICS)]
    display.close()
    assert ioctl.call_args == mocker.call(0, KDSETMODE, KD_TEXT)
    flush.assert_called_once()


def test_a_desktops_own_input_devices_are_left_alone(machine, plug, monkeypatch):
    monkeypatch.setattr("companion.screen.plugged.on_a_desktop", lambda: True)
    machine.add_panel()
    machine.add_input(KEYBOARD)
    machine.type(KEY_ENTER)
    display = plug()
    assert (display.size, display.poll()) == ((800, 480), [])


@pytest.mark.parametrize("name", [KEYBOARD, CAPACITIVE])
def test_a_key_or_a_touch_is_announced_before_anyone_polls(machine, plug, name):
    machine.add_panel()
    machine.add_input(name)
    (device := machine.root / "dev/input/event0").unlink()
    os.mkfifo(device)
    display, calls = plug(), queue.SimpleQueue()
    display.on_input(lambda: calls.put(True))
    display.poll()
    assert display.is_heard
    with device.open("wb"):
        for _ in range(2):
            machine.type(KEY_ENTER) if name == KEYBOARD else machine.press(name, 9, 9)
            assert calls.get(timeout=30)
            assert display.poll()
            machine.lift(name)
            while not calls.empty():
                calls.get()
