"""The database's files: opening them safely, backing them up, and setting damaged ones aside."""

import itertools
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from companion.errors import CompanionError
from companion.files.plain import replace_file
from companion.storage.saved import SavedGame
from companion.storage.schema import DATABASE_FORMAT, format_of, migrate, saves_in

SQLITE_MAGIC = b"SQLite format 3\0"
CHECKED_AT_START_BYTES = 2_000_000  # a larger file is checked in the background, by the backup
CHECKPOINT_PAGES = 200
SMALL_CACHE = "PRAGMA cache_size = -200"  # kB; the system caches the file anyway
BUSY_TIMEOUT_S = 2.0
SHARED_WITH_GROUP = 0o660  # the service and whoever logs in over SSH both write here
UNWRITABLE_CODES = {
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
}


class Mirror(msgspec.Struct):
    """A second copy of the latest game. SQLite drops a damaged WAL's tail without a word."""

    format: int
    saves: int
    game: SavedGame


def is_unwritable(error: Exception) -> bool:
    """Whether the disk is full, read-only or busy, as opposed to the file being damaged."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, OSError) or code in UNWRITABLE_CODES


def memory_database() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:")
    migrate(connection)
    return connection


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = path / "games.sqlite3"
        self.backup = path / "games.backup.sqlite3"
        self.mirror = path / "latest-game.json"
        self.lock = path / "games.lock"
        self._wal = path / "games.sqlite3-wal"
        self._found_wal = b""

    def refuse_newer(self) -> None:
        """Reads the header itself, because merely opening a database can change its files."""
        with suppress(OSError), self.database.open("rb") as file:
            header = file.read(64)
            version = int.from_bytes(header[60:])
            if header.startswith(SQLITE_MAGIC) and DATABASE_FORMAT < version < 10_000:
                raise self._newer(version)

    def _newer(self, version: int) -> CompanionError:
        return CompanionError(
            f"{self.database} has format {version}, from a newer version, and was left "
            "untouched; upgrade the companion or pass another --data-dir"
        )

    def connect(self) -> sqlite3.Connection:
        self.path.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            self._found_wal = self._wal.read_bytes()
        if self._found_wal and self.database.exists():
            with closing(self._read_only()) as reader:
                if (version := format_of(reader)) > DATABASE_FORMAT:
                    raise self._newer(version)
        if not self.database.exists() or not self.database.stat().st_size:
            if self.backup.exists() or self._found_wal:
                raise sqlite3.DatabaseError("the database is missing or empty")
            self.database.touch()
            self.database.chmod(SHARED_WITH_GROUP)
        connection = sqlite3.connect(self.database, timeout=BUSY_TIMEOUT_S)
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute(SMALL_CACHE)
            connection.execute(f"PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES}")
            migrate(connection)
            saves_in(connection)
            if self.database.stat().st_size < CHECKED_AT_START_BYTES:
                _check(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _read_only(self, flags: str = "") -> sqlite3.Connection:
        return sqlite3.connect(f"{self.database.absolute().as_uri()}?mode=ro{flags}", uri=True)

    def is_in_use(self) -> bool:
        try:
            if self.lock.exists():
                with FileLock(self.lock, timeout=0, mode=SHARED_WITH_GROUP):
                    pass
        except OSError as error:
            return isinstance(error, Timeout)
        return False

    def damage(self) -> str | None:
        """What is wrong with the database, if anything. Raises CompanionError for a newer one."""
        self.refuse_newer()
        try:
            if self.database.exists():
                with closing(self._read_only()) as reader:
                    _check(reader)
        except sqlite3.DatabaseError as error:
            return None if is_unwritable(error) else str(error)
        return None

    def copy_to_memory(self) -> sqlite3.Connection:
        """For a disk that takes no writes: as much of the database as can still be read."""
        for flags in ("", "&immutable=1"):
            memory = sqlite3.connect(":memory:")
            with suppress(sqlite3.Error), closing(self._read_only(flags)) as source:
                saves_in(source)
                source.backup(memory)
                migrate(memory)
                return memory
            memory.close()
        return memory_database()

    def set_aside(self, keep_using: bool) -> Path:
        """Copies the files as they were found into a new folder. Nothing there is ever deleted."""
        folders = (self.path / f"damaged-{number}" for number in itertools.count(1))
        aside = next(folder for folder in folders if not folder.exists())
        aside.mkdir()
        if self._found_wal:
            (aside / f"{self._wal.name}.as-found").write_bytes(self._found_wal)
        for file in self.path.glob(f"{self.database.name}*"):
            (shutil.copyfile if keep_using else Path.rename)(file, aside / file.name)
        self._found_wal = b""
        return aside

    def restore_backup(self, aside: Path) -> None:
        try:
            if self.backup.exists():
                with closing(sqlite3.connect(self.backup)) as backup:
                    _check(backup)
                replace_file(self.database, self.backup.read_bytes())
                self.database.chmod(SHARED_WITH_GROUP)
        except sqlite3.DatabaseError:
            self.backup.rename(aside / self.backup.name)

    def back_up(self) -> None:
        """The old backup stays until the new one has been checked."""
        draft = self.backup.with_suffix(".new")
        for leftover in self.path.glob(f"{draft.name}*"):
            leftover.unlink()
        with closing(self._read_only()) as source, closing(sqlite3.connect(draft)) as copy:
            source.execute(SMALL_CACHE)
            copy.execute(SMALL_CACHE)
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            _check(copy)
        draft.replace(self.backup)

    def read_mirror(self) -> Mirror | None:
        try:
            return msgspec.json.decode(self.mirror.read_bytes(), type=Mirror)
        except (OSError, ValueError):
            return None

    def write_mirror(self, saves: int, game: SavedGame) -> None:
        with suppress(OSError):  # the database has the move already
            content = msgspec.json.encode(Mirror(DATABASE_FORMAT, saves, game))
            replace_file(self.mirror, content, durable=False)


def _check(connection: sqlite3.Connection) -> None:
    if (result := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(result)
    saves_in(connection)
