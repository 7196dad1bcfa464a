import pytest

from firmware_bridge.drivers.buttons import Buttons
from hw_sim.rig import Rig

PRESS = [("ok", True), ("ok", False)]


def changes_for(lows_ms, poll_ms, edges=True):
    """What polling reports of a pin that is low in these stretches of one second."""
    rig, seen = Rig({}), []
    buttons, pin = Buttons(rig.pin_factory(), {"ok": 19, "back": 26}), rig.pin_factory().pin(19)
    if not edges:
        pin.when_changed = None
    for now_ms in range(1000):
        low = any(start <= now_ms < end for start, end in lows_ms)
        pin.drive_low() if low else pin.drive_high()
        if now_ms % poll_ms == 0:
            seen += buttons.changes()
        rig.clock.sleep(0.001)
    return seen


@pytest.mark.parametrize("edges", [True, False])
@pytest.mark.parametrize("low_ms", [(100, 101), (100, 120), (90, 110)])
def test_a_pin_that_is_low_for_one_poll_is_no_press(low_ms, edges):
    assert changes_for([low_ms], 20, edges) == []


@pytest.mark.parametrize("poll_ms", [20, 50, 120])
def test_the_quickest_press_counts_once_wherever_it_falls_between_polls(poll_ms):
    for start_ms in range(200, 200 + poll_ms, 7):
        assert changes_for([(start_ms, start_ms + 30)], poll_ms) == PRESS


@pytest.mark.parametrize("edges", [True, False])
def test_a_long_press_counts_once_through_bounces_and_a_glitch(edges):
    lows_ms = [(98, 99), (100, 400), (401, 700), (702, 703)]
    assert changes_for(lows_ms, 20, edges) == PRESS


def test_two_quick_presses_are_two():
    assert changes_for([(100, 145), (210, 240)], 20) == PRESS * 2


def test_an_edge_that_is_heard_late_makes_no_second_press():
    rig = Rig({})
    buttons, pin = Buttons(rig.pin_factory(), {"ok": 19}), rig.pin_factory().pin(19)
    pin.drive(0, 0.0)
    seen = buttons.changes() + buttons.changes()
    pin.drive(1, 0.1, heard=False)
    seen += buttons.changes() + buttons.changes()
    pin.drive(1, 0.1)
    assert seen + buttons.changes() + buttons.changes() == PRESS


def changes_when_woken(lows_ms, heard=True):
    """Each change with its time, for a caller that polls only when the buttons ask it to."""
    rig, seen, edges = Rig({}), [], []
    buttons = Buttons(rig.pin_factory(), {"ok": 19}, rig.clock, lambda: edges.append(1))
    pin, was_low = rig.pin_factory().pin(19), False
    for now_ms in range(1000):
        if (low := any(start <= now_ms < end for start, end in lows_ms)) != was_low:
            pin.drive(not low, rig.clock.now(), heard)
        is_asked = not (heard and buttons.are_heard) and now_ms % 20 == 0
        if edges or is_asked or rig.clock.now() >= buttons.due_s:
            edges.clear()
            seen += [(now_ms, down) for _, down in buttons.changes()]
        was_low = low
        rig.clock.sleep(0.001001)
    return seen, buttons.are_heard


def test_a_heard_press_counts_five_milliseconds_after_its_last_bounce():
    lows_ms = [(98, 99), (100, 400), (401, 700), (702, 703), (707, 709)]
    assert changes_when_woken(lows_ms) == ([(105, True), (719, False)], True)


@pytest.mark.parametrize("lows_ms", [[(100, 101)], [(100, 104)], [(100, 104), (105, 109)]])
def test_a_heard_spark_is_no_press(lows_ms):
    assert changes_when_woken(lows_ms) == ([], True)


def test_buttons_whose_edges_go_unheard_say_so_and_still_work():
    assert changes_when_woken([(90, 200)], heard=False) == ([(115, True), (215, False)], False)
