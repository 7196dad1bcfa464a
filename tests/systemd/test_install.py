import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from companion.files.settings import PANEL_PINS, load_settings

SYSTEMD = Path(__file__).parents[2] / "systemd"
FRESH_CONFIG = "dtparam=audio=on\n[pi5]\ndtoverlay=nospi10\n"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the installer is for Linux")


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "scratch root"
    for name, text in {
        "boot/firmware/config.txt": FRESH_CONFIG,
        "etc/group": "i2c:x:1:\nvideo:x:2:\n",
    }.items():
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text(text)
    return root


def install(root, *flags, check=True):
    result = subprocess.run(
        [SYSTEMD / "install.sh", "--root", root, *flags],
        capture_output=True,
        text=True,
        check=check,
    )
    return result.stdout + result.stderr


def files(root):
    return {
        str(path.relative_to(root)): path.read_text() for path in root.rglob("*") if path.is_file()
    }


def test_a_dry_run_changes_nothing(root):
    before = sorted(root.rglob("*")), files(root)
    told = install(root, "--dry-run")
    assert (sorted(root.rglob("*")), files(root)) == before
    for step in (
        "python3-lgpio",
        "--system-site-packages",
        "useradd --system",
        "usermod -aG i2c",
        "config.txt",
    ):
        assert step in told
    assert "usermod -aG gpio" not in told


def test_installing_again_changes_nothing_and_keeps_the_screen(root):
    install(root, "--screen", "ili9341")
    first = files(root)
    install(root)
    assert files(root) == first
    config = first["boot/firmware/config.txt"]
    assert "[all]\ndtparam=i2c_arm=on\ndtparam=i2c_arm_baudrate=400000\n" in config
    assert {
        int(pin) for pin in re.findall(r"(?:_pin|penirq)=(\d+)", config)
    } == PANEL_PINS.keys() - range(7, 12)
    assert first["boot/firmware/config.txt.original"] == FRESH_CONFIG
    assert load_settings(root / "etc/magic-carpet/settings.toml").screen.output == "framebuffer"


@pytest.mark.parametrize("screen_table", ["", '[Screen]\r\nrotate = 90\r\noutput = "sdl"\r\n'])
def test_a_new_screen_changes_one_setting(root, screen_table):
    install(root)
    (path := root / "etc/magic-carpet/settings.toml").write_text(
        f'names = ["Zoë"]\n{screen_table}[gpio]\nok = 5'
    )
    install(root, "--screen", "st7789")
    settings = load_settings(path)
    assert (settings.names, settings.gpio.ok, settings.screen.output) == (
        ("Zoë",),
        5,
        "framebuffer",
    )
    assert files(root)["boot/firmware/config.txt"].count("dtoverlay=fbtft") == 1


def test_uninstalling_keeps_the_familys_data(root):
    install(root, "--screen", "st7789")
    (root / "var/lib/magic-carpet").mkdir(parents=True)
    (root / "var/lib/magic-carpet/games.sqlite3").write_text("precious")
    install(root, "--uninstall")
    left = files(root)
    assert left["boot/firmware/config.txt"] == FRESH_CONFIG
    assert left["var/lib/magic-carpet/games.sqlite3"] == "precious"
    assert "etc/magic-carpet/settings.toml" in left
    assert not [name for name in left if name.endswith((".service", ".conf"))]


def test_mistakes_are_refused(root):
    assert "no screen is called oled" in install(root, "--screen", "oled", check=False)
    assert "Raspberry Pi OS" in install(root / "etc", check=False)


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_the_unit_is_clean_and_well_sandboxed(tmp_path):
    text = (SYSTEMD / "magic-carpet.service").read_text()
    (unit := tmp_path / "magic-carpet.service").write_text(
        text.replace("/opt/magic-carpet/venv/bin/magic-carpet", "/bin/true")
    )
    verify = subprocess.run(
        ["systemd-analyze", "verify", unit], capture_output=True, text=True, check=True
    )
    assert verify.stdout + verify.stderr == ""
    security = subprocess.check_output(
        ["systemd-analyze", "security", "--offline=true", unit], text=True
    )
    assert float(re.search(r"exposure level for \S+ ([\d.]+)", security)[1]) <= 2.0


def test_the_unit_never_gives_up_and_avoids_the_settings_that_hide_devices():
    lines = (SYSTEMD / "magic-carpet.service").read_text().splitlines()
    unit = dict(line.split("=", 1) for line in lines if re.match(r"\w+=", line))
    assert (unit["Type"], unit["Restart"], unit["StartLimitIntervalSec"]) == (
        "notify",
        "always",
        "0",
    )
    assert not unit.keys() & {"PrivateDevices", "ProtectClock", "ProcSubset", "PrivateUsers"}
    assert "AF_UNIX" in unit["RestrictAddressFamilies"]
