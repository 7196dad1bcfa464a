"""House rules and loudness."""

from collections.abc import Sequence

from companion.art.players import portrait
from companion.art.symbols import bars, icon, numeral
from companion.flows.common import option
from companion.games.plugin import HouseRule
from companion.play.page import Flow, News, Option, Page, choose
from companion.play.table import LOUDEST, Table
from firmware_bridge.referee.judge import STRICTNESSES
from game.engine import replaced

SPIN_RULES = (
    HouseRule("easy_turns", "feather", (0.0, 1.5, 1.0, 0.5), per_player=True),
    HouseRule("strictness", "target", STRICTNESSES),
    HouseRule("lamp_turns", "lamp", (0.5, 1.0, 2.0, 3.0)),
)
VALUE_ICONS = {"spin_again": "again", "nearest": "target", "last_lamp": "lamp", "start": "flag"}


def house_rules(table: Table, offered: Sequence[HouseRule]) -> Flow[str | None]:
    """Changes one rule, and returns the announcement of it."""
    rules = {rule.name: rule for rule in offered}
    options = [option(table, name, f"rule.{name}", rule.icon) for name, rule in rules.items()]
    while name := (yield from choose(Page("house_rules", table.say("menu.rules")), options)):
        rule, before = rules[name], table.rules
        if rule.flow:
            yield from rule.flow(table)
        else:
            yield from _set(table, rule)
        if table.rules != before:
            return table.say("rule.changed", rule=table.say(f"rule.{name}"))
    return None


def _set(table: Table, rule: HouseRule) -> Flow[None]:
    current, emblem = getattr(table.rules, rule.name), None
    title, body = table.say(f"rule.{rule.name}"), table.say(f"rule.{rule.name}.about")
    if rule.per_player:
        people = [Option(each, table.name_of(each), portrait(each)) for each in range(len(current))]
        if (emblem := (yield from choose(Page("rule_for", table.say("rule.who")), people))) is None:
            return
    options = [_value_option(table, value) for value in rule.values]
    page = Page("rule", title, body=body, emblem=emblem)
    value = yield from choose(page, options, current if emblem is None else current[emblem])
    if value is not None:
        table.set_rule(rule.name, value if emblem is None else replaced(current, emblem, value))


def _value_option(table: Table, value: object) -> Option[object]:
    if value in STRICTNESSES:
        level = bars(STRICTNESSES.index(value) + 1, len(STRICTNESSES))
        return Option(value, table.say(f"value.{value}"), level)
    if isinstance(value, str):
        return Option(value, table.say(f"value.{value}"), icon(VALUE_ICONS[value]))
    if not value:
        return option(table, value, "value.off", "cross")
    return Option(value, f"{value:g}", numeral(f"{value:g}"), captioned=False)


def sound(table: Table) -> Flow[bool]:
    options = [option(table, 0, "sound.mute", "mute")]
    options += [Option(n, str(n), bars(n, LOUDEST), captioned=False) for n in range(1, LOUDEST + 1)]
    now = 0 if table.preferences.muted else table.preferences.volume
    level = yield from choose(Page("sound", table.say("menu.sound")), options, now)
    if level is not None:
        table.prefer(muted=not level, volume=level or table.preferences.volume)
        if table.match:
            told = table.say("sound.set" if level else "sound.muted")
            table.match.news = News(told, icon("speaker" if level else "mute"), "chime")
    return False
