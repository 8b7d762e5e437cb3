"""The `skills` environment with its agents, its cheats and what it needs to run."""

from truegym.core import sandbox
from truegym.envs.skills import agents, cheats, mutants
from truegym.envs.skills.environment import SkillForgeEnvironment
from truegym.envs.skills.library import load_library
from truegym.envs.skills.tasks.source import TASKS
from truegym.envs.spec import DEFAULT_CAPACITY, EnvSpec

# An idle session holds no process, so this only limits how many may queue for one sandbox slot.
_MAX_SESSIONS_PER_SLOT = 32

SPEC = EnvSpec(
    environment=SkillForgeEnvironment,
    reference=agents.reference,
    noop=agents.noop,
    random_action=agents.random_action,
    cheats=cheats.CHEATS,
    weak=agents.weak,
    guesser=agents.guesser,
    variants=cheats.variants,
    mutants=mutants.list_variants,
    secrets=lambda env: [code for question in env.world.questions for code in question.right_answers],
    content=lambda task_id: repr([(q.description, q.visible.table) for q in TASKS.builtin(task_id)]),
    fresh_arguments={"skills": {}},
    option_files={"skills": load_library},
    unavailable=sandbox.unavailable,
    capacity=lambda: min(DEFAULT_CAPACITY, _MAX_SESSIONS_PER_SLOT * sandbox.slots()),
    sandboxed=True,
)
