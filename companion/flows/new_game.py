"""Choosing the game and the players."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from random import Random
from typing import Any

from companion.art.symbols import icon
from companion.dialogue.page import Flow, Page, choose, first_page
from companion.dialogue.prompts import option, read_out, yes_or_no
from companion.family.player import COMPUTER_IDS, Player, computer, ids_in
from companion.flows.seating import Seating, helpers_among, introduce, seat
from companion.play.companion import Companion
from companion.play.computers import with_helpers
from companion.play.match import Match, level_in
from companion.play.plugin import Game
from companion.play.sitting import experience_of
from companion.plugins.catalogue import GAMES
from companion.steps import coach
from companion.storage.saved import SavedGame
from companion.wording import say
from game.engine import RECORD_FORMAT, Line
from game.record import RULES


def choose_game(fixed: str | None) -> Flow[Game[Any] | None]:
    if fixed:
        return GAMES[fixed]
    options = [option(name, f"game.{name}", game.icon) for name, game in GAMES.items()]
    page = Page("game", say("new.game"), speech=(say("new.game"), read_out(options)))
    name = yield from choose(page, options)
    return GAMES[name] if name else None


def new_game(
    companion: Companion, fixed: str | None, coached: bool = False
) -> Flow[Match[Any] | None]:
    """Back retraces the questions one by one."""
    while game := (yield from choose_game(fixed)):
        begin = partial(_begin, companion, game, last=None, coached=coached)
        if match := (yield from seat(companion, bool(RULES[game.name].decide), begin)):
            return match
        if fixed:
            break
    return None


def how_to_play(companion: Companion, fixed: str | None) -> Flow[Match[Any] | None]:
    """It ends in the offer of a game in which every step is shown."""
    if not (game := (yield from choose_game(fixed))):
        return None
    players = {emblem: companion.choices.emblem_name(emblem) for emblem in range(2)}
    goal = game.briefing(players)[-1]
    page = Page("try_it", say("coach.try_it"), picture=icon(game.icon))
    if (yield from coach.step_by_step([goal, *game.primer(players)])) and (
        yield from yes_or_no(page)
    ):
        return (yield from new_game(companion, game.name, coached=True))
    return None


def rematch(companion: Companion, last: Line) -> Flow[Match[Any] | None]:
    players = [
        computer(emblem) if who in COMPUTER_IDS else companion.choices.family.at(emblem)
        for who, emblem in zip(ids_in(last), last["emblems"], strict=True)
    ]
    return _begin(companion, GAMES[last["game"]], Seating(players, level_in(last)), last)


def likely_set_up(
    companion: Companion, game: Game[Any], players: Sequence[Player], last: Line | None
) -> Page | None:
    """Its first page, with other cards than will be dealt."""
    return first_page(game.set_up(replace(companion, rng=Random(0)), players, last))


def _set_up(
    companion: Companion, game: Game[Any], last: Line | None, coached: bool
) -> Flow[Line | None]:
    players, experience = companion.joining, experience_of(companion, game, coached)
    is_known = all(each.is_computer or experience.is_familiar(each.id) for each in players)
    briefing = [coach.PICKING, *game.briefing(companion.choices.by_emblem(players))]
    if not last and not (
        (yield from introduce(companion, players, likely_set_up(companion, game, players, None)))
        and (is_known or (yield from coach.step_by_step(briefing)))
    ):
        return None
    return (yield from game.set_up(companion, players, last))


def _begin(
    companion: Companion,
    game: Game[Any],
    seating: Seating,
    last: Line | None,
    coached: bool = False,
) -> Flow[Match[Any] | None]:
    players = companion.joining = [*seating.players]
    helpers = partial(helpers_among, companion, players)
    try:
        details = yield from with_helpers(_set_up(companion, game, last, coached), helpers)
    finally:
        companion.joining = []
    if details is None:
        return None
    called = companion.choices.by_emblem(players)
    has_level = RULES[game.name].decide and any(each.is_computer for each in players)
    header = {
        "format": RECORD_FORMAT,
        "game": game.name,
        "players": [*map(str, called.values())],
        **details,
        "emblems": list(called),
        "player_ids": [each.id for each in players],
        **({"computer_level": seating.level} if has_level else {}),
        **({"coached": True} if coached else {}),
    }
    started = datetime.now().astimezone().isoformat(timespec="seconds")
    saved = SavedGame(uuid.uuid4().hex, header, companion.rng.getrandbits(52), started)
    companion.store.save(saved)
    return Match(saved, companion.store.save)
