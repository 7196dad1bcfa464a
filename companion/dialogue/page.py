"""One screenful: one thing to do, and the ways to answer it."""

import math
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from companion.art.canvas import Picture
from companion.wording import Words
from firmware_bridge.live.probe import Report
from firmware_bridge.spin import LAMP, Spinner

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

Age = Callable[[], float]
"""How many moves have been made since one, or UNDONE."""
UNDONE = math.inf

SPINNER_ICONS: dict[Spinner, str] = {"carpet": "carpet", LAMP: "lamp"}

NO_FOCUS = -1
"""For a page that asks what really happened, where OK alone must not make up an answer."""


@dataclass(frozen=True)
class Option(Generic[T_co]):
    """One with an `angle_deg` lies there on its page's `board`."""

    value: T_co
    label: Words
    picture: Picture
    captioned: bool = True
    for_grown_ups: bool = False
    angle_deg: float | None = None


@dataclass(frozen=True)
class Tip:
    """Something that the help can show and say. Its `sign` is on the tile that asks for it."""

    label: Words
    sign: Picture
    words: Words
    picture: Picture
    emblem: int | None = None


@dataclass(frozen=True)
class News:
    """What has just happened. A flow yields it, and it is told once, before the next page's words.

    `spoken` replaces the text when there is more to say than to show. It is heard to its end,
    unless it is `fleeting` or the voice would fall behind. What is `urgent` goes first, and what
    tells of a move has an `age`.
    """

    text: Words
    picture: Picture | None = None
    sound: str | None = None
    spoken: Words | None = None
    fleeting: bool = False
    urgent: bool = False
    age: Age | None = None


@dataclass(frozen=True)
class Page:
    """`name` says which page this is, to tests and the demo's player. `speech` replaces the
    title when spoken. A page with a `spinner` hears spins, and one with `until` ends by itself.
    `wide` gives the picture the whole width, with no room for the news's picture, and `bare`
    gives it the whole screen, with nothing to touch. The conductor adds the `news`.

    One that `overhears` is sent spins without calling for any. `until_heard` ends it once all has
    been said, and its `reminder` is said once after a long silence. On a `keypad`, Left, OK and
    Right each choose one of three options at once.
    What is `for_grown_ups` is kept from a table screen, and is closed when the phone that opened
    it goes away, unless it `stays_open`. While `typing`, the options are keys, and quick taps all
    count.

    One that `shows_how` is nearly all picture, and hands its news on to the next page. The help
    shows `how` to do what is asked, and offers the `tips`. A picture of buttons will be
    touched, so one that `picture_chooses` stands for the first option. One that is for
    `browsing` is sent a `Glance` at each move of the glow, and its title belongs to that option.
    The page that is `following` is drawn ahead.
    """

    name: str
    title: Words
    options: Sequence[Option[Any]] = ()
    focus: int = 0
    body: Words = ""
    speech: Words | None = None
    picture: Picture | None = None
    wide: bool = False
    bare: bool = False
    news: News | None = None
    emblem: int | None = None
    strip: Picture | None = None
    strip_height: float = 0.0
    badge: Words = ""
    spinner: Spinner | None = None
    until: Callable[[], bool] | None = None
    can_go_back: bool = True
    has_menu: bool = False
    overhears: bool = False
    until_heard: bool = False
    reminder: Words = ""
    keypad: bool = False
    for_grown_ups: bool = False
    stays_open: bool = False
    typing: bool = False
    shows_how: bool = False
    picture_chooses: bool = False
    board: Picture | None = None
    how: Picture | None = None
    tips: Callable[[], Iterable[Tip]] = tuple
    browsing: bool = False
    following: "Page | None" = None


@dataclass(frozen=True)
class Glance:
    place: int


class Signal(Enum):
    BACK = auto()
    MENU = auto()
    DUE = auto()
    TOLD = auto()


Reply = Option[Any] | Report | Signal | Glance
Flow = Generator[Page | News, Reply, T]


def choose(page: Page, options: Sequence[Option[T]], current: object = None) -> Flow[T | None]:
    """The chosen option's value, or None for Back. The focus starts on `current`."""
    focus = next((n for n, option in enumerate(options) if option.value == current), page.focus)
    reply = yield replace(page, options=options, focus=min(focus, len(options) - 1))
    return reply.value if isinstance(reply, Option) else None


def wrapped(flow: Flow[T], show: Callable[[Page], Flow[Reply | None]]) -> Flow[T | None]:
    """Runs a flow, with each page shown by `show`. If that gives no reply, it is abandoned."""
    with closing(flow):
        reply: Reply | None = None
        while True:
            try:
                step = next(flow) if reply is None else flow.send(reply)
            except StopIteration as done:
                result: T = done.value
                return result
            reply = (yield step) if isinstance(step, News) else (yield from show(step))
            if reply is None:
                return None


def first_page(flow: Flow[object]) -> Page | None:
    """Of a flow that is only tried out."""
    with closing(flow):
        return next((step for step in flow if isinstance(step, Page)), None)


def _each_page(flow: Flow[T], **changes: Any) -> Flow[T | None]:
    def show(page: Page) -> Flow[Reply]:
        return (yield replace(page, **changes))

    return wrapped(flow, show)


def as_grown_up(flow: Flow[T]) -> Flow[T | None]:
    return _each_page(flow, for_grown_ups=True)


def staying_open(flow: Flow[T]) -> Flow[T | None]:
    return _each_page(flow, stays_open=True)


def also_until(page: Page, is_due: Callable[[], object]) -> Page:
    return replace(page, until=lambda: bool(is_due() or (page.until and page.until())))


def unless(flow: Flow[T], is_outdated: Callable[[Page], object]) -> Flow[T | None]:
    """Runs a flow, and abandons it when its page is outdated, even if an answer has just come."""

    def show(page: Page) -> Flow[Reply | None]:
        reply = yield also_until(page, lambda: is_outdated(page))
        return None if is_outdated(page) else reply

    return wrapped(flow, show)


def watched(flow: Flow[T], signal: Signal, **changes: Any) -> Flow[T | Signal | None]:
    """Runs a flow with changes to each of its pages, and abandons it when `signal` comes."""
    came: list[Signal] = []

    def show(page: Page) -> Flow[Reply | None]:
        if (reply := (yield replace(page, **changes))) is not signal:
            return reply
        came.append(signal)
        return None

    result = yield from wrapped(flow, show)
    return signal if came else result
