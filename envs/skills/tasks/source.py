"""The task source of `skills`."""

from truegym.core.tasks.cache import MIB
from truegym.core.tasks.loading import TaskFormat
from truegym.core.tasks.source import TaskSource
from truegym.envs.skills.tasks.builtin.chains import choose_patterns, generate_chain, list_families
from truegym.envs.skills.tasks.own.chains import build_chain
from truegym.envs.skills.tasks.own.loading import FileTask, load_task
from truegym.envs.skills.tasks.questions import Chain, estimate_bytes

TASKS: TaskSource[Chain] = TaskSource(
    generate=generate_chain,
    families=list_families,
    family_of=lambda task_id: task_id.variant or choose_patterns(task_id.random(), task_id)[0].name,
    build_own=build_chain,
    task_format=TaskFormat(model=FileTask, check=lambda task, origin: load_task(task, origin, TASKS.own)),
    # A user's question about a table of the largest size takes 5 to 30 MiB.
    max_cached_bytes=512 * MIB,
    size=estimate_bytes,
    # A built-in chain is far smaller, but only one group of rollouts plays it, so 64 are enough.
    builtin_bytes=8 * MIB,
)
