"""Read a table file into records, giving each column the one type that all its cells can have."""

import datetime
import decimal
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

from truegym.core.errors import BadInput
from truegym.envs.skills.tasks.own.tables.dates import from_serial, iso, read_date
from truegym.envs.skills.tasks.own.tables.grids import (
    Grid,
    delimited_grid,
    is_empty,
    parquet_grid,
    workbook_grid,
)
from truegym.envs.skills.tasks.own.tables.layout import find_table
from truegym.envs.skills.tasks.own.tables.numbers import Mark, read_number

Records = list[dict[str, Any]]

_MISSING = {"n/a", "#n/a", "null", "nan", "<na>", "\\n"}
# These are missing among numbers and dates, but may be words among words: NA is Namibia.
_MISSING_IF_TYPED = {"na", "none", "nat", "-", "–", "—", "--", "?", "."}
_TRUTHS = {"true": True, "false": False}
# With this share of numbers or dates, a column's other cells are mistakes rather than text.
_MOSTLY = 0.6
_NAMES_A_DATE = re.compile(r"^day$|(^|[\W_])(date|datum|fecha)($|[\W_])|_(at|on)$", re.IGNORECASE)
# 1927 to 2173, as a spreadsheet counts days.
_FIRST_SERIAL, _LAST_SERIAL = 10_000, 99_999


class TableOptions(BaseModel):
    """What a question may say of its file, where the file leaves it open."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    sheet: str | None = None
    decimal: Mark | None = None
    day_first: bool | None = None
    # Columns to keep as they are written.
    text: list[str] = []
    # Columns that are dates, even if they hold a spreadsheet's serial numbers.
    dates: list[str] = []


class _Cell(NamedTuple):
    line: int
    value: Any


@dataclass(frozen=True)
class _Type:
    """A type whose cells can be read under two conventions."""

    noun: str
    read: Callable[[Any, Any], Any]
    conventions: tuple[Any, Any]
    remedy: str


def _as_number(value: Any, mark: Mark) -> Any:
    if isinstance(value, str):
        return read_number(value, mark)
    return value if type(value) in (int, float) else None


def _as_date(value: Any, day_first: bool) -> str | None:
    moment = read_date(value, day_first) if isinstance(value, str) else value
    return iso(moment) if isinstance(moment, datetime.date) else None


_NUMBER = _Type("number", _as_number, (".", ","), '"decimal": "," or "."')
_DATE = _Type("date", _as_date, (True, False), '"day_first": true or false')


def read_table(path: Path, options: TableOptions | None = None) -> tuple[Records, list[str]]:
    """The rows, and the names of the columns that are dates, which the rows hold as ISO 8601 text."""
    options = options or TableOptions()
    try:
        if path.suffix.lower() in (".parquet", ".pq"):
            return _parquet_records(parquet_grid(path))
        return _records(_grid(path, options), options)
    except BadInput as error:
        raise BadInput(str(error) if str(path) in str(error) else f"{path}: {error}") from None


def _grid(path: Path, options: TableOptions) -> Grid:
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return workbook_grid(path, options.sheet)
    if suffix in (".csv", ".tsv", ".tab", ".txt"):
        return delimited_grid(path)
    raise BadInput(f"can't read a {suffix or 'nameless'} table; save it as CSV, TSV, Parquet or xlsx")


def _parquet_records(grid: Grid) -> tuple[Records, list[str]]:
    names, *rows = (row.cells for row in grid.rows)
    dates = [name for at, name in enumerate(names) if any(isinstance(r[at], datetime.date) for r in rows)]
    return [dict(zip(names, map(_plain, row), strict=True)) for row in rows], dates


def _plain(value: Any) -> Any:
    """A typed cell as JSON data."""
    if isinstance(value, datetime.date):
        return iso(value)
    if isinstance(value, decimal.Decimal):
        return float(value)
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _records(grid: Grid, options: TableOptions) -> tuple[Records, list[str]]:
    names, rows = find_table(grid.rows)
    if unknown := [name for name in options.text if name not in names]:
        raise BadInput(f'"text" names {unknown[0]!r}, but the columns are {", ".join(names)}')
    columns = {name: [_Cell(row.line, row.cells[at]) for row in rows] for at, name in enumerate(names)}
    typed = {name: cells for name, cells in columns.items() if name not in options.text}
    # Where the comma is taken for the separator or the cells have types, a lone point is a decimal point.
    numbers = _read_all(typed, _NUMBER, options.decimal, "." if grid.separator in ("", ",") else None)
    dates = _read_all({n: cells for n, cells in typed.items() if n not in numbers}, _DATE, options.day_first)
    for name, column in list(numbers.items()):
        if _holds_serial_dates(name, column, options):
            dates[name] = [None if days is None else iso(from_serial(days)) for days in numbers.pop(name)]
    values = [
        numbers.get(name) or dates.get(name) or _words(cells, as_written=name in options.text)
        for name, cells in columns.items()
    ]
    return [dict(zip(names, row, strict=True)) for row in zip(*values, strict=True)], list(dates)


def _holds_serial_dates(name: str, numbers: list[Any], options: TableOptions) -> bool:
    given = [number for number in numbers if number is not None]
    if not all(_FIRST_SERIAL <= number <= _LAST_SERIAL for number in given):
        return False
    if name not in options.dates and _NAMES_A_DATE.search(name):
        raise BadInput(
            f"{name!r} holds numbers such as {given[0]}, which may be a spreadsheet's dates; "
            f'add "dates": ["{name}"] to the question, or rename the column'
        )
    return name in options.dates


def _read_all(
    columns: Mapping[str, list[_Cell]], kind: _Type, stated: Any, usual: Any = None
) -> dict[str, list[Any]]:
    """The columns of this type. One that reads two ways follows those that read only one way."""
    conventions = kind.conventions if stated is None else (stated,)
    readings = {name: _readings(name, cells, kind, conventions) for name, cells in columns.items()}
    shown = {next(iter(ways)) for ways in readings.values() if len(ways) == 1}
    convention = shown.pop() if len(shown) == 1 else None if shown else usual
    settled = {}
    for name, ways in readings.items():
        if not ways:
            continue
        first, *other = ways.values()
        if other and other[0] != first and convention is None:
            cell = next(cell for cell, a, b in zip(columns[name], first, other[0], strict=True) if a != b)
            raise BadInput(
                f"line {cell.line}: the {kind.noun} {cell.value!r} in {name!r} can be read in two ways; "
                f"add {kind.remedy} to the question"
            )
        settled[name] = ways.get(convention, first)
    return settled


def _readings(
    name: str, cells: list[_Cell], kind: _Type, conventions: tuple[Any, ...]
) -> dict[Any, list[Any]]:
    """The column under each convention that fits all of its cells."""
    given = [cell for cell in cells if not _is_missing(cell.value, _MISSING | _MISSING_IF_TYPED)]
    ways = {way: {cell.line: kind.read(cell.value, way) for cell in given} for way in conventions}
    fitting = {way: values for way, values in ways.items() if given and None not in values.values()}
    readable = [cell for cell in given if any(values[cell.line] is not None for values in ways.values())]
    if not fitting and given and len(readable) >= _MOSTLY * len(given):
        best = max(ways.values(), key=lambda values: sum(value is not None for value in values.values()))
        odd = [cell for cell in given if best[cell.line] is None]
        # Postcodes and the like: only those that start with a zero gave the column away.
        if not all(str(cell.value).strip().isdigit() for cell in odd):
            raise BadInput(
                f"line {odd[0].line}: {odd[0].value!r:.40} is not a {kind.noun} like the others in {name!r}; "
                f'correct it, or add "text": ["{name}"] to the question'
            )
    return {way: [values.get(cell.line) for cell in cells] for way, values in fitting.items()}


def _is_missing(value: Any, spellings: set[str]) -> bool:
    return is_empty(value) or (isinstance(value, str) and value.strip().lower() in spellings)


def _words(cells: list[_Cell], as_written: bool) -> list[Any]:
    """Text, with its spaces, since tidying it may be the question; or truth values."""
    missing = set() if as_written else _MISSING
    texts = [None if _is_missing(cell.value, missing) else str(_plain(cell.value)) for cell in cells]
    if not as_written and all(text is None or text.strip().lower() in _TRUTHS for text in texts):
        return [None if text is None else _TRUTHS[text.strip().lower()] for text in texts]
    return [text and text.replace("\r\n", "\n") for text in texts]
