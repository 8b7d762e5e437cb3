"""The user's own questions, made ready to pose and to grade."""

import json
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from truegym.core.errors import BadInput
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import hashed_random
from truegym.core.validation import validate
from truegym.envs.skills.child.frames import first_rows
from truegym.envs.skills.grading.comparison import same
from truegym.envs.skills.grading.grader import Failure, evaluate
from truegym.envs.skills.tasks.own.hidden import choose_hidden, solved
from truegym.envs.skills.tasks.own.order import order_counts
from truegym.envs.skills.tasks.own.perturbation import perturbed_batches
from truegym.envs.skills.tasks.own.records import to_table
from truegym.envs.skills.tasks.own.recurrence import find_calls
from truegym.envs.skills.tasks.questions import SNAPSHOT_ROWS, Case, Question, shown

MAX_QUESTIONS = 100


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
    for number, given in enumerate(validate(_OwnTask, json.loads(written), "task").questions):
        try:
            questions.append(_question(given))
        except BadInput as error:
            raise BadInput(f"task: questions.{number}.{error}") from None
    calls = find_calls(questions)
    return tuple(replace(question, call=call) for question, call in zip(questions, calls, strict=True))


def _question(given: OwnQuestion) -> Question:
    table, solution = to_table(given.data, given.dates), given.solution
    answer, again, example = evaluate(solution, [table, table, first_rows(table, SNAPSHOT_ROWS)])
    if isinstance(answer, Failure):
        raise BadInput(f"solution: fails on its data: {answer.message}")
    if isinstance(again, Failure) or not same(answer, again):
        raise BadInput("solution: gives another answer each time it is run")
    # The agent has not seen the solution, so it can't work out the hidden frames from this seed.
    random = hashed_random(solution, table)
    batches = (solved(solution, tables) for tables in perturbed_batches(table, random))
    visible, first, ordered = Case(table, answer), next(batches), given.ordered
    if ordered is None:
        ordered = order_counts(given.description, solution, [visible, *first])
    return Question(
        description=given.description,
        solution=solution,
        visible=visible,
        hidden=choose_hidden(solution, visible, chain([first], batches), ordered, random),
        ordered=ordered,
        example=None if isinstance(example, Failure) else shown(example),
    )
