"""Magic Carpet, as the companion plays it."""

from collections.abc import Sequence

from companion.art.canvas import Picture
from companion.art.players import portrait
from companion.art.symbols import card, icon, story
from companion.art.wheels import dial
from companion.games.carpet import choosing, dealing, fixing, spins, teaching
from companion.games.carpet.pictures import STRIP_HEIGHT, hands_strip, landing_picture, seat_sign
from companion.games.plugin import Fact, Game, HouseRule, SpinCall
from companion.play.match import Match
from companion.play.page import Flow, Page
from companion.play.table import Table
from game.carpet import Landing, State
from game.engine import Event, Line

EVENT_ICONS = {
    "lamp_give": "give",
    "lamp_wish": "wish",
    "lamp_carpet": "carpet",
    "took_genie": "genie",
    "kept_genie": "genie",
    "no_wishes": "spent_wish",
    "nothing_to_give": "give",
    "skipped": "skip",
    "left": "door",
    "fixed": "wrench",
}


class MagicCarpet(Game[State]):
    name = "carpet"
    icon = "carpet"
    reads_the_board = True
    house_rules = (
        HouseRule("carpet_turns", "carpet", (1.0, 1.5, 2.0, 3.0, 4.0)),
        HouseRule("lamp_on_line", "again", ("spin_again", "nearest")),
        HouseRule("line_deg", "compass", (0.0, 0.5, 1.0, 1.5, 2.0)),
        *dealing.DEAL_RULES,
    )

    def set_up(self, table: Table, emblems: Sequence[int], last: Line | None) -> Flow[Line | None]:
        return dealing.set_up(table, emblems, last)

    def page(self, table: Table, match: Match[State]) -> Page:
        return Page(
            "table",
            "",
            news=match.news,
            emblem=match.emblems[match.state.chooser],
            strip=hands_strip(match),
            strip_height=STRIP_HEIGHT,
            badge=table.say("badge.stand_in_board") if table.calibration.layout.stand_in else "",
        )

    def spin_call(self, table: Table, match: Match[State], state: State) -> SpinCall | None:
        name = match.names[state.turn]
        if state.awaiting == "lamp":
            return spins.lamp_call(table, name)
        return spins.carpet_call(table, state, name) if state.awaiting == "landing" else None

    def ask(self, table: Table, match: Match[State], page: Page) -> Flow[Line | None]:
        return choosing.ask(table, match, page)

    def news_picture(self, table: Table, match: Match[State]) -> Picture | None:
        line = match.saved.moves[-1]
        if isinstance(move := match.rules.read_move(line), Landing):
            return landing_picture(match, table.calibration.layout, move, line.get("angle"))
        event = next(
            event
            for event in reversed(match.events[-1])
            if event.kind not in ("won", "last_player")
        )
        told = _story(event, match.emblems)
        if "angle" in line and len(told) < 3:
            told.insert(0, dial(table.calibration.layout.dial, line["angle"]))
        return story(told)

    def fix(self, table: Table, match: Match[State], page: Page) -> Flow[Line | None]:
        return fixing.fix(table, match, page)

    def standing(self, table: Table, state: State, player: int, name: str) -> list[Fact]:
        say, hand, seat = table.say, state.hands[player], state.seats[player]
        cards, has_genie = say.listed(hand) if hand else "", state.genie == player
        return [
            Fact(say("has.cards" if hand else "has.no_cards", name=name, cards=cards)),
            Fact(say("has.wishes", name=name, n=state.wishes[player])),
            Fact(say(f"has.seat_{seat or 'none'}", name=name), bool(seat)),
            Fact(say("has.genie" if has_genie else "has.no_genie", name=name), has_genie),
        ]

    def teach(self, table: Table) -> Flow[None]:
        return teaching.teach(table)


def _story(event: Event, emblems: Sequence[int]) -> list[Picture]:
    """An event in pictures: who, and what."""
    who = portrait(emblems[event.player])
    if event.kind in ("boarded_left", "boarded_right"):
        return [who, seat_sign("left" if event.kind == "boarded_left" else "right")]
    if event.number is None:
        sign = icon(EVENT_ICONS.get(event.kind, "carpet"))
        return [sign] if event.kind.startswith("lamp_") else [who, sign]
    if event.other is None:
        return [who, card(event.number), icon("check")]
    return [card(event.number), icon("onward"), portrait(emblems[event.other])]
