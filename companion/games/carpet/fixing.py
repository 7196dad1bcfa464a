"""A grown-up puts the companion's table right, without rewinding."""

from dataclasses import replace

from companion.art.symbols import cards
from companion.flows.common import numbers, option, players
from companion.games.carpet.choosing import seat_options
from companion.games.carpet.dealing import scene_options
from companion.play.match import Match
from companion.play.page import Flow, Option, Page, choose
from companion.play.table import Table
from game.carpet import State
from game.carpet.deal import deck
from game.carpet.moves import SIDES
from game.carpet.state import SCENES, WISH_TOKENS
from game.engine import Line

NOBODY, DONE = -1, 0
THINGS = {"hand": "cards", "seat": "carpet", "wishes": "wish", "genie": "genie"}


def fix(table: Table, match: Match[State], page: Page) -> Flow[Line | None]:
    say, state = table.say, match.state
    things = [option(table, thing, f"fix.{thing}", sign) for thing, sign in THINGS.items()]
    page = replace(page, name="fix", title=say("menu.fix"), emblem=None)
    if not (thing := (yield from choose(page, things))):
        return None
    people = players(match)
    if thing == "genie":
        people.append(option(table, NOBODY, "fix.nobody", "cross"))
    question = replace(
        page, name="fix_who", title=say("fix.who_genie" if thing == "genie" else "fix.who")
    )
    if (player := (yield from choose(question, people))) is None:
        return None
    if thing == "genie":
        return {"fix": {"genie": None if player == NOBODY else player}}
    page = replace(
        page, name=f"fix_{thing}", title=say(f"fix.{thing}"), emblem=match.emblems[player]
    )
    value: object
    if thing == "hand":
        value = yield from _hand(table, state, player, page)
    elif thing == "wishes":
        value = yield from choose(page, numbers(range(WISH_TOKENS + 1)), state.wishes[player])
    else:
        sides = [side for side in SIDES if side in (*state.open_sides, state.seats[player])]
        seats: list[Option[str]] = [*seat_options(table, match, sides)]
        value = yield from choose(page, [*seats, option(table, "off", "fix.off", "cross")])
    if value is None:
        return None
    return {"fix": {"player": player, thing: None if value == "off" else value}}


def _hand(table: Table, state: State, player: int, page: Page) -> Flow[list[int] | None]:
    """A press on a scene adds one of its cards; when the box has no more, it takes them away."""
    hand, scene = list(state.hands[player]), None
    others = [held for owner, each in enumerate(state.hands) if owner != player for held in each]
    options = [*scene_options(SCENES), option(table, DONE, "ok", "check")]
    while True:
        shown = replace(page, picture=cards(hand), body=table.say("fix.hand_hint"), strip=None)
        scene = yield from choose(shown, options, scene)
        if scene is None or scene == DONE:
            return None if scene is None else hand
        more = scene in deck([*others, *hand])
        hand = sorted([*hand, scene] if more else (held for held in hand if held != scene))
