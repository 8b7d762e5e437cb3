"""Make candidates for hidden frames from a user's table, by resampling its rows and changing its values.

Each column keeps its type, and stays complete, unique, sorted or of one sign if it was. Codes and ratings
keep their values, and rows keep the relations between their cells.
"""

import datetime
import math
import string
from collections.abc import Callable, Collection, Iterator, Sequence
from decimal import Decimal
from random import Random
from typing import Any

from truegym.envs.skills.child.frames import Column, Table
from truegym.envs.skills.tasks.own.relations import find_linked, find_ordered_pairs
from truegym.envs.skills.tasks.own.tables.dates import is_day, to_iso
from truegym.envs.skills.tasks.own.value_sets import find_value_sets

# Each recipe is a size relative to the original table, and the share of numbers and dates to change.
# Later recipes change less, since a solution may need certain rows, or a pair of columns to stay unique.
_RECIPES = ((1.4, 0.5), (0.7, 0.5), (1.0, 0.8), (0.4, 0.8), (1.2, 0.2), (0.85, 0.0))
# A table whose changes put most rows out of order is drawn again with fewer, and below this share with none.
_MIN_SHARE = 0.1
_SMALL_SIZES = (24, 16, 12, 10, 8, 7, 6, 5, 4, 3)
_SMALL_BATCHES = 2
MAX_SAMPLE_ROWS = 500
# After this many retries to make a cell unique, it may leave the range or the shape of the others.
_MAX_RETRIES = 8
# Fewer values than this say nothing about a column's order.
_MIN_VALUES = 6


def perturb_in_batches(
    table: Table,
    rng: Random,
    description: str = "",
    solution: str = "",
    keeps_structure: bool = True,
    fixed: Collection[str] = (),
    keeps_order: bool = False,
) -> Iterator[list[Table]]:
    """Yield tables of a similar size, and then small ones, in which a maximum or a majority changes too.

    A long table's full size comes last: it is slow, and only a solution that picks out rare rows needs it.
    The cells of `fixed` columns stay as they are, with their rows.
    """
    count, searched = len(table[0].cells), table if keeps_structure else ()
    linked, pairs = find_linked(searched).union(fixed), find_ordered_pairs(searched, solution)
    value_sets = find_value_sets(searched, description, solution)
    drawers = [_make_drawer(c, c.name in linked, value_sets.get(c.name), rng) for c in table]
    # A unique column has room for as many rows as it has values to take.
    limited = [c.name for c in table if (c.name in linked or c.name in value_sets) and _is_unique(c)]
    room = min((count if n in linked else len(set(value_sets[n])) for n in limited), default=math.inf)
    # A sorted column is sorted again, which would part its cells from their rows.
    related = linked | {table[at].name for low, high, _ in pairs for at in (low, high)}
    keeps_order = keeps_order or any(column.name in related and _is_ascending(column) for column in table)

    def draw_table(size: int, share: float) -> Table:
        rows = rng.sample(range(count), min(size, count))
        if share and size <= room:
            rows += rng.choices(range(count), k=size - len(rows))
        if keeps_order or not share:
            rows.sort()
        drawn = zip(*(draw(rows, share) for draw in drawers), strict=True)
        kept = [row for row in drawn if all(_is_in_order(row[a], row[b], may_tie) for a, b, may_tie in pairs)]
        if 2 * len(kept) < len(rows):
            return draw_table(size, share / 2 if share > _MIN_SHARE else 0)
        columns = zip(table, zip(*kept, strict=True), strict=True)
        return tuple(column._replace(cells=list(cells)) for column, cells in columns)

    def draw_batch(rows: int) -> list[Table]:
        return [draw_table(max(round(rows * by), rows + 2 if by > 1 else 1), share) for by, share in _RECIPES]

    yield draw_batch(min(count, MAX_SAMPLE_ROWS))
    for _ in range(_SMALL_BATCHES):
        yield [draw_table(size, 0.5) for size in _SMALL_SIZES]
    if count > MAX_SAMPLE_ROWS:
        yield draw_batch(count)


def _is_unique(column: Column) -> bool:
    known = [cell for cell in column.cells if cell is not None]
    return len(set(known)) == len(known) > 0


def _is_ascending(column: Column) -> bool:
    cells = list(column.cells)
    return len(cells) >= _MIN_VALUES and None not in cells and cells == sorted(cells)


def _is_in_order(low: Any, high: Any, may_tie: bool) -> bool:
    return low is None or high is None or low < high or (may_tie and low == high)


def _make_drawer(
    column: Column, is_linked: bool, values: Sequence[float] | None, rng: Random
) -> Callable[[Sequence[int], float], list[Any]]:
    """Make a function that takes row numbers and the share of cells to change, and returns new cells."""
    known = [cell for cell in column.cells if cell is not None]
    if not known or is_linked or column.kind in ("bool", "mixed"):
        return lambda rows, _: [column.cells[row] for row in rows]
    unique, ascending = _is_unique(column), _is_ascending(column)
    change = (lambda cell, _: rng.choice(values)) if values else _make_changer(column, known, rng)

    def draw(rows: Sequence[int], share: float) -> list[Any]:
        cells = [column.cells[row] for row in rows]
        used: set[object] = set()
        for at, cell in enumerate(cells):
            if cell is None:
                continue
            # Questions refer to text by its value, so it changes only to keep a unique column unique.
            if column.kind != "text" and rng.random() < share:
                cell = change(cell, 0)
            retries = 0
            while unique and cell in used and retries < 25 * _MAX_RETRIES:
                retries += 1
                cell = change(cells[at], retries)
            used.add(cell)
            cells[at] = cell
        return sorted(cells) if ascending else cells

    return draw


def _make_changer(column: Column, known: list[Any], rng: Random) -> Callable[[Any, int], Any]:
    """Make a function that takes a cell and the number of retries so far, and returns a similar cell."""
    if column.kind == "text" and not all(map(is_day, known)):
        return lambda cell, retries: _change_text(cell + "0" * max(0, retries - _MAX_RETRIES), rng)
    if column.kind in ("date", "text"):
        moments = [datetime.datetime.fromisoformat(cell) for cell in known]
        days = max((max(moments) - min(moments)).days // 4, 2)
        return lambda cell, retries: _shift_date(cell, round(rng.gauss(0, days * (1 + retries))))
    finite = [cell for cell in known if abs(cell) < 2**53]
    levels = sorted(set(finite))
    if not finite:
        return lambda cell, _: rng.choice(known)
    low, high = levels[0], levels[-1]
    decimals = max(len(f"{Decimal(f'{cell:.10g}'):f}".partition(".")[2]) for cell in levels)
    spread = max((high - low) / 4 or abs(high) / 4, 2 * 10**-decimals)

    def change(cell: Any, retries: int) -> Any:
        if abs(cell) >= 2**53:
            return cell + retries
        moved = round(cell + rng.gauss(0, spread * (1 + retries / 4)), decimals)
        # Reflect into the column's range. Only a full unique column may exceed its maximum.
        moved = round(low + abs(moved - low), decimals)
        if moved > high > low and retries < _MAX_RETRIES:
            moved = round(max(low, 2 * high - moved), decimals)
        moved = min(moved, high) if high <= 0 and retries < _MAX_RETRIES else moved
        return int(moved) if column.kind == "int" else float(moved)

    return change


def _change_text(text: str, rng: Random) -> str:
    """Replace one digit, or else one letter. Text that has neither gets a letter added."""
    digits = [at for at, char in enumerate(text) if char.isdigit()]
    places = digits[-2:] or [at for at, char in enumerate(text) if char.isalpha()]
    if not places:
        return text + rng.choice(string.ascii_lowercase)
    at, char = rng.choice(places), rng.choice(string.digits if digits else string.ascii_lowercase)
    return text[:at] + (char.upper() if text[at].isupper() else char) + text[at + 1 :]


def _shift_date(date: str, days: int) -> str:
    try:
        return to_iso(datetime.datetime.fromisoformat(date) + datetime.timedelta(days))
    except OverflowError:
        return date
