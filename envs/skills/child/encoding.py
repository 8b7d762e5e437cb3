"""Turn an answer into type-tagged JSON data, which is all that leaves the sandbox.

None, booleans, finite numbers and text stand for themselves. Anything else is `[tag, ...]`.
"""

import datetime
import decimal
import fractions
import math
from collections.abc import Callable, Iterator, KeysView, Mapping, Set, ValuesView
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray


class NotAnAnswer(TypeError):
    """The value is of a type that has no meaning outside the process."""


def encode(value: Any) -> Any:
    kind = type(value)
    if value is None or kind is str or kind is int or kind is bool:
        return value
    if kind is float:
        return _number(value)
    if value is pd.NaT or value is pd.NA:
        return None
    for types, encoder in _ENCODERS:
        if isinstance(value, types):
            return encoder(value)
    raise NotAnAnswer(
        f"a value of type {kind.__name__} can't be an answer: "
        "give a number, text, date, list, dict, Series or DataFrame"
    )


def _number(value: float) -> Any:
    if math.isnan(value):
        return None
    return value if math.isfinite(value) else ["infinity", value > 0]


def _moment(value: Any) -> Any:
    moment = pd.Timestamp(value)
    if pd.isna(moment):
        return None
    return ["moment", (moment.tz_convert("UTC") if moment.tzinfo else moment).isoformat()]


def _duration(value: Any) -> Any:
    duration = pd.Timedelta(value)
    return None if pd.isna(duration) else ["duration", duration.total_seconds()]


def _cells(values: Any) -> list[Any]:
    # tolist() would turn NumPy's dates into integers and give float32 digits that it never had.
    dtype = values.dtype
    if isinstance(dtype, np.dtype) and (dtype.kind in "mM" or dtype == np.float32):
        return [encode(cell) for cell in np.asarray(values)]
    return [encode(cell) for cell in values.tolist()]


def _labels(index: pd.Index) -> list[Any]:
    """The index's names, its labels, and whether they are more than row numbers."""
    if index.nlevels == 1:  # df[['k']].value_counts() has a MultiIndex of one level.
        index = index.get_level_values(0)
    meaningful = index.nlevels > 1 or index.name is not None or index.dtype.kind not in "iu"
    return [[encode(name) for name in index.names], _cells(index), meaningful]


def _frame(frame: pd.DataFrame) -> Any:
    columns = [_cells(column) for _, column in frame.items()]
    return ["frame", *_labels(frame.index), _cells(frame.columns), columns]


_ENCODERS: tuple[tuple[Any, Callable[[Any], Any]], ...] = (
    (pd.Series, lambda series: ["series", *_labels(series.index), _cells(series)]),
    (pd.DataFrame, _frame),
    (np.ndarray, lambda array: ["list", _cells(array)] if array.ndim else encode(array[()])),
    ((pd.Index, ExtensionArray), lambda values: ["list", _cells(values)]),
    (np.bool_, bool),
    # Before the integers, of which NumPy's durations are a subclass.
    ((datetime.timedelta, np.timedelta64), _duration),
    ((int, np.integer), int),
    (np.float32, lambda number: _number(float(str(number)))),
    ((float, np.floating, decimal.Decimal, fractions.Fraction), lambda number: _number(float(number))),
    ((str, datetime.time, pd.Period, pd.Interval, np.dtype, pd.api.extensions.ExtensionDtype), str),
    ((datetime.date, np.datetime64), _moment),
    (Mapping, lambda items: ["dict", [encode(key) for key in items], [encode(v) for v in items.values()]]),
    (
        (list, tuple, range, KeysView, ValuesView, Iterator),
        lambda items: ["list", [encode(item) for item in items]],
    ),
    (Set, lambda items: ["set", [encode(item) for item in items]]),
)
