"""Magic Carpet, as the companion plays it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from companion.art.canvas import Picture
from companion.art.players import portrait
from companion.art.symbols import card, icon
from companion.art.symbols import story as in_pictures
from companion.art.wheels import dial
from companion.dialogue.page import Flow, Page
from companion.family.player import Player
from companion.files.settings import HouseRules
from companion.play.companion import Companion
from companion.play.match import Match, Played
from companion.play.plugin import Fact, Fixable, Game, Lesson, Manner, RuleChoice, SpinCall
from companion.plugins.carpet import choosing, dealing, fixing, lessons, spins, story
from companion.plugins.carpet.pictures import (
    STRIP_HEIGHT,
    hands_strip,
    holdings,
    landing_picture,
    seat_sign,
)
from companion.steps import coach
from companion.teaching.whole_toy import teach
from companion.wording import Phrase, Words, say
from firmware_bridge.spin import LAMP, Spinner
from game.carpet import Landing, State
from game.carpet.layout import Layout
from game.carpet.moves import SIDES, Move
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
SOUNDS = {"won": "win", "rescued": "rescue", "wished_card": "rescue", "took_genie": "magic"}
SOURCES = dict.fromkeys(("nothing_to_give", "kept_genie"), "ruling")


class MagicCarpet(Game[State]):
    name = "carpet"
    icon = "carpet"
    reads_the_board = True
    house_rules = (
        RuleChoice("carpet_turns", "carpet", (1.0, 1.5, 2.0, 3.0, 4.0)),
        RuleChoice("lamp_on_line", "again", ("spin_again", "nearest"), ("again", "target")),
        RuleChoice("line_deg", "compass", (0.0, 0.5, 1.0, 1.5, 2.0)),
        RuleChoice("seats", "carpet", ("given", "chosen"), ("genie", "hand")),
        dealing.FEWER_CARDS,
        dealing.LOST_CARDS,
    )
    sounds, sources = SOUNDS, SOURCES

    def set_up(
        self, companion: Companion, players: Sequence[Player], last: Line | None
    ) -> Flow[Line | None]:
        return dealing.set_up(companion, players, last)

    def page(self, match: Match[State], layout: Layout) -> Page:
        return Page(
            "table",
            "",
            emblem=match.emblems[match.state.chooser],
            strip=hands_strip(match),
            strip_height=STRIP_HEIGHT,
            badge=say("badge.stand_in_board") if layout.stand_in else "",
            tips=partial(coach.tips, self, match),
        )

    def spin_call(
        self, match: Match[State], state: State, layout: Layout, rules: HouseRules
    ) -> SpinCall | None:
        name = match.names[state.turn]
        if state.awaiting == "lamp":
            return spins.lamp_call(layout.dial, rules, name)
        return (
            spins.carpet_call(layout, rules, state, name, match.emblems)
            if state.awaiting == "landing"
            else None
        )

    def ask(self, match: Match[State], page: Page) -> Flow[Move | None]:
        return choosing.ask(match, page)

    def news_picture(self, match: Match[State], layout: Layout) -> Picture | None:
        line = match.saved.moves[-1]
        if isinstance(move := match.moves[-1], Landing):
            return landing_picture(match, layout, move, line.get("angle"))
        event = next(
            event
            for event in reversed(match.events[-1])
            if event.kind not in ("won", "last_player")
        )
        told = _story(event, match.emblems)
        if "angle" in line and len(told) < 3:
            told.insert(0, dial(layout.dial, line["angle"]))
        return in_pictures(told)

    def fix(self, match: Match[State], page: Page) -> Flow[Move | None]:
        return fixing.fix(match, page)

    def fixables(self, state: State, player: int, name: str) -> list[Fixable]:
        return fixing.fixables(state, player, name)

    def standing(self, state: State, player: int, name: str) -> list[Fact]:
        hand, seat = state.hands[player], state.seats[player]
        has_genie = state.genie == player
        return [
            Fact(say("has.cards" if hand else "has.no_cards", name=name, cards=hand)),
            Fact(say("has.wishes", name=name, n=state.wishes[player])),
            Fact(say(f"has.seat_{seat or 'none'}", name=name), bool(seat)),
            Fact(say("has.genie" if has_genie else "has.no_genie", name=name), has_genie),
        ]

    def teach(self, companion: Companion) -> Flow[None]:
        return teach(companion.spinners)

    def spinner_for(self, match: Match[State], move: type) -> Spinner | None:
        return "carpet" if move is Landing else LAMP

    def tell(self, played: Played[State], manner: Manner) -> Words:
        return story.tell(played, manner)

    def briefing(self, players: Mapping[int, str]) -> list[Lesson]:
        return lessons.briefing(players)

    def lessons(self, played: Played[State]) -> Iterable[Lesson]:
        return lessons.lessons(played)

    def primer(self, players: Mapping[int, str]) -> list[Lesson]:
        return lessons.primer(players)

    def practice(self, name: str, emblem: int) -> tuple[Lesson, Lesson]:
        return lessons.practice(name, emblem)

    def laying_out(self, match: Match[State]) -> Iterable[Lesson]:
        return lessons.laying_out(match)

    def left_off(self, match: Match[State]) -> Words:
        state, name = match.state, match.names[match.state.chooser]
        return (
            ""
            if state.awaiting in ("lamp", "nothing")
            else say(f"left_off.{state.awaiting}", name=name)
        )

    def holdings(self, match: Match[State], player: int) -> Picture:
        return holdings(match.state, player, match.emblems[player])

    def highlights(self, match: Match[State], player: int) -> list[Phrase]:
        return story.highlights(match, player)

    def given_move(self, state: State, rules: HouseRules) -> Move | None:
        is_given = state.awaiting == "seat" and rules.seats == "given"
        return choosing.given_seat(state) if is_given else None

    def likely_moves(self, match: Match[State], state: State) -> Iterable[Move]:
        if state.awaiting == "landing":
            return spins.likely_landings(story.ridden(state))
        return super().likely_moves(match, state)

    def stock_phrases(self, manner: Manner) -> Iterable[Words]:
        for sides in SIDES[:1], SIDES:
            yield from (story.landed(sides, each, manner) for each in spins.likely_landings(sides))


GAME = MagicCarpet()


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
