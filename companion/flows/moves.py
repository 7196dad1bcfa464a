"""Making a move and telling it."""

from typing import Any

from companion.games.plugin import Game
from companion.play import telling
from companion.play.match import Match
from companion.play.page import News
from companion.play.table import Table
from game.engine import Line


def make_move(
    table: Table,
    game: Game[Any],
    match: Match[Any],
    line: Line,
    preface: str = "",
    instead_of: int | None = None,
) -> None:
    """The move is saved first, and only then put into words."""
    match.play(line, instead_of)
    tell_latest(table, game, match, preface)


def tell_latest(table: Table, game: Game[Any], match: Match[Any], preface: str = "") -> None:
    events, by = match.events[-1], match.saved.moves[-1].get("by")
    told = [preface, telling.tell(table.say, events, match.names), game.warning(table, match)]
    text = " ".join(filter(None, told))
    match.news = News(text, game.news_picture(table, match), telling.sound_for(events))
    match.why = telling.explain(table.say, events)
    if by:
        match.why = f"{table.say(f'why.by.{by}')} {match.why}"
