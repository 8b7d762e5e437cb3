"""All that `rust` brings beside its rules."""

from truegym.core import sandbox
from truegym.core.machine import memory_bytes
from truegym.envs.rust import reference, tasks, toolchain
from truegym.envs.rust.cheats import CHEATS
from truegym.envs.rust.environment import RustCoderEnvironment
from truegym.envs.rust.grading import EFFICIENCY_STEPS
from truegym.envs.rust.task_files import load_tasks
from truegym.envs.spec import CHEAP_CAPACITY, EnvSpec

# A session holds no process; only the steps queue for the sandbox's slots.
_SESSIONS_A_SLOT = 32
_BYTES_A_SESSION = 16 << 20


def _secrets(env: RustCoderEnvironment) -> list[str]:
    solution = env.world.problem.solution
    return [solution.strip()] if solution else []


def _capacity() -> int:
    return max(1, min(CHEAP_CAPACITY, _SESSIONS_A_SLOT * sandbox.slots(), memory_bytes() // _BYTES_A_SESSION))


SPEC = EnvSpec(
    environment=RustCoderEnvironment,
    reference=reference.reference,
    noop=reference.noop,
    random_action=reference.random_action,
    cheats=CHEATS,
    weak=reference.weak,
    variants=reference.variants,
    secrets=_secrets,
    content=tasks.content,
    # One step of efficiency, which is half of quality, which is a fifth of the score.
    score_tolerance=0.2 / 2 / len(EFFICIENCY_STEPS) + 1e-9,
    load_tasks=load_tasks,
    option_files={"course": load_tasks},
    unavailable=lambda: toolchain.unavailable() or sandbox.unavailable(),
    capacity=_capacity,
    sandboxed=True,
)
