"""A real child process, reading a simulated chip on the real clock."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from itertools import pairwise
from random import Random

import pytest

from firmware_bridge.live.process import supervisor
from firmware_bridge.live.process.stirring import Stirring
from firmware_bridge.live.process.supervisor import SamplingProcess
from firmware_bridge.live.sensors import Sensors
from firmware_bridge.live.station import SpinRequest, Station
from firmware_bridge.live.wiring import RealPorts, Wiring
from hw_sim.bench import Bench
from hw_sim.rig import Rig, usual_wirings
from tests.firmware_bridge.far_ports import FarPorts

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


def until(station, condition):
    reports = []
    while not condition():
        reports += station.wait(0.02)
    return reports


def sampled(station, count=20):
    with station.tapped("carpet") as samples:
        until(station, lambda: len(samples) >= count)
    return samples


@pytest.fixture
def start():
    stations = []

    def start(ports, sensor="auto"):
        stations.append(Station({"carpet": Wiring(sensor)}, ports, SamplingProcess))
        return stations[-1]

    yield start
    for station in stations:
        station.close()


def test_a_spin_is_sampled_in_full_while_the_station_is_busy_and_judged_as_requested(start):
    station = start(FarPorts("as5600", flick_after_s=1.2))
    assert station.found["carpet"].sensor == "as5600"
    station.expect(SpinRequest("carpet", least_turns=30))
    time.sleep(3)  # nobody listens, or asks for the full rate
    while not (reports := station.wait(1)):
        pass
    [(spin, samples)] = [(report.spin, report.samples) for report in reports]
    assert (spin.verdict, round(spin.turns)) == ("too_few_turns", 3)
    first_second = [each[0] for each in samples if 0 < each[0] - spin.start_s < 1]
    steps_s = sorted(later - earlier for earlier, later in pairwise(first_second))
    assert steps_s[len(steps_s) // 2] < 0.012, "it stayed at the idle rate"


@posix_only
@pytest.mark.parametrize(
    ("blow", "told"), [("SIGKILL", "ended with status -9"), ("SIGSTOP", "hangs")]
)
def test_a_process_that_dies_or_hangs_is_replaced(start, blow, told, mocker, caplog):
    mocker.patch.multiple(supervisor, HUNG_AFTER_S=1.0, MISSED_AFTER_S=0.3, RESTART_EVERY_S=0.0)
    station = start(FarPorts("lis3mdl"))
    before = station.sources, station.wirings, station.probes["carpet"].tracker
    with station.tapped("carpet") as samples:
        os.kill(pid := station._sampling.pid, getattr(signal, blow))
        until(station, lambda: station.fault("carpet") or station._sampling.pid != pid)
        assert blow == "SIGKILL" or station.fault("carpet").code == "crashed"
        until(station, lambda: station._sampling.pid != pid)
        samples.clear()
        until(station, lambda: len(samples) > 20)
    assert (station.fault("carpet"), told in caplog.text) == (None, True)
    after = station.sources, station.wirings, station.probes["carpet"].tracker
    assert all(old is new for old, new in zip(before, after, strict=True))
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_fault_crosses_over_with_its_remedy_and_clears(start):
    station = start(FarPorts("lis3mdl", unplugged_s=1.5), "lis3mdl")
    until(station, lambda: station.fault("carpet"))
    assert "four wires" in station.fault("carpet").remedy
    until(station, lambda: not station.fault("carpet"))
    assert len(sampled(station)[0]) == 4


def test_real_ports_are_opened_in_the_process(start, tmp_path):
    station = start(RealPorts("lgpio", tmp_path), "lis3mdl")
    assert (station.unopened["carpet"].code, station.sources) == ("no_bus", {})


def test_a_process_that_cannot_start_is_a_fault_and_is_tried_again(start, mocker, tmp_path, caplog):
    mocker.patch.object(supervisor, "_MAIN", "import no_such_driver")
    station = start(RealPorts("lgpio", tmp_path))
    assert station.fault("carpet").code == "crashed"
    mocker.stopall()
    until(station, lambda: station.fault("carpet").code == "no_bus")
    assert "No module named 'no_such_driver'" in caplog.text


def test_the_process_ends_when_its_input_does_as_when_the_station_is_killed(start, tmp_path):
    process = start(RealPorts("lgpio", tmp_path))._sampling._child.process
    process.stdin.close()
    assert process.wait(60) == 0


def test_the_process_stays_small():
    script = "import sys, firmware_bridge.live.process.child; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_after_a_restart_an_encoders_angle_is_unknown_until_its_index_passes():
    bench = Bench(Rig(usual_wirings("quadrature")))
    bench.spin("carpet", 4)
    bench.station.probes["carpet"].resume()
    bench.run(1)
    assert bench.station.pointing_deg("carpet") is None
    bench.spin("carpet", 4)
    assert bench.station.pointing_deg("carpet") is not None


@pytest.mark.parametrize(("noise", "leap"), [(0.46, 4.0), (0.0, 0.5)])
def test_noise_seldom_stirs_and_a_small_move_does_at_once(noise, leap):
    stirring, rng, stirred = Stirring(), Random(1), []
    for number in range(6000):
        stirring.feed((number * 0.016, *(rng.gauss(20, noise) for _ in range(3))))
        stirred.append(stirring.stirred)
    assert (sum(stirred[100:]) < 100, stirred[-1]) == (True, False)
    stirring.feed((96.0, 20 + leap, 20, 20))
    assert stirring.stirred


@pytest.mark.timeout(60)
@pytest.mark.parametrize("sampling", [SamplingProcess, Sensors])
def test_another_thread_can_end_a_wait(sampling):
    with closing(Station({"carpet": Wiring("as5600")}, FarPorts("as5600"), sampling)) as station:
        station.start_threads()
        threading.Timer(0.05, station.wake).start()
        assert station.wait(3600) == []


@pytest.mark.timeout(60)
@pytest.mark.parametrize("wakes", [True, False])
def test_a_flick_ends_a_wait_only_for_those_who_ask(start, wakes):
    station = start(FarPorts("as5600", flick_after_s=0.7))
    station.wakes_for_motion = wakes
    assert len(station.wait(3600)) == (0 if wakes else 1)
    assert bool(station.activity("carpet")) == wakes
