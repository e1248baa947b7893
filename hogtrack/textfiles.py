"""The one reader of the CSV and JSON files that users supply, as spreadsheets and Windows save them."""

import csv
import io
import json
import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from hogtrack.errors import HogtrackError, naming

T = TypeVar("T")

_DELIMITERS = ",;\t|"
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def plain_name(text: str) -> str:
    """A key or column name in one spelling: "Left Wrist", "left-wrist" and "LEFT_WRIST" are left_wrist."""
    return re.sub(r"[\s_-]+", "_", text.strip().casefold())


def read_json(path: Path, shape: type[T]) -> T:
    """Read a JSON file as `shape`. Its keys are taken as plain names, and numbers may be quoted."""
    try:
        with naming(path):
            data = json.loads(path.read_bytes(), object_pairs_hook=_with_plain_keys)
    except (ValueError, RecursionError) as error:
        raise HogtrackError(f"{path}: not valid JSON ({error})") from error
    return converted(data, shape, str(path))


def converted(data: object, shape: type[T], place: str) -> T:
    """Check decoded JSON against `shape`. `place` says where it came from, for the error."""
    try:
        return msgspec.convert(data, shape, strict=False)
    except msgspec.ValidationError as error:
        raise HogtrackError(f"{place}: {error}") from error


def _with_plain_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        # A negative number as a key keeps its sign, for the caller to refuse.
        name = key if key.startswith("-") else plain_name(key)
        if name in found:
            raise ValueError(f"the key {key!r} appears twice")
        found[name] = value
    return found


@dataclass(frozen=True, slots=True)
class Row:
    """A row of a table: its cells by plain column name, with only single spaces, between words."""

    path: Path
    line: int
    cells: dict[str, str]
    decimal_mark: str

    def text(self, column: str) -> str | None:
        """The cell, or None if it is empty or the table has no such column."""
        return self.cells.get(column) or None

    def number(self, column: str) -> float | None:
        """The cell as a finite number, with a decimal point or comma, or None if it is empty."""
        text = self.text(column)
        if text is None:
            return None
        if _MAYBE_THOUSANDS.fullmatch(text) and self.decimal_mark not in text:
            raise self.error(
                column, f"is ambiguous: use {self.decimal_mark!r} for decimals and no other mark"
            )
        if not _NUMBER.fullmatch(text) or not math.isfinite(value := float(text.replace(",", "."))):
            raise self.error(column, "is not a number")
        return value

    def error(self, column: str, problem: str) -> HogtrackError:
        """An error that names the file, the line and the cell."""
        return HogtrackError(f"{self.path}, line {self.line}: {column} {self.cells[column]!r} {problem}")


def read_table(path: Path, key_columns: Collection[str]) -> list[Row]:
    """Read a UTF-8 CSV file whose header has at least one of `key_columns` (as plain names).

    The header sets the delimiter. Rows above it, empty rows and repeats of the header are passed over.
    """
    try:
        with naming(path):
            text = path.read_text(encoding="utf-8-sig")
        tables = [_table(text, delimiter, key_columns) for delimiter in _DELIMITERS]
    except (UnicodeError, csv.Error) as error:
        raise HogtrackError(f'{path}: not CSV text in UTF-8; save it as "CSV UTF-8"') from error
    delimiter, (header, records) = max(zip(_DELIMITERS, tables, strict=True), key=lambda t: len(t[1][0]))
    if not header:
        raise HogtrackError(f"{path}: no header row with a column named {' or '.join(key_columns)}")
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise HogtrackError(f"{path}: the column {repeated[0]!r} appears twice")
    every_cell = (cell for _, cells in records for cell in cells)
    commas = delimiter != "," and any("," in cell and _NUMBER.fullmatch(cell) for cell in every_cell)
    rows = []
    for line, cells in records:
        if any(cells[len(header) :]):
            raise HogtrackError(
                f"{path}, line {line}: more cells than columns; quote cells that hold {delimiter!r}"
            )
        named = {name: cell for name, cell in zip(header, cells + [""] * len(header), strict=False) if name}
        rows.append(Row(path, line, named, "," if commas else "."))
    return rows


def _table(
    text: str, delimiter: str, key_columns: Collection[str]
) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header and the records below it. The header is empty if this delimiter gives none."""
    records = _records(text, delimiter)
    for _, titles in records:
        header = [plain_name(title) for title in titles]
        if any(name in key_columns for name in header):
            return header, [(line, cells) for line, cells in records if cells != titles]
    return [], []


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for record in reader:
        cells = [" ".join(cell.split()) for cell in record]
        if any(cells):
            yield reader.line_num, cells
