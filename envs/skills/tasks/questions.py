"""A question, with everything needed to pose it and to grade it."""

from collections.abc import Mapping
from dataclasses import dataclass

from truegym.core.text import clip
from truegym.envs.skills.child.frames import Column, Table
from truegym.envs.skills.grading.values import Value, literal

SNAPSHOT_ROWS = 5
MAX_CELLS = 100_000
MAX_SHOWN_LENGTH = 2000
_MAX_CELL_LENGTH = 60


@dataclass(frozen=True, slots=True)
class Case:
    table: Table
    answer: Value


@dataclass(frozen=True, slots=True)
class Call:
    """How the reference answers through a skill."""

    name: str
    template: str
    params: Mapping[str, str | int]


@dataclass(frozen=True, slots=True)
class Question:
    description: str
    solution: str
    visible: Case
    hidden: tuple[Case, ...]
    ordered: bool
    # The answer for the first rows alone, as Python source; None if the solution fails on so few.
    example: str | None
    call: Call | None = None

    @property
    def cases(self) -> tuple[Case, ...]:
        return (self.visible, *self.hidden)


def shown(value: Value) -> str:
    return clip(literal(value), MAX_SHOWN_LENGTH)


def snapshot(table: Table) -> str:
    """The first rows under a header of names and types. Text is quoted, so that stray spaces show."""
    columns = [
        [f"{column.name} ({_dtype(column)})", *(_cell(column, cell) for cell in column.cells[:SNAPSHOT_ROWS])]
        for column in table
    ]
    return "\n".join(" | ".join(row) for row in zip(*columns, strict=True))


def _dtype(column: Column) -> str:
    gaps = None in column.cells
    return {
        "int": "float64" if gaps else "int64",
        "float": "float64",
        "bool": "object" if gaps else "bool",
        "text": "str",
        "date": "datetime64[us]",
        "mixed": "object",
    }[column.kind]


def _cell(column: Column, cell: object) -> str:
    if column.kind == "date":
        return str(cell or "NaT")
    return "NaN" if cell is None else clip(repr(cell), _MAX_CELL_LENGTH)
