"""A user's records as a table, with one type for each column."""

import datetime
import math
from typing import Any

from truegym.core.errors import BadInput
from truegym.envs.skills.child.frames import Column, Kind, Table
from truegym.envs.skills.tasks.own.tables.dates import iso
from truegym.envs.skills.tasks.questions import MAX_CELLS

MAX_COLUMNS = 200


def to_table(records: list[dict[str, Any]], dates: list[str]) -> Table:
    names = list(dict.fromkeys(name for record in records for name in record))
    if not 0 < len(names) <= MAX_COLUMNS:
        raise BadInput(f"data: has {len(names)} columns; it needs 1 to {MAX_COLUMNS}")
    if len(names) * len(records) > MAX_CELLS:
        raise BadInput(f"data: has {len(names) * len(records):,} cells; the limit is {MAX_CELLS:,}")
    if unknown := [name for name in dates if name not in names]:
        raise BadInput(f"dates: there is no column {unknown[0]!r:.60}")
    columns = []
    for name in names:
        cells = [None if _is_nan(cell := record.get(name)) else cell for record in records]
        if name in dates:
            columns.append(Column(name, "date", [_date(name, cell) for cell in cells]))
        else:
            columns.append(Column(name, _kind(cells), cells))
    return tuple(columns)


def _is_nan(cell: object) -> bool:
    return isinstance(cell, float) and math.isnan(cell)


def _kind(cells: list[Any]) -> Kind:
    types = frozenset(type(cell) for cell in cells if cell is not None)
    if any(type(cell) is int and abs(cell) >= 2**63 for cell in cells):
        return "mixed"
    if types <= {int, float}:
        return "int" if types == {int} else "float"
    return "text" if types == {str} else "bool" if types == {bool} else "mixed"


def _date(column: str, cell: Any) -> str | None:
    if cell is None:
        return None
    try:
        return iso(datetime.datetime.fromisoformat(cell))
    except (TypeError, ValueError, OverflowError):
        raise BadInput(f"data: {cell!r:.40} in {column!r:.60} is not an ISO 8601 date") from None
