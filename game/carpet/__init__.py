"""Aladdin: The Magic Carpet Game."""

from game.carpet.moves import Give, Lamp, Landing, Rescue, Seat, Wish
from game.carpet.rules import apply, legal_moves
from game.carpet.state import State, start

__all__ = [
    "Give",
    "Lamp",
    "Landing",
    "Rescue",
    "Seat",
    "State",
    "Wish",
    "apply",
    "legal_moves",
    "start",
]
