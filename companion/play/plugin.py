"""What a game gives the companion. The loop, storage, undo, voice and menu are shared."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic

from companion.art.canvas import Picture
from companion.dialogue.page import Flow, Page
from companion.family.player import Player
from companion.files.settings import HouseRules
from companion.play.companion import Companion
from companion.play.match import Match, Played
from companion.wording import Phrase, Value, Words, say
from firmware_bridge.spin import Spinner
from game.carpet.layout import Layout
from game.engine import Line, StateT
from game.wheel import Wheel

MOST_LIKELY_MOVES = 12


@dataclass(frozen=True)
class Outcome:
    """One thing that a spin may have meant. With no move, it must be spun again.

    Two outcomes with an equal `effect` would play alike.
    """

    move: Any
    label: Words
    picture: Picture
    effect: Hashable = None


@dataclass(frozen=True)
class SpinCall:
    """A chance result that the table is waiting for. Without a spinner, people report it.

    `outcomes` takes an angle and its doubt, and gives each result that would play differently,
    the likeliest first. `hint` is said to a player's first, and `brief` once it is familiar.
    `by_hand` is told whether the spin is one that has been made already. `everything` lists
    each result that there can be, and `how` shows a hand making the spin.
    """

    spinner: Spinner | None
    title: Words
    picture: Picture
    wheel: Wheel[Any]
    outcomes: Callable[[float, float], list[Outcome]]
    by_hand: Callable[[Page, bool], Flow[Any]]
    everything: Callable[[], list[tuple[Any, Words]]]
    hint: Words = ""
    brief: Words = ""
    how: Picture | None = None


@dataclass(frozen=True)
class RuleChoice:
    """A house rule and the values offered for it, with an icon for each value that is a word."""

    name: str
    icon: str
    values: Sequence[object] = ()
    icons: Sequence[str] = ()


@dataclass(frozen=True)
class Fact:
    """A sentence on what a player has. A recap leaves out those that are not worth telling."""

    text: Words
    worth_telling: bool = True


@dataclass(frozen=True)
class Lesson:
    """Something to do or to know, said and pictured. Its words are `coach.NAME` and `.title`.

    A `detail` follows them, and an `aside` is only spoken. Those with the emblems `also_for`
    learn it at the same time.
    """

    name: str
    picture: Picture
    values: Mapping[str, Value] = field(default_factory=dict)
    emblem: int | None = None
    detail: Words = ""
    aside: Words = ""
    also_for: Sequence[int] = ()

    @property
    def title(self) -> Phrase:
        return say(f"coach.{self.name}.title", **self.values)

    @property
    def words(self) -> Words:
        return say(f"coach.{self.name}", **self.values), self.detail


@dataclass(frozen=True)
class Fixable:
    """One thing on the table, as it `is_now`, and the moves that would make it otherwise."""

    label: Words
    is_now: Words
    others: Sequence[tuple[Words, Any]]


@dataclass(frozen=True)
class Manner:
    """How a move is told. It is `brief` for a player who knows the game."""

    brief: bool = True
    scene_names: Mapping[int, str] = field(default_factory=dict)


class Game(ABC, Generic[StateT]):
    """A flow that asks for a move gives None if the family goes back instead."""

    name: ClassVar[str]
    icon: ClassVar[str]
    house_rules: ClassVar[Sequence[RuleChoice]]
    reads_the_board: ClassVar[bool]
    """Whether play depends on how the spinners line up with what is printed."""
    sounds: ClassVar[Mapping[str, str]] = {}
    """For each kind of event that has more than a chime."""
    sources: ClassVar[Mapping[str, str]] = {}
    """Says "ruling" or "house" of each kind of event that the rulebook does not decide."""

    @abstractmethod
    def set_up(
        self, companion: Companion, players: Sequence[Player], last: Line | None
    ) -> Flow[Line | None]:
        """The game's own keys of a new header. `last` is the header of a game to repeat."""

    @abstractmethod
    def page(self, match: Match[StateT], layout: Layout) -> Page:
        """The table as it stands, for any instruction to be added to."""

    @abstractmethod
    def spin_call(
        self, match: Match[StateT], state: StateT, layout: Layout, rules: HouseRules
    ) -> SpinCall | None: ...

    @abstractmethod
    def ask(self, match: Match[StateT], page: Page) -> Flow[Any]:
        """The next move, when there is no spin call."""

    @abstractmethod
    def news_picture(self, match: Match[StateT], layout: Layout) -> Picture | None:
        """What the latest move did."""

    @abstractmethod
    def fix(self, match: Match[StateT], page: Page) -> Flow[Any]:
        """A grown-up's correction to the table."""

    @abstractmethod
    def fixables(self, state: StateT, player: int, name: str) -> list[Fixable]:
        """The same corrections, all at once, for a form."""

    @abstractmethod
    def standing(self, state: StateT, player: int, name: str) -> list[Fact]:
        """What a player has and where, always the same things in the same order."""

    @abstractmethod
    def teach(self, companion: Companion) -> Flow[None]:
        """Let the owner replace the stand-in layout with the real one."""

    @abstractmethod
    def spinner_for(self, match: Match[StateT], move: type) -> Spinner | None:
        """The spinner that makes this kind of move, if any does."""

    @abstractmethod
    def tell(self, played: Played[StateT], manner: Manner) -> Words:
        """What happened, with everything that hands must do about it."""

    @abstractmethod
    def briefing(self, players: Mapping[int, str]) -> list[Lesson]:
        """Setting up the table, and the goal."""

    @abstractmethod
    def lessons(self, played: Played[StateT]) -> Iterable[Lesson]:
        """Each physical step of a move, for a player who has never done it."""

    @abstractmethod
    def primer(self, players: Mapping[int, str]) -> list[Lesson]:
        """What can happen in a turn, for How to play."""

    @abstractmethod
    def laying_out(self, match: Match[StateT]) -> Iterable[Lesson]:
        """Each step from the box to the table as it stands."""

    @abstractmethod
    def holdings(self, match: Match[StateT], player: int) -> Picture:
        """What `standing` says, as large as will fit."""

    @abstractmethod
    def highlights(self, match: Match[StateT], player: int) -> list[Phrase]:
        """True things that a player did, the best first."""

    def practice(self, name: str, emblem: int) -> tuple[Lesson, Lesson] | None:
        """How to fly the carpet, and what to do afterwards, if the game has one."""
        return None

    def left_off(self, match: Match[StateT]) -> Words:
        """What led to the choice that is awaited, for those who come back to it."""
        return ""

    def given_move(self, state: StateT, rules: HouseRules) -> Any:
        """A choice that is not worth asking about, and so is made for the player."""
        return None

    def likely_moves(self, match: Match[StateT], state: StateT) -> Iterable[Any]:
        return match.rules.legal_moves(state)[:MOST_LIKELY_MOVES]

    def stock_phrases(self, manner: Manner) -> Iterable[Words]:
        """How moves begin to be told, where there are too many ways to get ready in one turn."""
        return ()

    def logged_rules(self, state: StateT) -> Mapping[str, object]:
        """The house rules that change how moves play, and so are part of the game's own log."""
        return {}

    def rules_move(self, rules: Mapping[str, Any]) -> Any:
        """The move that changes the logged rules to these."""
        raise NotImplementedError
