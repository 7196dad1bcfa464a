"""Game records: JSON Lines, a header and then the moves that stand."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from companion.errors import DamagedFileError
from companion.files.plain import read_text
from game import RuleError
from game.carpet.record import RULES as CARPET
from game.engine import RECORD_FORMAT, Event, Line, Rules
from game.gigantik.record import RULES as GIGANTIK
from game.lines import one_of, whole

LARGEST_BYTES = 16 * 1024 * 1024
RULES: dict[str, Rules[Any, Any]] = {rules.name: rules for rules in (CARPET, GIGANTIK)}


def to_json(line: Line) -> str:
    """ASCII only, so that no name can steer the terminal that it is printed on."""
    return json.dumps(line)


def rules_for(header: Line) -> Rules[Any, Any]:
    if "format" not in header:
        raise RuleError('the first line must be the header, starting {"format": 1, "game": ...')
    if (version := whole(header["format"], '"format"')) != RECORD_FORMAT:
        raise RuleError(f"format {version} is unknown to this version; upgrade the companion")
    return RULES[one_of(header.get("game"), list(RULES), '"game"')]


def replay(path: Path) -> Iterator[tuple[Rules[Any, Any], Any, tuple[Event, ...]]]:
    """The state after each line of a record, with what that line made happen."""
    rules: Rules[Any, Any] | None = None
    state: Any = None
    events: tuple[Event, ...]
    for number, text in enumerate(read_text(path, LARGEST_BYTES).split("\n"), start=1):
        if not text.strip():
            continue
        try:
            line = _parsed(text)
            if rules is None:
                rules = rules_for(line)
                state, events = rules.read_header(line), ()
            else:
                state, events = rules.apply(state, rules.read_move(line))
        except RuleError as error:
            raise DamagedFileError(f"{path}, line {number}: {error}") from error
        yield rules, state, events
    if rules is None:
        raise DamagedFileError(f"{path} is empty; `magic-carpet export` writes a record")


def _parsed(text: str) -> Line:
    try:
        line = json.loads(text.strip())
    except (ValueError, RecursionError) as error:
        raise RuleError("this is not JSON; write one whole object a line") from error
    if not isinstance(line, dict):
        raise RuleError("this is not a JSON object; write one {...} a line")
    return line
