"""Make candidates for hidden frames from a user's table, by resampling its rows and changing its values.

Each column keeps its type, and stays complete, unique, sorted or of one sign if it was.
"""

import datetime
import string
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from random import Random
from typing import Any

from truegym.envs.skills.child.frames import Column, Table
from truegym.envs.skills.tasks.own.tables.dates import to_iso

# Each recipe is a size relative to the original table, and the share of numbers and dates to change.
# Later recipes change less, since a solution may need certain rows, or a pair of columns to stay unique.
_RECIPES = ((1.4, 0.5), (0.7, 0.5), (1.0, 0.8), (0.4, 0.8), (1.2, 0.2), (0.85, 0.0))
_SMALL_SIZES = (24, 16, 12, 10, 8, 7, 6, 5, 4, 3)
_SMALL_BATCHES = 2
_MAX_SAMPLE_ROWS = 500
# After this many retries to make a cell unique, it may leave the range or the shape of the others.
_MAX_RETRIES = 8
# Fewer values than this say nothing about a column's order or range.
_MIN_VALUES = 6


def perturb_in_batches(table: Table, rng: Random) -> Iterator[list[Table]]:
    """Yield tables of a similar size, and then small ones, in which a maximum or a majority changes too.

    A long table's full size comes last: it is slow, and only a solution that picks out rare rows needs it.
    """
    count = len(table[0].cells)
    drawers = [(column.name, column.kind, _make_drawer(column, rng)) for column in table]

    def draw_table(size: int, share: float) -> Table:
        rows = rng.sample(range(count), min(size, count))
        rows = rows + rng.choices(range(count), k=size - len(rows)) if share else sorted(rows)
        return tuple(Column(name, kind, draw(rows, share)) for name, kind, draw in drawers)

    def draw_batch(rows: int) -> list[Table]:
        return [draw_table(max(round(rows * by), rows + 2 if by > 1 else 1), share) for by, share in _RECIPES]

    yield draw_batch(min(count, _MAX_SAMPLE_ROWS))
    for _ in range(_SMALL_BATCHES):
        yield [draw_table(size, 0.5) for size in _SMALL_SIZES]
    if count > _MAX_SAMPLE_ROWS:
        yield draw_batch(count)


def _make_drawer(column: Column, rng: Random) -> Callable[[Sequence[int], float], list[Any]]:
    """Make a function that takes row numbers and the share of cells to change, and returns new cells."""
    known = [cell for cell in column.cells if cell is not None]
    if not known or column.kind in ("bool", "mixed"):
        return lambda rows, _: [column.cells[row] for row in rows]
    unique = len(set(known)) == len(known)
    ascending = len(column.cells) == len(known) >= _MIN_VALUES and known == sorted(known)
    change = _make_changer(column, known, rng)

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
    if column.kind == "text" and not all(map(_is_day, known)):
        return lambda cell, retries: _change_text(cell + "0" * max(0, retries - _MAX_RETRIES), rng)
    if column.kind in ("date", "text"):
        moments = [datetime.datetime.fromisoformat(cell) for cell in known]
        days = max((max(moments) - min(moments)).days // 4, 2)
        return lambda cell, retries: _shift_date(cell, round(rng.gauss(0, days * (1 + retries))))
    finite = [cell for cell in known if abs(cell) < 2**53]
    levels = sorted(set(finite))
    if not finite or (len(levels) > 1 and 2 * len(levels) <= len(known) and len(levels) <= 12):
        # A few values that repeat are codes or ratings: there may be nothing between them.
        return lambda cell, _: rng.choice(known)
    low, high = levels[0], levels[-1]
    decimals = max(len(f"{Decimal(f'{cell:.10g}'):f}".partition(".")[2]) for cell in levels)
    spread = max((high - low) / 4 or abs(high) / 4, 2 * 10**-decimals)

    def change(cell: Any, retries: int) -> Any:
        if abs(cell) >= 2**53:
            return cell + retries
        moved = round(cell + rng.gauss(0, spread * (1 + retries / 4)), decimals)
        # Reflect into the column's range. Only a tiny column, or a full unique one, may exceed its maximum.
        moved = round(low + abs(moved - low), decimals)
        if moved > high > low and len(known) >= _MIN_VALUES and retries < _MAX_RETRIES:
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


def _is_day(text: str) -> bool:
    try:
        return datetime.date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
