"""The pages that may come next, so that the screen can have their pictures ready."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice

from companion.dialogue.page import News, Page
from companion.flows import ending, spinning, turns
from companion.play.companion import Companion
from companion.play.computers import helpers_in, reworded
from companion.play.sitting import Sitting
from companion.steps import coach

MOST_MOVES = 8  # any more would push each other's pictures out


def likely_pages(companion: Companion, page: Page) -> Iterator[Page]:
    """They are worked out only as they are asked for, and nothing real is changed."""
    sitting = companion.sitting
    if page.following:
        yield page.following
    elif sitting and page.has_menu and sitting.match.state.winner is None:
        helpers = helpers_in(sitting.match)
        for after, news in _futures(sitting, page):
            if first := _first_page(after):
                told = news and reworded(news, helpers)
                yield replace(reworded(first, helpers), news=told, has_menu=True)


def _futures(sitting: Sitting, page: Page) -> Iterator[tuple[Sitting, News | None]]:
    if sitting.lessons:
        (after := sitting.imagined()).lessons.popleft()
        yield after, page.news
        return
    notes = {"angle": 0.0} if page.spinner else {}
    for move in islice(sitting.game.likely_moves(sitting.match, sitting.match.state), MOST_MOVES):
        after = sitting.imagined()
        yield after, _as_shown(after, [*after.play(move, "", None, **notes)])


def _as_shown(sitting: Sitting, news: Sequence[News]) -> News:
    words = tuple(each.text for each in news)
    return News(sitting.companion.choices.wording.varied(words, spend=False), news[0].picture)


def _first_page(sitting: Sitting) -> Page | None:
    if sitting.match.state.winner is not None:
        return ending.winners_page(sitting)
    if sitting.lessons:
        return coach.ticked(sitting.lessons[0])
    page, call = turns.table_page(sitting), sitting.call()
    if call and call.spinner and not sitting.companion.spinners.fault(call.spinner):
        return spinning.awaiting(sitting, call, page)
    asking = call.by_hand(page, False) if call else sitting.game.ask(sitting.match, page)
    with closing(asking):
        return next((step for step in asking if isinstance(step, Page)), None)
