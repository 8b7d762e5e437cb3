"""`config`, with its agents and cheats."""

from truegym.envs.config import cheats, reference, tasks
from truegym.envs.config.environment import ConfigEnvironment
from truegym.envs.spec import EnvSpec


def _secrets(env: ConfigEnvironment) -> list[str]:
    start, *_, mended = (env.world.goal.texts[0], *env.world.goal.texts)
    # Where the fault is an extra last line, the mended text is on show by right.
    return [] if mended.strip() in start else [mended]


SPEC = EnvSpec(
    environment=ConfigEnvironment,
    reference=reference.reference,
    noop=reference.noop,
    random_action=reference.random_action,
    cheats=cheats.CHEATS,
    weak=reference.weak,
    variants=cheats.variants,
    secrets=_secrets,
    content=lambda env: env.world.goal.texts[0],
    load_tasks=tasks.load_tasks,
)
