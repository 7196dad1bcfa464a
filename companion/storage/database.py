"""A connection that outlives damage and a full disk, and says what happened."""

import sqlite3
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from filelock import FileLock, Timeout

from companion.errors import CompanionError
from companion.storage.folder import SHARED_WITH_GROUP, Folder, is_unwritable, memory_database
from companion.storage.saved import SavedGame
from companion.storage.schema import saves_in

T = TypeVar("T")
Trouble = Literal["recovered", "unwritable"]
FAILURES = (sqlite3.DatabaseError, OSError, zlib.error, msgspec.DecodeError, UnicodeDecodeError)


def write_game(connection: sqlite3.Connection, game: SavedGame) -> int:
    connection.execute(
        """INSERT INTO games (uid, game, started, players, winner, moves, body)
        VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (uid) DO UPDATE
        SET winner = excluded.winner, moves = excluded.moves, body = excluded.body""",
        (
            game.uid,
            game.header["game"],
            game.started,
            msgspec.json.encode(game.header["players"]).decode(),
            game.winner,
            len(game.moves),
            zlib.compress(msgspec.json.encode(game)),
        ),
    )
    connection.execute("UPDATE facts SET value = value + 1 WHERE name = 'saves'")
    return saves_in(connection)


class Database:
    """Without a folder it lives in memory. Only the process that holds the lock repairs files."""

    def __init__(self, path: Path | None) -> None:
        self.troubles: list[Trouble] = []
        self.set_aside: Path | None = None
        self.shared = False
        self._folder = Folder(path) if path else None
        self._lock: FileLock | None = None
        self._backup: threading.Thread | None = None
        self._found_damaged = self._warned = False
        self._connection = self._open(self._folder) if self._folder else memory_database()
        self._catch_up()

    def _open(self, folder: Folder) -> sqlite3.Connection:
        folder.refuse_newer()
        try:
            folder.path.mkdir(parents=True, exist_ok=True)
            self._lock = FileLock(folder.lock, mode=SHARED_WITH_GROUP)
            self._lock.acquire(timeout=0)
        except Timeout:
            self.shared = True
        except OSError:
            self._lock = None
        try:
            return folder.connect()
        except FAILURES as error:
            return self._fall_back(folder) if is_unwritable(error) else self._recover(folder)

    def _fall_back(self, folder: Folder) -> sqlite3.Connection:
        self._warn_unwritable()
        return folder.copy_to_memory()

    def _recover(self, folder: Folder) -> sqlite3.Connection:
        if self.shared:
            raise CompanionError(
                f"{folder.database} is damaged and in use; restart the companion to repair it"
            )
        self.troubles.append("recovered")
        self._found_damaged = False
        try:
            self.set_aside = folder.set_aside(keep_using=False)
            folder.restore_backup(self.set_aside)
            return folder.connect()
        except FAILURES:
            return self._fall_back(folder)

    def _catch_up(self) -> None:
        """Puts back the latest game if the database has lost some of its moves."""
        mirror = self._folder.read_mirror() if self._folder and not self.shared else None
        if not self._folder or not mirror or mirror.saves <= saves_in(self._connection):
            return
        with suppress(*FAILURES):
            if not self.troubles:
                self.troubles.append("recovered")
                self.set_aside = self._folder.set_aside(keep_using=True)
            with self._connection as connection:
                write_game(connection, mirror.game)
                connection.execute(
                    "UPDATE facts SET value = ? WHERE name = 'saves'", [mirror.saves]
                )

    def _warn_unwritable(self) -> None:
        if not self._warned:
            self.troubles.append("unwritable")
        self._warned = True

    def run(self, work: Callable[[sqlite3.Connection], T], otherwise: T) -> T:
        """One transaction. Damage is repaired and the work done again; it never raises for that."""
        for _ in range(2):
            try:
                if self._found_damaged:
                    raise sqlite3.DatabaseError("the backup found damage")
                with self._connection as connection:
                    return work(connection)
            except FAILURES as error:
                if is_unwritable(error) or not self._folder:
                    self._warn_unwritable()
                    break
                self._finish_backup()
                self._connection.close()
                self._connection = self._recover(self._folder)
                self._catch_up()
        return otherwise

    def save(self, game: SavedGame) -> None:
        """The whole game is written each time, so one save that succeeds makes up for all."""
        saves = self.run(lambda connection: write_game(connection, game), None)
        if self._folder and saves is not None:
            self._folder.write_mirror(saves, game)

    def back_up(self) -> None:
        """In the background, since a long history takes a while to copy."""
        if self._folder and not self.shared and not (self._backup and self._backup.is_alive()):
            self._backup = threading.Thread(
                target=self._back_up, args=[self._folder], name="backup"
            )
            self._backup.start()

    def _back_up(self, folder: Folder) -> None:
        try:
            folder.back_up()
        except FAILURES as error:
            self._found_damaged = not is_unwritable(error)

    def _finish_backup(self) -> None:
        if self._backup:
            self._backup.join()

    def close(self) -> None:
        self._finish_backup()
        self._connection.close()
        if self._lock:
            self._lock.release()
