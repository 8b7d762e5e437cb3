"""Check a user's questions, and build a chain from them."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from truegym.core.errors import BadInput
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import make_rng
from truegym.core.validation import validate
from truegym.envs.skills.child.frames import take_rows
from truegym.envs.skills.grading.comparison import is_same
from truegym.envs.skills.grading.grader import Failure, run_solution
from truegym.envs.skills.grading.values import Frame, to_short_literal
from truegym.envs.skills.tasks.own.hidden import choose_hidden, has_constant_answer, solve_tables
from truegym.envs.skills.tasks.own.order import is_column_order_required, is_order_required
from truegym.envs.skills.tasks.own.perturbation import perturb_in_batches
from truegym.envs.skills.tasks.own.records import to_table
from truegym.envs.skills.tasks.own.recurrence import add_calls
from truegym.envs.skills.tasks.questions import SHOWN_ROWS, Case, Chain, Question

MAX_QUESTIONS = 100


class OwnQuestion(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    description: str = Field(min_length=1, max_length=10_000)
    data: list[dict[str, Any]] = Field(min_length=1)
    solution: str = Field(min_length=1, max_length=20_000)
    # Columns of ISO 8601 text that `df` holds as dates.
    dates: list[str] = []
    # Whether the order of the answer's items counts. By default, it is inferred.
    ordered: bool | None = None
    # The same for the columns of an answer that is a table.
    ordered_columns: bool | None = None

    @field_validator("data", mode="before")
    @classmethod
    def _refuse_path(cls, data: Any) -> Any:
        if isinstance(data, str):
            raise ValueError("give a list of records; a path is read only by load_tasks and --tasks")
        return data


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
    table, solution = to_table(given.data, given.dates), given.solution
    answer, again, head = run_solution(solution, [table, table, take_rows(table, SHOWN_ROWS)])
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
        for tables in perturb_in_batches(table, rng, given.description, solution, keeps_structure):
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


def _set_column_order(case: Case, counts: bool) -> Case:
    answer = case.answer
    return Case(case.table, replace(answer, ordered_columns=counts)) if isinstance(answer, Frame) else case
