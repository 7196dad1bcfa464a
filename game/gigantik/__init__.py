"""Aladdin Gigantik."""

from game.gigantik.moves import GenieCard, Roll, SultanCard
from game.gigantik.rules import apply, legal_moves
from game.gigantik.state import State, start

__all__ = ["GenieCard", "Roll", "State", "SultanCard", "apply", "legal_moves", "start"]
