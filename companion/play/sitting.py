"""The family at one game: making a move, and telling it."""

import copy
import math
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from companion.art.symbols import icon
from companion.dialogue.page import UNDONE, Age, News, Page
from companion.play import telling
from companion.play.companion import Companion
from companion.play.experience import Experience, Times, earlier_times
from companion.play.match import PENDING, Match, Played
from companion.play.plugin import Fact, Game, Lesson, Manner, SpinCall
from companion.storage.saved import Reading
from companion.wording import Phrase, Words, say
from firmware_bridge.spin import Spinner
from game import RuleError
from game.engine import Line, Position, present

EARLY_START_S = 0.4  # a quick child flicks as the other spinner stops, before the screen says so
GIVEN = "companion"
GROWN_UPS_MOVES = ("fix", "skip", "leave", "house_rules")

Telling = Generator[News, object, None]
"""A flow that asks nothing, so that a command can run it too."""


def experience_of(
    companion: Companion, game: Game[Any], coached: bool, match: Match[Any] | None = None
) -> Experience:
    """In a `coached` game everyone is new to it."""
    coach = "every_game" if coached else companion.choices.rules.coach
    uid = match.saved.uid if match else ""
    earlier = earlier_times(companion, game, uid) if coach == "newcomers" else Times()
    return Experience(game, earlier, match, complete=coach == "never")


@dataclass
class Tries:
    """The void spins since the last move. `latest` is None if it could not be read.

    One `is_shown` if any spin at all has been turned down since that move.
    """

    count: int = 0
    latest: Reading | None = None
    is_shown: bool = False


@dataclass(frozen=True)
class ShownSpin:
    """The spin that a correction is about. `place` is its place among the moves, or would be.

    It has no `call` if it is kept for later, and `spun` is as in its move's notes.
    """

    place: int
    fate: Literal["played", "waiting", "refused", "undone"]
    words: Phrase
    call: SpinCall | None
    spun: float | None


class Sitting:
    """It holds only what a power cut may take.

    `why` explains the last call, and `lessons` wait to be shown. A spin that began before
    `counts_from_s` does not count, and any that began before `noticed_s` has been spoken of.
    `interruptions` counts the changes that have outdated the turn's question.
    """

    def __init__(self, companion: Companion, game: Game[Any], match: Match[Any]) -> None:
        self.companion, self.game, self.match = companion, game, match
        self.why: Words = ""
        self.tries = Tries()
        self.told_blind: set[Spinner] = set()
        self.lessons: deque[Lesson] = deque()
        self.experience = experience_of(
            companion, game, match.saved.header.get("coached", False), match
        )
        self.counts_from_s = self.noticed_s = -math.inf
        self.interruptions = self.spins_heard = 0
        self.is_over = False
        self.record_turns = companion.store.longest_flight()
        self.take_up_names()

    def imagined(self) -> Self:
        """A copy to `play` moves on, which changes nothing real."""
        other = copy.copy(self)
        other.match, other.experience = self.match.imagined(), self.experience.imagined()
        other.lessons = self.lessons.copy()
        return other

    @property
    def stamp(self) -> str:
        """Names the game as it is now, with the spin that is shown."""
        return f"{self.match.saved.uid}/{self.match.stamp}-{self.spins_heard}-{self.interruptions}"

    def interrupt(self) -> None:
        """The turn asks its question anew. A spin that is under way still counts."""
        self.interruptions += 1
        self.companion.chores.append(self._look_up_record)

    def _look_up_record(self) -> None:
        self.record_turns = self.companion.store.longest_flight()

    def take_up_names(self) -> None:
        choices = self.companion.choices
        self.players = choices.players_in(self.match.saved.header)
        self.match.names[:] = choices.called(self.players)

    def logged_rules(self) -> Mapping[str, object]:
        state = self.match.state
        return self.game.logged_rules(state) if state.winner is None else {}

    def take_up_rules(self, names: Sequence[str]) -> Telling:
        """A logged rule is this game's, as Undo leaves it. The next game begins with it too."""
        match, logged, rule = self.match, self.logged_rules(), self.companion.choices.rule
        if match.state.winner is None:
            match.saved.corrections += 1
            match.save()
        if (
            wanted := {name: rule(name) if name in names else logged[name] for name in logged}
        ) != logged:
            yield from self.play(self.game.rules_move(wanted))
            self.interrupt()

    def easy_turns(self, player: int) -> float:
        allowance = self.companion.choices.allowance
        hands = self.players[self.match.helper(player)]
        return float(allowance("easy_turns", hands, self.match.saved.uid))

    def count_spins_from_now(self, grace_s: float = EARLY_START_S) -> None:
        now_s = self.companion.spinners.station.clock.now()
        self.counts_from_s = max(self.counts_from_s, now_s - grace_s)

    def page(self, name: str = "", title: Words = "") -> Page:
        page = self.game.page(self.match, self.companion.spinners.calibration.layout)
        return replace(page, name=name, title=title)

    def call(self, before_move: int = -1) -> SpinCall | None:
        layout, rules = self.companion.spinners.calibration.layout, self.companion.choices.rules
        return self.game.spin_call(self.match, self.match.states[before_move], layout, rules)

    def shown_spin(self, even_ahead: bool = True) -> ShownSpin | None:
        """The latest, whatever became of it. `even_ahead` takes in one that is kept for later."""
        match, call, now = self.match, self.call(), len(self.match.moves)
        undone = match.saved.undone[-1] if match.saved.undone else {}
        if match.pending and (call or even_ahead):
            _, player = match.rules.next_spin(match.state) or (None, match.state.turn)
            words = say(f"spin.of.{match.pending.spinner}", name=match.names[player])
            return ShownSpin(now, "waiting", words, call, match.pending.spun)
        if call and (self.tries.is_shown or (undone and self._is_spin(undone))):
            words, latest = self._spin_of(call, now), self.tries.latest
            if self.tries.is_shown:
                return ShownSpin(now, "refused", words, call, latest.spun if latest else None)
            return ShownSpin(now, "undone", words, call, undone.get("spun"))
        if (place := match.last_spin()) is None or not (call := self.call(place)):
            return None
        words = self._spin_of(call, place)
        return ShownSpin(place, "played", words, call, match.saved.moves[place].get("spun"))

    def _is_spin(self, undone: Line) -> bool:
        rules = self.match.rules
        try:
            return PENDING in undone or isinstance(rules.read_move(undone), rules.spins)
        except RuleError:  # it was taken back because the rules refuse it
            return False

    def _spin_of(self, call: SpinCall, place: int) -> Phrase:
        name = self.match.names[self.match.states[place].turn]
        return say(f"spin.of.{call.spinner or 'die'}", name=name)

    def after(self, state: Position, move: Any) -> Position:
        """With the choice, if any, that is then made for the player."""
        apply = self.match.rules.apply
        state = apply(state, move)[0]
        given = self.game.given_move(state, self.companion.choices.rules)
        after: Position = apply(state, given)[0] if given else state
        return after

    def play(
        self, move: Any, preface: Words = "", instead_of: int | None = None, **notes: object
    ) -> Telling:
        """The move is saved first, and only then told. `by` in the notes says who decided it."""
        match, rules = self.match, self.companion.choices.rules
        waiting, is_spin = match.pending, isinstance(move, match.rules.spins)
        match.play(move, instead_of, **notes)
        first = len(match.moves) - 1
        if given := self.game.given_move(match.state, rules):
            match.play(given, by=GIVEN)
        yield self.news_from(first, preface)
        if waiting and not match.pending and not (is_spin and instead_of is None):
            yield News(say("spin.dropped"))
        if is_spin or (rules.early_spins == "void" and match.kind(first) not in GROWN_UPS_MOVES):
            self.count_spins_from_now()
        for place in range(first, len(match.moves)):
            self.lessons += self.experience.gain(match, place)

    def manner(self, played: Played[Any]) -> Manner:
        is_familiar = self.experience.is_familiar(self.match.ids[played.events[0].player])
        return Manner(is_familiar, self.companion.choices.scene_names)

    def news_from(self, first: int, preface: Words = "") -> News:
        """Of the moves from this place on."""
        match, game = self.match, self.game
        played = [match.played(place) for place in range(first, len(match.moves))]
        events, by = played[-1].events, match.saved.moves[first].get("by")
        self.why = say(f"why.by.{by}") if by else "", telling.explain(events, game.sources)
        self.tries = Tries()
        return News(
            (preface, *(game.tell(each, self.manner(each)) for each in played)),
            game.news_picture(match, self.companion.spinners.calibration.layout),
            telling.sound_for(events, game.sounds),
            age=self.age(),
        )

    def age(self, moves: int | None = None) -> Age:
        """Of the table after so many moves, or as it is now. Only the players' own moves count."""
        match = self.match
        place = len(match.moves) if moves is None else moves
        state = match.states[place]

        def moves_since() -> float:
            if place > len(match.moves) or match.states[place] is not state:
                return UNDONE
            return sum(
                match.saved.moves[later].get("by") != GIVEN
                and match.kind(later) not in GROWN_UPS_MOVES
                for later in range(place, len(match.moves))
            )

        return moves_since

    def _facts(self, state: Position, among: Position) -> Iterator[Fact]:
        for player in sorted(present(among)):
            yield from self.game.standing(state, player, self.match.names[player])

    def changes(self, state: Position, *others: Position) -> tuple[Words, ...]:
        """What is so in this state, and not in all of the others."""
        rows = zip(*(self._facts(each, state) for each in (state, *others)), strict=True)
        return tuple(own.text for own, *theirs in rows if any(each != own for each in theirs))

    def changes_since(self, *before: Position) -> Words:
        """What must change on the real table, now as in one of these, to match the game."""
        return self.changes(self.match.state, *before) or say("menu.nothing_to_move")

    def in_words(self, place: int) -> Words:
        """A move, for a list of them. A grown-up's says what it changed."""
        played = self.match.played(place)
        told = telling.tell(played.events, played.names)
        before, after = map(self.game.logged_rules, (played.before, played.after))
        rules = tuple(
            say("rule.is", rule=say(f"rule.{name}"), value=telling.rule_value(value))
            for name, value in after.items()
            if value != before[name]
        )
        is_fix = self.match.kind(place) == "fix"
        return told, rules, self.changes(played.after, played.before) if is_fix else ""

    def recap(self) -> News:
        """Where everyone stands, for coming back to a game."""
        facts = (
            fact.text
            for fact in self._facts(self.match.state, self.match.state)
            if fact.worth_telling
        )
        return News(say("recap.welcome"), icon("lamp"), "magic", (say("recap.welcome"), *facts))
