"""Check a user's task object, and build a task from it."""

from pydantic import BaseModel, ConfigDict, Field

from truegym.core.errors import BadInput, Refusal
from truegym.core.tasks.arguments import refuse_other_choices
from truegym.core.tasks.files import TaskObject, TaskOrigin
from truegym.core.validation import validate
from truegym.envs.algebra.forms.problem import FormProblem, encode
from truegym.envs.algebra.forms.reading import pose_form
from truegym.envs.algebra.forms.routes import MAX_PAR, find_route
from truegym.envs.algebra.grading.goals import FAMILY_NAMES, check_target
from truegym.envs.algebra.models import AlgebraArguments
from truegym.envs.algebra.problem import pose
from truegym.envs.algebra.tasks.task import MAX_STEPS, FormTask, Task

_SPARE_STEPS = 3


class OwnMove(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    rule: str
    node: int
    other: int | None = None


class OwnTask(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    problem: str
    family: str | None = None
    target: str | None = None
    solution: list[OwnMove] | None = Field(default=None, max_length=MAX_PAR)


def expand_shorthands(arguments: AlgebraArguments) -> AlgebraArguments:
    """Move `problem`, `target` and `family` into the user's task, so that they count towards its id."""
    task, family = arguments.task, arguments.family
    if arguments.problem is not None:
        refuse_other_choices(arguments, "problem")
        task = {"problem": arguments.problem}
    if arguments.target is not None:
        if arguments.problem is None:
            raise BadInput("target: it goes with `problem`; in a `task`, it is a key of the task")
        task = {"problem": arguments.problem, "target": arguments.target}
    if task is None:
        return arguments
    # An unknown or conflicting family stays in the arguments, where the task source refuses it.
    if family in FAMILY_NAMES and task.get("family") in (None, family):
        task, family = {**task, "family": family}, None
    return arguments.model_copy(update={"task": task, "problem": None, "target": None, "family": family})


def build_task(task: TaskObject, error_prefix: str = "problem: ") -> Task | FormTask:
    given = validate(OwnTask, task, "task")
    try:
        if given.target is not None:
            check_target(given.family, has_target=True)
            return _build_form_task(pose_form(given.problem, given.target), given.solution)
        if given.solution is not None:
            raise BadInput("only a task with a target takes a solution")
        problem = pose(given.problem, given.family)
        par = len(problem.find_direct_route())
    except BadInput as error:
        raise BadInput(f"{error_prefix}{error}") from None
    return Task(problem, par, MAX_STEPS, problem.goal.distance(problem.start))


def _build_form_task(problem: FormProblem, solution: list[OwnMove] | None) -> FormTask:
    route = find_route(problem) if solution is None else _check_solution(problem, solution)
    if route is None:
        raise BadInput("no route to the target was found; give the task a `solution`, a list of actions")
    return FormTask(problem, len(route), len(route) + _SPARE_STEPS, route.copy)


def _check_solution(problem: FormProblem, solution: list[OwnMove]) -> list[int]:
    expression = problem.start
    for index, move in enumerate(solution):
        if expression == problem.target:
            raise BadInput(f"solution.{index}: the target is reached before this move")
        try:
            expression = problem.apply(expression, move.rule, move.node, move.other)
        except Refusal as refusal:
            raise BadInput(f"solution.{index}: {refusal}") from None
    if expression != problem.target:
        raise BadInput(f"the solution ends at {expression.text:.200}, which is not the target")
    return [encode(move.rule, move.node, move.other) for move in solution]


def check_task(task: TaskObject, origin: TaskOrigin) -> TaskObject:
    """Solve a task as its file is loaded, so that a bad one is reported with its position."""
    build_task(task, error_prefix="")
    return task
