"""The moves of Magic Carpet. A spin's result is a move like any other."""

from dataclasses import dataclass
from typing import Literal

from game.engine import Leave, Skip

LampSpace = Literal["give", "genie", "wish", "carpet"]
Side = Literal["left", "right"]

LAMP_SPACES: tuple[LampSpace, ...] = ("give", "genie", "wish", "carpet")
SIDES: tuple[Side, ...] = ("left", "right")


@dataclass(frozen=True)
class Lamp:
    space: LampSpace


@dataclass(frozen=True)
class Give:
    card: int
    to: int


@dataclass(frozen=True)
class Wish:
    choice: int | Literal["genie"]


@dataclass(frozen=True)
class Seat:
    side: Side


@dataclass(frozen=True)
class Landing:
    """The scene at each tassel, or two when the tassel is on a line."""

    left: tuple[int, ...]
    right: tuple[int, ...]

    def at(self, side: Side) -> tuple[int, ...]:
        return self.left if side == "left" else self.right


@dataclass(frozen=True)
class Rescue:
    card: int


@dataclass(frozen=True)
class FixHand:
    player: int
    cards: tuple[int, ...]


@dataclass(frozen=True)
class FixSeat:
    player: int
    side: Side | None


@dataclass(frozen=True)
class FixWishes:
    player: int
    wishes: int


@dataclass(frozen=True)
class FixGenie:
    player: int | None


Choice = Give | Wish | Seat | Rescue
Fix = FixHand | FixSeat | FixWishes | FixGenie
Move = Lamp | Landing | Choice | Fix | Skip | Leave
