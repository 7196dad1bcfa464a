"""The emulators are as strict as the real chips."""

import pytest

from hw_sim.bus import ChipAbuseError
from hw_sim.rig import Rig, usual_wirings


def bus_with(sensor, **options):
    rig = Rig(usual_wirings(sensor, **options))
    rig.clock.sleep(0.1)
    return rig, rig.buses[1]


def test_the_as5600_refuses_burn_and_invalid_registers_and_has_undocumented_status_bits():
    _, bus = bus_with("as5600")
    with pytest.raises(ChipAbuseError):
        bus.transfer(0x36, b"\xff\x80")
    with pytest.raises(OSError, match="Remote I/O"):
        bus.transfer(0x36, b"\x10", 1)
    assert bus.transfer(0x36, b"\x0b", 1) == b"\x67"


def test_the_as5600s_angle_register_repeats_and_its_conf_is_lost_with_the_power():
    rig, bus = bus_with("as5600")
    reply = bus.transfer(0x36, b"\x0c", 4)
    assert reply[:2] == reply[2:]
    bus.transfer(0x36, b"\x07\x43\x00")
    rig.angle_chips["carpet"].power_up()
    rig.clock.sleep(0.011)
    assert bus.transfer(0x36, b"\x07", 1) == b"\x40"


def test_the_mux_starts_with_no_channel_joined():
    _, bus = bus_with("as5600", mux=True)
    with pytest.raises(OSError, match="Remote I/O"):
        bus.transfer(0x36, b"\x0b", 1)
    bus.transfer(0x70, b"\x02")
    assert bus.transfer(0x36, b"\x0b", 1) == b"\x67"


def test_the_lis3mdl_starts_switched_off():
    _, bus = bus_with("lis3mdl")
    assert bus.transfer(0x1C, b"\x0f", 1) == b"\x3d"
    assert bus.transfer(0x1C, b"\xa7", 7) == bytes(7)


def test_the_mlx90393_flags_a_sample_read_twice_and_registers_in_burst_and_refuses_store():
    rig, bus = bus_with("mlx90393")
    bus.transfer(0x18, b"\x60\x00\x14\x08", 1)
    bus.transfer(0x18, b"\x1e", 1)
    rig.clock.sleep(0.008)
    assert bus.transfer(0x18, b"\x4e", 7)[0] == 0x82
    assert bus.transfer(0x18, b"\x4e", 7)[0] & 0x10
    assert bus.transfer(0x18, b"\x50\x00", 3)[0] & 0x10
    with pytest.raises(ChipAbuseError):
        bus.transfer(0x18, b"\xe0", 1)
