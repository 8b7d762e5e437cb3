"""What the computer-use environment offers to the registry."""

from truegym.core import machine
from truegym.core.tasks.ids import TaskId
from truegym.envs.gui import agents, cheats
from truegym.envs.gui.browser.process import explain_unavailable
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.tasks.builtin.gestures import Keys, Type
from truegym.envs.gui.tasks.own.osworld import OwnTask
from truegym.envs.gui.tasks.source import TASKS
from truegym.envs.spec import EnvSpec

# Twice what a session takes at 1080p.
_BYTES_PER_SESSION = 300 * 2**20
# A browser is idle while its agent thinks.
_MAX_SESSIONS_PER_CORE = 16
# A container's limit on processes also counts threads. One session's share is left for the server.
_THREADS_PER_SESSION = 56


def _compute_capacity() -> int:
    by_memory = machine.read_memory_limit() // _BYTES_PER_SESSION
    by_cores = machine.count_cores() * _MAX_SESSIONS_PER_CORE
    return max(1, min(by_memory, by_cores, machine.read_pid_limit() // _THREADS_PER_SESSION - 1))


def _serialize_content(task_id: TaskId) -> str:
    task = TASKS.builtin(task_id)
    return task.instruction + task.serialize_start()


def _list_secrets(env: GuiEnvironment) -> list[str]:
    """The texts that the agent must look up in an application, and the reference's CSS selectors."""
    task = agents.get_builtin_task(env)
    if task is None:
        return []
    return [*task.secrets, *(one.target for one in task.reference if not isinstance(one, Type | Keys))]


SPEC = EnvSpec(
    environment=GuiEnvironment,
    reference=agents.reference,
    noop=agents.noop,
    random_action=agents.random_action,
    cheats=cheats.CHEATS,
    weak=agents.weak,
    weak_arguments=agents.WEAK_ARGUMENTS,
    variants=cheats.variants,
    secrets=_list_secrets,
    content=_serialize_content,
    infeasible=lambda env: isinstance(env.world.task, OwnTask) and env.world.task.checks is None,
    unavailable=explain_unavailable,
    capacity=_compute_capacity,
)
