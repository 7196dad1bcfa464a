"""Streams the samples of a trace, as loggers and spreadsheets save it."""

import codecs
import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self

from firmware_bridge.errors import TraceError
from firmware_bridge.spin import Sample, SampleKind
from firmware_bridge.traces.columns import OPTIONAL, REQUIRED

MOST_TITLE_LINES = 100
LONGEST_LINE = 10_000
LARGEST_VALUE = 1e11  # epoch seconds fit; epoch milliseconds do not
DELIMITERS = ",;\t| "
ALIASES = {"time": "t", "timestamp": "t", "seconds": "t"}
LEVELS = {"true": 1.0, "false": 0.0, "high": 1.0, "low": 0.0}
USUAL_UNITS = {"", "s", "sec", "secs", "seconds", "deg", "degrees", "°", "ut", "μt", "microtesla"}
_HEADING = re.compile(r"(?P<name>[^(\[]*?)\s*(?:[(\[](?P<unit>.*)[)\]])?")


class Trace:
    """Iterate once, inside `with`. Quadrature samples always have all five columns."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._bytes = path.open("rb")
        except OSError as error:
            raise TraceError(f"{path}: {error.strerror}; check the path") from error
        self._text = io.TextIOWrapper(self._bytes, _encoding(self._bytes), errors="replace")
        self._line_number = 0
        self._lines = self._read_lines()
        try:
            self.kind, self._delimiter, self._headings = self._find_header()
        except TraceError:
            self._text.close()
            raise
        self.indexed = "index" in self._headings

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._text.close()

    @property
    def bytes_read(self) -> int:
        return self._bytes.tell() if self._bytes.seekable() else 0

    def _error(self, problem: str) -> TraceError:
        return TraceError(f"{self.path}, line {self._line_number}: {problem}")

    def _read_lines(self) -> Iterator[str]:
        while line := self._text.readline(LONGEST_LINE):
            self._line_number += 1
            if len(line) == LONGEST_LINE or "\0" in line:
                raise self._error("this is not a row of CSV text; save the trace as CSV")
            yield line

    def _find_header(self) -> tuple[SampleKind, str, list[str]]:
        for line in self._lines:
            for delimiter in DELIMITERS:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
                parsed = [_heading(cell) for cell in cells]
                names = [name for name, _ in parsed]
                for kind, required in REQUIRED.items():
                    if set(required) <= set(names):
                        self._check_headings(parsed, required)
                        return kind, delimiter, names
            if self._line_number >= MOST_TITLE_LINES:
                break
        raise TraceError(
            f"{self.path}: no header in the first {MOST_TITLE_LINES} lines; "
            "start the data with t,angle or t,a,b or t,bx,by,bz"
        )

    def _check_headings(self, parsed: list[tuple[str, str]], required: tuple[str, ...]) -> None:
        for column in required:
            units = [unit for name, unit in parsed if name == column]
            if len(units) > 1:
                raise self._error(f"two columns are called {column}; rename one")
            if units[0] not in USUAL_UNITS:
                raise self._error(
                    f"{column} is in {units[0]!r}; convert to seconds, degrees and microtesla"
                )

    def __iter__(self) -> Iterator[Sample]:
        wanted = REQUIRED[self.kind] + OPTIONAL[self.kind]
        places = [self._headings.index(name) if name in self._headings else None for name in wanted]
        width = len(self._headings)
        last_s = -math.inf
        try:
            for row in csv.reader(self._lines, delimiter=self._delimiter, skipinitialspace=True):
                try:
                    sample = tuple([0.0 if at is None else float(row[at]) for at in places])
                except (ValueError, IndexError):
                    if self._is_filler(row):
                        continue
                    sample = tuple(self._cell(row, at) for at in places)
                if len(row) > width and any(cell.strip() for cell in row[width:]):
                    raise self._error(
                        f"{len(row)} values under {width} headings; "
                        "with decimal commas, separate the columns by semicolons"
                    )
                self._check(sample, last_s)
                last_s = sample[0]
                yield sample
        except csv.Error as error:
            raise self._error(f"{error}; save the trace as plain CSV") from error
        if last_s == -math.inf:
            raise self._error("there are no samples after the header; record it again")

    def _is_filler(self, row: list[str]) -> bool:
        """A blank row, a comment, or the header again where two logs were joined."""
        text = "".join(row).strip().strip("\x1a")
        return not text or text[0] == "#" or [_heading(c)[0] for c in row] == self._headings

    def _cell(self, row: list[str], place: int | None) -> float:
        if place is None:
            return 0.0
        name = self._headings[place]
        text = _plain(row[place]).lstrip("'") if place < len(row) else ""
        if not text:
            raise self._error(f"the row is cut short and has no {name}; complete or delete it")
        try:
            return LEVELS[text] if text in LEVELS else float(text.replace(",", "."))
        except ValueError:
            raise self._error(f"{name} is {text[:30]!r}, not a number; correct it") from None

    def _check(self, sample: Sample, last_s: float) -> None:
        if not -LARGEST_VALUE < min(sample) <= max(sample) < LARGEST_VALUE or math.isnan(
            sum(sample)
        ):
            raise self._error(
                "a value is NaN or far too large; delete the row, and give times in seconds"
            )
        if sample[0] < last_s:
            raise self._error(
                f"time runs backwards, from {last_s} to {sample[0]}; sort or split the file"
            )
        if self.kind == "quadrature" and not set(sample[1:]) <= {0, 1}:
            raise self._error("a level is neither 0 nor 1; correct the row")


def _encoding(source: BinaryIO) -> str:
    opening = source.peek(2)[:2] if isinstance(source, io.BufferedReader) else b""
    return "utf-16" if opening in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"


def _plain(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    return "".join(c for c in text if unicodedata.category(c) != "Cf").strip().lower()


def _heading(cell: str) -> tuple[str, str]:
    """A column's name and its unit, as in "Angle (deg)"."""
    text = _plain(cell).lstrip("# ")
    match = _HEADING.fullmatch(text)
    name, unit = (match["name"], match["unit"] or "") if match else (text, "")
    return ALIASES.get(name, name), unit.replace("\ufffd", "u").strip()
