"""Check a user's questions, and build a chain from them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, field_validator

from truegym.core.errors import BadInput
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import make_rng
from truegym.core.validation import validate
from truegym.envs.skills.child.frames import Data, take_rows
from truegym.envs.skills.grading.comparison import is_same
from truegym.envs.skills.grading.grader import Failure, run_solution
from truegym.envs.skills.grading.values import Frame, to_short_literal
from truegym.envs.skills.tasks.own.hidden import choose_hidden, has_constant_answer, solve_tables
from truegym.envs.skills.tasks.own.joins import perturb_database
from truegym.envs.skills.tasks.own.named_tables import PATH_HINT, build_database
from truegym.envs.skills.tasks.own.order import is_column_order_required, is_order_required
from truegym.envs.skills.tasks.own.perturbation import perturb_in_batches
from truegym.envs.skills.tasks.own.records import to_table
from truegym.envs.skills.tasks.own.recurrence import add_calls
from truegym.envs.skills.tasks.questions import SHOWN_ROWS, Case, Chain, Question

MAX_QUESTIONS = 100
_RECORDS: TypeAdapter[Any] = TypeAdapter(Annotated[list[dict[str, Any]], Field(min_length=1)])


class OwnQuestion(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    description: str = Field(min_length=1, max_length=10_000)
    # The records of `df`, or tables by name.
    data: list[dict[str, Any]] | dict[str, Any]
    solution: str = Field(min_length=1, max_length=20_000)
    # Columns of ISO 8601 text that `df` holds as dates.
    dates: list[str] = []
    # Whether the order of the answer's items counts. By default, it is inferred.
    ordered: bool | None = None
    # The same for the columns of an answer that is a table.
    ordered_columns: bool | None = None

    @field_validator("data", mode="plain")
    @classmethod
    def _check_data(cls, data: Any) -> Any:
        """A plain union would report each mistake once for each of its forms."""
        if isinstance(data, str):
            raise ValueError(PATH_HINT)
        return data if isinstance(data, dict) else _RECORDS.validate_python(data, strict=True)


class OwnTask(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    questions: list[OwnQuestion] = Field(max_length=MAX_QUESTIONS)


def build_chain(task: TaskObject) -> Chain:
    try:
        # The copy has only JSON's types, and the caller can't change it once it is cached.
        task = json.loads(json.dumps(task))
    except (TypeError, ValueError, RecursionError) as error:
        hint = "give dates as ISO 8601 text, and list their columns in `dates`"
        raise BadInput(f"task: not plain JSON ({error}); {hint}") from None
    questions = []
    for number, given in enumerate(validate(OwnTask, task, "task").questions):
        try:
            questions.append(_build_question(given))
        except BadInput as error:
            raise BadInput(f"task: questions.{number}.{error}") from None
    return add_calls(questions)


def _build_question(given: OwnQuestion) -> Question:
    table, solution = _read_data(given), given.solution
    answer, again, head = run_solution(solution, [table, table, _take_shown_rows(table)])
    if isinstance(answer, Failure):
        raise BadInput(f"solution: fails on its data: {answer.message}")
    if isinstance(again, Failure) or not is_same(answer, again):
        raise BadInput("solution: gives another answer each time it is run")
    visible, ordered_columns = Case(table, answer), given.ordered_columns
    if ordered_columns is None:
        ordered_columns = is_column_order_required(given.description, visible)
    # The agent has not seen the solution, so it can't work out the hidden frames from this seed.
    rng = make_rng(solution, table)

    def solve_batches(keeps_structure: bool) -> Iterator[list[Case]]:
        arguments = rng, given.description, solution, keeps_structure
        drawn: Iterator[Sequence[Data]] = (
            perturb_database(table, *arguments)
            if isinstance(table, Mapping)
            else perturb_in_batches(table, *arguments)
        )
        for tables in drawn:
            yield [_set_column_order(case, ordered_columns) for case in solve_tables(solution, tables)]

    batches = solve_batches(keeps_structure=True)
    visible, first, ordered = _set_column_order(visible, ordered_columns), next(batches), given.ordered
    if ordered is None:
        ordered = is_order_required(given.description, solution, [visible, *first])
    hidden = choose_hidden(solution, visible, chain([first], batches), ordered, rng)
    example = None if isinstance(head, Failure) else to_short_literal(head)
    question = Question(given.description, solution, visible, hidden, ordered, example)
    if not has_constant_answer(question):
        return question
    # The question may be about the structure itself, such as whether every total adds up.
    hidden = choose_hidden(solution, visible, solve_batches(keeps_structure=False), ordered, rng)
    return replace(question, hidden=hidden)


def _read_data(given: OwnQuestion) -> Data:
    if isinstance(given.data, list):
        return to_table(given.data, given.dates)
    if given.dates:
        raise BadInput("dates: where `data` names its tables, give each table its own `dates`")
    return build_database(given.data)


def _take_shown_rows(data: Data) -> Data:
    if not isinstance(data, Mapping):
        return take_rows(data, SHOWN_ROWS)
    return {name: one._replace(columns=take_rows(one.columns, SHOWN_ROWS)) for name, one in data.items()}


def _set_column_order(case: Case, counts: bool) -> Case:
    answer = case.answer
    return Case(case.table, replace(answer, ordered_columns=counts)) if isinstance(answer, Frame) else case
