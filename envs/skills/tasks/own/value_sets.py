"""Find the columns of a user's table that hold codes or ratings, which hidden frames must not add to."""

from collections import Counter
from collections.abc import Sequence

from truegym.envs.skills.child.frames import Column, Table
from truegym.envs.skills.tasks.own.relations import is_flag

_MAX_LEVELS = 12
# So few rows can't show a value set by repeating each value, and weaker signs must do.
_MAX_SMALL_ROWS = 12
_MAX_RATING = 10


def find_value_sets(table: Table) -> dict[str, Sequence[float]]:
    """Return, for each such column, the values to draw from. One that occurs twice is twice as likely."""
    numbers = [column for column in table if column.kind in ("int", "float")]
    spread = Counter(cell for column in numbers for cell in set(column.cells))
    found = {column.name: _find_values(column, spread) for column in numbers}
    return {name: values for name, values in found.items() if values}


def _find_values(column: Column, spread: Counter[float]) -> Sequence[float]:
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
        return known
    if column.kind != "int" or max(map(abs, levels)) > _MAX_RATING:
        return ()
    # Small whole numbers may be a scale, unless they only count the rows.
    scale = list(range(levels[0], levels[-1] + 1))
    return () if known == scale else scale
