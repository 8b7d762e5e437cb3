"""A table as plain JSON data, and its conversion to a data frame."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks

Kind = Literal["int", "float", "bool", "text", "date", "mixed"]


# A table's repr seeds the hidden frames of users' questions, so renaming this class or a field changes them.
class Column(NamedTuple):
    """A missing cell is None, and a date is ISO 8601 text."""

    name: str
    kind: Kind
    cells: Sequence[Any]


Table = tuple[Column, ...]


class NamedTable(NamedTuple):
    columns: Table
    # The columns that make the frame's index. One whose name is empty gives an index without a name.
    index_columns: Sequence[str] = ()


Database = Mapping[str, NamedTable]
# What code is run on: a plain table, which it sees as `df`, or tables under names of their own.
Data = Table | Database

# The same `str` type as pandas' default, without Arrow: the sandbox does not load it.
_TEXT = pd.StringDtype("python", na_value=np.nan)

_ARRAYS: dict[str, Callable[[Sequence[Any]], Any]] = {
    "int": lambda cells: np.array(cells, dtype=float if None in cells else np.int64),
    "float": lambda cells: np.array(cells, dtype=float),
    "bool": lambda cells: np.array(cells, dtype=object if None in cells else bool),
    "text": lambda cells: pd.array(cells, dtype=_TEXT),
    "date": lambda cells: np.array(cells, dtype="datetime64[us]"),
    "mixed": lambda cells: np.fromiter(cells, dtype=object),
}


def to_frame(table: Table) -> pd.DataFrame:
    """Build the frame from blocks, because the constructor's checks are slow next to a typical answer."""
    arrays = (_ARRAYS[kind](cells) for _, kind, cells in table)
    blocks = [
        (array.reshape(1, -1) if isinstance(array, np.ndarray) else array, np.array([place]))
        for place, array in enumerate(arrays)
    ]
    names = pd.Index([name for name, _, _ in table], dtype=_TEXT)
    frame: pd.DataFrame = create_dataframe_from_blocks(blocks, pd.RangeIndex(len(table[0][2])), names)
    return frame


def to_database(data: Data) -> Database:
    """Also takes either form as JSON leaves it, with lists for tuples."""
    if isinstance(data, Mapping):
        return {name: NamedTable(*table) for name, table in data.items()}
    return {"df": NamedTable(data)}


def to_frames(data: Data) -> dict[str, pd.DataFrame]:
    return {name: _set_index(to_frame(table), index) for name, (table, index) in to_database(data).items()}


def list_columns(data: Data) -> list[Column]:
    return [column for table in to_database(data).values() for column in table.columns]


def _set_index(frame: pd.DataFrame, index: Sequence[str]) -> pd.DataFrame:
    return frame.set_index(list(index)).rename_axis([name or None for name in index]) if index else frame


def take_rows(table: Table, count: int) -> Table:
    return tuple(column._replace(cells=column.cells[:count]) for column in table)
