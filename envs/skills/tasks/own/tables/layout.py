"""Find the table in a grid: its header under any title, and its rows above any notes."""

import re
from collections import Counter
from typing import Any

from truegym.core.errors import BadInput
from truegym.envs.skills.tasks.own.tables.grids import Row, is_empty

_TOTAL = re.compile(r"(grand |sub-?)?totals?:?|sum:?|summe:?|gesamt:?", re.IGNORECASE)
_FIGURE = re.compile(r"-?\d+([.,]\d+)?")
_YEAR = re.compile(r"(19|20)\d\d")


def find_table(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The column names, and rows that each have a cell for every name."""
    if not rows:
        raise BadInput("is empty")
    width = Counter(_span(row) for row in rows if _filled(row) > 1).most_common(1)
    usual = width[0][0] if width else 1
    start = next(at for at, row in enumerate(rows) if at == len(rows) - 1 or not _is_title(rows, at, usual))
    header, body = rows[start], _without_notes(rows[start + 1 :], usual)
    # Joined exports repeat the header.
    body = [row for row in body if list(row.cells) != list(header.cells)]
    if not body:
        raise BadInput(f"has a header on line {header.line} but no rows")
    places = sorted(
        {at for row in (header, *body) for at, cell in enumerate(row.cells) if not is_empty(cell)}
    )
    names = _names(header, body, places)
    body = [Row(row.line, [_cell(row, at) for at in places]) for row in body]
    _refuse_totals(body)
    return names, body


def _filled(row: Row) -> int:
    return sum(not is_empty(cell) for cell in row.cells)


def _span(row: Row) -> int:
    places = [at for at, cell in enumerate(row.cells) if not is_empty(cell)]
    return places[-1] - places[0] + 1


def _cell(row: Row, at: int) -> Any:
    return row.cells[at] if at < len(row.cells) else None


def _is_title(rows: list[Row], at: int, width: int) -> bool:
    row, below = rows[at], rows[at + 1]
    stands_apart = below.line > row.line + 1
    if width == 1:
        return (
            at == 0 and stands_apart and len(rows) > 2 and rows[2].line == below.line + 1 and _is_word(below)
        )
    # Over two columns, a lone name in the second is the header of a table saved with its index.
    if width == 2 and is_empty(row.cells[0]) and not is_empty(below.cells[0]):
        return False
    is_comment = str(row.cells[0]).startswith("# ")
    return is_comment or 2 * _filled(row) <= width or (stands_apart and _filled(row) < width - (width > 3))


def _is_word(row: Row) -> bool:
    return not any(_FIGURE.fullmatch(str(cell).strip()) for cell in row.cells)


def _without_notes(body: list[Row], width: int) -> list[Row]:
    """Notes are lone cells at the end, below a blank line."""
    for at in range(len(body) - 1, 0, -1):
        if width == 1 or _filled(body[at]) > 1:
            break
        if body[at].line > body[at - 1].line + 1 and _filled(body[at - 1]) > 1:
            return body[:at]
    return body


def _names(header: Row, body: list[Row], places: list[int]) -> list[str]:
    names = ["" if is_empty(cell := _cell(header, at)) else str(cell).strip() for at in places]
    # pandas saves its index under no name, and reads it back under this one.
    names[0] = names[0] or "Unnamed: 0"
    if "" in names:
        at = places[names.index("")]
        line = next(row.line for row in body if not is_empty(_cell(row, at)))
        raise BadInput(
            f"line {line} has a value in column {at + 1}, which the header on line {header.line} "
            "does not name; name the column, or quote any cell that holds the separator"
        )
    figures = [name for name in names if _FIGURE.fullmatch(name) and not _YEAR.fullmatch(name)]
    is_pivot = not names[0].isdigit() and len(names) > 2 and all(name.isdigit() for name in names[1:])
    if figures and not is_pivot:
        raise BadInput(f"line {header.line} should name the columns, but holds the number {figures[0]}")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise BadInput(f"line {header.line} names the column {repeated[0]!r} twice")
    return names


def _refuse_totals(body: list[Row]) -> None:
    last = body[-1]
    at, label = next((at, str(cell).strip()) for at, cell in enumerate(last.cells) if not is_empty(cell))
    if _TOTAL.fullmatch(label) and all(str(row.cells[at]).strip() != label for row in body[:-1]):
        raise BadInput(
            f"line {last.line} is a row of totals ({label!r}); delete it, or rename it if it is data"
        )
