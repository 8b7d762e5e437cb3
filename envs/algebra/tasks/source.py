"""Declare the algebra environment's task source."""

from truegym.core.tasks.cache import MIB
from truegym.core.tasks.loading import TaskFormat, TextFiles
from truegym.core.tasks.source import TaskSource
from truegym.envs.algebra.grading.goals import DEFAULT_FAMILY
from truegym.envs.algebra.tasks.builtin.families import FAMILIES
from truegym.envs.algebra.tasks.builtin.generate import generate_task
from truegym.envs.algebra.tasks.own.build import OwnTask, build_task, check_task
from truegym.envs.algebra.tasks.own.problem_files import read_problems

TASKS = TaskSource(
    generate=generate_task,
    families=FAMILIES.values,
    default_family=DEFAULT_FAMILY,
    build_own=build_task,
    task_format=TaskFormat(
        model=OwnTask, check=check_task, family_key="family", text_files=TextFiles((".txt",), read_problems)
    ),
    # Every task counts as at least 1 MiB, so only the latest few are kept. That serves a group's rollouts,
    # and keeping the nodes of 50 or more tasks alive makes every first reset about 20% slower.
    max_cached_bytes=8 * MIB,
    size=lambda task: MIB + task.problem.table.estimate_bytes(),
    builtin_bytes=MIB,
)
