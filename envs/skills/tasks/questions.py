"""A question, with everything needed to show it and to grade it."""

from collections.abc import Mapping
from dataclasses import dataclass
from sys import getsizeof

from truegym.core.tasks.cache import measure_bytes
from truegym.core.text import clip
from truegym.envs.skills.child.frames import Column, Data, NamedTable, Table, list_columns, to_database
from truegym.envs.skills.grading.values import Value

SHOWN_ROWS = 5
MAX_TRIES = 3
_MAX_CELL_LENGTH = 60
_DTYPES = {"int": "int64", "float": "float64", "bool": "bool", "text": "str", "date": "datetime64[us]"}
_DTYPES_WITH_GAPS = _DTYPES | {"int": "float64", "bool": "object"}


@dataclass(frozen=True, slots=True)
class Case:
    table: Data
    answer: Value

    @property
    def df(self) -> Table:
        """The one table of a question that has no others."""
        return to_database(self.table)["df"].columns


@dataclass(frozen=True, slots=True)
class Call:
    """The skill and parameters with which the reference answers a question."""

    name: str
    template: str
    params: Mapping[str, str | int]


@dataclass(frozen=True, slots=True)
class Composition:
    """The function skills with which the reference answers a question, and the code that calls them."""

    functions: Mapping[str, str]
    code: str
    # Misreadings that no table of the chain tells from the truth, each with its code. The audit counts them.
    uncaught: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Question:
    description: str
    solution: str
    visible: Case
    hidden: tuple[Case, ...]
    ordered: bool
    # The answer for the shown rows alone, as Python source. None if the solution fails on so few rows.
    example: str | None
    call: Call | None = None
    # Built-in questions also know other right code, and wrong code under the name of its mistake.
    rewordings: tuple[str, ...] = ()
    near_misses: tuple[tuple[str, str], ...] = ()
    # The definitions in force for this question.
    handbook: str = ""
    composition: Composition | None = None
    tries: int = MAX_TRIES
    # How often in the whole chain code may run without a verdict. By default, only the steps limit that.
    looks: int | None = None

    @property
    def cases(self) -> tuple[Case, ...]:
        return (self.visible, *self.hidden)

    @property
    def right_answers(self) -> tuple[str, ...]:
        return (self.solution, *self.rewordings)

    @property
    def shortest_answer(self) -> str:
        return min(self.right_answers, key=len)


Chain = tuple[Question, ...]


def estimate_bytes(chain: Chain) -> int:
    """Estimate a chain's memory. Shared cells count each time, since finding them in large tables is slow."""
    cases = [case for question in chain for case in question.cases]
    columns = [column for case in cases for column in list_columns(case.table)]
    texts = [(q.description, q.right_answers, q.near_misses, q.example, q.call) for q in chain]
    nested = [column.cells if column.kind == "mixed" else column.name for column in columns]
    cell_bytes = sum(sum(map(getsizeof, column.cells), getsizeof(column.cells)) for column in columns)
    return cell_bytes + measure_bytes([texts, nested, [case.answer for case in cases]])


def format_first_rows(data: Data) -> str:
    """Tables that have names each come under a line that gives it, with a blank line between them."""
    if not isinstance(data, Mapping):
        return _format_table(data)
    return "\n\n".join(f"{_introduce(name, one)}\n{_format_table(one.columns)}" for name, one in data.items())


def _introduce(name: str, table: NamedTable) -> str:
    levels = ", ".join(
        f"`{level}`" if level else "the column without a name" for level in table.index_columns
    )
    return f"`{name}`, {len(table.columns[0].cells)} rows{levels and f', indexed by {levels}'}:"


def _format_table(table: Table) -> str:
    """Show the first rows under a header of names and types. Text is quoted, so that stray spaces show."""
    return "\n".join(" | ".join(row) for row in zip(*map(_format_column, table), strict=True))


def _format_column(column: Column) -> list[str]:
    dtype = (_DTYPES_WITH_GAPS if None in column.cells else _DTYPES).get(column.kind, "object")
    header, cells = f"{column.name} ({dtype})", column.cells[:SHOWN_ROWS]
    if column.kind == "date":
        return [header, *(cell or "NaT" for cell in cells)]
    return [header, *("NaN" if cell is None else clip(repr(cell), _MAX_CELL_LENGTH) for cell in cells)]
