"""The task source of `skills`."""

from truegym.core.tasks.cache import MIB
from truegym.core.tasks.ids import TaskId
from truegym.core.tasks.levels import DEFAULT_TOP_LEVEL
from truegym.core.tasks.loading import TaskFormat
from truegym.core.tasks.source import Family, TaskSource
from truegym.envs.skills.tasks.builtin.chains import choose_patterns, generate_chain, list_families
from truegym.envs.skills.tasks.builtin.warehouse import chains as warehouse
from truegym.envs.skills.tasks.builtin.warehouse.parts import list_levels
from truegym.envs.skills.tasks.own.chains import build_chain
from truegym.envs.skills.tasks.own.loading import FileTask, load_task
from truegym.envs.skills.tasks.questions import Chain, estimate_bytes

_WAREHOUSE_LEVELS = list_levels()


def _generate(task_id: TaskId) -> Chain:
    return warehouse.generate_chain(task_id) if task_id.level > DEFAULT_TOP_LEVEL else generate_chain(task_id)


def _draw_family(task_id: TaskId) -> str:
    is_warehouse = task_id.level > DEFAULT_TOP_LEVEL
    return warehouse.FAMILY if is_warehouse else choose_patterns(task_id.random(), task_id)[0].name


TASKS: TaskSource[Chain] = TaskSource(
    generate=_generate,
    top_level=max(_WAREHOUSE_LEVELS),
    families=lambda: [*list_families(), Family(warehouse.FAMILY, _WAREHOUSE_LEVELS)],
    family_of=lambda task_id: task_id.variant or _draw_family(task_id),
    build_own=build_chain,
    task_format=TaskFormat(model=FileTask, check=lambda task, origin: load_task(task, origin, TASKS.own)),
    # A user's question about a table of the largest size takes 5 to 30 MiB.
    max_cached_bytes=512 * MIB,
    size=estimate_bytes,
    # A built-in chain is far smaller, but only one group of rollouts plays it, so 64 are enough.
    builtin_bytes=8 * MIB,
)
