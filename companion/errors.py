"""Failures that the command line reports as one message."""


class CompanionError(Exception):
    """Its message names the cause and the remedy."""


class NoScreenError(CompanionError):
    """Nothing that is drawn would be seen."""


class DamagedFileError(CompanionError):
    """A file that exists but cannot be used as it is."""
