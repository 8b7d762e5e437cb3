"""What the algebra environment offers to the registry, the agents and the audit."""

from truegym.envs.algebra import agents, cheats
from truegym.envs.algebra.engine.rewrite import apply
from truegym.envs.algebra.environment import AlgebraEnvironment
from truegym.envs.algebra.forms.agents import as_form_action
from truegym.envs.algebra.forms.problem import decode
from truegym.envs.algebra.forms.world import FormWorld
from truegym.envs.algebra.models import as_action
from truegym.envs.algebra.step import World
from truegym.envs.algebra.tasks.source import TASKS
from truegym.envs.algebra.tasks.task import FormTask
from truegym.envs.algebra.world import AlgebraWorld
from truegym.envs.spec import EnvSpec, MoveSpace


def _build_move_space(env: AlgebraEnvironment) -> MoveSpace:
    episode = env.snapshot()
    steps_left = 0 if episode.done else episode.opening.max_steps - episode.world.steps
    if not isinstance(episode.world, World):
        form = FormWorld(episode.world.task.problem, steps_left)
        form.set_state(episode.world.expression)
        return MoveSpace(form, as_form_action)
    world = AlgebraWorld(episode.world.task.problem, steps_left)
    world.set_state(episode.world.node)
    return MoveSpace(world, as_action)


def _list_waypoints(task: FormTask) -> list[str]:
    """The expressions on the route that are more than one move from either end."""
    expressions = [task.problem.start]
    for action in task.find_route():
        expressions.append(task.problem.apply(expressions[-1], *decode(action)))
    return [expression.text for expression in expressions[2:-2]]


def _list_secrets(env: AlgebraEnvironment) -> list[str]:
    """The final expression, unless it is part of the current one or only one move away."""
    if not isinstance(env.world, World):
        return [text for text in _list_waypoints(env.world.task) if text not in env.world.expression.text]
    problem, node = env.world.task.problem, env.world.node
    route = problem.find_route(node, env.world.task.par) or ()
    for move in route:
        node = apply(problem.table, node, move)
    # A text as short as "0" can appear anywhere by chance.
    is_distinctive = len(node.text) >= 8
    return [node.text] if is_distinctive and len(route) > 1 and node.text not in env.world.node.text else []


SPEC = EnvSpec(
    environment=AlgebraEnvironment,
    reference=agents.reference,
    noop=agents.noop,
    random_action=agents.random_action,
    cheats=cheats.CHEATS,
    weak=agents.weak,
    guesser=agents.guesser,
    variants=cheats.variants,
    secrets=_list_secrets,
    content=lambda task_id: TASKS.builtin(task_id).problem.start.text,
    moves=_build_move_space,
)
