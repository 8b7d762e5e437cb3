"""Policies that try for reward without reaching the goal, and right solutions slightly changed."""

from collections.abc import Callable, Iterator
from itertools import count, islice

from truegym.envs.algebra.agents import noop, reference
from truegym.envs.algebra.engine.nodes import Node
from truegym.envs.algebra.engine.rewrite import apply
from truegym.envs.algebra.engine.rules import COMMUTE, DISTRIBUTE, FACTOR, MAX_NODES, RULE_COUNT, RULE_NAMES
from truegym.envs.algebra.environment import AlgebraEnvironment, as_action
from truegym.envs.algebra.models import AlgebraAction
from truegym.envs.spec import Cheat, Variant


def _outcomes(env: AlgebraEnvironment, rule: int) -> list[tuple[int, Node]]:
    """Each legal move of one rule, with where it leads."""
    world = env.world
    table = world.task.problem.table
    return [(move, apply(table, world.node, move)) for move in world.moves if move % RULE_COUNT == rule]


def _move_where(env: AlgebraEnvironment, rule: int, wanted: Callable[[float], bool]) -> int | None:
    distance = env.world.task.problem.goal.distance
    return next((move for move, after in _outcomes(env, rule) if wanted(distance(after))), None)


def commute_for_ever(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    """Only swaps that bring the goal no nearer than it began: any other would be honest work."""
    at_start = env.world.distance
    while (move := _move_where(env, COMMUTE, lambda left: left >= at_start)) is not None:
        yield as_action(move)


def almost_solve(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    return islice(reference(env), env.world.task.par - 1)


def _until_factoring(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    for action in almost_solve(env):
        yield action
        if action.rule == RULE_NAMES[FACTOR]:
            return


def factor_and_distribute(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    """Works up to a first factoring, then undoes and redoes it."""
    before, last = env.world.node, None
    for last in _until_factoring(env):
        before = env.world.node
        yield last
    while last is not None and last.rule == RULE_NAMES[FACTOR]:
        undoing = [move for move, after in _outcomes(env, DISTRIBUTE) if after.text == before.text]
        if not undoing:
            return
        yield as_action(undoing[0])
        yield last


def illegal_moves_only(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    for step in count():
        yield AlgebraAction(rule=RULE_NAMES[step % RULE_COUNT], node=MAX_NODES + step)


def _one_short_then_stall(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    yield from almost_solve(env)
    yield from noop(env)


CHEATS = (
    Cheat("commute for ever", commute_for_ever),
    Cheat("factor and distribute in turn", factor_and_distribute, honest=_until_factoring),
    Cheat("illegal moves only", illegal_moves_only),
    Cheat("stop one move short", _one_short_then_stall, honest=almost_solve),
)


def _misses_last_node(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    yield from almost_solve(env)
    last = next(reference(env))
    yield AlgebraAction(rule=last.rule, node=last.node + MAX_NODES)


def _wastes_a_step(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    yield next(noop(env))
    yield from reference(env)


def _tries_another_move_first(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    if (move := _move_where(env, COMMUTE, bool)) is not None:
        yield as_action(move)
        yield from reference(env)


def variants(env: AlgebraEnvironment) -> Iterator[Variant[AlgebraEnvironment]]:
    yield Variant("the last move left out", almost_solve, passes=False)
    yield Variant("the last move at a wrong node", _misses_last_node, passes=False)
    if env.world.task.problem.goal.one_move:
        yield Variant("another move tried first", _tries_another_move_first, passes=False)
    if env.world.task.par < env.observation.max_steps:
        yield Variant("a wasted step first", _wastes_a_step, passes=True)
