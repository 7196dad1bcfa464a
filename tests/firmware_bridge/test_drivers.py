import threading

import pytest

from firmware_bridge.drivers.buttons import Buttons
from firmware_bridge.live.station import Station
from firmware_bridge.live.wiring import Wiring, open_driver
from firmware_bridge.spin import wrap_deg
from hw_sim import hands
from hw_sim.bench import Bench
from hw_sim.rig import Rig, usual_wirings


def bench_with(sensor, **options):
    return Bench(Rig(usual_wirings(sensor, **options)))


def test_the_as5600_is_read_in_one_transfer_and_only_its_conf_is_written(mocker):
    rig = Rig(usual_wirings("as5600"))
    transfer = mocker.spy(rig.buses[1], "transfer")
    Bench(rig).spin("carpet", 3)
    requests = {(call.args[1], call.args[2]) for call in transfer.call_args_list}
    assert requests == {(b"\x0b", 3), (b"\x07", 2), (b"\x07\x43\x00", 0)}


def test_two_as5600s_behind_a_mux_are_told_apart():
    bench = bench_with("as5600", mux=True)
    for spinner in "genie", "carpet":
        [spin] = bench.spin(spinner, 4)
        ideal_deg = bench.rig.angle_chips[spinner].ideal_deg(bench.rig.rotors[spinner].turns)
        assert (spin.spinner, spin.verdict) == (spinner, "fair")
        assert abs(wrap_deg(spin.angle_deg - ideal_deg)) < 0.3


@pytest.mark.parametrize(
    ("sensor", "fault", "code", "cure"),
    [
        ("as5600", "no_magnet", "no_magnet", "magnet"),
        ("as5600", "weak_magnet", "weak_magnet", "closer"),
        ("as5600", "floating_dir", "floating_dir", "DIR pin"),
        ("as5600", "unplugged", "no_answer", "wires"),
        ("lis3mdl", "hung_bus", "bus_stuck", "SDA"),
        ("lis3mdl", "saturation", "saturated", "phones"),
        ("mlx90393", "saturation", "saturated", "phones"),
        ("mlx90393", "unplugged", "no_answer", "wires"),
    ],
)
def test_a_fault_is_named_scores_no_spin_and_clears_by_itself(sensor, fault, code, cure):
    bench = bench_with(sensor)
    bench.rig.faults.inject(fault)
    seen = bench.run(3)
    assert bench.station.fault("carpet").code == code
    assert cure in bench.station.fault("carpet").remedy
    bench.rig.faults.clear()
    seen += bench.run(6)
    assert bench.station.fault("carpet") is None
    assert "fair" not in [spin.verdict for spin in seen]


@pytest.mark.parametrize("sensor", ["lis3mdl", "mlx90393"])
def test_a_field_chip_reads_true_again_after_a_brown_out_or_a_restart(sensor):
    bench = bench_with(sensor)

    def mean_field(station):
        with station.tapped("carpet") as samples:
            station.wait(0.5)
        assert len(samples) > 150
        return [sum(axis) / len(samples) for axis in zip(*samples, strict=True)][1:]

    before = mean_field(bench.station)
    bench.rig.faults.inject("brown_out", 0.02)
    bench.run(1)
    assert mean_field(bench.station) == pytest.approx(before, abs=1)
    assert mean_field(Station(bench.rig.wirings, bench.rig)) == pytest.approx(before, abs=1)


def test_another_chip_at_the_address_is_named():
    rig = Rig({"carpet": Wiring("as5600", address=0x1C)})
    rig.clock.sleep(0.1)
    with pytest.raises(Exception, match="is no LIS3MDL"):
        open_driver(Wiring("lis3mdl"), rig).read()


@pytest.mark.parametrize("sensor", ["as5600", "lis3mdl", "mlx90393"])
@pytest.mark.parametrize("share", [1.0, 0.4])
def test_the_bus_is_timed_at_its_real_speed(sensor, share):
    bench = bench_with(sensor)
    if share < 1:
        bench.rig.faults.inject("slow_bus")
    hertz = bench.station.probes["carpet"].driver.time_bus_hz()
    assert hertz == pytest.approx(400_000 * share, rel=0.2)


def test_every_edge_is_counted_and_chatter_nets_zero():
    bench = bench_with("quadrature")
    bench.rig.faults.inject("bouncing_edges")
    before = bench.rig.rotors["carpet"].turns
    [spin] = bench.spin("carpet", 9)
    assert abs(spin.counts) == pytest.approx(
        360 * (bench.rig.rotors["carpet"].turns - before), abs=1
    )
    assert (spin.verdict, spin.illegal_steps) == ("fair", 0)


def test_lost_edges_are_reported_and_not_scored():
    bench = bench_with("quadrature")
    bench.rig.faults.inject("lost_edges")
    [spin] = bench.spin("carpet", 5)
    assert spin.illegal_steps > 0
    assert spin.verdict == "unreadable"


def test_pins_that_change_unheard_are_a_fault():
    bench = bench_with("quadrature")
    bench.rig.faults.inject("callback_error")
    hands.flick_for(bench.rig.rotors["carpet"], bench.now_s, 5)
    assert "fair" not in [spin.verdict for spin in bench.run(4)]
    assert bench.station.fault("carpet").code == "deaf_pins"


def test_buttons_report_each_change_once():
    factory = Rig({}).pin_factory()
    buttons = Buttons(factory, {"ok": 19, "back": 26})
    factory.pin(19).drive_low()
    assert (buttons.changes(), buttons.changes()) == ([("ok", True)], [])
    factory.pin(19).drive_high()
    assert buttons.changes() == [("ok", False)]


def test_a_stuck_bus_holds_up_neither_the_caller_nor_the_other_bus():
    rig, stuck, release = Rig(usual_wirings("as5600")), threading.Event(), threading.Event()

    def hang(*_):
        stuck.set()
        release.wait()
        raise TimeoutError(110, "timed out")

    rig.buses[3].transfer = hang
    rig.clock.run_in_real_time()
    station = Station(rig.wirings, rig)
    with station.tapped("carpet") as samples:
        station.start_threads()
        stuck.wait()
        while len(samples) < 20 or not station.fault("genie"):
            assert station.wait(0.01) == []
    assert station.is_alive()
    release.set()
    station.close()
