"""What the rules refuse."""


class RuleError(ValueError):
    """A deal, layout or record line that the game cannot have."""


class IllegalMoveError(RuleError):
    """A move that is not allowed now. The message says what was expected."""
