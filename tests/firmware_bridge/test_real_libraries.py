"""The real smbus2 and gpiozero factories, with only what lies beneath them replaced."""

import sys
from pathlib import Path
from random import Random
from types import ModuleType, SimpleNamespace

import pytest

from companion.files.settings import Settings
from companion.simulation.demo import Demo, virtual_companion
from companion.simulation.truth import Witness
from companion.simulation.virtual_table import VirtualTable
from companion.storage.store import Store
from companion.wording import Wording
from firmware_bridge.drivers.pins import open_factory
from firmware_bridge.errors import HardwareError
from firmware_bridge.live.station import Station
from firmware_bridge.live.wiring import RealPorts, Wiring
from hw_sim.encoder import Encoder
from hw_sim.rig import Rig, usual_wirings
from tests.family import NO_SENSORS, STEADY
from tests.firmware_bridge.fakes import FakeGpio, ioctl_over

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="smbus2 needs fcntl")


def misreadings_in_a_whole_game(rig):
    virtual = VirtualTable(rig)
    table = virtual_companion(virtual, Store(None), Wording(), Settings(), 1)
    demo, witness = Demo(table, virtual, "carpet", 1, players=2), Witness(table, virtual)
    assert list(demo.pages())[-1].name == "winner"
    assert witness.readings > 10
    return witness.misread


def test_a_whole_game_through_the_real_smbus2(mocker, tmp_path):
    rig = Rig(usual_wirings("as5600", mux=True), 1, STEADY)
    mocker.patch("smbus2.smbus2.ioctl", ioctl_over(rig, tmp_path))
    mocker.patch.object(rig, "open_bus", RealPorts("lgpio", tmp_path).open_bus)
    assert misreadings_in_a_whole_game(rig) == []


def test_a_second_instance_is_told_that_the_first_holds_the_bus(mocker, tmp_path):
    mocker.patch("smbus2.smbus2.ioctl", ioctl_over(Rig(usual_wirings("lis3mdl")), tmp_path))
    first = Station(usual_wirings("lis3mdl"), RealPorts("lgpio", tmp_path))
    second = Station(usual_wirings("lis3mdl"), RealPorts("lgpio", tmp_path))
    assert "Another companion is running and holds" in str(second.fault("carpet"))
    first.close()
    assert not Station(usual_wirings("lis3mdl"), RealPorts("lgpio", tmp_path)).unopened


def test_a_missing_or_forbidden_bus_names_the_cure(mocker, tmp_path):
    with pytest.raises(HardwareError, match="dtparam=i2c_arm=on"):
        RealPorts("lgpio", tmp_path).open_bus(1)
    mocker.patch("smbus2.smbus2.os.open", side_effect=PermissionError)
    with pytest.raises(HardwareError, match="i2c group"):
        RealPorts("lgpio", tmp_path).open_bus(1)


@pytest.fixture
def on_a_pi(mocker, tmp_path, monkeypatch):
    """Installs a pin library, and forgets afterwards that gpiozero ever saw it."""
    import gpiozero.pins.local

    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    mocker.patch("gpiozero.pins.local.get_pi_revision", return_value=0xA02082)
    mocker.patch.object(gpiozero.pins.local.LocalPiFactory, "pins", {})

    def install(**modules):
        mocker.patch.dict(sys.modules, modules)
        for name in ("rpigpio", "lgpio"):
            sys.modules.pop(f"gpiozero.pins.{name}", None)

    return install


def encoders_on(rig, factory, wire, mocker):
    rig.wirings = usual_wirings("quadrature")
    for spinner, wiring in rig.wirings.items():
        wires = [wire(pin) for pin in wiring.pins]
        rig.clock.encoders.append(
            Encoder(rig.rotors[spinner], wires, 360, rig.faults, Random(spinner))
        )
    mocker.patch.object(rig, "pin_factory", return_value=factory)
    return rig


def test_a_whole_game_through_gpiozeros_real_rpi_gpio_factory(on_a_pi, mocker, monkeypatch):
    gpio, rig, edge_s = FakeGpio(), Rig(NO_SENSORS, 1, STEADY), [0.0]
    on_a_pi(RPi=SimpleNamespace(GPIO=gpio))
    monkeypatch.setattr("gpiozero.pins.local.monotonic", lambda: edge_s[0])

    def wire(pin):
        def drive(level, time_s, heard=True):
            edge_s[0] = time_s
            gpio.wire(pin).drive(level, time_s, heard)

        return SimpleNamespace(drive=drive)

    factory = open_factory("rpigpio")
    assert type(factory).__name__ == "RPiGPIOFactory"
    assert misreadings_in_a_whole_game(encoders_on(rig, factory, wire, mocker)) == []


def test_a_whole_game_through_gpiozeros_real_lgpio_factory(on_a_pi, mocker):
    levels, callbacks, lgpio = {}, {}, mocker.Mock(error=RuntimeError)
    lgpio.configure_mock(SET_PULL_NONE=128, SET_PULL_UP=32, SET_PULL_DOWN=64, BOTH_EDGES=3)
    lgpio.gpio_get_mode = lambda handle, pin: 32
    lgpio.gpio_read = lambda handle, pin: levels.get(pin, 1)
    lgpio.callback = lambda handle, pin, edges, call: callbacks.update({pin: call}) or mocker.Mock()
    on_a_pi(lgpio=lgpio)

    def wire(pin):
        def drive(level, time_s, heard=True):
            levels[pin] = level
            if heard:
                callbacks[pin](0, pin, level, int((time_s + 5000) * 1e9))

        return SimpleNamespace(drive=drive)

    rig = encoders_on(Rig(NO_SENSORS, 1, STEADY), open_factory("lgpio"), wire, mocker)
    assert misreadings_in_a_whole_game(rig) == []


def test_failed_edge_detection_names_lgpio(on_a_pi):
    on_a_pi(RPi=SimpleNamespace(GPIO=FakeGpio(RuntimeError("Failed to add edge detection"))))
    station = Station({"carpet": Wiring("quadrature", pins=(12, 16, 20))}, RealPorts("rpigpio"))
    assert "python3-lgpio" in station.fault("carpet").remedy


def test_an_empty_lgpio_module_is_diagnosed(on_a_pi):
    on_a_pi(lgpio=ModuleType("lgpio"))
    with pytest.raises(HardwareError, match="empty module"):
        open_factory("lgpio")


def test_lgpio_makes_its_fifo_in_a_writable_folder_and_not_where_we_started(
    on_a_pi, tmp_path, monkeypatch
):
    (tmp_path / "library").mkdir()
    (tmp_path / "library/lgpio.py").write_text("open('.lgd-nfy0', 'w').close()")
    monkeypatch.syspath_prepend(tmp_path / "library")
    on_a_pi()
    monkeypatch.chdir("/")
    with pytest.raises(HardwareError):
        open_factory("lgpio")
    assert (tmp_path / ".lgd-nfy0").exists()
    assert Path.cwd() == Path("/")
