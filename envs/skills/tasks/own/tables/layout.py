"""Find the table among a file's rows: its header below any title, and its rows above any notes."""

import re
from collections import Counter
from statistics import mode
from typing import Any

from truegym.core.errors import BadInput
from truegym.envs.skills.tasks.own.tables.grids import Row, is_empty

_TOTAL = re.compile(r"(grand |sub-?)?totals?:?|sum:?|summe:?|gesamt:?", re.IGNORECASE)
# pandas saves its index without a name, and reads it back under this one.
UNNAMED_INDEX = "Unnamed: 0"
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_YEAR = re.compile(r"(19|20)\d\d")


def find_table(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Return the column names, and rows that each have a cell for every name."""
    if not rows:
        raise BadInput("is empty")
    width = mode([filled[-1] - filled[0] + 1 for row in rows if len(filled := row.filled) > 1] or [1])
    start = next(at for at, row in enumerate(rows) if at == len(rows) - 1 or not _is_title(rows, at, width))
    header, body = rows[start], _drop_notes(rows[start + 1 :], width)
    # Exports that were concatenated repeat the header.
    body = [row for row in body if list(row.cells) != list(header.cells)]
    if not body:
        raise BadInput(f"has a header on line {header.line} but no rows")
    places = sorted({at for row in (header, *body) for at in row.filled})
    names = _read_names(header, body, places)
    body = [Row(row.line, [_get_cell(row, at) for at in places]) for row in body]
    _refuse_totals(body)
    return names, body


def _get_cell(row: Row, at: int) -> Any:
    return row.cells[at] if at < len(row.cells) else None


def _is_title(rows: list[Row], at: int, width: int) -> bool:
    row, below = rows[at], rows[at + 1]
    stands_apart = below.line > row.line + 1
    if width == 1:
        numeric = any(_NUMBER.fullmatch(str(cell).strip()) for cell in below.cells)
        return at == 0 and stands_apart and len(rows) > 2 and rows[2].line == below.line + 1 and not numeric
    # With two columns, a lone name in the second is the header of a table that was saved with its index.
    if width == 2 and is_empty(row.cells[0]) and not is_empty(below.cells[0]):
        return False
    is_comment, filled = str(row.cells[0]).startswith("# "), len(row.filled)
    return is_comment or 2 * filled <= width or (stands_apart and filled < width - (width > 3))


def _drop_notes(body: list[Row], width: int) -> list[Row]:
    """Notes are lone cells at the end, below a blank line."""
    for at in range(len(body) - 1, 0, -1):
        if width == 1 or len(body[at].filled) > 1:
            break
        if body[at].line > body[at - 1].line + 1 and len(body[at - 1].filled) > 1:
            return body[:at]
    return body


def _read_names(header: Row, body: list[Row], places: list[int]) -> list[str]:
    names = ["" if is_empty(cell := _get_cell(header, at)) else str(cell).strip() for at in places]
    names[0] = names[0] or UNNAMED_INDEX
    if "" in names:
        at = places[names.index("")]
        line = next(row.line for row in body if not is_empty(_get_cell(row, at)))
        raise BadInput(
            f"line {line} has a value in column {at + 1}, which the header on line {header.line} "
            "does not name; name the column, or quote any cell that holds the separator"
        )
    numbers = [name for name in names if _NUMBER.fullmatch(name) and not _YEAR.fullmatch(name)]
    is_pivot = not names[0].isdigit() and len(names) > 2 and all(name.isdigit() for name in names[1:])
    if numbers and not is_pivot:
        raise BadInput(f"line {header.line} should name the columns, but holds the number {numbers[0]}")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise BadInput(f"line {header.line} names the column {repeated[0]!r} twice")
    return names


def _refuse_totals(body: list[Row]) -> None:
    last, at = body[-1], body[-1].filled[0]
    label = str(last.cells[at]).strip()
    if _TOTAL.fullmatch(label) and all(str(row.cells[at]).strip() != label for row in body[:-1]):
        remedy = "delete it, or rename it if it is data"
        raise BadInput(f"line {last.line} is a row of totals ({label!r}); {remedy}")
