"""Declare where the tasks of `rust` come from."""

from truegym.core.tasks.cache import MIB
from truegym.core.tasks.source import TaskSource
from truegym.envs.rust.tasks.builtin.family import load_families
from truegym.envs.rust.tasks.builtin.problems import choose, generate
from truegym.envs.rust.tasks.own.problems import build_problem
from truegym.envs.rust.tasks.own.schema import TASK_FORMAT

TASKS = TaskSource(
    generate=lambda task_id: generate(*choose(task_id)),
    families=lambda: load_families().values(),
    family_of=lambda task_id: choose(task_id)[0].name,
    build_own=build_problem,
    task_format=TASK_FORMAT,
    max_cached_bytes=64 * MIB,
)
