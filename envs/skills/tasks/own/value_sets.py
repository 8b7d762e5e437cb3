"""Find the columns of a user's table that hold codes or ratings, which hidden frames must not add to."""

import re
from collections import Counter
from collections.abc import Sequence

from truegym.envs.skills.child.frames import Column, Table
from truegym.envs.skills.tasks.own.relations import is_flag

_MAX_LEVELS = 12
# So few rows can't show a value set by repeating each value, and weaker signs must do.
_MAX_SMALL_ROWS = 12
_MAX_SCALE = 100
_NUMBER = r"(?<![\w.])-?\d+(?:\.\d+)?"
_LISTED_NUMBERS = re.compile(rf"(?:{_NUMBER}(?:, |,? or )){{1,{_MAX_LEVELS}}}(?<= or ){_NUMBER}")


def find_value_sets(table: Table, description: str, solution: str) -> dict[str, Sequence[float]]:
    """Return, for each such column, the values to draw from. One that occurs twice is twice as likely."""
    numbers = [column for column in table if column.kind in ("int", "float")]
    spread = Counter(cell for column in numbers for cell in set(column.cells))
    found = {
        column.name: _find_listed(column, description)
        or _find_values(column, spread, _find_thresholds(column, description, solution))
        for column in numbers
    }
    return {name: values for name, values in found.items() if values}


def _find_listed(column: Column, description: str) -> Sequence[float]:
    """Return the column's values if the description lists them all, as in "200, 404 or 500"."""
    known = [cell for cell in column.cells if cell is not None]
    lists = (set(_parse_numbers(text)) for text in _LISTED_NUMBERS.findall(description))
    return known if len(set(known)) > 1 and any(listed.issuperset(known) for listed in lists) else ()


def _find_thresholds(column: Column, description: str, solution: str) -> list[float]:
    """Return the numbers that the question compares the column with. It says itself that they may occur."""
    pattern = rf"\b{re.escape(column.name)}\W{{0,3}}(?:[<>]=? ?|\.[gl][te]\()({_NUMBER})"
    numbers = sorted(set(map(float, re.findall(pattern, solution))) & set(_parse_numbers(description)))
    return numbers if column.kind == "float" else [int(number) for number in numbers if number.is_integer()]


def _parse_numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(_NUMBER, text)]


def _find_values(column: Column, spread: Counter[float], thresholds: Sequence[float]) -> Sequence[float]:
    """`spread` counts the columns in which each value occurs."""
    known = [cell for cell in column.cells if cell is not None]
    levels = sorted(set(known))
    if 1 < len(levels) <= min(_MAX_LEVELS, len(known) // 2):
        return known
    if levels and is_flag(column) and (len(known) > 1 or spread[0] + spread[1] > 1):
        return [0, 1]
    if len(levels) < 2 or len(known) > _MAX_SMALL_ROWS:
        return ()
    is_shared = 2 * sum(spread[level] > 1 for level in levels) > len(levels)
    if len(levels) < len(known) or is_shared:
        return [*known, *thresholds]
    if column.kind != "int" or max(map(abs, levels)) > _MAX_SCALE:
        return ()
    # Small whole numbers may be a rating, a month or a percentage, unless they only count the rows.
    scale = list(range(levels[0], levels[-1] + 1))
    return () if known == scale else [*scale, *thresholds]
