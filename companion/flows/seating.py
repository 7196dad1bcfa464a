"""Who plays, in which order, and which of them the computer is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from companion.art.players import EMBLEMS, company, crowd, introductions
from companion.dialogue.page import Flow, News, Option, Page, Signal, choose, first_page, watched
from companion.dialogue.prompts import OKAY, confirm, option, read_out
from companion.family.player import Player, computer
from companion.flows import names
from companion.play.companion import Companion
from companion.steps import lock
from companion.steps.people import emblem_options
from companion.wording import Value, Words, say
from game.engine import PLAYER_COUNTS, Level

T = TypeVar("T")

ALONE, EDIT_NAMES, COMPUTERS = 1, -1, -2
LEVEL_ICONS: dict[Level, str] = {"gently": "feather", "well": "crown"}


@dataclass(frozen=True)
class Seating:
    """In turn order. The `level` is the computers'."""

    players: Sequence[Player]
    level: Level = "gently"


Begin = Callable[[Seating], Flow[T | None]]


def seat(companion: Companion, has_levels: bool, begin: Begin[T]) -> Flow[T | None]:
    """Gives what `begin` gives. If that is nothing, Back retraces the questions one by one."""

    def at_a_level(players: list[Player]) -> Flow[T | None]:
        if not (has_levels and any(each.is_computer for each in players)):
            return (yield from begin(Seating(players)))
        while level := (yield from _level()):
            if result := (yield from begin(Seating(players, level))):
                return result
        return None

    counts = [Option(n, say("new.count", n=n), crowd(n)) for n in PLAYER_COUNTS]
    counts.append(Option(ALONE, say("computer.and_me"), company(1, 1)))
    page = Page("players", say("new.players"), speech=(say("new.players"), say("computer.offer")))
    page = replace(page, following=first_page(_youngest(companion, min(PLAYER_COUNTS), True)))
    while count := (yield from choose(page, counts)):
        if result := (yield from _in_order(companion, count, int(count == ALONE), at_a_level)):
            return result
    return None


def _in_order(
    companion: Companion,
    people: int,
    computers: int,
    then: Callable[[list[Player]], Flow[T | None]],
) -> Flow[T | None]:
    """Emblems sit clockwise round the table. The youngest starts, and computers go last."""
    if not people:
        return (yield from then([*map(computer, range(computers))]))
    while (first := (yield from _youngest(companion, people, not computers))) is not None:
        if first == COMPUTERS:
            count = yield from _how_many(people)
            result = (
                (yield from _in_order(companion, people - count, count, then)) if count else None
            )
        else:
            emblems = [first] if people == 1 else [(first + n) % people for n in range(people)]
            free = [each for each in range(len(EMBLEMS)) if each not in emblems][:computers]
            players = [*map(companion.choices.family.at, emblems), *map(computer, free)]
            result = yield from then(players)
        if result:
            return result
    return None


def _youngest(companion: Companion, people: int, offers_computers: bool) -> Flow[int | None]:
    """A child who plays alone may be at any emblem."""
    choices, count = companion.choices, len(EMBLEMS) if people == 1 else people
    while True:
        players = [*map(choices.family.at, range(count))]
        options = emblem_options(choices.by_emblem(players))
        page = _asking_who(players, people, read_out(options))
        page = replace(page, following=_signs(choices.by_emblem(players[:people])))
        options.append(option(EDIT_NAMES, "new.names", "pencil"))
        options += [Option(COMPUTERS, say("computer.some"), company(0, 1))] * offers_computers
        first = yield from watched(choose(page, options), Signal.DUE, until=choices.watch())
        if first == EDIT_NAMES:
            if sender := (yield from lock.unlocked(companion)):
                yield from names.edit(sender, count)
        elif not isinstance(first, Signal):
            return first


def _asking_who(players: Sequence[Player], people: int, among: Words) -> Page:
    """Nobody knows yet that they are Moon, so a guest is asked to pick, and not who they are."""
    guests = [each for each in players if each.is_guest]
    if people == 1:
        title = say("signs.pick" if len(guests) == len(players) else "signs.which_are_you")
        return Page("youngest", title, speech=(title, among))
    title, body = say("signs.youngest" if guests else "new.youngest"), say("new.seating")
    return Page(
        "youngest", title, body=body, speech=(say("signs.each"), title, among) if guests else None
    )


def _how_many(seats: int) -> Flow[int | None]:
    options = [
        Option(n, say("computer.count", n=n), company(seats - n, n)) for n in range(1, seats + 1)
    ]
    return choose(Page("computers", say("computer.how_many")), options)


def _level() -> Flow[Level | None]:
    options = [option(level, f"computer.{level}", sign) for level, sign in LEVEL_ICONS.items()]
    title = say("computer.level")
    return choose(Page("level", title, speech=(title, say("computer.levels"))), options)


def helpers_among(companion: Companion, players: Sequence[Player]) -> dict[str, Value]:
    """Before a game has begun, by each computer's name. They sit after the last person."""
    called = companion.choices.called(players)
    people = sum(not each.is_computer for each in players)
    return dict.fromkeys(called[people:], called[people - 1] if people else say("computer.anyone"))


def introduce(
    companion: Companion, players: Sequence[Player], following: Page | None
) -> Flow[bool]:
    """Tells guests their emblems, and who the computers are. False if the family goes back."""
    if not any(each.is_guest or each.is_computer for each in players):
        return True
    called = companion.choices.by_emblem(players)
    told = _introductions(players, [*called.values()])
    if helpers := [*helpers_among(companion, players).values()]:
        told.append(say("computer.needs_hands", helper=helpers[0], n=len(helpers)))
    if companion.choices.rules.coach == "never":
        yield News("", spoken=tuple(told))
        return True
    page = replace(_signs(called), speech=(*told, say("signs.ready")), following=following)
    return (yield from confirm(page))


def _signs(called: Mapping[int, str]) -> Page:
    return Page("signs", say("signs.title"), [OKAY], picture=introductions(called))


def _introductions(players: Sequence[Player], called: Sequence[str]) -> list[Words]:
    people = sum(not each.is_computer for each in players)
    told: list[Words] = []
    for place, (player, name) in enumerate(zip(players, called, strict=True)):
        if player.is_computer:
            told.append(say("computer.hello", name=name))
        elif player.is_guest:
            who = "only" if people == 1 else "next" if place else "first"
            told.append(say(f"signs.{who}", name=name))
        elif any(each.is_guest for each in players):
            told.append(say("signs.named_next" if place else "signs.named_first", name=name))
    return told
