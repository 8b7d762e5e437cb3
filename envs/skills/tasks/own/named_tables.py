"""Check the tables of a user's question that has several, or an index."""

import keyword
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from truegym.core.errors import BadInput
from truegym.core.validation import validate
from truegym.envs.skills.child.frames import Database, NamedTable, list_columns
from truegym.envs.skills.tasks.own.records import MAX_CELLS, to_table

MAX_TABLES = 16
PATH_HINT = "give a list of records; a path is read only by load_tasks and --tasks"
_TAKEN_NAMES = ("pd", "np", "result")


class OwnTable(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    data: list[dict[str, Any]] = Field(min_length=1)
    dates: list[str] = []
    # The column or columns that make the frame's index.
    index: str | list[str] = []

    @field_validator("data", mode="before")
    @classmethod
    def _refuse_path(cls, data: Any) -> Any:
        if isinstance(data, str):
            raise ValueError(PATH_HINT)
        return data


def build_database(given: Mapping[str, Any]) -> Database:
    """Each value is a table's records, or an object with them as its `data`."""
    if not 0 < len(given) <= MAX_TABLES:
        raise BadInput(f"data: has {len(given)} tables; it needs 1 to {MAX_TABLES}")
    database = {name: _build_table(name, table) for name, table in given.items()}
    if (cells := sum(len(column.cells) for column in list_columns(database))) > MAX_CELLS:
        raise BadInput(f"data: its tables have {cells:,} cells; the limit is {MAX_CELLS:,}")
    return database


def _build_table(name: str, given: Any) -> NamedTable:
    if not (name.isascii() and name.isidentifier()) or keyword.iskeyword(name) or name in _TAKEN_NAMES:
        raise BadInput(f"data: {name!r:.60} can't name a table, since code must use it as a variable")
    table = validate(OwnTable, given if isinstance(given, dict) else {"data": given}, f"data.{name}")
    try:
        columns = to_table(table.data, table.dates)
    except BadInput as error:
        raise BadInput(f"data.{name}: {error}") from None
    index = [table.index] if isinstance(table.index, str) else list(dict.fromkeys(table.index))
    kinds = {column.name: column.kind for column in columns}
    for level in index:
        if kinds.get(level, "mixed") == "mixed":
            problem = "has values of several types" if level in kinds else "is not a column"
            names = ", ".join(map(repr, kinds))
            raise BadInput(f"data.{name}: index: {level!r:.60} {problem}; the columns are {names:.300}")
    return NamedTable(columns, tuple(index))
