"""A table as plain JSON data, and the data frame that it stands for."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

Kind = Literal["int", "float", "bool", "text", "date", "mixed"]


class Column(NamedTuple):
    """A missing cell is None; a date is ISO 8601 text."""

    name: str
    kind: Kind
    cells: Sequence[Any]


Table = tuple[Column, ...]

# The same `str` type as pandas' default, without Arrow: the sandbox does not load it.
_TEXT = pd.StringDtype("python", na_value=np.nan)

_ARRAYS: dict[str, Callable[[Sequence[Any]], Any]] = {
    "int": lambda cells: np.array(cells, dtype=float if None in cells else np.int64),
    "float": lambda cells: np.array(cells, dtype=float),
    "bool": lambda cells: np.array(cells, dtype=object if None in cells else bool),
    "text": lambda cells: pd.array(cells, dtype=_TEXT),
    "date": lambda cells: np.array(cells, dtype="datetime64[us]"),
    "mixed": lambda cells: pd.Series(cells, dtype=object),
}


def to_frame(table: Table) -> pd.DataFrame:
    return pd.DataFrame({name: _ARRAYS[kind](cells) for name, kind, cells in table}, copy=False)


def first_rows(table: Table, count: int) -> Table:
    return tuple(column._replace(cells=column.cells[:count]) for column in table)
