"""Find what holds in every row of a user's table, so that hidden frames can keep it."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations
from typing import Any

from truegym.envs.skills.child.frames import Column, Table
from truegym.envs.skills.tasks.own.tables.dates import is_day

# The search is cubic in the number of columns, so it stops at this many.
_MAX_SEARCHED_COLUMNS = 24
# A product of money is usually rounded to cents.
_PRODUCT_TOLERANCE = 0.00501
# Code that allows for either order of two cells in a row.
_TAKES_EITHER_ORDER = re.compile(
    r"\b(abs|sign|maximum|minimum|fmax|fmin)\(|(max|min)\((axis ?= ?)?(1|.columns.)\)"
)


def find_linked(table: Table) -> set[str]:
    """Name the columns that can't change alone: an equation ties them, or they follow from a label."""
    numbers = [column for column in table if column.kind in ("int", "float")]
    searched = numbers[:_MAX_SEARCHED_COLUMNS]
    runs = [searched[start : last + 1] for start, last in combinations(range(len(searched)), 2)]
    flags = [column for column in numbers if is_flag(column)]
    sums = (*runs, numbers, *combinations(searched, 3))
    groups = [
        *(group for group in sums if _has_fixed_sum(group) or _holds(group, _has_total)),
        *(two for two in combinations(searched, 2) if _has_fixed_sum(two)),
        *(three for three in permutations(searched, 3) if _holds(three, _ends_with_product)),
        *(run for run in (*runs, flags) if _is_exclusive(run)),
    ]
    labels = [column for column in table if column.kind == "text"][:_MAX_SEARCHED_COLUMNS]
    followers = [column for column in searched if any(_follows(column, label) for label in labels)]
    return {column.name for group in (*groups, followers) for column in group}


def find_ordered_pairs(table: Table, solution: str) -> list[tuple[int, int, bool]]:
    """Return the places of each two columns such as a start and an end, and whether they are ever equal.

    Where the solution asks which of two cells is larger, their order in the table is only chance.
    """
    if _TAKES_EITHER_ORDER.search(solution):
        return []
    places = [(at, sort) for at, column in enumerate(table) if (sort := _get_sort(column))]
    return [
        (low, high, any(a == b for a, b in _iterate_full_rows([table[low], table[high]])))
        for (low, sort), (high, other) in permutations(places[:_MAX_SEARCHED_COLUMNS], 2)
        if sort == other and _holds([table[low], table[high]], lambda a, b: a <= b)
        if not _compares(solution, table[low].name, table[high].name)
    ]


def is_flag(column: Column) -> bool:
    return column.kind in ("int", "float") and {0, 1, None}.issuperset(column.cells)


def _compares(solution: str, *names: str) -> bool:
    return any(
        re.search(rf"\b{left}\W{{0,3}}([<>]=? ?|\.[gl][te]\()(\w+\W{{1,2}})?{right}\b", solution)
        for left, right in permutations(map(re.escape, names))
    )


def _get_sort(column: Column) -> str | None:
    """Columns of one sort can be compared."""
    if column.kind == "text":
        return "day" if all(cell is None or is_day(cell) for cell in column.cells) else None
    return {"int": "number", "float": "number", "date": "date"}.get(column.kind)


def _iterate_full_rows(columns: Sequence[Column]) -> Iterator[tuple[Any, ...]]:
    return (row for row in zip(*(column.cells for column in columns), strict=True) if None not in row)


def _holds(columns: Sequence[Column], rule: Callable[..., bool]) -> bool:
    """It takes two columns and two rows to make a rule."""
    count = 0
    for row in _iterate_full_rows(columns):
        if not rule(*row):
            return False
        count += 1
    return len(columns) > 1 and count > 1


def _has_fixed_sum(columns: Sequence[Column]) -> bool:
    first = sum(next(_iterate_full_rows(columns), ()))
    return _holds(columns, lambda *row: math.isclose(sum(row), first, abs_tol=1e-9))


def _is_exclusive(columns: Sequence[Column]) -> bool:
    """Whether at most one cell of a row isn't 0, as with one-hot flags, or a debit and a credit."""
    is_used = all(any(column.cells) for column in columns) or all(map(is_flag, columns))
    return is_used and _holds(columns, lambda *row: sum(map(bool, row)) <= 1)


def _has_total(*row: float) -> bool:
    """Whether one cell is the sum of the others."""
    half = sum(row) / 2
    return any(math.isclose(cell, half, abs_tol=1e-9) for cell in row)


def _ends_with_product(a: float, b: float, product: float) -> bool:
    return math.isclose(a * b, product, abs_tol=_PRODUCT_TOLERANCE)


def _follows(column: Column, label: Column) -> bool:
    """Whether rows with the same label have the same number, as each product has its price."""
    rows = list(_iterate_full_rows([label, column]))
    return len({number for _, number in rows}) > 1 and len(set(rows)) == len(dict(rows)) < len(rows)
