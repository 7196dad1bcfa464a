"""Showing and saying how the game is played."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from companion.art.animation import Place
from companion.art.hands import Carry, carrying, pressed
from companion.art.players import EMBLEMS, pawn, portrait
from companion.art.symbols import icon
from companion.dialogue.page import Flow, Option, Page, Tip, choose
from companion.dialogue.prompts import option
from companion.play.computers import for_helpers, helpers_in
from companion.play.match import Match
from companion.play.plugin import Game, Lesson
from companion.play.sitting import Sitting
from companion.wording import Value, say
from companion.wording.emblems import guest_name
from game.engine import present

MOST_SHOWN_AGAIN = 2
DONE = option(1, "coach.next", "check")

PICKING = Lesson("picking", pressed(icon("check")))
"""Its picture is the button itself, since a child will touch whichever tick is biggest."""


def page_of(lesson: Lesson, name: str = "lesson") -> Page:
    return Page(
        name,
        lesson.title,
        body=lesson.words,
        speech=(lesson.words, lesson.aside),
        picture=lesson.picture,
        emblem=lesson.emblem,
        shows_how=True,
        reminder=say("coach.reminder"),
    )


def pick_a_pawn(player: tuple[int, str]) -> Lesson:
    emblem, name = player
    values: dict[str, Value] = {"name": name, "emblem": guest_name(EMBLEMS[emblem])}
    carry = Carry(pawn(emblem), (40, 66), Place(112, 66, 62))
    picture = carrying([carry], [(portrait(emblem), Place(182, 62, 62))])
    return Lesson("pawn", picture, values, emblem)


def ticked(lesson: Lesson) -> Page:
    """It waits for the tick, however long hands take and whether or not it is heard."""
    return replace(page_of(lesson), options=[DONE], can_go_back=False)


def show(lesson: Lesson, **changes: Any) -> Flow[object]:
    return choose(replace(ticked(lesson), **changes), [DONE])


def show_waiting(sitting: Sitting) -> Flow[None]:
    """A fair spin ends a lesson too: the hands have gone on. One that the menu hid comes back."""
    lessons, match = sitting.lessons, sitting.match
    while lessons:
        lesson, kept = lessons[0], match.pending
        yield from show(
            lesson,
            until=lambda kept=kept: match.pending not in (None, kept),
            tips=lambda: holdings(sitting.game, match),
        )
        if lessons and lessons[0] is lesson:
            lessons.popleft()


def step_by_step(lessons: Sequence[Lesson], name: str = "briefing") -> Flow[bool]:
    """Each waits until it has been done. False if the family goes back from the first."""
    skip, place = option(len(lessons), "coach.skip", "skip"), 0
    pages = [_step(lesson, name, skip) for lesson in lessons]
    while 0 <= place < len(pages):
        page = replace(pages[place], following=next(iter(pages[place + 1 :]), None))
        place += (yield from choose(page, page.options)) or -1
    return place > 0


def _step(lesson: Lesson, name: str, skip: Option[int]) -> Page:
    if lesson is not PICKING:
        return replace(page_of(lesson, name), options=[DONE, skip])
    done = replace(DONE, picture=PICKING.picture, captioned=False)
    return replace(page_of(lesson, name), options=[done, skip], picture=None, shows_how=False)


def tips(game: Game[Any], match: Match[Any]) -> Iterator[Tip]:
    """What the last move asked of hands, and what everyone has."""
    lessons = [*game.lessons(match.played(len(match.moves) - 1))] if match.moves else []
    for lesson in lessons[:MOST_SHOWN_AGAIN]:
        label = say("tips.again", lesson=lesson.title)
        words = for_helpers(lesson.words, helpers_in(match))
        yield Tip(label, icon("tap"), words, lesson.picture, lesson.emblem)
    yield from holdings(game, match)


def holdings(game: Game[Any], match: Match[Any]) -> Iterator[Tip]:
    for player in present(match.state):
        name, emblem = match.names[player], match.emblems[player]
        facts = game.standing(match.state, player, name)
        words = tuple(fact.text for fact in facts if fact.worth_telling)
        picture = game.holdings(match, player)
        yield Tip(say("tips.mine", name=name), portrait(emblem), words, picture, emblem)
