"""The task source: the built-in families, and the format of users' task files."""

from truegym.core.tasks.cache import MIB
from truegym.core.tasks.source import TaskSource
from truegym.envs.gui.tasks.builtin.catalog import FAMILIES, choose_family
from truegym.envs.gui.tasks.builtin.generator import generate
from truegym.envs.gui.tasks.own.osworld import TASK_FORMAT

TASKS = TaskSource(
    generate=generate,
    families=FAMILIES.values,
    family_of=choose_family,
    task_format=TASK_FORMAT,
    # A task is quick to generate, so the cache mainly serves the rollouts of a group.
    max_cached_bytes=8 * MIB,
    builtin_bytes=MIB // 2,
)
