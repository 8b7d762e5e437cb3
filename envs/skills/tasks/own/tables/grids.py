"""Read the cells of a file: delimited text, a workbook's sheet, or Parquet."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, starmap
from pathlib import Path
from typing import Any, NamedTuple

from truegym.core.errors import BadInput
from truegym.core.text import read_text
from truegym.envs.skills.tasks.own.records import MAX_CELLS

_MAX_TEXT_BYTES = 32 * 2**20
# In order of preference: the later ones are more likely to occur inside a cell.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 200
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(\r\n|\r|\n)', re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
_TOO_LARGE = f"has more than the limit of {MAX_CELLS:,} cells; give a sample of it"


class Row(NamedTuple):
    line: int
    cells: Sequence[Any]

    @property
    def filled(self) -> list[int]:
        """The positions of the cells that are not empty."""
        return [at for at, cell in enumerate(self.cells) if not is_empty(cell)]


def is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def read_delimited(path: Path, encoding: str | None) -> tuple[list[Row], str]:
    """Return the rows that are not blank, and the separator."""
    text = read_text(path, _MAX_TEXT_BYTES, encoding).rstrip("\x1a")
    if hint := _SEPARATOR_HINT.match(text):
        text, separator = "\n" + text[hint.end() :], hint[1]
    else:
        separator = _detect_separator(text)
    rows = [row for row in _collect_rows(_split_rows(text, separator, strict=True)) if not _is_fence(row)]
    if len(rows) > 2:
        before, (line, cells) = rows[-2:]
        # A lone last cell is ambiguous: below a blank line it would be a note, and with separators a row.
        if len(cells) == 1 < len(before.cells) and line == before.line + 1:
            remedy = "delete it, or add its separators if it is a row"
            raise BadInput(f"line {line} holds only {cells[0]!r:.40}; {remedy}")
    return rows, separator


def _is_fence(row: Row) -> bool:
    return len(row.cells) == 1 and row.cells[0].startswith("```")


def _detect_separator(text: str) -> str:
    """Choose the separator that splits the most rows into the same number of cells."""

    def score(separator: str) -> int:
        rows = islice(_split_rows(text, separator, strict=False), _SAMPLE_ROWS)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        return max(widths.values(), default=0)

    first, *others = text.split(maxsplit=_SAMPLE_ROWS)[:_SAMPLE_ROWS] or [""]
    if "," not in first and others and all(_DECIMAL_COMMA.fullmatch(w) or w.isdigit() for w in others):
        return ";"  # The file is one column of numbers with decimal commas.
    return max(_SEPARATORS, key=score) if any(map(score, _SEPARATORS)) else ","


def _split_rows(text: str, separator: str, strict: bool) -> Iterator[Row]:
    # A space after each separator is padding if the header has it too. Otherwise it is part of the data.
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


def read_workbook(path: Path, sheet: str | None) -> list[Row]:
    values, formulas = (_read_sheet(path, sheet, computed) for computed in (True, False))
    computed = {row.line: row.cells for row in values}
    for line, cells in formulas:
        for at, cell in enumerate(cells):
            # A formula that gives empty text is saved like one that was never computed.
            is_formula = isinstance(cell, str) and cell.startswith("=") and '""' not in cell
            if is_formula and (line not in computed or computed[line][at] is None):
                raise BadInput(f"line {line}: {cell!r:.40} has no saved value; open and save the workbook")
    return values


def _read_sheet(path: Path, wanted: str | None, computed: bool) -> list[Row]:
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=computed)
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            for sheet in sheets.values():
                sheet.reset_dimensions()  # Some programs record a wrong size.
            chosen = sheets[_choose_sheet(sheets, wanted)]
            return _collect_rows(starmap(Row, enumerate(chosen.values, 1)))
    except BadInput:
        raise
    except OSError as error:
        raise BadInput(f"can't be read: {error.strerror or error}") from None
    except Exception as error:  # openpyxl lets the errors of zipfile and of its XML parser through.
        raise BadInput(f"not an xlsx workbook, or damaged, or locked by a password ({error})") from None


def _choose_sheet(sheets: dict[str, Any], wanted: str | None) -> str:
    if wanted is not None:
        if wanted not in sheets:
            raise BadInput(f"there is no sheet {wanted!r}; it has {', '.join(sheets)}")
        return wanted
    shown = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible"]
    widths = {name: _measure_width(sheets[name]) for name in shown}
    tables = [name for name in shown if widths[name] > 1] or [name for name in shown if widths[name]]
    if len(tables) > 1:
        raise BadInput(f'several sheets hold a table ({", ".join(tables)}); name one as "sheet"')
    return next(iter(tables or sheets))


def _measure_width(sheet: Any) -> int:
    rows = starmap(Row, enumerate(islice(sheet.values, _SAMPLE_ROWS)))
    return max((len(row.filled) for row in rows), default=0)


def read_parquet(path: Path) -> dict[str, list[Any]]:
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            if file.metadata.num_rows * len(file.schema_arrow) > MAX_CELLS:
                raise BadInput(_TOO_LARGE)
            table = file.read()
        return {n: table[n].to_pylist() for n in table.column_names if not n.startswith("__index_level_")}
    except BadInput:
        raise
    except Exception as error:  # Arrow raises its own errors, and Python's for values out of range.
        raise BadInput(f"can't be read as Parquet: {error}") from None


def _collect_rows(rows: Iterable[Row]) -> list[Row]:
    """Drop blank rows, and stop reading as soon as the table is too large."""
    kept, count = [], 0
    for row in rows:
        if filled := len(row.filled):
            kept.append(row)
            count += filled
        # Allow for a header and a title on top of the data.
        if count > MAX_CELLS + 1000:
            raise BadInput(_TOO_LARGE)
    return kept
