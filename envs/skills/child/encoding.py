"""Turn an answer into type-tagged JSON data, which is all that leaves the sandbox.

None, booleans, finite numbers and strings are written as they are. Anything else becomes `[tag, ...]`.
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
        return _encode_float(value)
    if value is pd.NaT or value is pd.NA:
        return None
    for types, encoder in _ENCODERS:
        if isinstance(value, types):
            return encoder(value)
    raise NotAnAnswer(
        f"a value of type {kind.__name__} can't be an answer: "
        "give a number, text, date, list, dict, Series or DataFrame"
    )


def _encode_float(value: float) -> Any:
    if math.isnan(value):
        return None
    return value if math.isfinite(value) else ["infinity", value > 0]


def _encode_moment(value: Any) -> Any:
    moment = pd.Timestamp(value)
    if pd.isna(moment):
        return None
    return ["moment", (moment.tz_convert("UTC") if moment.tzinfo else moment).isoformat()]


def _encode_duration(value: Any) -> Any:
    duration = pd.Timedelta(value)
    return None if pd.isna(duration) else ["duration", duration.total_seconds()]


def _encode_cells(values: Any) -> list[Any]:
    # tolist() would turn NumPy's dates into integers and add spurious digits to float32 values.
    dtype = values.dtype
    if isinstance(dtype, np.dtype) and (dtype.kind in "mM" or dtype == np.float32):
        return [encode(cell) for cell in np.asarray(values)]
    return [encode(cell) for cell in values.tolist()]


def _encode_index(index: pd.Index) -> list[Any]:
    """Return the index's names, its labels, and whether the labels mean more than row numbers."""
    if index.nlevels == 1:  # df[['k']].value_counts() has a MultiIndex of one level.
        index = index.get_level_values(0)
    meaningful = index.nlevels > 1 or index.name is not None or index.dtype.kind not in "iu"
    return [[encode(name) for name in index.names], _encode_cells(index), meaningful]


def _encode_frame(frame: pd.DataFrame) -> Any:
    columns = [_encode_cells(column) for _, column in frame.items()]
    return ["frame", *_encode_index(frame.index), _encode_cells(frame.columns), columns]


_ENCODERS: tuple[tuple[Any, Callable[[Any], Any]], ...] = (
    (pd.Series, lambda series: ["series", *_encode_index(series.index), _encode_cells(series)]),
    (pd.DataFrame, _encode_frame),
    (np.ndarray, lambda array: ["list", _encode_cells(array)] if array.ndim else encode(array[()])),
    ((pd.Index, ExtensionArray), lambda values: ["list", _encode_cells(values)]),
    (np.bool_, bool),
    # This must come before the integers, because np.timedelta64 is a subclass of np.integer.
    ((datetime.timedelta, np.timedelta64), _encode_duration),
    ((int, np.integer), int),
    (np.float32, lambda number: _encode_float(float(str(number)))),
    ((float, np.floating, decimal.Decimal, fractions.Fraction), lambda x: _encode_float(float(x))),
    ((str, datetime.time, pd.Period, pd.Interval, np.dtype, pd.api.extensions.ExtensionDtype), str),
    ((datetime.date, np.datetime64), _encode_moment),
    (Mapping, lambda items: ["dict", list(map(encode, items)), list(map(encode, items.values()))]),
    ((list, tuple, range, KeysView, ValuesView, Iterator), lambda items: ["list", list(map(encode, items))]),
    (Set, lambda items: ["set", list(map(encode, items))]),
)
