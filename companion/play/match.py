"""A game in progress: its log of moves, folded into states, and saved at every change."""

from collections.abc import Callable
from random import Random
from typing import Any, Generic

from companion.files.record import rules_for
from companion.play.page import News
from companion.storage.saved import Reading, SavedGame
from companion.text import short_name
from game.engine import Event, Line, Rules, StateT


class Match(Generic[StateT]):
    """`states[n]` is the table before move n. Every change is saved before its method returns."""

    def __init__(self, saved: SavedGame, save: Callable[[SavedGame], None]) -> None:
        self.saved = saved
        self.rules: Rules[StateT, Any] = rules_for(saved.header)
        self.states = [self.rules.read_header(saved.header)]
        self.events: list[tuple[Event, ...]] = [()]
        self.names = [short_name(name) for name in self.state.players]
        self.emblems: list[int] = saved.header["emblems"]
        self.news: News | None = None
        self.why = ""
        self.void_spins = 0
        self.last_void: Reading | None = None
        self.told_blind: set[str] = set()
        self._save = save
        for line in saved.moves:
            self._fold(line)

    @property
    def state(self) -> StateT:
        return self.states[-1]

    def _fold(self, line: Line) -> None:
        state, events = self.rules.apply(self.state, self.rules.read_move(line))
        self.states.append(state)
        self.events.append(events)

    def _unfold(self, keep: int) -> list[dict[str, Any]]:
        dropped = self.saved.moves[keep:]
        del self.saved.moves[keep:], self.states[keep + 1 :], self.events[keep + 1 :]
        return dropped

    def save(self) -> None:
        self.saved.winner, self.saved.latched = self.state.winner, None
        self.void_spins, self.last_void = 0, None
        self._save(self.saved)

    def play(self, line: Line, instead_of: int | None = None) -> None:
        """Make a move, or put one in the place of move `instead_of` and all that followed it."""
        if instead_of is not None:
            self._unfold(instead_of)
        self._fold(line)
        self.saved.moves.append(dict(line))
        self.saved.undone.clear()
        self.save()

    def latch(self, reading: Reading | None) -> None:
        """Keep a fair spin that needs a question, so that a power cut cannot spin it again."""
        self.saved.latched = reading
        self._save(self.saved)

    def rewind(self, keep: int) -> None:
        self.saved.undone += reversed(self._unfold(keep))
        self.save()

    def redo(self) -> None:
        self._fold(self.saved.undone[-1])
        self.saved.moves.append(self.saved.undone.pop())
        self.save()

    def chance(self, *what: object) -> Random:
        """The same chance for the same question, however often it is undone or restarted."""
        return Random(" ".join(map(str, (self.saved.secret, *what))))
