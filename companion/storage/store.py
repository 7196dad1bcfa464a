"""The questions that the companion asks of its database."""

import sqlite3
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from companion.storage.database import Database
from companion.storage.saved import GameSummary, Landings, Reading, SavedGame
from firmware_bridge.live.probe import Report
from firmware_bridge.practice import Source
from firmware_bridge.spin import Sample, Spin, Spinner
from game.wheel import Wheel

KEPT_TRACES = 20


@dataclass(frozen=True)
class KeptSpin:
    spin: Spin
    source: Source
    columns: int


class Store:
    def __init__(self, path: Path | None) -> None:
        self.database = Database(path)

    @classmethod
    def existing(cls, path: Path) -> "Store":
        """For looking: a folder that is not there is not made."""
        return cls(path if path.is_dir() else None)

    def close(self) -> None:
        self.database.close()

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self.database.run(lambda sql: sql.execute(query, values).fetchall(), [])

    def save(self, game: SavedGame) -> None:
        self.database.save(game)
        if game.winner is not None or not game.moves:
            self.database.back_up()

    def game(self, number: int | None = None) -> SavedGame | None:
        """A game by its number, or the latest."""

        def read(sql: sqlite3.Connection) -> SavedGame | None:
            row = sql.execute(
                "SELECT body FROM games WHERE number = ifnull(?, (SELECT max(number) FROM games))",
                [number],
            ).fetchone()
            return msgspec.json.decode(zlib.decompress(row[0]), type=SavedGame) if row else None

        return self.database.run(read, None)

    def summaries(self, most: int) -> list[GameSummary]:
        """The newest first."""
        rows = self._rows(
            "SELECT number, game, started, players, winner, moves FROM games "
            "ORDER BY number DESC LIMIT ?",
            most,
        )
        return [GameSummary(n, g, s, msgspec.json.decode(p), w, m) for n, g, s, p, w, m in rows]

    def preferences(self) -> dict[str, Any]:
        def read(sql: sqlite3.Connection) -> dict[str, Any]:
            row = sql.execute("SELECT value FROM facts WHERE name = 'preferences'").fetchone()
            return msgspec.json.decode(row[0], type=dict[str, Any])

        return self.database.run(read, {})

    def save_preferences(self, preferences: object) -> None:
        text = msgspec.json.encode(preferences).decode()
        self._rows("UPDATE facts SET value = ? WHERE name = 'preferences'", text)

    def add_landing(
        self, game: SavedGame, player: str, reading: Reading, wheel: Wheel[Any], simulated: bool
    ) -> None:
        """Counts the spin behind the game's latest move toward the statistics."""
        spaces = msgspec.json.encode([(str(label), w) for label, w in wheel.spaces]).decode()
        move, space = len(game.moves) - 1, wheel.index_at(reading.angle_deg)

        def write(sql: sqlite3.Connection) -> None:
            sql.execute("INSERT OR IGNORE INTO wheels VALUES (NULL, ?, ?)", [spaces, simulated])
            sql.execute(
                "INSERT INTO landings SELECT NULL, ?, ?, ?, ?, ?, id, ? FROM wheels "
                "WHERE spaces = ? AND simulated = ?",
                [game.uid, move, player, reading.spinner, reading.turns, space, spaces, simulated],
            )

        self.database.run(write, None)

    def retract_landing(self, game: SavedGame, move: int) -> None:
        self._rows("DELETE FROM landings WHERE game = ? AND move = ?", game.uid, move)

    def longest_flights(self) -> list[tuple[str, float]]:
        return self._rows(
            "SELECT player, max(turns) FROM landings WHERE spinner = 'carpet' "
            "GROUP BY player ORDER BY 2 DESC"
        )

    def landings(self, spinner: Spinner) -> Landings | None:
        latest = self._rows(
            "SELECT wheel, spaces FROM landings JOIN wheels ON wheel = wheels.id "
            "WHERE spinner = ? ORDER BY landings.id DESC LIMIT 1",
            spinner,
        )
        if not latest:
            return None
        [(wheel, written)] = latest
        spaces = msgspec.json.decode(written, type=list[tuple[str, float]])
        query = "SELECT space, count(*) FROM landings WHERE spinner = ? AND wheel = ? GROUP BY 1"
        counts = dict(self._rows(query, spinner, wheel))
        return Landings(spinner, spaces, [counts.get(index, 0) for index in range(len(spaces))])

    def keep_trace(self, report: Report) -> None:
        samples = np.array(report.samples, dtype="<f8")
        kept = msgspec.json.encode(KeptSpin(report.spin, report.source, samples.shape[1])).decode()

        def write(sql: sqlite3.Connection) -> None:
            added = sql.execute("INSERT INTO traces VALUES (NULL, ?, ?)", [kept, samples.tobytes()])
            sql.execute("DELETE FROM traces WHERE number <= ? - ?", [added.lastrowid, KEPT_TRACES])

        self.database.run(write, None)

    def kept_spins(self) -> dict[int, KeptSpin]:
        rows = self._rows("SELECT number, spin FROM traces ORDER BY number")
        return {number: msgspec.json.decode(text, type=KeptSpin) for number, text in rows}

    def kept_samples(self, number: int, kept: KeptSpin) -> Sequence[Sample]:
        [(raw,)] = self._rows("SELECT samples FROM traces WHERE number = ?", number)
        return [tuple(row) for row in np.frombuffer(raw, "<f8").reshape(-1, kept.columns).tolist()]
