"""TOML files checked against dataclasses, with mistakes named and the nearest fix offered."""

import difflib
import logging
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import tomli_w
from msgspec import inspect as types

from companion.errors import DamagedFileError
from companion.files import spare
from companion.files.plain import Source as Source
from companion.files.plain import read_text, replace_file
from companion.text import printable

T = TypeVar("T")
log = logging.getLogger(__name__)

LARGEST_BYTES = 256 * 1024
LARGEST_NUMBER = 1e12  # far beyond any measurement, and safe to square
MOST_DOTS = 16  # in a key: tomllib's time and memory grow with the square of their number
_TEXT_OR_COMMENT = re.compile(
    r"""\"{3}(?:[^"\\]|\\.|"(?!""))*+"*|'{3}(?:[^']|'(?!''))*+'*"""
    r"""|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
_ENDLESS_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MOST_DOTS}}}")
_PLACE = re.compile(r"(?P<problem>.*) - at `\$\.?(?P<key>.*)`")
_KEY_AT_FAULT = re.compile(r"(?:unknown key )?(\S+?)(?:[:;] | cannot be )")


Warn = Callable[[str], None]


def _ignore(warning: str) -> None:
    pass


def read_table(path: Source, warn: Warn = _ignore) -> dict[str, Any]:
    """With its keys in lower case. Of two that differ only in case, the later one counts."""
    try:
        return {**_in_lower_case(read_as_written(path), "", warn)}
    except RecursionError as error:
        raise DamagedFileError(
            f"{path} is nested too deeply; check that it is the right file", "file", file=path.name
        ) from error


def read_as_written(path: Source) -> dict[str, Any]:
    text = read_text(path, LARGEST_BYTES)
    bare = _TEXT_OR_COMMENT.sub(lambda found: "x" + "\n" * found[0].count("\n"), text)
    try:
        if endless := _ENDLESS_KEY.search(bare):
            line = bare.count("\n", 0, endless.start()) + 1
            raise ValueError(f"a key has over {MOST_DOTS} parts (at line {line})")
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        message = f"{path}: {error}; {_remedy(str(error), text)}"
        if place := re.search(r"at line (\d+)", str(error)):
            raise DamagedFileError(message, "line", file=path.name, line=place[1]) from error
        raise DamagedFileError(message, "file", file=path.name) from error


def _remedy(error: str, text: str) -> str:
    """A web page or a word processor leaves characters that look just like the right ones."""
    if place := re.search(r"at line (\d+), column (\d+)", error):
        line, column = map(int, place.groups())
        letter = text.split("\n")[line - 1][column - 1 : column]
        if not letter.isascii() and not letter.isalnum():
            return (
                f"type it again with a plain character for the {unicodedata.name(letter, 'sign')}"
            )
    return "correct the TOML there"


def format_of(path: Source, table: dict[str, Any]) -> int:
    if not isinstance(version := table.get("format", 1), int):
        message = f"{path}: format must be a whole number, without quotes"
        raise DamagedFileError(message, "key", file=path.name, key="format")
    return version


def refuse_newer(path: Source, table: dict[str, Any], newest_format: int) -> None:
    if (version := format_of(path, table)) > newest_format:
        raise DamagedFileError(
            f"{path} has format {version}, from a newer version; upgrade the companion",
            "newer",
            file=path.name,
        )


def load(path: Source, shape: type[T], newest_format: int) -> T:
    table = read_table(path, lambda warning: log.warning(printable(f"{path}: {warning}")))
    refuse_newer(path, table, newest_format)
    return convert(path, table, shape)


def convert(
    path: Source, table: dict[str, Any], shape: type[T], largest: float = LARGEST_NUMBER
) -> T:
    try:
        _check_numbers(table, "", largest)
        return msgspec.convert(_tidied(table, types.type_info(shape), ""), shape)
    except ValueError as error:
        found = _PLACE.fullmatch(str(error))
        problem = f"{found['key']}: {found['problem']}" if found else str(error)
        remedy = "" if ";" in problem else "; correct that key"
        message = f"{path}: {problem}{remedy}"
        if key := _KEY_AT_FAULT.match(problem):
            raise DamagedFileError(message, "key", file=path.name, key=key[1][:60]) from error
        raise DamagedFileError(message, "file", file=path.name) from error


def dumps(content: object, heading: str) -> bytes:
    text = tomli_w.dumps(_without_nones(msgspec.to_builtins(content)))
    return ("".join(f"# {line}\n" for line in heading.splitlines()) + text).encode()


def save(path: Path, content: object, heading: str, keeps_previous: bool = True) -> None:
    """What it replaces can be kept as NAME.previous. Raises OSError."""
    if keeps_previous and path.exists():
        replace_file(path.with_name(f"{path.name}.previous"), path.read_bytes())
    spare.write(path, dumps(content, heading))


def _in_lower_case(value: Any, prefix: str, warn: Warn) -> Any:
    if isinstance(value, list):
        return [_in_lower_case(item, prefix, warn) for item in value]
    if not isinstance(value, dict):
        return value
    table = {}
    for written, item in value.items():
        if (name := written.strip().lower()) in table:
            warn(f"{prefix}{name} is given twice, and only the later {written} counts; delete one")
        table[name] = _in_lower_case(item, f"{prefix}{name}.", warn)
    return table


def _check_numbers(value: Any, key: str, largest: float) -> None:
    if isinstance(value, dict):
        for name, item in value.items():
            _check_numbers(item, f"{key}.{name}" if key else name, largest)
    elif isinstance(value, list):
        for item in value:
            _check_numbers(item, key, largest)
    elif isinstance(value, int | float) and not abs(value) < largest:
        raise ValueError(f"{key} is {str(value)[:30]}; give an ordinary number")


def _without_nones(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nones(item) for key, item in value.items() if item is not None}
    return value


def _nearest(word: str, known: Iterable[str]) -> str:
    return difflib.get_close_matches(word, list(known), n=1, cutoff=0)[0]


def _tidied(value: Any, shape: types.Type, key: str) -> Any:
    """Letter case is forgiven. Unknown keys and words are not."""
    if isinstance(shape, types.UnionType):
        return _tidied_union(value, shape, key)
    if isinstance(shape, types.DataclassType) and isinstance(value, dict):
        return _tidied_table(value, shape, f"{key}." if key else "")
    if isinstance(shape, types.LiteralType) and isinstance(value, str):
        return _known_word(value, [str(word) for word in shape.values], key)
    if isinstance(shape, types.VarTupleType) and isinstance(value, list):
        return [_tidied(item, shape.item_type, f"{key}[{n}]") for n, item in enumerate(value)]
    if isinstance(shape, types.TupleType) and isinstance(value, list):
        kinds = [*shape.item_types, *[types.AnyType()] * len(value)]
        return [_tidied(item, kind, key) for item, kind in zip(value, kinds, strict=False)]
    return value


def _tidied_union(value: Any, shape: types.UnionType, key: str) -> Any:
    members = [member for member in shape.types if not isinstance(member, types.NoneType)]
    words = [each.values for each in members if isinstance(each, types.LiteralType)]
    if len(words) == len(members):
        members = [types.LiteralType(tuple(word for some in words for word in some))]
    return _tidied(value, members[0], key) if len(members) == 1 else value


def _tidied_table(table: dict[str, Any], shape: types.DataclassType, prefix: str) -> dict[str, Any]:
    fields = {field.name: field.type for field in shape.fields}
    tidied = {}
    for name, value in table.items():
        if name not in fields:
            nearest = prefix + _nearest(name, fields)
            raise ValueError(f"unknown key {prefix}{name}; the nearest valid one is {nearest}")
        tidied[name] = _tidied(value, fields[name], prefix + name)
    return tidied


def _known_word(written: str, words: list[str], key: str) -> str:
    word = written.strip().lower()
    if word not in words:
        raise ValueError(
            f'{key} cannot be "{written}"; the nearest valid value is "{_nearest(word, words)}" '
            f"(of {', '.join(words)})"
        )
    return word
