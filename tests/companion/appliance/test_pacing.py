"""The loop sleeps when it may, and never through anything that the family does."""

from contextlib import ExitStack

import pytest

from companion.appliance import running
from companion.appliance.event_loop import PERIOD_S
from companion.appliance.pacing import DOZE_S, DOZES_AFTER_S, Pacer
from companion.dialogue.conductor import HOLD_S
from companion.dialogue.inputs import Press
from companion.dialogue.page import Page
from companion.files.places import find_places
from companion.files.settings import Settings, Sound
from companion.flows.home import home
from companion.play.devices import Devices
from companion.screen.screen import FRAME_S
from hw_sim.rig import Rig, usual_wirings
from tests.family import READY_TO_FLY, Family


class Inputs:
    resistive_panel = None

    def __init__(self, is_heard):
        self.is_heard = is_heard

    def on_input(self, call):
        self.call = call


def at_the_table(is_heard=True, **parts):
    return Family(size=(320, 240), devices=Devices(display=Inputs(is_heard)), **parts)


def waits(loop, pacer, seconds):
    """Each that the pacer asks for in so long, but for those of no length."""
    clock, asked = loop.companion.spinners.station.clock, []
    deadline_s = clock.now() + seconds
    while clock.now() < deadline_s:
        asked.append(pacer.patience_s())
        loop.step(asked[-1] + 1e-6)
    return [each for each in asked if each]


@pytest.mark.parametrize(("is_heard", "longest_s"), [(True, DOZE_S), (False, PERIOD_S)])
def test_a_waiting_table_dozes_only_if_every_input_would_wake_it(is_heard, longest_s):
    family = at_the_table(is_heard).sit_down()
    waits(family.loop, pacer := Pacer(family.loop), DOZES_AFTER_S + 8)
    frames = family.glass.frames
    assert set(waits(family.loop, pacer, 2)) == {longest_s}
    assert family.glass.frames == frames
    assert family.companion.devices.display.call == family.station.wake


@pytest.mark.parametrize("cause", ["voice", "chore"])
def test_it_stays_awake_while_it_has_something_to_finish(cause):
    family = at_the_table()
    waits(family.loop, pacer := Pacer(family.loop), DOZES_AFTER_S + 2)
    assert pacer.patience_s() == DOZE_S
    if cause == "voice":
        family.voice.announce("a few more words")
    else:
        family.companion.chores.append(list)
    assert pacer.patience_s() == PERIOD_S


def test_a_flick_that_wakes_it_is_followed_from_before_it_shows():
    family = at_the_table().sit_down(*READY_TO_FLY)
    waits(family.loop, pacer := Pacer(family.loop), DOZES_AFTER_S + 12)
    assert pacer.patience_s() == DOZE_S
    family.flick("carpet")
    while not family.station.activity("carpet"):
        family.loop.step(0.005)
    assert not family.loop.view.whirl
    assert pacer.patience_s() == PERIOD_S


def test_a_page_that_waits_for_work_is_asked_often():
    family = at_the_table(flow=lambda _: (each for each in [Page("working", "", until=bool)]))
    assert set(waits(family.loop, Pacer(family.loop), DOZES_AFTER_S + 1)) == {PERIOD_S}


def test_a_held_button_opens_the_menu_on_time():
    family = at_the_table().sit_down()
    waits(family.loop, pacer := Pacer(family.loop), DOZES_AFTER_S + 8)
    family.conductor.handle(Press("back"))
    assert max(waits(family.loop, pacer, HOLD_S + 2 * PERIOD_S)) <= PERIOD_S
    assert family.page.for_grown_ups


def test_a_flight_is_drawn_over_thirty_times_a_second_and_no_oftener_than_its_frames():
    family = at_the_table().sit_down(*READY_TO_FLY)
    family.flick("carpet", 8)
    waits(family.loop, pacer := Pacer(family.loop), 0.4)
    before = family.glass.frames
    waits(family.loop, pacer, 1)
    assert 30 < family.glass.frames - before <= 1 / FRAME_S + 1


def test_a_page_that_cannot_be_drawn_ahead_troubles_nobody(mocker, caplog):
    def broken(*_):
        raise ZeroDivisionError
        yield

    mocker.patch("companion.appliance.pacing.likely_pages", broken)
    family = at_the_table().sit_down()
    waits(family.loop, Pacer(family.loop), 1)
    assert family.page.name == "spin"
    assert caplog.text.count("could not be drawn ahead") == 1


@pytest.fixture
def box(mocker):
    """Its loop, its pacer and the pin of OK."""
    mocker.patch("firmware_bridge.live.station.Station.wake")
    rig, places = Rig(usual_wirings("lis3mdl")), find_places()
    settings = Settings(sound=Sound("none"), language="en")
    with ExitStack() as stack:
        companion = running.open_appliance(stack, places, settings, rig)
        loop = running.assemble(stack, places, companion, rig, home)
        waits(loop, pacer := Pacer(loop), 3)
        yield loop, pacer, rig.pin_factory().pin(settings.gpio.ok)


def test_a_button_on_a_pin_wakes_the_loop_and_is_obeyed_before_any_other_frame(box, mocker):
    loop, pacer, pin = box
    station, refresh = loop.companion.spinners.station, mocker.spy(loop.screen, "refresh")
    station.wake.reset_mock()
    question, pressed_s = loop.conductor.question, station.clock.now()
    pin.drive_low()
    assert station.wake.called
    loop.step(0)
    while loop.conductor.question == question:
        loop.step(pacer.patience_s() + 1e-6)
    assert station.clock.now() - pressed_s == pytest.approx(0.005, abs=0.001)
    assert refresh.call_count == 1


def test_a_button_that_chatters_does_not_stop_the_screen(box, mocker):
    loop, _, pin = box
    refresh = mocker.spy(loop.screen, "refresh")
    for _ in range(20):
        pin.drive_high()
        pin.drive_low()
        loop.step(0.002)
    assert refresh.called
