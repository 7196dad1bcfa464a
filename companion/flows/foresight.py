"""The pages that may come next, so that the screen can have their pictures ready."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

from companion.dialogue.page import Flow, News, Page
from companion.flows import computer_turn, ending, spinning, turns
from companion.play.companion import Companion
from companion.play.computers import helpers_in, reworded
from companion.play.plugin import Outcome
from companion.play.sitting import Sitting
from companion.steps import coach

MOST_MOVES = 8  # any more would push each other's pictures out


def likely_pages(companion: Companion, page: Page) -> Iterator[Page]:
    """They are worked out only as they are asked for, and nothing real is changed."""
    sitting = companion.sitting
    if page.following:
        yield page.following
    if sitting and sitting.match.state.winner is None and not page.for_grown_ups:
        helpers = helpers_in(sitting.match)
        for after, news in _futures(sitting, page):
            if first := _first_page(after):
                told = news and reworded(news, helpers)
                yield replace(reworded(first, helpers), news=told, has_menu=True)


def _futures(sitting: Sitting, page: Page) -> Iterator[tuple[Sitting, News | None]]:
    if not page.has_menu:  # play has not begun
        yield sitting, None if sitting.match.moves else turns.opening(sitting)
    elif sitting.lessons:
        (after := sitting.imagined()).lessons.popleft()
        yield after, page.news
    else:
        notes = {"angle": 0.0} if page.spinner or sitting.match.pending else {}
        for move in islice(_likely_moves(sitting, page), MOST_MOVES):
            after = sitting.imagined()
            yield after, _as_shown(after, [*after.play(move, "", None, **notes)])


def _likely_moves(sitting: Sitting, page: Page) -> Iterable[Any]:
    match = sitting.match
    if outcomes := [each.value for each in page.options if isinstance(each.value, Outcome)]:
        return [each.move for each in outcomes if each.move]
    if not sitting.call() and (decision := match.decision()):
        return [decision.move]
    return sitting.game.likely_moves(match, match.state)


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
    asking: Flow[object]
    if call:
        asking = call.by_hand(page, False)
    elif decision := sitting.match.decision():
        asking = computer_turn.choose_aloud(sitting, decision, page)
    else:
        asking = sitting.game.ask(sitting.match, page)
    with closing(asking):
        return next((step for step in asking if isinstance(step, Page)), None)
