import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest

from benchmarks.kills import kill_once
from companion.errors import CompanionError
from companion.storage.saved import SavedGame
from companion.storage.store import KEPT_TRACES, Store
from tests.family import Family

HEADER = {
    "format": 1,
    "game": "carpet",
    "players": ["A", "'; DROP TABLE games; --"],
    "hands": [[1], [2]],
    "emblems": [0, 1],
}


def game(uid, moves, started="2026-01-01", winner=None):
    return SavedGame(uid, HEADER, 1, started, [{"lamp": "genie"}] * moves, winner=winner)


@pytest.fixture
def after_a_power_cut(tmp_path):
    """The files of a store that was never closed: one game finished, and one at move 30."""
    with closing(Store(tmp_path / "live")) as store:
        store.save(game("first", 3, winner=0))
    with closing(Store(tmp_path / "live")) as store:
        for moves in range(1, 31):
            store.save(game("second", moves))
        shutil.copytree(tmp_path / "live", tmp_path / "cut", ignore=shutil.ignore_patterns("*-shm"))
    return tmp_path / "cut"


def cut_short(content, rng):
    return content[: rng.randrange(len(content) // 2)]


def scribbled(content, rng):
    at = rng.randrange(len(content) // 2)
    return content[:at] + rng.randbytes(6000) + content[at + 6000 :]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("damage", [cut_short, scribbled, lambda content, rng: b""])
@pytest.mark.parametrize("name", ["games.sqlite3", "games.sqlite3-wal"])
def test_a_damaged_file_is_set_aside_and_every_move_is_still_there(
    after_a_power_cut, name, damage, seed
):
    file = after_a_power_cut / name
    file.write_bytes(bad := damage(file.read_bytes(), Random(seed)))
    family = Family(after_a_power_cut, sensor=None)
    store = family.table.store
    assert store.game() == game("second", 30)
    assert store.game(1) == game("first", 3, winner=0)
    if store.database.set_aside:
        assert "damaged" in family.page.body
        assert (
            not bad
            or name.endswith("3")
            or bad in [kept.read_bytes() for kept in store.database.set_aside.iterdir()]
        )
    else:
        assert name == "games.sqlite3", "only pages that the WAL replaces can be damaged harmlessly"


def test_a_ruined_database_is_kept_as_it_was_found(tmp_path):
    with closing(Store(tmp_path)) as store:
        store.save(game("first", 3, winner=0))
    (tmp_path / "games.sqlite3").write_bytes(b"not a database" * 99)
    assert Store(tmp_path).game() == game("first", 3, winner=0)
    assert (tmp_path / "damaged-1/games.sqlite3").read_bytes() == b"not a database" * 99


@pytest.mark.parametrize("pragma", ["query_only = ON", "max_page_count = 1"])
def test_a_read_only_or_full_disk_lets_play_go_on_with_one_warning(tmp_path, pragma):
    family = Family(tmp_path).sit_down(padding=Random(0).randbytes(1500).hex())
    connection = family.table.store.database._connection
    connection.execute(f"PRAGMA {pragma}")
    family.lamp("genie")
    family.lamp("genie")
    assert "cannot save" in family.page.body
    family.press("ok")
    family.lamp("genie")
    assert (family.page.name, len(family.moves) >= 2) == ("spin", True)
    connection.executescript("PRAGMA query_only = OFF; PRAGMA max_page_count = 99999")
    family.lamp("genie")
    assert family.restarted().table.store.game().moves == family.moves


def test_a_folder_that_cannot_be_made_lets_play_go_on(tmp_path):
    (tmp_path / "file").touch()
    family = Family(tmp_path / "file/data", sensor=None)
    assert "cannot save" in family.page.body
    family.choose(True, "new", "carpet", 2, 0, 4, "dealt", "genie")
    assert family.state.genie == 0


def test_a_clock_that_jumps_backwards_reorders_nothing():
    store = Store(None)
    store.save(game("earlier", 1, "2026-06-01"))
    store.save(game("later", 2, "1970-01-01"))
    assert store.game().uid == "later"
    assert [summary.moves for summary in store.summaries(5)] == [2, 1]


def test_data_from_a_newer_version_is_refused_untouched(tmp_path):
    Store(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "games.sqlite3")) as connection:
        connection.execute("PRAGMA user_version = 2")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(CompanionError, match="newer version"):
        Store(tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_every_commit_is_synced(tmp_path):
    connection = Store(tmp_path).database._connection
    assert [
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("journal_mode", "synchronous")
    ] == ["wal", 2]


def test_only_recent_traces_are_kept():
    family = Family().sit_down()
    for _ in range(KEPT_TRACES + 3):
        family.spin("carpet", 1.2)
    assert list(family.table.store.kept_spins()) == list(range(4, KEPT_TRACES + 4))


@pytest.mark.parametrize("seed", range(4))
def test_every_announced_move_outlives_a_kill(tmp_path, seed):
    assert kill_once(tmp_path, seed).lost == 0
