"""A file as a grid of cells: delimited text, a workbook's sheet, or Parquet."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from truegym.core.errors import BadInput
from truegym.core.text import read_text
from truegym.envs.skills.tasks.questions import MAX_CELLS

_MAX_TEXT_BYTES = 32 * 2**20
# In order of preference: the later ones are the likelier to occur inside a cell.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 200
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(\r\n|\r|\n)', re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")


class Row(NamedTuple):
    line: int
    cells: Sequence[Any]


class Grid(NamedTuple):
    """The rows that are not blank."""

    rows: list[Row]
    separator: str = ""


def is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def delimited_grid(path: Path) -> Grid:
    text = read_text(path, _MAX_TEXT_BYTES).rstrip("\x1a")
    if hint := _SEPARATOR_HINT.match(text):
        text, separator = "\n" + text[hint.end() :], hint[1]
    else:
        separator = _separator(text)
    rows = [row for row in _bounded(_parsed(text, separator, strict=True)) if not _is_fence(row)]
    # Below a blank line it would be a note, and with its separators a row.
    if (
        len(rows) > 2
        and len(rows[-1].cells) == 1 < len(rows[-2].cells)
        and rows[-1].line == rows[-2].line + 1
    ):
        line, (cell,) = rows[-1]
        raise BadInput(
            f"line {line} holds only {cell!r:.40}; delete it, or add its separators if it is a row"
        )
    return Grid(rows, separator)


def _is_fence(row: Row) -> bool:
    return len(row.cells) == 1 and row.cells[0].startswith("```")


def _separator(text: str) -> str:
    """The one that splits the most rows into the same number of cells."""

    def fit(separator: str) -> int:
        rows = islice(_parsed(text, separator, strict=False), _SAMPLE_ROWS)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        return max(widths.values(), default=0)

    first, *others = text.split(maxsplit=_SAMPLE_ROWS)[:_SAMPLE_ROWS] or [""]
    if (
        "," not in first
        and others
        and all(_DECIMAL_COMMA.fullmatch(word) or word.isdigit() for word in others)
    ):
        return ";"  # One column of decimal commas.
    return max(_SEPARATORS, key=fit) if any(map(fit, _SEPARATORS)) else ","


def _parsed(text: str, separator: str, strict: bool) -> Iterator[Row]:
    # A space after each separator is layout if the header has it too; in the rows alone, it is data.
    head = [re.sub('"[^"]*"', "", line) for line in text[:10_000].splitlines()[:10]]
    header = max(head or [""], key=lambda line: line.count(separator))
    padded = header.count(separator) == header.count(separator + " ") > 0
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=strict and not padded)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise BadInput(f"line {line}: {error}; check the quotation marks") from None


def workbook_grid(path: Path, sheet: str | None) -> Grid:
    values, formulas = (_sheet_rows(path, sheet, computed) for computed in (True, False))
    computed = {row.line: row.cells for row in values}
    for line, cells in formulas:
        for at, cell in enumerate(cells):
            # A formula that gives empty text is saved like one that was never worked out.
            is_formula = isinstance(cell, str) and cell.startswith("=") and '""' not in cell
            if is_formula and (line not in computed or computed[line][at] is None):
                raise BadInput(f"line {line}: {cell!r:.40} has no saved value; open and save the workbook")
    return Grid(values)


def _sheet_rows(path: Path, wanted: str | None, computed: bool) -> list[Row]:
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=computed)
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            for sheet in sheets.values():
                sheet.reset_dimensions()  # Some programs record a wrong size.
            chosen = sheets[_sheet_name(sheets, wanted)]
            return _bounded(Row(*numbered) for numbered in enumerate(chosen.values, 1))
    except BadInput:
        raise
    except OSError as error:
        raise BadInput(f"can't be read: {error.strerror or error}") from None
    except Exception as error:  # openpyxl lets the errors of zipfile and of its XML parser through.
        raise BadInput(f"not an xlsx workbook, or damaged, or locked by a password ({error})") from None


def _sheet_name(sheets: dict[str, Any], wanted: str | None) -> str:
    if wanted is not None:
        if wanted not in sheets:
            raise BadInput(f"there is no sheet {wanted!r}; it has {', '.join(sheets)}")
        return wanted
    shown = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible"]
    tables = [name for name in shown if _widest(sheets[name]) > 1] or [n for n in shown if _widest(sheets[n])]
    if len(tables) > 1:
        raise BadInput(f'several sheets hold a table ({", ".join(tables)}); name one as "sheet"')
    return next(iter(tables or sheets))


def _widest(sheet: Any) -> int:
    rows = islice(sheet.values, _SAMPLE_ROWS)
    return max((sum(not is_empty(cell) for cell in row) for row in rows), default=0)


def parquet_grid(path: Path) -> Grid:
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            if file.metadata.num_rows * len(file.schema_arrow) > MAX_CELLS:
                raise _too_large()
            table = file.read()
        names = [name for name in table.column_names if not name.startswith("__index_level_")]
        rows = zip(*(table[name].to_pylist() for name in names), strict=True)
    except BadInput:
        raise
    except Exception as error:  # Arrow's own errors, and Python's for a value that it can't hold.
        raise BadInput(f"can't be read as Parquet: {error}") from None
    return Grid([Row(0, names), *(Row(*numbered) for numbered in enumerate(rows, 1))])


def _bounded(rows: Iterable[Row]) -> list[Row]:
    kept, count = [], 0
    for row in rows:
        if filled := sum(not is_empty(cell) for cell in row.cells):
            kept.append(row)
            count += filled
        # The header and a title come on top of the data.
        if count > MAX_CELLS + 1000:
            raise _too_large()
    return kept


def _too_large() -> BadInput:
    return BadInput(f"has more than the limit of {MAX_CELLS:,} cells; give a sample of it")
