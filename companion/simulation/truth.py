"""Compares each reading that is played with where the simulated spinner truly lies."""

from companion.games.catalogue import GAMES
from companion.play.table import Table
from companion.simulation.virtual_table import VirtualTable
from companion.storage.saved import SavedGame
from firmware_bridge.spin import wrap_deg
from game.engine import Line


class Witness:
    """`misread` holds the moves that the truth would have played differently."""

    def __init__(self, table: Table, virtual: VirtualTable) -> None:
        self.readings = self.questions = 0
        self.worst_deg = 0.0
        self.misread: list[Line] = []
        self._table, self._virtual = table, virtual
        self._last: Line | None = None
        table.when_saved = self._check

    def _check(self, game: SavedGame) -> None:
        match, line = self._table.match, game.moves[-1] if game.moves else None
        self.questions += game.latched is not None
        if not match or not line or line is self._last or line.get("by") not in ("sensor", "asked"):
            return
        self._last, before = line, match.states[-2]
        call = GAMES[match.rules.name].spin_call(self._table, match, before)
        if call is None or call.spinner is None:
            return
        true_deg = self._virtual.true_deg(call.spinner)
        self.readings += 1
        self.worst_deg = max(self.worst_deg, abs(wrap_deg(line["angle"] - true_deg)))
        [truth] = call.outcomes(true_deg, 0.0)
        played = match.rules.summary(match.state)
        if truth.line is None or played != match.rules.summary(
            match.rules.apply(before, match.rules.read_move(truth.line))[0]
        ):
            self.misread.append({**line, "true_angle": true_deg})
