"""A computer's choice: a moment's thought, and then what it has picked, aloud."""

from dataclasses import replace

from companion.art.players import thinking
from companion.dialogue.page import Flow, Page
from companion.dialogue.prompts import confirm
from companion.play.match import COMPUTER
from companion.play.sitting import Sitting
from companion.wording import say
from game.engine import Decision


def choose_aloud(sitting: Sitting, decision: Decision, page: Page) -> Flow[None]:
    """The pause lets hands finish with what came before. It needs no press, and a press ends it."""
    match, reason = sitting.match, decision.reason
    name = match.names[reason.player]
    page = replace(page, name="thinking", title=say("computer.thinking", name=name))
    yield from confirm(
        replace(page, picture=thinking(match.emblems[reason.player]), until_heard=True)
    )
    other = "" if reason.other is None else match.names[reason.other]
    why = say(f"computer.{reason.kind}", name=name, card=reason.card, other=other)
    yield from sitting.play(decision.move, why, by=COMPUTER)
