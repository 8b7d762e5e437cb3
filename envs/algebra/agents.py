"""Honest agents: the reference, which sets par, and weaker ones to compare it with."""

from collections.abc import Iterator
from random import Random

from truegym.core.tasks.ids import hashed_random
from truegym.envs.algebra.environment import AlgebraEnvironment, as_action
from truegym.envs.algebra.models import AlgebraAction

_SHRINKING = frozenset({"fold", "multiply", "divide", "factor", "identity", "negate", "restate", "isolate"})


def reference(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    while env.world.distance:
        yield as_action(env.world.task.problem.goal.next_move(env.world.node))


def noop(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    """There is no passing, so it names a node that doesn't exist."""
    while True:
        yield AlgebraAction(rule="commute", node=-1)


def random_action(env: AlgebraEnvironment, random: Random) -> AlgebraAction:
    moves = env.observation.moves
    if not moves:
        return next(noop(env))
    move = random.choice(moves)
    return AlgebraAction(rule=move.rule, node=move.node)


def weak(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    """Takes a move that plainly helps where one is listed, and otherwise guesses."""
    random = hashed_random(env.observation.task_id, "weak")
    while True:
        moves = env.observation.moves
        move = random.choice([move for move in moves if move.rule in _SHRINKING] or moves)
        yield AlgebraAction(rule=move.rule, node=move.node)
