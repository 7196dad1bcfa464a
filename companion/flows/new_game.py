"""Choosing the game and the players."""

import uuid
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from companion.art.players import crowd, portrait
from companion.flows import names
from companion.flows.common import option
from companion.games.catalogue import GAMES
from companion.games.plugin import Game
from companion.play.match import Match
from companion.play.page import Flow, News, Option, Page, choose
from companion.play.table import Table
from companion.storage.saved import SavedGame
from game.engine import PLAYER_COUNTS, RECORD_FORMAT, Line

EDIT_NAMES = -1


def choose_game(table: Table, fixed: str | None) -> Flow[Game[Any] | None]:
    if fixed:
        return GAMES[fixed]
    options = [option(table, name, f"game.{name}", game.icon) for name, game in GAMES.items()]
    name = yield from choose(Page("game", table.say("new.game")), options)
    return GAMES[name] if name else None


def new_game(table: Table, fixed: str | None) -> Flow[bool]:
    """True once the table has a new match. Back retraces the questions one by one."""
    while game := (yield from choose_game(table, fixed)):
        counts = [Option(n, table.say("new.count", n=n), crowd(n)) for n in PLAYER_COUNTS]
        while count := (yield from choose(Page("players", table.say("new.players")), counts)):
            while emblems := (yield from _turn_order(table, count)):
                if (yield from _begin(table, game, emblems, None)):
                    return True
        if fixed:
            break
    return False


def rematch(table: Table, last: Line) -> Flow[bool]:
    return (yield from _begin(table, GAMES[last["game"]], last["emblems"], last))


def _turn_order(table: Table, count: int) -> Flow[list[int] | None]:
    """Emblems sit clockwise round the table, and the youngest starts."""
    while True:
        options = [Option(each, table.name_of(each), portrait(each)) for each in range(count)]
        options.append(option(table, EDIT_NAMES, "new.names", "pencil"))
        page = Page("youngest", table.say("new.youngest"), body=table.say("new.seating"))
        youngest = yield from choose(page, options)
        if youngest is None:
            return None
        if youngest != EDIT_NAMES:
            return [(youngest + step) % count for step in range(count)]
        yield from names.edit(table, count)


def _begin(table: Table, game: Game[Any], emblems: Sequence[int], last: Line | None) -> Flow[bool]:
    details = yield from game.set_up(table, emblems, last)
    if details is None:
        return False
    header = {
        "format": RECORD_FORMAT,
        "game": game.name,
        "players": [table.name_of(emblem) for emblem in emblems],
        **details,
        "emblems": list(emblems),
    }
    started = datetime.now().astimezone().isoformat(timespec="seconds")
    saved = SavedGame(uuid.uuid4().hex, header, table.rng.getrandbits(52), started)
    table.match = Match(saved, table.save)
    table.match.save()
    table.match.news = News(table.say("new.begin", name=table.match.names[0]), portrait(emblems[0]))
    return True
