"""The algebra environment, as the registry, the agents and the audit see it."""

from truegym.envs.algebra import agents
from truegym.envs.algebra import cheats
from truegym.envs.algebra.engine.rewrite import apply
from truegym.envs.algebra.environment import AlgebraEnvironment, as_action
from truegym.envs.algebra.tasks import source as tasks
from truegym.envs.algebra.world import AlgebraWorld
from truegym.envs.spec import EnvSpec, MoveSpace


def _moves(env: AlgebraEnvironment) -> MoveSpace:
    episode = env.snapshot()
    position = episode.world
    world = AlgebraWorld(
        position.task.problem, 0 if episode.done else episode.opening.max_steps - position.steps
    )
    world.set_state(position.node)
    return MoveSpace(world, as_action)


def _secrets(env: AlgebraEnvironment) -> list[str]:
    """The finished expression, unless it can be read in the present one or is a listed move away."""
    problem, node = env.world.task.problem, env.world.node
    route = problem.route(node, env.world.task.par) or ()
    for move in route:
        node = apply(problem.table, node, move)
    # A text as short as "0" turns up anywhere by chance.
    is_distinctive = len(node.text) >= 8
    return [node.text] if is_distinctive and len(route) > 1 and node.text not in env.world.node.text else []


SPEC = EnvSpec(
    environment=AlgebraEnvironment,
    reference=agents.reference,
    noop=agents.noop,
    random_action=agents.random_action,
    cheats=cheats.CHEATS,
    weak=agents.weak,
    variants=cheats.variants,
    secrets=_secrets,
    content=lambda task_id: tasks.drawn(task_id).problem.start.text,
    moves=_moves,
    load_tasks=tasks.load_tasks,
)
