"""One turn after another, the same for every game."""

from dataclasses import replace

from companion.art.players import portrait
from companion.dialogue.page import Flow, News, Page, Signal, as_grown_up, unless, watched
from companion.flows import computer_turn, ending, menu, spinning
from companion.flows.notices import show_notices
from companion.flows.playing_ahead import listening
from companion.play.computers import helpers_in, with_helpers
from companion.play.sitting import Sitting
from companion.steps import coach
from companion.teaching import realigning
from companion.wording import say


def play(sitting: Sitting) -> Flow[bool]:
    """Until the family leaves the game. True if they want a rematch."""
    return with_helpers(_play(sitting), lambda: helpers_in(sitting.match))


def _play(sitting: Sitting) -> Flow[bool]:
    sitting.count_spins_from_now()
    spinners = sitting.companion.spinners
    while not sitting.is_over:
        if spinners.trusted_s is None and sitting.game.reads_the_board and sitting.interruptions:
            yield from realigning.offer(spinners)  # another board has been loaded
        result = yield from watched(_step(sitting), Signal.MENU, has_menu=True)
        if result is Signal.MENU:
            yield from listening(sitting, as_grown_up(menu.open_menu(sitting)), may_keep=False)
            sitting.count_spins_from_now()
        elif result is not None:
            return result == "rematch"
    return False


def _step(sitting: Sitting) -> Flow[str | None]:
    """A correction ends it. A change of names or rules ends only a wait for a spin, which loses
    nothing by being begun again.
    """
    choices, is_won = sitting.companion.choices, sitting.match.state.winner is not None
    interruptions, is_changed = sitting.interruptions, choices.watch()
    return unless(
        ending.celebrate(sitting) if is_won else listening(sitting, _turn(sitting)),
        lambda page: sitting.interruptions != interruptions or (page.spinner and is_changed()),
    )


def opening(sitting: Sitting) -> News:
    match = sitting.match
    return News(say("new.begin", name=match.names[0]), portrait(match.emblems[0]))


def table_page(sitting: Sitting) -> Page:
    return replace(sitting.page(), can_go_back=False, reminder=say("remind"))


def _turn(sitting: Sitting) -> Flow[str | None]:
    yield from show_notices(sitting.companion)
    yield from coach.show_waiting(sitting)
    page = table_page(sitting)
    if call := sitting.call():
        yield from spinning.take_spin(sitting, call, page)
    elif decision := sitting.match.decision():
        yield from computer_turn.choose_aloud(sitting, decision, page)
    elif move := (yield from sitting.game.ask(sitting.match, page)):
        yield from sitting.play(move)
    return None
