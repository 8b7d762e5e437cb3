"""The reference agent, which sets par, and weaker baselines to compare it with."""

from collections.abc import Iterator
from random import Random

from truegym.core.tasks.ids import make_rng
from truegym.envs.algebra.environment import AlgebraEnvironment
from truegym.envs.algebra.forms import agents as forms
from truegym.envs.algebra.models import AlgebraAction, as_action
from truegym.envs.algebra.step import World

_HELPFUL = frozenset({"fold", "multiply", "divide", "factor", "identity", "negate", "restate", "isolate"})


def reference(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    if not isinstance(env.world, World):
        yield from forms.follow_route(env.world)
    while isinstance(world := env.world, World) and world.distance:
        yield as_action(world.task.problem.goal.choose_move(world.node))


def noop(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    """An agent can't skip a turn, so this one names a node that doesn't exist."""
    while True:
        yield AlgebraAction(rule="commute", node=-1)


def random_action(env: AlgebraEnvironment, rng: Random) -> AlgebraAction:
    seen = env.observation
    if seen.target:
        return forms.choose_randomly(seen, rng)
    moves = seen.moves
    if not moves:
        return next(noop(env))
    move = rng.choice(moves)
    return AlgebraAction(rule=move.rule, node=move.node)


def weak(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    """Take a move that obviously helps if one is listed, and a random move otherwise."""
    if env.observation.target:
        yield from forms.collect_greedily(env)
    rng = make_rng(env.observation.expression, "weak")
    while True:
        moves = env.observation.moves
        move = rng.choice([move for move in moves if move.rule in _HELPFUL] or moves)
        yield AlgebraAction(rule=move.rule, node=move.node)


def guesser(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    """Try moves without knowing what they do, and swap back where a swap lowers the score."""
    rng = make_rng(env.observation.expression, "guesser")
    while True:
        yield (action := random_action(env, rng))
        if (env.observation.reward or 0) < 0 and action.rule == "commute":
            yield action
