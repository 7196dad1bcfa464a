"""What a game gives the companion. The loop, storage, undo, voice and menu are shared."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic

from companion.art.canvas import Picture
from companion.play.match import Match
from companion.play.page import Flow, Page
from companion.play.table import Table
from firmware_bridge.spin import Spinner
from game.engine import Line, StateT
from game.wheel import Wheel


@dataclass(frozen=True)
class Outcome:
    """One thing that a spin may have meant. With no line, it must be spun again.

    Two outcomes with an equal `effect` would play alike.
    """

    line: Line | None
    label: str
    picture: Picture
    effect: Hashable = None


@dataclass(frozen=True)
class SpinCall:
    """A chance result that the table is waiting for. Without a spinner, people report it.

    `outcomes` takes an angle and its doubt, and gives each result that would play differently,
    the likeliest first.
    """

    spinner: Spinner | None
    title: str
    picture: Picture
    wheel: Wheel[Any]
    outcomes: Callable[[float, float], list[Outcome]]
    by_hand: Callable[[Page], Flow[Line | None]]


@dataclass(frozen=True)
class HouseRule:
    """A field of `HouseRules` and the values offered for it, or a flow of its own to set it."""

    name: str
    icon: str
    values: Sequence[object] = ()
    per_player: bool = False
    flow: Callable[[Table], Flow[None]] | None = None


@dataclass(frozen=True)
class Fact:
    """A sentence on what a player has. A recap leaves out those that are not worth telling."""

    text: str
    worth_telling: bool = True


class Game(ABC, Generic[StateT]):
    name: ClassVar[str]
    icon: ClassVar[str]
    house_rules: ClassVar[Sequence[HouseRule]]
    reads_the_board: ClassVar[bool]
    """Whether play depends on how the spinners line up with what is printed."""

    @abstractmethod
    def set_up(self, table: Table, emblems: Sequence[int], last: Line | None) -> Flow[Line | None]:
        """The game's own keys of a new header. `last` is the header of a game to repeat."""

    @abstractmethod
    def page(self, table: Table, match: Match[StateT]) -> Page:
        """The table as it stands, for any instruction to be added to."""

    @abstractmethod
    def spin_call(self, table: Table, match: Match[StateT], state: StateT) -> SpinCall | None: ...

    @abstractmethod
    def ask(self, table: Table, match: Match[StateT], page: Page) -> Flow[Line | None]:
        """The next move, when there is no spin call."""

    @abstractmethod
    def news_picture(self, table: Table, match: Match[StateT]) -> Picture | None:
        """What the latest move did."""

    @abstractmethod
    def fix(self, table: Table, match: Match[StateT], page: Page) -> Flow[Line | None]:
        """A grown-up's correction to the table."""

    @abstractmethod
    def standing(self, table: Table, state: StateT, player: int, name: str) -> list[Fact]:
        """What a player has and where, always the same things in the same order."""

    @abstractmethod
    def teach(self, table: Table) -> Flow[None]:
        """Let the owner replace the stand-in layout with the real one."""

    def warning(self, table: Table, match: Match[StateT]) -> str:
        """Anything that the player whose turn it is should know first."""
        return ""

    def rules_line(self, table: Table, state: StateT) -> Line | None:
        """The move that brings a game in progress up to date with the house rules, if needed."""
        return None
