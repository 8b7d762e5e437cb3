"""What `rust` offers beside its hooks: its agents, its cheats and what it needs to run."""

from truegym.core import sandbox
from truegym.envs.rust import agents
from truegym.envs.rust.build import toolchain
from truegym.envs.rust.cheats import CHEATS, mutants, variants
from truegym.envs.rust.environment import RustCoderEnvironment
from truegym.envs.rust.grading.grade import EFFICIENCY_STEPS
from truegym.envs.rust.tasks.builtin.problems import describe_content
from truegym.envs.rust.tasks.source import TASKS
from truegym.envs.rust_common.capacity import compute_capacity
from truegym.envs.spec import EnvSpec


def _list_secrets(env: RustCoderEnvironment) -> list[str]:
    return [solution.strip()] if (solution := env.world.problem.solution) else []


SPEC = EnvSpec(
    environment=RustCoderEnvironment,
    reference=agents.reference,
    noop=agents.noop,
    random_action=agents.random_action,
    cheats=CHEATS,
    weak=agents.weak,
    guesser=agents.guesser,
    variants=variants,
    mutants=mutants,
    secrets=_list_secrets,
    content=describe_content,
    # One step of efficiency, which is half of quality, which is a fifth of the score.
    score_tolerance=0.2 / 2 / len(EFFICIENCY_STEPS) + 1e-9,
    option_files={"course": TASKS.load},
    unavailable=lambda: toolchain.explain_unavailable() or sandbox.unavailable(),
    capacity=compute_capacity,
    sandboxed=True,
)
