import numpy as np
import pytest

from firmware_bridge.errors import PracticeError
from firmware_bridge.field import matching
from firmware_bridge.field.coasting import Coasting
from firmware_bridge.field.fitting import Rest
from firmware_bridge.field.landings import rest_variance
from firmware_bridge.field.settling import stop_time_s
from firmware_bridge.field.watcher import FieldWatcher
from firmware_bridge.practice import Source, learn, make_tracker
from firmware_bridge.referee.judge import Referee
from firmware_bridge.spin import SPINNERS, doubt_of, wrap_deg
from firmware_bridge.traces.reader import Trace
from firmware_bridge.tracking.tracker import spins_in
from hw_sim import hands
from tests.family import steady_table, taught

FIELD = Source("field", SPINNERS)


@pytest.fixture(params=["lis3mdl", "mlx90393"])
def table(request):
    virtual = steady_table(request.param)
    virtual.spinners = taught(request.param).spinners
    virtual.station.use({name: each.profile for name, each in virtual.spinners.items()})
    virtual.bench.run(0.5)
    return virtual


def error_deg(table, spin):
    return abs(
        wrap_deg(
            table.spinners[spin.spinner].board_deg(spin.angle_deg) - table.true_deg(spin.spinner)
        )
    )


def test_each_spinner_is_read_wherever_the_other_stands(table):
    for number, spinner in enumerate(SPINNERS * 4):
        [spin] = table.bench.spin(spinner, (3 + number / 3) * (-1) ** (number // 2))
        assert (spin.spinner, spin.verdict) == (spinner, "fair")
        assert error_deg(table, spin) < spin.doubt_deg < 8


def test_a_phone_that_was_put_down_only_shifts_the_loop(table):
    table.rig.faults.inject("phone")
    assert not any(spin.attempt for spin in table.bench.run(2))
    [spin] = table.bench.spin("genie", 4)
    assert spin.verdict == "fair"
    assert error_deg(table, spin) < spin.doubt_deg


def test_both_spinners_moving_is_unreadable(table):
    table.flick("genie")
    assert {spin.verdict for spin in table.bench.spin("carpet", 5)} == {"unreadable"}


def test_a_field_that_slips_along_the_loop_after_the_stop_is_not_believed(table):
    rig, carpet = table.rig, table.rig.rotors["carpet"]
    table.flick("carpet")
    table.bench.run(0.2)
    while carpet.speed:
        table.bench.run(0.01)
    now_s, lamp_turns = table.bench.now_s, rig.rotors["genie"].turns
    here, on = (
        rig.field.magnets(carpet.turns + slip, lamp_turns, rig.toy.arm(now_s, carpet.turns, 0.0))
        for slip in (0, 0.04)
    )
    rig.field.phone_ut = [after - before for before, after in zip(here, on, strict=True)]
    rig.faults.inject("phone", after_s=0.03)
    assert [spin.verdict for spin in table.bench.run(2)] == ["unreadable"]


def test_the_stop_is_still_found_after_a_long_wait():
    times_s = np.arange(0, 5, 0.003)
    turns = -0.5 * np.maximum(2 - times_s, 0) ** 2
    turns += np.random.default_rng(1).normal(0, 0.003, len(times_s))
    assert stop_time_s(times_s, turns, 0.003, changed_s=1.85) == pytest.approx(2, abs=0.05)


def test_a_long_wait_widens_the_doubt_because_the_background_drifts():
    loop = taught("lis3mdl").spinners["genie"].profile.loop
    at_once, later = (doubt_of(rest_variance(loop, Rest(0, 0, 0, 0), 0.03, s)) for s in (0.2, 6.0))
    assert at_once < 1.2 < later


def test_a_carpet_that_is_held_down_is_refused(table):
    [flown] = table.bench.spin("carpet", 5)
    hands.hold_down(table.rig.rotors["carpet"], table.bench.now_s + 0.3, 6, 4.5)
    [held] = table.bench.settle()
    assert (flown.lifted, held.lifted, held.verdict) == (True, False, "interfered")


def test_a_real_magnetometer_at_rest_shows_no_motion(recordings):
    loops = {name: each.profile for name, each in taught("lis3mdl").spinners.items()}
    for profiles in {}, loops:
        tracker = make_tracker(FIELD, profiles, {name: Referee(1) for name in SPINNERS})
        with Trace(recordings / "hmc5883l_at_rest.csv") as trace:
            assert list(spins_in(trace, tracker)) == []


def test_a_real_double_loop_is_refused_with_the_reason(recordings):
    with (
        Trace(recordings / "lis3mdl_rotating_magnet.csv") as trace,
        pytest.raises(PracticeError, match="one round loop"),
    ):
        learn(FIELD, trace)


@pytest.mark.parametrize(("early_s", "fits_again"), [(0.1, False), (0.7, True)])
def test_a_spinner_that_has_only_crept_since_its_fit_is_not_fitted_again(
    early_s, fits_again, mocker
):
    table = steady_table("lis3mdl")
    loops = {"genie": taught("lis3mdl").spinners["genie"].profile.loop}
    with table.station.tapped("genie") as samples:
        table.bench.run(1)
        table.bench.spin("genie", 4)
    watcher, coasting = FieldWatcher(), Coasting()
    while samples[0][0] < table.rig.rotors["genie"].stopped_s - early_s:
        watcher.feed(samples.popleft())
    coasting.look(watcher, loops)
    for sample in samples:
        watcher.feed(sample)
    afresh = Coasting().look(watcher, loops)[0].course
    fitting = mocker.spy(matching, "fit_loop")
    course = coasting.look(watcher, loops)[0].course
    assert fitting.called == fits_again
    assert course.times_s[-1] == pytest.approx(afresh.times_s[-1], abs=0.005)
    assert np.interp(afresh.times_s, course.times_s, course.turns) == pytest.approx(
        afresh.turns, abs=2 / 360
    )


def test_a_clear_spin_is_called_a_fifth_of_a_second_after_its_stop():
    table = steady_table("lis3mdl")
    table.station.use({name: each.profile for name, each in taught("lis3mdl").spinners.items()})
    table.bench.run(0.5)
    spins = [spin for turns in range(3, 9) for spin in table.bench.spin("carpet", turns)]
    assert np.mean([each.decided_s - each.stop_s for each in spins]) == pytest.approx(0.2, abs=0.01)


def test_a_foul_is_never_called_from_a_fit_that_was_made_before_the_stop(table, mocker):
    fitting, lamp = mocker.spy(matching, "fit_loop"), table.rig.rotors["genie"]
    hands.flick(lamp, table.bench.now_s + 0.1, 6)
    table.bench.run(0.7)
    hands.jolt(lamp, table.bench.now_s, 0.0, 0.03)
    [spin] = table.bench.run(3)
    assert spin.verdict == "interfered"
    assert fitting.call_args.args[0].times_s[-1] > lamp.stopped_s + 0.15
