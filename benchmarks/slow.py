"""The same as `budgets`, with the companion on an emulated Cortex-A53. It needs Debian and root."""

import hashlib
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

import platformdirs
from packaging.requirements import Requirement

from benchmarks import budgets
from benchmarks.figures import Figure
from benchmarks.real_time.timed_play import TREE

RECIPE = Path(__file__).with_name("real_time") / "stand_in.sh"
A_PI = {"platform_machine": "aarch64", "python_version": "3.11"}
LAST_RELEASE_NEEDS = ["tomlkit>=0.12"]
TARGETS = budgets.Targets("350", "100", "200", "20", "5", "5", "", "", "10", "10")


def stand_in() -> Path:
    """Its Python. It is made once for each set of dependencies."""
    listed = tomllib.loads((TREE / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    wanted = [
        f"{each.name}{each.specifier}"
        for each in map(Requirement, [*listed, *LAST_RELEASE_NEEDS])
        if not each.marker or each.marker.evaluate(A_PI)
    ]
    name = hashlib.sha256(RECIPE.read_bytes() + str(wanted).encode()).hexdigest()[:12]
    python = platformdirs.user_cache_path("magic-carpet-benchmarks") / name / "bin/python3"
    if not python.exists():
        if not shutil.which("mmdebstrap"):
            subprocess.run(
                ["apt-get", "install", "-y", "-qq", "mmdebstrap"], check=True, stdout=sys.stderr
            )
        subprocess.run(
            [RECIPE, python.parents[1], sys.executable, *wanted], check=True, stdout=sys.stderr
        )
    return python


def figures(scale: float) -> Iterator[Figure]:
    return budgets.measure(stand_in(), scale, TARGETS)
