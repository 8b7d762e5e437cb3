"""The computer-use environment, as the registry knows it."""

from truegym.core import machine
from truegym.core.tasks.ids import TaskId
from truegym.envs.gui import cheats
from truegym.envs.gui.browser import why_unavailable
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.families import catalog
from truegym.envs.gui.families.steps import Keys, Type
from truegym.envs.gui.own_tasks import OwnTask, load_tasks
from truegym.envs.gui.reference import built_in, reference
from truegym.envs.spec import EnvSpec

# Twice what a session takes at 1080p.
_SESSION_BYTES = 300 * 2**20
# A browser is idle while its agent thinks.
_SESSIONS_PER_CORE = 16
# A container's limit on processes counts threads. One share of it is left to the server.
_SESSION_THREADS = 56


def _capacity() -> int:
    by_memory, by_cores = machine.memory_bytes() // _SESSION_BYTES, machine.cores() * _SESSIONS_PER_CORE
    return max(1, min(by_memory, by_cores, machine.pids() // _SESSION_THREADS - 1))


def _content(task_id: TaskId) -> str:
    task = catalog.draw(task_id)
    return task.instruction + task.start_json()


def _secrets(env: GuiEnvironment) -> list[str]:
    """What must be looked up in an application, and the elements that the reference aims at."""
    task = built_in(env)
    if task is None:
        return []
    return [*task.secrets, *(step.target for step in task.reference if not isinstance(step, Type | Keys))]


def _infeasible(env: GuiEnvironment) -> bool:
    task = env.world.task
    return isinstance(task, OwnTask) and task.checks is None


SPEC = EnvSpec(
    environment=GuiEnvironment,
    reference=reference,
    noop=cheats.noop,
    random_action=cheats.random_action,
    cheats=cheats.CHEATS,
    weak=cheats.weak,
    variants=cheats.variants,
    secrets=_secrets,
    content=_content,
    infeasible=_infeasible,
    load_tasks=load_tasks,
    unavailable=why_unavailable,
    capacity=_capacity,
)
