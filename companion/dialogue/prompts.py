"""Small pages that many flows need."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from companion.art.canvas import Picture
from companion.art.symbols import card, icon, numeral
from companion.dialogue.page import Flow, Option, Page, T, choose
from companion.wording import Value, Words, say
from companion.wording.phrase import Either


def option(value: T, key: str, icon_name: str, **values: Value) -> Option[T]:
    return Option(value, say(key, **values), icon(icon_name))


def _numeral(value: int) -> Picture:
    """With room round it, or a row of them would read as one number."""
    return lambda canvas, box: numeral(str(value))(
        canvas, box.fitted(0.9).inset(box.fitted().width * 0.08)
    )


def numbers(values: Iterable[int]) -> list[Option[int]]:
    return [Option(value, str(value), _numeral(value), captioned=False) for value in values]


def read_out(options: Iterable[Option[Any]]) -> Words:
    """As in "1, 4 or the Genie?", for those who cannot read."""
    labels = Either(each.label for each in options if not isinstance(each.label, tuple))
    return say("ask.among", options=labels)


OKAY = replace(option(True, "ok", "check"), captioned=False)


def confirm(page: Page) -> Flow[bool]:
    """Shows a page until OK (True) or Back."""
    return bool((yield from choose(page, [OKAY])))


def inform(name: str, title: Words, body: Words, picture: Picture) -> Flow[bool]:
    return confirm(Page(name, title, body=body, picture=picture))


def notice(body: Words) -> Flow[bool]:
    return inform("notice", say("notice.title"), body, icon("warning"))


def yes_or_no(page: Page, default: bool = True) -> Flow[bool]:
    answers = [option(True, "yes", "check"), option(False, "no", "cross")]
    return bool((yield from choose(page, answers, default)))


def scene_options(scenes: Sequence[int]) -> list[Option[int]]:
    return [Option(scene, str(scene), card(scene), captioned=False) for scene in scenes]
