"""The companion's parts, for the flows that need several. Others take the one that they use."""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from companion.art.album import Album
from companion.dialogue.page import Flow, News
from companion.family.player import Player
from companion.play.choices import Choices
from companion.play.devices import Devices
from companion.play.match import Match
from companion.storage.store import Store
from companion.teaching.spinners import Spinners
from companion.wording import Words

if TYPE_CHECKING:
    from companion.play.sitting import Sitting


@dataclass
class Companion:
    """`sitting` is the game in play, and `joining` has the players of one that is being set up.
    `notices` wait to be shown, and `chores` for the next frame.

    A phone's `news` is told on whatever page is showing, and its `errand` is shown in that page's
    place until it is done.
    """

    spinners: Spinners
    choices: Choices
    store: Store
    devices: Devices = field(default_factory=Devices)
    mat_path: Path | None = None
    rng: Random = field(default_factory=Random)
    sitting: "Sitting | None" = None
    joining: list[Player] = field(default_factory=list)
    errand: Flow[object] | None = None
    news: deque[News] = field(default_factory=deque)
    notices: deque[Words] = field(default_factory=deque)
    chores: deque[Callable[[], object]] = field(default_factory=deque)
    asks_language: bool = False
    taught_by_games: dict[object, Counter[tuple[str, object]]] = field(default_factory=dict)

    @property
    def match(self) -> Match[Any] | None:
        return self.sitting.match if self.sitting else None

    @property
    def playing(self) -> list[Player]:
        return self.sitting.players if self.sitting else self.joining

    @property
    def album(self) -> Album:
        return self.choices.album(self.playing)
