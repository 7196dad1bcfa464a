"""Every word that players see or hear comes from one gettext catalogue, en.po."""

import gettext
import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from string import Formatter

import polib

from companion.errors import CompanionError

ENGLISH = Path(__file__).with_name("en.po")
VARIANT_SEPARATOR = " | "


class Wording:
    """Call it with a key. Where the catalogue has several wordings, they take turns."""

    def __init__(self, translation: Path | None = None) -> None:
        english = polib.pofile(str(ENGLISH))
        self._catalogue = _compiled(english)
        if translation:
            fallback, self._catalogue = self._catalogue, _compiled(_checked(translation, english))
            self._catalogue.add_fallback(fallback)
        self._uses: Counter[str] = Counter()

    def __call__(self, key: str, /, **values: object) -> str:
        """A whole number called `n` chooses between singular and plural."""
        text, count = key, values.get("n")
        if isinstance(count, int):
            text = self._catalogue.ngettext(key, key, count)
        if text == key:
            text = self._catalogue.gettext(key)
        if text == key:
            raise KeyError(f"{key} is not in the catalogue")
        variants = text.split(VARIANT_SEPARATOR)
        self._uses[key] += 1
        return variants[(self._uses[key] - 1) % len(variants)].format(**values)

    def listed(self, items: Sequence[object]) -> str:
        """As in "1, 4 and 7"."""
        *others, last = map(str, items)
        return self("list.and", others=", ".join(others), last=last) if others else last


def _compiled(catalogue: polib.POFile) -> gettext.GNUTranslations:
    return gettext.GNUTranslations(io.BytesIO(catalogue.to_binary()))


def _placeholders(entry: polib.POEntry) -> set[str]:
    text = " ".join([entry.msgstr, *entry.msgstr_plural.values()])
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def _checked(path: Path, english: polib.POFile) -> polib.POFile:
    """A wrong placeholder is refused at the start, not in the middle of a game."""
    offered = {entry.msgid: _placeholders(entry) for entry in english}
    try:
        catalogue = polib.pofile(path.read_text("utf-8-sig"))
        catalogue.metadata["Content-Type"] = "text/plain; charset=UTF-8"
        for entry in catalogue:
            if unknown := _placeholders(entry) - offered.get(entry.msgid, _placeholders(entry)):
                raise ValueError(f"{entry.msgid} has no {{{unknown.pop()}}} to fill in")
    except (OSError, ValueError) as error:
        raise CompanionError(f"{path}: {error}; correct it, or clear sound.catalogue") from error
    return catalogue
