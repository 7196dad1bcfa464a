"""Keeps users' text harmless wherever it is shown."""

import unicodedata

LONGEST_NAME = 24


def printable(text: str) -> str:
    """Without the control characters that would steer a terminal or upset a font."""
    composed = unicodedata.normalize("NFC", text)
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs", "Cf") else c for c in composed)


def short_name(name: str) -> str:
    return printable(name[: 4 * LONGEST_NAME]).strip()[:LONGEST_NAME]
