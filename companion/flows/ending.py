"""The end of a game: a winner, and something true and kind for everyone."""

from collections.abc import Iterator
from dataclasses import replace

from companion.art.scenery import honours
from companion.dialogue.page import Flow, Page, choose
from companion.dialogue.prompts import option
from companion.flows.notices import show_notices
from companion.play.sitting import Sitting
from companion.story.tale import finale
from companion.wording import Phrase, say


def _highlights(sitting: Sitting) -> Iterator[Phrase]:
    """One for each player, and of a different kind where that can be."""
    told: set[str] = set()
    for player, name in enumerate(sitting.match.names):
        true = sitting.game.highlights(sitting.match, player) or [say("highlight.came", name=name)]
        best = min(true, key=lambda phrase: phrase.key in told)
        told.add(best.key)
        yield best


def celebrate(sitting: Sitting) -> Flow[str | None]:
    companion = sitting.companion
    yield from show_notices(companion)
    companion.chores.append(companion.spinners.keep_learned)
    sitting.lessons.clear()
    page = winners_page(sitting)
    page = replace(page, speech=(finale(sitting), page.speech or ""))
    return (yield from choose(page, page.options))


def winners_page(sitting: Sitting) -> Page:
    match = sitting.match
    winner, highlights = match.state.winner, list(_highlights(sitting))
    kind_words = tuple(
        (highlight, replace(say("story.kind_word"), variant=len(match.moves) + player))
        for player, highlight in enumerate(highlights)
    )
    count = match.saved.corrections
    corrected = say("story.corrections", n=count) if count else ""
    return replace(
        sitting.page("winner", say("win.title", name=match.names[winner])),
        options=[option("rematch", "home.rematch", "again"), option("home", "menu.home", "palace")],
        speech=(kind_words, corrected),
        emblem=match.emblems[winner],
        picture=honours(match.emblems[winner], [*zip(match.emblems, highlights, strict=True)]),
        wide=True,
        strip=None,
        badge=corrected,
        can_go_back=False,
    )
