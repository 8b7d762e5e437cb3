"""Answers as plain values, decoded from the untrusted JSON that the sandbox returns."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from truegym.core.text import clip

MAX_DEPTH = 20
MAX_INDEX_LEVELS = 32
MAX_SHOWN_LENGTH = 2000


@dataclass(frozen=True, slots=True)
class Moment:
    iso: str


@dataclass(frozen=True, slots=True)
class Duration:
    seconds: float


@dataclass(frozen=True, slots=True)
class Bag:
    """A set: items in no order."""

    items: tuple["Value", ...]


@dataclass(frozen=True, slots=True)
class Pairs:
    """A dict."""

    keys: tuple["Value", ...]
    items: tuple["Value", ...]


@dataclass(frozen=True, slots=True)
class Index:
    names: tuple["Value", ...]
    labels: tuple["Value", ...]
    # False if the labels are only row numbers, which are not part of an answer.
    meaningful: bool


@dataclass(frozen=True, slots=True)
class Series:
    index: Index
    items: tuple["Value", ...]


@dataclass(frozen=True, slots=True)
class Frame:
    index: Index
    names: tuple["Value", ...]
    columns: tuple[tuple["Value", ...], ...]
    # True only for an expected answer whose question asks for an order of the columns.
    ordered_columns: bool = False


# None stands for every kind of missing value, and a tuple for every kind of sequence.
Value: TypeAlias = (
    bool | int | float | str | Moment | Duration | Bag | Pairs | Series | Frame | tuple["Value", ...] | None
)


class Malformed(ValueError):
    """The data is not something that the encoder writes."""


def decode(data: Any, depth: int = 0) -> Value:
    if data is None or isinstance(data, str | int) or (isinstance(data, float) and math.isfinite(data)):
        return data
    if depth > MAX_DEPTH:
        raise Malformed(f"it is nested more than {MAX_DEPTH} deep")

    def unpack(cells: list[Any], length: int | None = None) -> tuple[Value, ...]:
        if not isinstance(cells, list) or length not in (None, len(cells)):
            raise Malformed("its parts differ in length")
        return tuple(decode(cell, depth + 1) for cell in cells)

    match data:
        case ["list", list(cells)]:
            return unpack(cells)
        case ["set", list(cells)]:
            return Bag(tuple(sorted(unpack(cells), key=repr)))
        case ["dict", list(keys), list(cells)]:
            return Pairs(unpack(keys), unpack(cells, len(keys)))
        case ["series", list(names), list(labels), bool(meaningful), list(cells)]:
            return Series(Index(unpack(names), unpack(labels), meaningful), unpack(cells, len(labels)))
        case ["frame", list(names), list(labels), bool(meaningful), list(headers), list(columns)]:
            if len(names) > MAX_INDEX_LEVELS:
                raise Malformed(f"its index has more than {MAX_INDEX_LEVELS} levels")
            index = Index(unpack(names), unpack(labels), meaningful)
            return Frame(index, unpack(headers, len(columns)), tuple(unpack(c, len(labels)) for c in columns))
        case ["moment", str(iso)]:
            return Moment(iso)
        case ["duration", float(seconds)]:
            return Duration(seconds)
        case ["infinity", bool(positive)]:
            return math.inf if positive else -math.inf
    raise Malformed("its type is unknown")


def to_literal(value: Value) -> str:
    """Write the value as Python source, which is how agents see it."""
    return _LITERALS.get(type(value), repr)(value)


def to_short_literal(value: Value) -> str:
    return clip(to_literal(value), MAX_SHOWN_LENGTH)


def is_blank(value: Value) -> bool:
    """Whether the answer holds nothing: it is missing, empty, or made only of such parts."""
    match value:
        case tuple(items) | Bag(items) | Pairs(_, items) | Series(_, items) | Frame(_, _, items):
            return all(is_blank(item) for item in items)
    return value is None


def _join(items: tuple[Value, ...]) -> str:
    return ", ".join(map(to_literal, items))


def _format_key(key: Value) -> str:
    return f"({_join(key)}{',' if len(key) == 1 else ''})" if isinstance(key, tuple) else to_literal(key)


def _format_pairs(pairs: Pairs) -> str:
    entries = (
        f"{_format_key(key)}: {to_literal(item)}" for key, item in zip(pairs.keys, pairs.items, strict=True)
    )
    return "{" + ", ".join(entries) + "}"


def _format_index(index: Index) -> str:
    if not index.meaningful:
        return ""
    labels = "[" + ", ".join(_format_key(label) for label in index.labels) + "]"
    return f", index=pd.MultiIndex.from_tuples({labels})" if len(index.names) > 1 else f", index={labels}"


_LITERALS: dict[type, Callable[[Any], str]] = {
    float: lambda number: repr(number) if math.isfinite(number) else f"float('{number}')",
    tuple: lambda items: f"[{_join(items)}]",
    Moment: lambda moment: f"pd.Timestamp({moment.iso.removesuffix('T00:00:00')!r})",
    Duration: lambda duration: f"pd.Timedelta(seconds={duration.seconds})",
    Bag: lambda bag: "{" + ", ".join(map(_format_key, bag.items)) + "}" if bag.items else "set()",
    Pairs: _format_pairs,
    Series: lambda series: f"pd.Series([{_join(series.items)}]{_format_index(series.index)})",
    Frame: lambda df: f"pd.DataFrame({_format_pairs(Pairs(df.names, df.columns))}{_format_index(df.index)})",
}
