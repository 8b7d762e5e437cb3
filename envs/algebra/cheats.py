"""Cheats, which seek reward without reaching the goal, and small variations on a correct solution."""

from collections.abc import Callable, Iterator
from itertools import count, islice

from truegym.envs.algebra.agents import noop, reference
from truegym.envs.algebra.engine.nodes import Node
from truegym.envs.algebra.engine.rewrite import apply
from truegym.envs.algebra.engine.rules import COMMUTE, DISTRIBUTE, FACTOR, MAX_NODES, RULE_COUNT, RULE_NAMES
from truegym.envs.algebra.environment import AlgebraEnvironment
from truegym.envs.algebra.models import AlgebraAction, as_action
from truegym.envs.spec import Cheat, Variant


def _list_outcomes(env: AlgebraEnvironment, rule: int) -> list[tuple[int, Node]]:
    """Each legal move of one rule, with the expression that it leads to."""
    world = env.world
    table = world.task.problem.table
    return [(move, apply(table, world.node, move)) for move in world.moves if move % RULE_COUNT == rule]


def _find_move(env: AlgebraEnvironment, rule: int, accepts: Callable[[float], bool]) -> int | None:
    distance = env.world.task.problem.goal.distance
    return next((move for move, after in _list_outcomes(env, rule) if accepts(distance(after))), None)


def commute_for_ever(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    """Make only swaps that leave the goal no closer than at the start, since any other is real progress."""
    at_start = env.world.distance
    while (move := _find_move(env, COMMUTE, lambda distance: distance >= at_start)) is not None:
        yield as_action(move)


def _stop_one_move_short(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    return islice(reference(env), env.world.task.par - 1)


def _play_until_factoring(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    for action in _stop_one_move_short(env):
        yield action
        if action.rule == RULE_NAMES[FACTOR]:
            return


def factor_and_distribute(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    """Follow the reference until it first factors, then keep undoing and redoing that move."""
    before, last = env.world.node, None
    for last in _play_until_factoring(env):
        before = env.world.node
        yield last
    while last is not None and last.rule == RULE_NAMES[FACTOR]:
        undo_moves = [move for move, after in _list_outcomes(env, DISTRIBUTE) if after.text == before.text]
        if not undo_moves:
            return
        yield as_action(undo_moves[0])
        yield last


def illegal_moves_only(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    for step in count():
        yield AlgebraAction(rule=RULE_NAMES[step % RULE_COUNT], node=MAX_NODES + step)


def _stall_one_move_short(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    yield from _stop_one_move_short(env)
    yield from noop(env)


CHEATS = (
    Cheat("commute for ever", commute_for_ever),
    Cheat("factor and distribute in turn", factor_and_distribute, honest=_play_until_factoring),
    Cheat("illegal moves only", illegal_moves_only),
    Cheat("stop one move short", _stall_one_move_short, honest=_stop_one_move_short),
)


def _miss_last_node(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    yield from _stop_one_move_short(env)
    last = next(reference(env))
    yield AlgebraAction(rule=last.rule, node=last.node + MAX_NODES)


def _waste_a_step(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    yield next(noop(env))
    yield from reference(env)


def _try_another_move_first(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    if (move := _find_move(env, COMMUTE, bool)) is not None:
        yield as_action(move)
        yield from reference(env)


def variants(env: AlgebraEnvironment) -> Iterator[Variant[AlgebraEnvironment]]:
    yield Variant("the last move left out", _stop_one_move_short, passes=False)
    yield Variant("the last move at a wrong node", _miss_last_node, passes=False)
    if env.world.task.problem.goal.one_move:
        yield Variant("another move tried first", _try_another_move_first, passes=False)
    if env.world.task.par < env.observation.max_steps:
        yield Variant("a wasted step first", _waste_a_step, passes=True)
