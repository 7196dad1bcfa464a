"""The pages that may come next, so that the screen can have their pictures ready."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from companion.dialogue.page import News, Page, first_page
from companion.flows import computer_turn, ending, new_game, spinning, turns, warming_up
from companion.play.companion import Companion
from companion.play.computers import helpers_in, reworded
from companion.play.plugin import Outcome
from companion.play.sitting import Sitting, experience_of
from companion.steps import coach

MOST_MOVES = 8  # any more would push each other's pictures out


def likely_pages(companion: Companion, page: Page) -> Iterator[Page]:
    """They are worked out only as they are asked for, and nothing real is changed."""
    sitting = companion.sitting
    if page.following:
        yield page.following
    if sitting and not page.for_grown_ups:
        helpers = helpers_in(sitting.match)
        yield from (reworded(each, helpers) for each in _pages_after(sitting, page) if each)


def _pages_after(sitting: Sitting, page: Page) -> Iterator[Page | None]:
    match = sitting.match
    if match.state.winner is not None:
        yield from _rematch(sitting)
    elif page.has_menu:
        yield from (_in_play(*each) for each in _futures(sitting, page))
    elif not match.moves:
        yield from warming_up.first_pages(sitting)
        yield _in_play(sitting, turns.opening(sitting))


def _rematch(sitting: Sitting) -> Iterator[Page | None]:
    """Its first turn will look much like this game's."""
    companion, game, header = sitting.companion, sitting.game, sitting.match.saved.header
    yield new_game.likely_set_up(companion, game, sitting.players, header)
    again = sitting.imagined()
    again.match.rewind(0)
    again.experience = experience_of(companion, game, False)
    yield _in_play(again, turns.opening(again))


def _in_play(sitting: Sitting, news: News | None) -> Page | None:
    told = news and reworded(news, helpers_in(sitting.match))
    return (page := _first_page(sitting)) and replace(page, news=told, has_menu=True)


def _futures(sitting: Sitting, page: Page) -> Iterator[tuple[Sitting, News | None]]:
    if sitting.lessons:
        (after := sitting.imagined()).lessons.popleft()
        yield after, page.news
    else:
        pending = sitting.match.pending
        notes = {"angle": pending.angle_deg if pending else 0.0} if page.spinner or pending else {}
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
    if call:
        return first_page(call.by_hand(page, False))
    if decision := sitting.match.decision():
        return first_page(computer_turn.choose_aloud(sitting, decision, page))
    return first_page(sitting.game.ask(sitting.match, page))
