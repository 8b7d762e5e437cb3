"""Courses: the built-in or the user's list of problems, played in order with one submission each."""

import hashlib
import json
import re
from collections.abc import Callable
from functools import partial

from truegym.core.errors import BadInput
from truegym.core.tasks.arguments import refuse_other_choices
from truegym.core.tasks.cache import MIB, CachedFunction
from truegym.core.tasks.files import TaskObject, strip_version
from truegym.envs.rust.grading.problem import Problem
from truegym.envs.rust.models import RustArguments
from truegym.envs.rust.tasks.builtin.problems import COURSE, generate_course_problem
from truegym.envs.rust.tasks.source import TASKS

# Each problem is built only when it is reached.
Course = tuple[Callable[[], Problem], ...]

_COURSE_ID = re.compile(r"rust/course/(\d{1,4})", re.ASCII)
_get_course_problem = CachedFunction(generate_course_problem, 8 * MIB)


def resolve_course(arguments: RustArguments) -> RustArguments:
    """Turn `start_index` or `course` into a task id."""
    has_course_id = _COURSE_ID.fullmatch(arguments.task_id or "")
    if arguments.start_index is None and (arguments.course is None or has_course_id):
        return arguments
    refuse_other_choices(arguments, "course" if arguments.course else "start_index")
    task_id = f"rust/course/{arguments.start_index or 0}"
    return arguments.model_copy(update={"task_id": task_id, "start_index": None})


def open_course(task_id: str, own_tasks: list[TaskObject] | None) -> tuple[Course, str]:
    """Return the problems from the id's position on, and the id that observations show."""
    if not (found := _COURSE_ID.fullmatch(task_id)):
        raise BadInput(f"task_id: {task_id!r:.80} is not of the form rust/test/normal/0 or rust/course/0")
    if own_tasks:
        course = [_check_own(task, position) for position, task in enumerate(own_tasks)]
        digest = hashlib.blake2b(json.dumps(own_tasks).encode(), digest_size=6).hexdigest()
        task_id = f"rust/own/{digest}/{found[1]}"
    else:
        course = [partial(_get_course_problem, at) for at in range(len(COURSE))]
    if not (rest := tuple(course[int(found[1]) :])):
        raise BadInput(f"start_index: the course has problems 0 to {len(course) - 1}, not {found[1]}")
    return rest, task_id


def _check_own(task: TaskObject, position: int) -> Callable[[], Problem]:
    """Every task is checked at reset, so that a bad one can't end the course halfway."""
    try:
        get_problem = partial(TASKS.own, strip_version(task))
        if get_problem().starts_solved:
            raise BadInput("its starter code passes the tests already; leave it out")
    except BadInput as error:
        raise BadInput(f"course.{position}: {error}") from None
    return get_problem
