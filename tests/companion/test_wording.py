import re
from pathlib import Path

import polib
import pytest

from companion.errors import CompanionError
from companion.wording import ENGLISH, Wording

ROOT = Path(__file__).parents[2]
KEYS = {entry.msgid for entry in polib.pofile(str(ENGLISH))}


def found(package, pattern):
    sources = (path.read_text("utf-8") for path in (ROOT / package).rglob("*.py"))
    return {match for source in sources for match in re.findall(pattern, source)}


@pytest.mark.parametrize(
    ("package", "pattern", "prefixes"),
    [
        ("companion", r'say\(\s*"([\w.]+)"(?! \+)', [""]),
        ("companion", r'option\(table, [\w"]+, "([\w.]+)"', [""]),
        ("game", r'Event\("(\w+)"', ["event.", "why."]),
        ("firmware_bridge", r'HardwareError\(\s*"(\w+)"', ["fault."]),
        ("firmware_bridge", r'PracticeError\(\s*"(\w+)"', ["practice."]),
        (
            "firmware_bridge",
            r'"(?:interfered|hand_guided|unreadable)", (?:reason=)?"(?!hand_|unre|unfin)(\w+)"',
            ["why.void."],
        ),
    ],
)
def test_every_key_in_the_code_is_in_the_catalogue(package, pattern, prefixes):
    wanted = {prefix + key for key in found(package, pattern) for prefix in prefixes}
    assert wanted
    assert wanted - KEYS == set()


def test_a_translation_falls_back_to_english_and_a_wrong_placeholder_is_refused(tmp_path):
    (path := tmp_path / "fr.po").write_text(
        'msgid "win.title"\nmsgstr "{name} a gagné !"', "utf-8-sig"
    )
    say = Wording(path)
    assert (say("win.title", name="Zoë"), say("has.wishes", name="Zoë", n=1)) == (
        "Zoë a gagné !",
        "Zoë has one Wish.",
    )
    path.write_text('msgid "win.title"\nmsgstr "{nom} !"')
    with pytest.raises(CompanionError, match="nom"):
        Wording(path)
