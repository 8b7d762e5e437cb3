"""The task source of `skills`."""

from truegym.core.tasks.cache import MIB
from truegym.core.tasks.loading import TaskFormat
from truegym.core.tasks.source import TaskSource
from truegym.envs.skills.tasks.builtin.chains import choose_patterns, generate_chain, list_families
from truegym.envs.skills.tasks.own.chains import build_chain
from truegym.envs.skills.tasks.own.loading import FileTask, load_task
from truegym.envs.skills.tasks.questions import Chain, estimate_bytes

# A user's question about a table of the largest size takes 5 to 30 MiB.
_MAX_CACHED_BYTES = 512 * MIB
# Most chains are tiny and are played by one group of rollouts, so they must not fill all of that.
_MAX_CACHED_CHAINS = 64

TASKS: TaskSource[Chain] = TaskSource(
    generate=generate_chain,
    families=list_families,
    family_of=lambda task_id: task_id.variant or choose_patterns(task_id.random(), task_id)[0].name,
    build_own=build_chain,
    task_format=TaskFormat(model=FileTask, check=lambda task, origin: load_task(task, origin, TASKS.own)),
    max_cached_bytes=_MAX_CACHED_BYTES,
    size=lambda chain: max(estimate_bytes(chain), _MAX_CACHED_BYTES // _MAX_CACHED_CHAINS),
)
