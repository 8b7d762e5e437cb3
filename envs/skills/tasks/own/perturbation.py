"""Hidden frames from a user's table: other rows and values, but nothing an honest answer could not expect.

Each column keeps its type, and stays free of gaps, unique, sorted or of one sign if it was.
"""

import datetime
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from random import Random
from typing import Any

from truegym.envs.skills.child.frames import Column, Table
from truegym.envs.skills.tasks.own.tables.dates import iso

# A table's size as a share of the original's, and the share of its numbers and dates that change.
# A solution may need the rows that it names, or a pair of columns to stay unique, so the first are
# the boldest and the last the most careful.
_RECIPES = ((1.4, 0.5), (0.7, 0.5), (1.0, 0.8), (0.4, 0.8), (1.2, 0.2), (0.85, 0.0))
_SMALL_SIZES = (24, 16, 12, 10, 8, 7, 6, 5, 4, 3)
_SMALL_BATCHES = 2
_LONG = 500
# After so many clashes in a unique column, a cell may leave the range or the shape of the others.
_ATTEMPTS = 8
# So few values say nothing of a column's order or range.
_FEW = 5


def perturbed_batches(table: Table, random: Random) -> Iterator[list[Table]]:
    """Tables of a like size; then small ones, in which a maximum or a majority changes too.

    A long table's own size comes last: it is costly, and needed only by a solution that picks out rare rows.
    """
    count = len(table[0].cells)
    drawers = [_drawer(column, random) for column in table]

    def drawn(size: int, share: float) -> Table:
        rows = random.sample(range(count), min(size, count))
        rows = rows + random.choices(range(count), k=size - len(rows)) if share else sorted(rows)
        return tuple(
            column._replace(cells=draw(rows, share)) for column, draw in zip(table, drawers, strict=True)
        )

    def about(rows: int) -> list[Table]:
        return [
            drawn(max(round(rows * size), rows + 2 if size > 1 else 1), share) for size, share in _RECIPES
        ]

    yield about(min(count, _LONG))
    for _ in range(_SMALL_BATCHES):
        yield [drawn(size, 0.5) for size in _SMALL_SIZES]
    if count > _LONG:
        yield about(count)


def _drawer(column: Column, random: Random) -> Callable[[Sequence[int], float], list[Any]]:
    """A function from row numbers, and the share of cells to change, to the column's new cells."""
    known = [cell for cell in column.cells if cell is not None]
    if not known or column.kind in ("bool", "mixed"):
        return lambda rows, _: [column.cells[row] for row in rows]
    unique = len(set(known)) == len(known)
    ascending = len(column.cells) == len(known) > _FEW and known == sorted(known)
    change = _changer(column, known, random)

    def draw(rows: Sequence[int], share: float) -> list[Any]:
        cells = [column.cells[row] for row in rows]
        used: set[object] = set()
        for at, cell in enumerate(cells):
            if cell is None:
                continue
            # Text is a label that questions name, so it changes only to keep a unique column unique.
            if column.kind != "text" and random.random() < share:
                cell = change(cell, 0)
            attempt = 0
            while unique and cell in used and attempt < 25 * _ATTEMPTS:
                attempt += 1
                cell = change(cells[at], attempt)
            used.add(cell)
            cells[at] = cell
        return sorted(cells) if ascending else cells

    return draw


def _changer(column: Column, known: list[Any], random: Random) -> Callable[[Any, int], Any]:
    """A function from a cell, and how often it has clashed, to a cell like it."""
    if column.kind == "text" and not all(map(_is_day, known)):
        return lambda cell, clashes: _retyped(cell + "0" * max(0, clashes - _ATTEMPTS), random)
    if column.kind in ("date", "text"):
        moments = [datetime.datetime.fromisoformat(cell) for cell in known]
        days = max((max(moments) - min(moments)).days // 4, 2)
        return lambda cell, clashes: _shifted(cell, round(random.gauss(0, days * (1 + clashes))))
    finite = [cell for cell in known if abs(cell) < 2**53]
    levels = sorted(set(finite))
    if not finite or (len(levels) > 1 and 2 * len(levels) <= len(known) and len(levels) <= 12):
        # A few values that repeat are codes or ratings: there may be nothing between them.
        return lambda cell, _: random.choice(known)
    low, high = levels[0], levels[-1]
    decimals = max(len(f"{Decimal(f'{cell:.10g}'):f}".partition(".")[2]) for cell in levels)
    spread = max((high - low) / 4 or abs(high) / 4, 2 * 10**-decimals)

    def change(cell: Any, clashes: int) -> Any:
        if abs(cell) >= 2**53:
            return cell + clashes
        moved = round(cell + random.gauss(0, spread * (1 + clashes / 4)), decimals)
        # Fold back into the column's range. It grows past its top only if it is tiny, or unique and full.
        moved = round(low + abs(moved - low), decimals)
        if moved > high > low and len(known) > _FEW and clashes < _ATTEMPTS:
            moved = round(max(low, 2 * high - moved), decimals)
        moved = min(moved, high) if high <= 0 and clashes < _ATTEMPTS else moved
        return int(moved) if column.kind == "int" else float(moved)

    return change


def _retyped(text: str, random: Random) -> str:
    """Text of the same shape, with one digit or letter replaced; longer, if it has neither."""
    places = [at for at, char in enumerate(text) if char.isdigit()] or [
        at for at, char in enumerate(text) if char.isalpha()
    ]
    if not places:
        return text + random.choice("abcdefghijklmnopqrstuvwxyz")
    at = random.choice(places[-2:] if text[places[0]].isdigit() else places)
    char = random.choice("0123456789" if text[at].isdigit() else "abcdefghijklmnopqrstuvwxyz")
    return text[:at] + (char.upper() if text[at].isupper() else char) + text[at + 1 :]


def _shifted(date: str, days: int) -> str:
    try:
        return iso(datetime.datetime.fromisoformat(date) + datetime.timedelta(days))
    except OverflowError:
        return date


def _is_day(text: str) -> bool:
    try:
        return datetime.date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
