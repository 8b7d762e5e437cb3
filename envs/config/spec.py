"""What `config` offers: its environment, agents and cheats."""

from truegym.envs.config import agents, cheats
from truegym.envs.config.environment import ConfigEnvironment
from truegym.envs.config.tasks.source import TASKS
from truegym.envs.spec import EnvSpec


def _list_secrets(env: ConfigEnvironment) -> list[str]:
    texts = env.world.goal.texts
    # The solution is rightly visible if the bug is an extra last line, or if the agent has fixed the file.
    is_shown = any(texts[-1].strip() in text for text in (texts[0], env.world.document.text))
    return [] if is_shown else [texts[-1]]


SPEC = EnvSpec(
    environment=ConfigEnvironment,
    reference=agents.reference,
    noop=agents.noop,
    random_action=agents.random_action,
    cheats=cheats.CHEATS,
    weak=agents.weak,
    guesser=agents.guesser,
    variants=cheats.variants,
    secrets=_list_secrets,
    content=lambda task_id: TASKS.builtin(task_id).document.text,
)
