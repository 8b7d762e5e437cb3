"""Read a table file into records, giving each column the one type that all its cells can have."""

import datetime
import decimal
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

from truegym.core.errors import BadInput
from truegym.envs.skills.tasks.own.tables.dates import from_serial, read_date, to_iso
from truegym.envs.skills.tasks.own.tables.grids import (
    Row,
    is_empty,
    read_delimited,
    read_parquet,
    read_workbook,
)
from truegym.envs.skills.tasks.own.tables.layout import find_table
from truegym.envs.skills.tasks.own.tables.numbers import DecimalMark, read_number

Columns = dict[str, list[Any]]
# One column's cells, by line number.
_Cells = dict[int, Any]

_MISSING = {"n/a", "#n/a", "null", "nan", "<na>", "\\n"}
# Among numbers and dates these mean a missing value too, but in text they may be data: NA is Namibia.
_MISSING_IF_TYPED = _MISSING | {"na", "none", "nat", "-", "–", "—", "--", "?", "."}
_BOOLEANS = {"true": True, "false": False}
# If this share of a column is numbers or dates, its other cells are mistakes rather than text.
_MIN_TYPED_SHARE = 0.6
_DATE_NAME = re.compile(r"^day$|(^|[\W_])(date|datum|fecha)($|[\W_])|_(at|on)$", re.IGNORECASE)
# 1927 to 2173, as a spreadsheet counts days.
_MIN_SERIAL, _MAX_SERIAL = 10_000, 99_999


class TableOptions(BaseModel):
    """A question's options for reading its file, needed where the file is ambiguous."""

    model_config = ConfigDict(extra="forbid", strict=True)

    encoding: str | None = None
    sheet: str | None = None
    decimal: DecimalMark | None = None
    day_first: bool | None = None
    # Columns to keep as they are written.
    text: list[str] = []
    # Columns that are dates, even if they hold a spreadsheet's serial numbers.
    dates: list[str] = []


class _CellType(NamedTuple):
    """A type whose cells can be written in two conventions, such as a decimal point or a decimal comma."""

    noun: str
    read: Callable[[Any, Any], Any]
    conventions: tuple[Any, Any]
    remedy: str


def _as_number(value: Any, mark: DecimalMark) -> Any:
    if isinstance(value, str):
        return read_number(value, mark)
    return value if type(value) in (int, float) else None


def _as_date(value: Any, day_first: bool) -> str | None:
    moment = read_date(value, day_first) if isinstance(value, str) else value
    return to_iso(moment) if isinstance(moment, datetime.date) else None


_NUMBER = _CellType("number", _as_number, (".", ","), '"decimal": "," or "."')
_DATE = _CellType("date", _as_date, (True, False), '"day_first": true or false')


def read_table(path: Path, options: TableOptions | None = None) -> tuple[list[dict[str, Any]], list[str]]:
    """Return the rows as records, and the names of the date columns, whose cells are ISO 8601 text."""
    try:
        columns, dates = _read_columns(path, options or TableOptions())
    except BadInput as error:
        raise BadInput(str(error) if str(path) in str(error) else f"{path}: {error}") from None
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)], dates


def _read_columns(path: Path, options: TableOptions) -> tuple[Columns, list[str]]:
    suffix = path.suffix.lower()
    if suffix in (".parquet", ".pq"):
        columns = read_parquet(path)
        dates = [name for name, cells in columns.items() if any(isinstance(c, datetime.date) for c in cells)]
        return json.loads(json.dumps(columns, default=_to_json_value)), dates
    # In a workbook, or where commas separate the cells, a point in an ambiguous number is a decimal point.
    if suffix in (".xlsx", ".xlsm"):
        return _infer_types(read_workbook(path, options.sheet), options, ".")
    if suffix in (".csv", ".tsv", ".tab", ".txt"):
        rows, separator = read_delimited(path, options.encoding)
        return _infer_types(rows, options, "." if separator == "," else None)
    raise BadInput(f"can't read a {suffix or 'nameless'} table; save it as CSV, TSV, Parquet or xlsx")


def _to_json_value(value: Any) -> str | float:
    if isinstance(value, datetime.date):
        return to_iso(value)
    return float(value) if isinstance(value, decimal.Decimal) else str(value)


def _infer_types(
    rows: list[Row], options: TableOptions, default_mark: DecimalMark | None
) -> tuple[Columns, list[str]]:
    names, rows = find_table(rows)
    if unknown := [name for name in options.text if name not in names]:
        raise BadInput(f'"text" names {unknown[0]!r}, but the columns are {", ".join(names)}')
    columns = {name: {row.line: row.cells[at] for row in rows} for at, name in enumerate(names)}
    typed = {name: cells for name, cells in columns.items() if name not in options.text}
    numbers = _parse_columns(typed, _NUMBER, options.decimal, default_mark)
    others = {name: cells for name, cells in typed.items() if name not in numbers}
    dates = _parse_columns(others, _DATE, options.day_first)
    for name, column in list(numbers.items()):
        if _has_serial_dates(name, column, options):
            dates[name] = [None if days is None else to_iso(from_serial(days)) for days in numbers.pop(name)]
    parsed = numbers | dates
    return {n: parsed.get(n) or _parse_text(columns[n], n in options.text) for n in names}, list(dates)


def _has_serial_dates(name: str, numbers: list[Any], options: TableOptions) -> bool:
    given = [number for number in numbers if number is not None]
    if not all(_MIN_SERIAL <= number <= _MAX_SERIAL for number in given):
        return False
    if name not in options.dates and _DATE_NAME.search(name):
        raise BadInput(
            f"{name!r} holds numbers such as {given[0]}, which may be a spreadsheet's dates; "
            f'add "dates": ["{name}"] to the question, or rename the column'
        )
    return name in options.dates


def _parse_columns(columns: dict[str, _Cells], kind: _CellType, stated: Any, default: Any = None) -> Columns:
    """Parse the columns that have this type. An ambiguous one follows the convention of the clear ones."""
    conventions = kind.conventions if stated is None else (stated,)
    readings = {name: _try_conventions(name, cells, kind, conventions) for name, cells in columns.items()}
    clear = {next(iter(ways)) for ways in readings.values() if len(ways) == 1}
    convention = clear.pop() if len(clear) == 1 else None if clear else default
    parsed = {}
    for name, ways in readings.items():
        if not ways:
            continue
        first, *other = ways.values()
        if other and other[0] != first and convention is None:
            line = next(line for line in first if first[line] != other[0][line])
            raise BadInput(
                f"line {line}: the {kind.noun} {columns[name][line]!r} in {name!r} can be read in two ways; "
                f"add {kind.remedy} to the question"
            )
        parsed[name] = list(map(ways.get(convention, first).get, columns[name]))
    return parsed


def _try_conventions(name: str, cells: _Cells, kind: _CellType, tried: tuple[Any, ...]) -> dict[Any, _Cells]:
    """Parse the cells that are not missing, under each convention that fits all of them."""
    given = {line: cell for line, cell in cells.items() if not _is_missing(cell, _MISSING_IF_TYPED)}
    ways = {way: {line: kind.read(cell, way) for line, cell in given.items()} for way in tried}
    fitting = {way: values for way, values in ways.items() if given and None not in values.values()}
    readable = [line for line in given if any(values[line] is not None for values in ways.values())]
    if not fitting and given and len(readable) >= _MIN_TYPED_SHARE * len(given):
        best = max(ways.values(), key=lambda values: sum(value is not None for value in values.values()))
        odd = [line for line in given if best[line] is None]
        # If only digits with a leading zero failed to parse, the column holds codes such as postcodes.
        if not all(str(given[line]).strip().isdigit() for line in odd):
            raise BadInput(
                f"line {odd[0]}: {given[odd[0]]!r:.40} is not a {kind.noun} like the others in {name!r}; "
                f'correct it, or add "text": ["{name}"] to the question'
            )
    return fitting


def _is_missing(value: Any, spellings: set[str]) -> bool:
    return is_empty(value) or (isinstance(value, str) and value.strip().lower() in spellings)


def _parse_text(cells: _Cells, as_written: bool) -> list[Any]:
    """Read a column as booleans or as text. Text keeps its spaces, since the question may be to tidy them."""
    missing = set() if as_written else _MISSING
    texts = [None if _is_missing(cell, missing) else str(_to_json_value(cell)) for cell in cells.values()]
    if not as_written and all(text is None or text.strip().lower() in _BOOLEANS for text in texts):
        return [None if text is None else _BOOLEANS[text.strip().lower()] for text in texts]
    return [text and text.replace("\r\n", "\n") for text in texts]
