"""Built-in tasks, and the user's own."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from truegym.core.errors import BadInput
from truegym.core.tasks.files import JSON_SUFFIXES, TaskObject, files_under, read_json_tasks
from truegym.core.tasks.ids import DIFFICULTIES, Split, TaskId
from truegym.core.validation import validate
from truegym.envs.algebra.problem import MAX_ROUTE, Problem, pose
from truegym.envs.algebra.tasks.builtin.families import DEFAULT_FAMILY, family_named
from truegym.envs.algebra.tasks.own.problem_files import read_problems

MAX_STEPS = 64
# A built-in task always leaves room for a few wasted moves.
_MAX_PAR = 56
_NOT_CONTENT = re.compile(r"[^A-Za-z02-9]")
_SHARES: tuple[Split, ...] = ("train",) * 5 + ("validation", "test", "demo")


class _OwnTask(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    problem: str
    family: str | None = None


@dataclass(frozen=True, slots=True)
class Task:
    problem: Problem
    par: int
    max_steps: int
    # From the start to the goal.
    distance: float


def _task(problem: Problem, par: int, max_steps: int) -> Task:
    return Task(problem, par, max_steps, problem.goal.distance(problem.start))


def split_of(expression: str) -> Split:
    """Content alone decides the split, so none is shared.

    Order, signs, brackets and the 1 of 1x don't count: a problem's near copies stay with it, and a draw
    for another split is dropped before it is parsed.
    """
    letters = sorted(_NOT_CONTENT.sub("", expression))
    return _SHARES[hashlib.blake2b("".join(letters).encode(), digest_size=1).digest()[0] % len(_SHARES)]


def drawn(task_id: TaskId) -> Task:
    name = task_id.variant or DEFAULT_FAMILY
    family, level = family_named(name), DIFFICULTIES.index(task_id.difficulty)
    # The default family is the same task whether or not its id spells it out.
    random = TaskId(task_id.env, task_id.split, task_id.difficulty, task_id.index).random(name)
    while True:
        text = family.write(random, level)
        if split_of(text) != task_id.split:
            continue
        problem = pose(text, name)
        try:
            route = problem.route(problem.start, _MAX_PAR)
        except BadInput:  # An equation whose variable cancels.
            continue
        if route:
            return _task(problem, len(route), min(MAX_STEPS, family.slack * len(route)))


def own(task: TaskObject, max_steps: int | None) -> Task:
    given = validate(_OwnTask, task, "task")
    most = max(MAX_STEPS, max_steps or 0)
    try:
        problem = pose(given.problem, given.family)
        par = len(problem.direct_route())
        if par > most:
            raise BadInput(f"this takes {par} moves by the direct route, more than {most}; raise max_steps")
    except BadInput as error:
        raise BadInput(f"problem: {error}") from None
    return _task(problem, par, MAX_STEPS)


def load_tasks(path: Path) -> list[TaskObject]:
    """Text files with a problem a line, and JSON files of task objects. A bad one is found now."""
    tasks = []
    for file in files_under(path, (".txt", *JSON_SUFFIXES)):
        for place, task in _placed_tasks(file):
            try:
                own(task, MAX_ROUTE)
            except BadInput as error:
                raise BadInput(f"{file}, {place}: {str(error).removeprefix('problem: ')}") from None
            tasks.append(task)
    return tasks


def _placed_tasks(file: Path) -> list[tuple[str, TaskObject]]:
    if file.suffix.lower() in JSON_SUFFIXES:
        return [(f"task {number}", task) for number, (_, task) in enumerate(read_json_tasks(file), 1)]
    return [(f"line {number}", {"problem": text}) for number, text in read_problems(file)]
