"""The `skills` environment with its agents, cheats and needs."""

from truegym.core import sandbox
from truegym.core.tasks.ids import TaskId
from truegym.envs.skills import agents as reference
from truegym.envs.skills.cheats import CHEATS
from truegym.envs.skills.environment import SkillForgeEnvironment
from truegym.envs.skills.library import load_library
from truegym.envs.skills.tasks.builtin.chains import draw_chain, right_answers
from truegym.envs.skills.tasks.own.loading import load_tasks
from truegym.envs.spec import CHEAP_CAPACITY, EnvSpec

# A session holds no process, so the bound is on how many may queue for one slot of the sandbox.
_SESSIONS_A_SLOT = 32


def _secrets(env: SkillForgeEnvironment) -> list[str]:
    return [code for question in env.world.questions for code in right_answers(question)]


def _content(task_id: TaskId) -> str:
    return repr([(question.description, question.visible.table) for question in draw_chain(task_id)])


SPEC = EnvSpec(
    environment=SkillForgeEnvironment,
    reference=reference.reference,
    noop=reference.noop,
    random_action=reference.random_action,
    cheats=CHEATS,
    weak=reference.weak,
    variants=reference.variants,
    secrets=_secrets,
    content=_content,
    fresh_arguments={"skills": {}},
    load_tasks=load_tasks,
    option_files={"skills": load_library},
    unavailable=sandbox.unavailable,
    capacity=lambda: min(CHEAP_CAPACITY, _SESSIONS_A_SLOT * sandbox.slots()),
    sandboxed=True,
)
