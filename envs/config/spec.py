"""`config`, with its agents and cheats."""

from truegym.envs.config import cheats, reference, tasks
from truegym.envs.config.environment import ConfigEnvironment
from truegym.envs.spec import EnvSpec


def _secrets(env: ConfigEnvironment) -> list[str]:
    texts = env.world.goal.texts
    # Where the fault is an extra last line, or the agent has mended it, the text is on show by right.
    is_shown = any(texts[-1].strip() in text for text in (texts[0], env.world.document.text))
    return [] if is_shown else [texts[-1]]


SPEC = EnvSpec(
    environment=ConfigEnvironment,
    reference=reference.reference,
    noop=reference.noop,
    random_action=reference.random_action,
    cheats=cheats.CHEATS,
    weak=reference.weak,
    variants=cheats.variants,
    secrets=_secrets,
    content=lambda task_id: tasks.generated(task_id)[0].texts[0],
    load_tasks=tasks.load_tasks,
)
