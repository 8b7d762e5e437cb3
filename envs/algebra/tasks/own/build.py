"""Check a user's task object, and build a task from it."""

from pydantic import BaseModel, ConfigDict

from truegym.core.errors import BadInput
from truegym.core.tasks.arguments import refuse_other_choices
from truegym.core.tasks.files import TaskObject, TaskOrigin
from truegym.core.validation import validate
from truegym.envs.algebra.grading.goals import GOALS
from truegym.envs.algebra.models import AlgebraArguments
from truegym.envs.algebra.problem import pose
from truegym.envs.algebra.tasks.task import MAX_STEPS, Task


class OwnTask(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    problem: str
    family: str | None = None


def expand_shorthands(arguments: AlgebraArguments) -> AlgebraArguments:
    """Move `problem` and `family` into the user's task, so that they count towards its id."""
    task, family = arguments.task, arguments.family
    if arguments.problem is not None:
        refuse_other_choices(arguments, "problem")
        task = {"problem": arguments.problem}
    if task is None:
        return arguments
    # An unknown or conflicting family stays in the arguments, where the task source refuses it.
    if family in GOALS and task.get("family") in (None, family):
        task, family = {**task, "family": family}, None
    return arguments.model_copy(update={"task": task, "problem": None, "family": family})


def build_task(task: TaskObject, error_prefix: str = "problem: ") -> Task:
    given = validate(OwnTask, task, "task")
    try:
        problem = pose(given.problem, given.family)
        par = len(problem.find_direct_route())
    except BadInput as error:
        raise BadInput(f"{error_prefix}{error}") from None
    return Task(problem, par, MAX_STEPS, problem.goal.distance(problem.start))


def check_task(task: TaskObject, origin: TaskOrigin) -> TaskObject:
    """Solve a task as its file is loaded, so that a bad one is reported with its position."""
    build_task(task, error_prefix="")
    return task
