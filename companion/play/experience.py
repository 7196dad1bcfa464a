"""What each player has met before. It is read from their games, and so is stored nowhere else."""

import copy
from collections import Counter
from contextlib import suppress
from typing import Any, Self

from companion.play.companion import Companion
from companion.play.match import Match
from companion.play.plugin import Game, Lesson
from companion.storage.saved import SavedGame
from game import RuleError

GAMES_REMEMBERED = 6  # a step that has not come up for longer is shown again
FAMILIAR_AFTER = 3

Times = Counter[tuple[str, object]]


class Experience:
    """Counts each player's lessons and kinds of move. One that is `complete` needs no coach."""

    def __init__(
        self, game: Game[Any], earlier: Times, match: Match[Any] | None, complete: bool = False
    ) -> None:
        self._game, self._complete, self._times = game, complete, earlier
        if match and not complete:
            for place in range(len(match.moves)):
                self.gain(match, place)

    def imagined(self) -> Self:
        other = copy.copy(self)
        other._times = self._times.copy()
        return other

    def times(self, player_id: str, kind: object) -> int:
        return FAMILIAR_AFTER if self._complete else self._times[player_id, kind]

    def is_familiar(self, player_id: str, kind: object = None) -> bool:
        """With a kind of move, or else with the game."""
        return self.times(player_id, kind) >= FAMILIAR_AFTER

    def gain(self, match: Match[Any], place: int) -> list[Lesson]:
        """From one move. Gives the lessons that are new to whoever they are for."""
        played, ids = match.played(place), match.ids
        mover = ids[played.events[0].player]
        self._times.update([(mover, type(played.move)), (mover, None)])
        fresh = []
        for lesson in self._game.lessons(played):
            emblems = {lesson.emblem or 0, *lesson.also_for}
            learners = [ids[played.emblems.index(emblem)] for emblem in emblems]
            if not all(self.times(learner, lesson.name) for learner in learners):
                fresh.append(lesson)
            self._times.update((learner, lesson.name) for learner in learners)
        return fresh


def earlier_times(companion: Companion, game: Game[Any], other_than: str = "") -> Times:
    """Each game is played through once for what it taught, and again only if it has changed."""
    listings, known = reversed(companion.store.games.listings()), companion.taught_by_games
    played = [each for each in listings if each.summary.game == game.name and each.summary.moves]
    companion.taught_by_games = {
        key: known.get(key) or _taught_by(companion.store.game(each.summary.number), game)
        for each in played[:GAMES_REMEMBERED]
        if each.uid != other_than
        for key in [(each.uid, each.entries)]
    }
    return sum(companion.taught_by_games.values(), Times())


def _taught_by(saved: SavedGame | None, game: Game[Any]) -> Times:
    with suppress(RuleError):
        if saved:
            return Experience(game, Times(), Match(saved, lambda _: None))._times
    return Times()
