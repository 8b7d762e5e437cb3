"""The user's own questions: their tables, their hidden frames, and their solutions' answers."""

import datetime
import json
import math
import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from truegym.core.errors import BadInput
from truegym.core.task_files import TaskObject
from truegym.core.task_ids import hashed_random
from truegym.core.validation import validated
from truegym.envs.skills.child.frames import Column, Kind, Table, first_rows
from truegym.envs.skills.comparison import same
from truegym.envs.skills.grader import Failure, evaluate
from truegym.envs.skills.perturbation import perturbed_tables
from truegym.envs.skills.questions import MAX_CELLS, SNAPSHOT_ROWS, Case, Question, shown
from truegym.envs.skills.recurrence import find_calls
from truegym.envs.skills.values import Frame, Series, Value

MAX_QUESTIONS = 100
MAX_COLUMNS = 200
HIDDEN_FRAMES = 3

_FREE_ORDER = re.compile(r"\bany order\b|\border (does not|doesn't) matter", re.IGNORECASE)
_ASKS_ORDER = re.compile(r"\b(sort|order(ed)?\b|ascending|descending|alphabetical|chronolog)", re.IGNORECASE)
_SORTS = re.compile(r"sort(ed|_values|_index)?\(|n(largest|smallest)\(|::-1|\.columns\b")


class OwnQuestion(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    description: str = Field(min_length=1, max_length=10_000)
    data: list[dict[str, Any]] = Field(min_length=1)
    solution: str = Field(min_length=1, max_length=20_000)
    # Columns of ISO 8601 text that `df` holds as dates.
    dates: list[str] = []
    # Whether the order of the answer's items counts. Left out, it is inferred.
    ordered: bool | None = None

    @field_validator("data", mode="before")
    @classmethod
    def _is_no_path(cls, data: Any) -> Any:
        if isinstance(data, str):
            raise ValueError("give a list of records; a path is read only by load_tasks and --tasks")
        return data


class _OwnTask(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    questions: list[OwnQuestion] = Field(max_length=MAX_QUESTIONS)


def own_chain(task: TaskObject) -> tuple[Question, ...]:
    try:
        written = json.dumps(task)
    except (TypeError, ValueError, RecursionError) as error:
        hint = "give dates as ISO 8601 text, and list their columns in `dates`"
        raise BadInput(f"task: not plain JSON ({error}); {hint}") from None
    return _chain(written)


def has_constant_answer(question: Question) -> bool:
    """Whether a literal would pass."""
    return all(
        same(case.answer, question.visible.answer, ordered=question.ordered) for case in question.hidden
    )


@lru_cache(maxsize=8)
def _chain(written: str) -> tuple[Question, ...]:
    questions = []
    for number, given in enumerate(validated(_OwnTask, json.loads(written), "task").questions):
        try:
            questions.append(_question(given))
        except BadInput as error:
            raise BadInput(f"task: questions.{number}.{error}") from None
    calls = find_calls(questions)
    return tuple(replace(question, call=call) for question, call in zip(questions, calls, strict=True))


def _question(given: OwnQuestion) -> Question:
    table = _table(given.data, given.dates)
    # The agent has not seen the solution, so it can't work out the hidden frames from this seed.
    candidates = perturbed_tables(table, hashed_random(given.solution, table))
    tables = [table, table, first_rows(table, SNAPSHOT_ROWS), *candidates]
    answer, again, example, *others = evaluate(given.solution, tables)
    if isinstance(answer, Failure):
        raise BadInput(f"solution: fails on its data: {answer.message}")
    if isinstance(again, Failure) or not same(answer, again):
        raise BadInput("solution: gives another answer each time it is run")
    cases = [
        Case(t, value) for t, value in zip(candidates, others, strict=True) if not isinstance(value, Failure)
    ]
    visible = Case(table, answer)
    ordered = _order_counts(given, [visible, *cases]) if given.ordered is None else given.ordered
    cases.sort(key=lambda case: same(answer, case.answer, ordered=ordered))
    return Question(
        description=given.description,
        solution=given.solution,
        visible=visible,
        hidden=tuple(cases[:HIDDEN_FRAMES]),
        ordered=ordered,
        example=None if isinstance(example, Failure) else shown(example),
    )


def _order_counts(given: OwnQuestion, cases: list[Case]) -> bool:
    """It does if the question or its solution sorts, or if the answer has an item for each row."""
    if _FREE_ORDER.search(given.description):
        return False
    if _ASKS_ORDER.search(given.description) or _SORTS.search(given.solution):
        return True
    lengths = [(_length(case.answer), len(case.table[0].cells)) for case in cases]
    is_fixed_tuple = len({length for length, _ in lengths}) == 1 and isinstance(cases[0].answer, tuple)
    is_per_row = len({rows - length for length, rows in lengths if length is not None}) == 1
    return is_per_row or (is_fixed_tuple and not re.search(r"unique\(|set\(", given.solution))


def _length(answer: Value) -> int | None:
    """How many items an answer has, if only their places tell them apart."""
    if isinstance(answer, Series | Frame):
        return None if answer.index.meaningful else len(answer.index.labels)
    return len(answer) if isinstance(answer, tuple) else None


def _table(records: list[dict[str, Any]], dates: list[str]) -> Table:
    names = list(dict.fromkeys(name for record in records for name in record))
    if not 0 < len(names) <= MAX_COLUMNS:
        raise BadInput(f"data: has {len(names)} columns; it needs 1 to {MAX_COLUMNS}")
    if len(names) * len(records) > MAX_CELLS:
        raise BadInput(f"data: has {len(names) * len(records):,} cells; the limit is {MAX_CELLS:,}")
    if unknown := [name for name in dates if name not in names]:
        raise BadInput(f"dates: there is no column {unknown[0]!r:.60}")
    columns = []
    for name in names:
        cells = [None if _is_nan(cell := record.get(name)) else cell for record in records]
        if name in dates:
            columns.append(Column(name, "date", [_date(name, cell) for cell in cells]))
        else:
            columns.append(Column(name, _kind(cells), cells))
    return tuple(columns)


def _is_nan(cell: object) -> bool:
    return isinstance(cell, float) and math.isnan(cell)


def _kind(cells: list[Any]) -> Kind:
    types = frozenset(type(cell) for cell in cells if cell is not None)
    if any(type(cell) is int and abs(cell) >= 2**63 for cell in cells):
        return "mixed"
    if types <= {int, float}:
        return "int" if types == {int} else "float"
    return "text" if types == {str} else "bool" if types == {bool} else "mixed"


def _date(column: str, cell: Any) -> str | None:
    if cell is None:
        return None
    try:
        moment = datetime.datetime.fromisoformat(cell)
        if moment.tzinfo:
            moment = moment.astimezone(datetime.UTC).replace(tzinfo=None)
    except (TypeError, ValueError, OverflowError):
        raise BadInput(f"data: {cell!r:.40} in {column!r:.60} is not an ISO 8601 date") from None
    return moment.isoformat().removesuffix("T00:00:00")
