"""What each player has met before. It is read from their games, and so is stored nowhere else."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Self

from companion.play.match import Match
from companion.play.plugin import Game, Lesson
from companion.storage.store import Store
from game import RuleError

GAMES_REMEMBERED = 6  # a step that has not come up for longer is shown again
FAMILIAR_AFTER = 3


class Experience:
    """Counts each player's lessons and kinds of move. One that is `complete` needs no coach."""

    def __init__(
        self, game: Game[Any], matches: Iterable[Match[Any]], complete: bool = False
    ) -> None:
        self._game, self._complete = game, complete
        self._times: Counter[tuple[str, object]] = Counter()
        for match in () if complete else matches:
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


def earlier_matches(store: Store, game: str, other_than: str = "") -> Iterator[Match[Any]]:
    played = [each for each in store.summaries() if each.game == game and each.moves]
    for summary in played[:GAMES_REMEMBERED]:
        if (saved := store.game(summary.number)) and saved.uid != other_than:
            with suppress(RuleError):
                yield Match(saved, store.save)
