"""What may be said next, so that the voice can have it ready."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from companion.dialogue.narrator import Narrator
from companion.dialogue.page import Page
from companion.play.companion import Companion
from companion.play.computers import for_helpers, helpers_in
from companion.play.match import Played
from companion.play.plugin import Manner
from companion.play.sitting import Sitting
from companion.wording import Words, say

MOST_CALLS = 6  # the moves after these lead to the same


def likely_texts(
    companion: Companion, narrator: Narrator, page: Page, story: Sequence[Words] = ()
) -> Iterator[str]:
    """The likeliest first. They are worked out only as they are asked for, on any thread."""
    wording = narrator.wording
    sure = [
        *(each.words for each in narrator.waiting),
        (page.following and page.following.speech) or "",
        *(each.label for each in page.options),
    ]
    sitting = companion.sitting
    likely: Iterable[Words] = _after_each_move(sitting, sitting.match.state) if sitting else ()
    helpers = helpers_in(sitting.match) if sitting else {}
    likely = (wording.varied(for_helpers(each, helpers), spend=False) for each in likely)
    return map(narrator.aloud, chain(sure, likely, story))


def stock_texts(sitting: Sitting, narrator: Narrator) -> Iterator[str]:
    """What is said in every game, at moments that cannot be foreseen."""
    scene_names = sitting.companion.choices.scene_names
    told = (sitting.game.stock_phrases(Manner(brief, scene_names)) for brief in (False, True))
    return map(narrator.aloud, chain([say("close.news")], *told))


def _after_each_move(sitting: Sitting, state: Any) -> Iterator[Words]:
    game, match, choices = sitting.game, sitting.match, sitting.companion.choices
    played = []
    for move in game.likely_moves(match, state):
        before = state
        for each in move, game.given_move(match.rules.apply(state, move)[0], choices.rules):
            if each:
                after, events = match.rules.apply(before, each)
                played.append(Played(before, each, after, events, match.names, match.emblems))
                before = after
    yield from (game.tell(each, sitting.manner(each)) for each in played)
    layout = sitting.companion.spinners.calibration.layout
    for each in played[:MOST_CALLS]:
        if call := game.spin_call(match, each.after, layout, choices.rules):
            yield from (call.brief, call.title)
