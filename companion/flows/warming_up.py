"""A practice flight, before a player's first game."""

from collections.abc import Iterator
from dataclasses import replace

from companion.dialogue.page import Flow, News, Page
from companion.dialogue.prompts import option
from companion.flows.spinning import request_for
from companion.play.plugin import Lesson
from companion.play.sitting import Sitting
from companion.steps import coach
from companion.wording import say
from firmware_bridge.live.probe import Report


def warm_up(sitting: Sitting) -> Flow[None]:
    for player, (flight, landed) in _newcomers(sitting):
        if (page := _flight_page(sitting, flight, landed)).spinner:
            sitting.companion.spinners.station.expect(request_for(sitting, "carpet", player))
        if not (yield from _fly(page)):
            return
        yield from coach.show(landed)


def first_pages(sitting: Sitting) -> Iterator[Page]:
    return (_flight_page(sitting, *lessons) for _, lessons in _newcomers(sitting))


def _newcomers(sitting: Sitting) -> Iterator[tuple[int, tuple[Lesson, Lesson]]]:
    match = sitting.match
    for player, name in enumerate(match.names):
        lessons = sitting.game.practice(name, match.emblems[player])
        is_new = not sitting.experience.is_familiar(match.ids[player])
        if lessons and is_new and player not in match.computers:
            yield player, lessons


def _flight_page(sitting: Sitting, lesson: Lesson, landed: Lesson) -> Page:
    is_unseen = bool(sitting.companion.spinners.fault("carpet"))
    return replace(
        coach.page_of(lesson, "warm_up"),
        options=[*[coach.DONE] * is_unseen, option(False, "coach.skip", "skip")],
        spinner=None if is_unseen else "carpet",
        can_go_back=False,
        following=coach.ticked(landed),
    )


def _fly(page: Page) -> Flow[bool]:
    """Until a fair flight, or the tick if no sensor sees it. False if they would rather begin."""
    while isinstance(reply := (yield page), Report):
        spin, page = reply.spin, replace(page, speech="")
        if spin.spinner_known and spin.spinner != "carpet":
            told = say("spin.wrong_for_carpet")
        elif spin.verdict == "fair":
            return True
        else:
            told = say(f"void.{spin.verdict}")
        page = replace(page, body=told)
        yield News("", sound="again", spoken=told, fleeting=True)
    if reply is coach.DONE:
        return True
    yield News(say("coach.no_practice"))
    return False
