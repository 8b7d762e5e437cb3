"""Compare an answer with the expected one, allowing for other containers and floating-point error."""

import math
from collections.abc import Sequence

from truegym.envs.skills.grading.values import Bag, Duration, Frame, Index, Pairs, Series, Value

TOLERANCE = 1e-9
Items = Sequence[Value]
NamedColumns = list[tuple[Value, Items]]


def is_same(expected: Value, given: Value, ordered: bool | None = None) -> bool:
    """`ordered` applies to the outermost items or rows. By default, order counts except in a dict."""
    if ordered is None:
        ordered = not isinstance(expected, Pairs)
    match expected:
        case Series(index, items) if index.meaningful:
            return _has_same_pairs(Pairs(index.labels, items), given, ordered)
        case tuple(items) | Series(_, items):
            return _has_same_items(items, _as_items(given, ordered, like=items), ordered)
        case Bag(items):
            return _has_same_items(items, _as_items(given, False, like=items), False)
        case Pairs():
            return _has_same_pairs(expected, given, ordered)
        case Frame():
            return _is_same_frame(expected, given, ordered)
        case Duration(seconds):
            return isinstance(given, Duration) and _is_same_number(seconds, given.seconds)
        case bool():
            return expected is given
        case int() | float():
            return type(given) is not bool and _is_same_number(expected, given)
    return expected == given


def _is_same_number(expected: float, given: Value) -> bool:
    if not isinstance(given, int | float):
        return False
    if expected == given:
        return True
    try:
        # However large they are, two different whole numbers are not a rounding error apart.
        if float(expected).is_integer() and float(given).is_integer() and abs(expected) < 2**53:
            return False
        both_exact = isinstance(expected, int) and isinstance(given, int)
        return not both_exact and math.isclose(expected, given, rel_tol=TOLERANCE, abs_tol=TOLERANCE / 1000)
    except OverflowError:
        return False


def _has_same_items(expected: Items, given: Items | None, ordered: bool) -> bool:
    if given is None or len(expected) != len(given):
        return False
    if not ordered:
        expected, given = sorted(expected, key=_to_sort_key), sorted(given, key=_to_sort_key)
    return all(map(is_same, expected, given))


def _to_sort_key(value: Value) -> tuple[object, ...]:
    """Give values that `is_same` accepts as equal the same place in a sort."""
    match value:
        case bool():
            return (0, value)
        case int() | float():
            exact = abs(value) >= 2**53 or value == int(value)
            return (1, value if exact else round(value, 7))
        case tuple(items) | Series(Index(_, _, False), items):
            return (2, [_to_sort_key(item) for item in items])
        case Pairs(keys, items) | Series(Index(_, keys, _), items):
            return (3, sorted(_to_sort_key(pair) for pair in zip(keys, items, strict=True)))
    return (4, repr(value))


def _as_items(given: Value, ordered: bool, like: Items) -> Items | None:
    match given:
        case tuple(items) | Series(_, items):
            return items
        case Bag(items) if not ordered:
            return items
        case Frame(_, names, columns):
            rows = list(zip(*columns, strict=True))
            if like and isinstance(like[0], Pairs):
                return [Pairs(names, row) for row in rows]
            return columns[0] if len(columns) == 1 and not (like and isinstance(like[0], tuple)) else rows
    return None


def _has_same_pairs(expected: Pairs, given: Value, ordered: bool) -> bool:
    pairs = list(zip(expected.keys, expected.items, strict=True))
    match given:
        case Pairs(keys, items) | Series(Index(_, keys, _), items) | Frame(Index(_, keys, _), _, (items,)):
            return _has_same_items(pairs, list(zip(keys, items, strict=True)), ordered)
        case Frame(Index(_, _, False), _, (*levels, items)) if levels:
            # This is what reset_index() makes of a Series.
            labels = levels[0] if len(levels) == 1 else zip(*levels, strict=True)
            return _has_same_items(pairs, list(zip(labels, items, strict=True)), ordered)
        case tuple(items):
            return _has_same_items(pairs, items, ordered)
    return False


def _is_same_frame(expected: Frame, given: Value, ordered: bool) -> bool:
    """Columns are matched by name. A meaningful index counts as further columns, under any names."""
    wanted = _flatten(expected)
    if not isinstance(given, Frame):
        offered = _to_columns(given, len(wanted))
        if offered is None:
            return _is_same_without_names(wanted, given, ordered)
    elif len(given.names) == len(wanted) and not expected.index.meaningful:
        # The expected answer has no index, so ignore one that is left over from grouping.
        offered = list(zip(given.names, given.columns, strict=True))
    else:
        offered = _flatten(given)
    if len(offered) != len(wanted):
        return False
    named, last_place = [], 0
    for name in expected.names:
        place = next((at for at, (other, _) in enumerate(offered) if is_same(name, other)), None)
        if place is None or (expected.ordered_columns and place < last_place):
            return False
        named.append(offered.pop(place))
        last_place = place
    rows = [list(zip(*(cells for _, cells in side), strict=True)) for side in (wanted, offered + named)]
    return _has_same_items(rows[0], rows[1], ordered)


def _is_same_without_names(columns: NamedColumns, given: Value, ordered: bool) -> bool:
    """Accept a sequence for a table of one column, and a mapping for one of key columns and a value."""
    has_keys = isinstance(given, Pairs) or (isinstance(given, Series) and given.index.meaningful)
    match [tuple(cells) for _, cells in columns]:
        case [items]:
            return _has_same_items(items, _as_items(given, ordered, like=items), ordered)
        case [*levels, items] if has_keys:
            keys = levels[0] if len(levels) == 1 else tuple(zip(*levels, strict=True))
            return _has_same_pairs(Pairs(keys, items), given, ordered)
    return False


def _flatten(frame: Frame) -> NamedColumns:
    """Return the levels of a meaningful index, then the columns."""
    index = frame.index
    columns: NamedColumns = list(zip(frame.names, frame.columns, strict=True))
    if not index.meaningful:
        return columns
    depth = len(index.names)
    rows = [label if isinstance(label, tuple) and len(label) == depth > 1 else None for label in index.labels]
    levels: NamedColumns = [
        (name, [row[level] if row else label for row, label in zip(rows, index.labels, strict=True)])
        for level, name in enumerate(index.names)
    ]
    return levels + columns


def _to_columns(records: Value, width: int) -> NamedColumns | None:
    """Return the columns of a list of dicts that all have the same keys."""
    if not isinstance(records, tuple) or not records:
        return None
    rows = [row for row in records if isinstance(row, Pairs) and len(row.keys) == width]
    if len(rows) < len(records) or any(row.keys != rows[0].keys for row in rows):
        return None
    return [(name, [row.items[at] for row in rows]) for at, name in enumerate(rows[0].keys)]
