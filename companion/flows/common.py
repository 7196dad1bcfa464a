"""Small pages that many flows need."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

from companion.art.canvas import Picture
from companion.art.players import portrait
from companion.art.symbols import icon, numeral
from companion.play.match import Match
from companion.play.page import Flow, Option, Page, choose
from companion.play.table import Table
from firmware_bridge.errors import HardwareError
from game.engine import present

T = TypeVar("T")


def option(table: Table, value: T, key: str, icon_name: str, **values: object) -> Option[T]:
    return Option(value, table.say(key, **values), icon(icon_name))


def numbers(values: Iterable[int]) -> list[Option[int]]:
    return [Option(value, str(value), numeral(str(value)), captioned=False) for value in values]


def players(match: Match[Any], without: int | None = None) -> list[Option[int]]:
    return [
        Option(player, match.names[player], portrait(match.emblems[player]))
        for player in sorted(present(match.state))
        if player != without
    ]


def confirm(table: Table, page: Page) -> Flow[bool]:
    """Shows a page until OK (True) or Back."""
    okay = replace(option(table, True, "ok", "check"), captioned=False)
    return bool((yield from choose(page, [okay])))


def inform(table: Table, name: str, title: str, body: str, picture: Picture) -> Flow[bool]:
    return (yield from confirm(table, Page(name, title, body=body, picture=picture)))


def yes_or_no(table: Table, page: Page, default: bool = True) -> Flow[bool]:
    answers = [option(table, True, "yes", "check"), option(table, False, "no", "cross")]
    return bool((yield from choose(page, answers, default)))


def show_fault(table: Table, fault: HardwareError) -> Flow[bool]:
    return inform(table, "fault", table.say(f"fault.{fault.code}"), str(fault), icon("plug"))


def show_notices(table: Table) -> Flow[None]:
    for notice in table.take_notices():
        yield from inform(table, "notice", table.say("notice.title"), notice, icon("warning"))
