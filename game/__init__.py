"""The rules of both games and their layouts: pure, and standard library only."""

from game.errors import IllegalMoveError, RuleError

__all__ = ["IllegalMoveError", "RuleError"]
