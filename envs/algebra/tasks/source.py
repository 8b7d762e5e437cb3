"""Declare the algebra environment's task source."""

from truegym.core.tasks.cache import MIB
from truegym.core.tasks.ids import TaskId
from truegym.core.tasks.levels import DEFAULT_TOP_LEVEL
from truegym.core.tasks.loading import TaskFormat, TextFiles
from truegym.core.tasks.source import Family, TaskSource
from truegym.envs.algebra.grading.goals import DEFAULT_FAMILY, FORM_FAMILY
from truegym.envs.algebra.tasks.builtin.families import FAMILIES
from truegym.envs.algebra.tasks.builtin.forms.generate import generate_form_task
from truegym.envs.algebra.tasks.builtin.forms.levels import TOP_LEVEL
from truegym.envs.algebra.tasks.builtin.generate import generate_task
from truegym.envs.algebra.tasks.own.build import OwnTask, build_task, check_task
from truegym.envs.algebra.tasks.own.problem_files import read_problems
from truegym.envs.algebra.tasks.task import FormTask, Task


def _find_family(task_id: TaskId) -> str:
    return task_id.variant or (FORM_FAMILY if task_id.level > DEFAULT_TOP_LEVEL else DEFAULT_FAMILY)


def _generate(task_id: TaskId) -> Task | FormTask:
    return generate_form_task(task_id) if _find_family(task_id) == FORM_FAMILY else generate_task(task_id)


TASKS = TaskSource(
    generate=_generate,
    top_level=TOP_LEVEL,
    families=lambda: [*FAMILIES.values(), Family(FORM_FAMILY, range(DEFAULT_TOP_LEVEL + 1, TOP_LEVEL + 1))],
    family_of=_find_family,
    default_family=DEFAULT_FAMILY,
    build_own=build_task,
    task_format=TaskFormat(
        model=OwnTask, check=check_task, family_key="family", text_files=TextFiles((".txt",), read_problems)
    ),
    # Every task counts as at least 1 MiB, so only the latest few are kept. That serves a group's rollouts,
    # and keeping the nodes of 50 or more tasks alive makes every first reset about 20% slower.
    max_cached_bytes=8 * MIB,
    size=lambda task: MIB + (task.problem.table.estimate_bytes() if isinstance(task, Task) else MIB),
    builtin_bytes=MIB,
)
