"""Optional names, spelled once and then remembered."""

from string import ascii_uppercase

from companion.art.players import portrait
from companion.art.symbols import numeral
from companion.flows.common import option
from companion.play.page import Flow, Option, Page, choose
from companion.play.table import Table
from companion.text import LONGEST_NAME, short_name
from game.engine import replaced

ACCENTED = "ÁÀÂÄÃÅÆÇÉÈÊËÍÎÏŁÑÓÔÖÕØŠÚÛÜÝŽ-"
MOST_KNOWN_NAMES = 9
SPELL, DONE, MORE, ERASE = "\0spell", "\0done", "\0more", "\0erase"


def edit(table: Table, count: int) -> Flow[None]:
    while True:
        options = [Option(each, table.name_of(each), portrait(each)) for each in range(count)]
        emblem = yield from choose(Page("whose_name", table.say("names.whose")), options)
        if emblem is None:
            return
        name = yield from _choose_name(table, emblem)
        if name is not None:
            known = dict.fromkeys(filter(None, (name, *table.preferences.known_names)))
            table.prefer(
                names=replaced(table.preferences.names, emblem, name),
                known_names=tuple(known)[:MOST_KNOWN_NAMES],
            )


def _choose_name(table: Table, emblem: int) -> Flow[str | None]:
    offered = map(short_name, (*table.preferences.known_names, *table.settings.names))
    options = [
        option(table, SPELL, "names.spell", "pencil"),
        *(Option(name, name, numeral(name[0])) for name in dict.fromkeys(offered) if name),
        Option("", table.say("names.none"), portrait(emblem)),
    ]
    name = yield from choose(Page("name", table.say("names.which"), emblem=emblem), options)
    return (yield from _spell(table, emblem)) if name == SPELL else name


def _spell(table: Table, emblem: int) -> Flow[str | None]:
    name, letters = "", ascii_uppercase
    key: str | None = "A"
    while True:
        keys = [Option(letter, letter, numeral(letter), captioned=False) for letter in letters]
        keys += [
            Option(MORE, table.say("names.more"), numeral("É"), captioned=False),
            option(table, ERASE, "names.erase", "undo"),
            option(table, DONE, "ok", "check"),
        ]
        title = f"{name}_" if name else table.say("names.spell")
        key = yield from choose(Page("spell", title, speech=name or None, emblem=emblem), keys, key)
        if key == DONE or (key is None and not name):
            return name or None
        if key == MORE:
            letters = ACCENTED if letters == ascii_uppercase else ascii_uppercase
        elif key is None or key == ERASE:
            name = name[:-1]
        else:
            name = (name + key).title()[:LONGEST_NAME]
