"""Turn a user's records into a table, with one type for each column."""

import datetime
from typing import Any

from truegym.core.errors import BadInput
from truegym.envs.skills.child.frames import Column, Table
from truegym.envs.skills.tasks.own.tables.dates import to_iso

MAX_COLUMNS = 200
MAX_CELLS = 100_000


def to_table(records: list[dict[str, Any]], dates: list[str]) -> Table:
    names = list(dict.fromkeys(name for record in records for name in record))
    if not 0 < len(names) <= MAX_COLUMNS:
        raise BadInput(f"data: has {len(names)} columns; it needs 1 to {MAX_COLUMNS}")
    if len(names) * len(records) > MAX_CELLS:
        raise BadInput(f"data: has {len(names) * len(records):,} cells; the limit is {MAX_CELLS:,}")
    if unknown := [name for name in dates if name not in names]:
        raise BadInput(f"dates: there is no column {unknown[0]!r:.60}")
    return tuple(_to_column(name, [record.get(name) for record in records], name in dates) for name in names)


def _to_column(name: str, cells: list[Any], is_date: bool) -> Column:
    cells = [cell if cell == cell else None for cell in cells]  # Only NaN differs from itself.
    if is_date:
        return Column(name, "date", [None if cell is None else _parse_date(name, cell) for cell in cells])
    types = {type(cell) for cell in cells if cell is not None}
    if any(type(cell) is int and abs(cell) >= 2**63 for cell in cells):
        return Column(name, "mixed", cells)
    if types <= {int, float}:
        return Column(name, "int" if types == {int} else "float", cells)
    return Column(name, "text" if types == {str} else "bool" if types == {bool} else "mixed", cells)


def _parse_date(column: str, cell: Any) -> str:
    try:
        return to_iso(datetime.datetime.fromisoformat(cell))
    except (TypeError, ValueError, OverflowError):
        raise BadInput(f"data: {cell!r:.40} in {column!r:.60} is not an ISO 8601 date") from None
