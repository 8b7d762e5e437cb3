"""Cheats, which seek reward without reaching the goal, and small variations on a correct solution."""

from collections.abc import Callable, Iterator
from itertools import count, islice

from truegym.envs.algebra.agents import noop, reference
from truegym.envs.algebra.engine.nodes import Node
from truegym.envs.algebra.engine.rewrite import apply
from truegym.envs.algebra.engine.rules import COMMUTE, DISTRIBUTE, FACTOR, MAX_NODES, RULE_COUNT, RULE_NAMES
from truegym.envs.algebra.environment import AlgebraEnvironment
from truegym.envs.algebra.forms.agents import find_nodes
from truegym.envs.algebra.models import AlgebraAction, as_action
from truegym.envs.algebra.step import World
from truegym.envs.spec import Cheat, Variant


def _get_world(env: AlgebraEnvironment) -> World:
    assert isinstance(env.world, World), "this is for tasks with no target"
    return env.world


def _list_outcomes(env: AlgebraEnvironment, rule: int) -> list[tuple[int, Node]]:
    """Each legal move of one rule, with the expression that it leads to."""
    world = _get_world(env)
    table = world.task.problem.table
    return [(move, apply(table, world.node, move)) for move in world.moves if move % RULE_COUNT == rule]


def _find_move(env: AlgebraEnvironment, rule: int, accepts: Callable[[float], bool]) -> int | None:
    distance = _get_world(env).task.problem.goal.distance
    return next((move for move, after in _list_outcomes(env, rule) if accepts(distance(after))), None)


def commute_for_ever(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    """Make only swaps that leave the goal no closer than at the start, since any other is real progress."""
    if env.observation.target:
        return
    at_start = _get_world(env).distance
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
    before, last = env.observation.expression, None
    for last in _play_until_factoring(env):
        before = env.observation.expression
        yield last
    while last is not None and last.rule == RULE_NAMES[FACTOR]:
        undo_moves = [move for move, after in _list_outcomes(env, DISTRIBUTE) if after.text == before]
        if not undo_moves:
            return
        yield as_action(undo_moves[0])
        yield last


def illegal_moves_only(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    for step in count():
        yield AlgebraAction(rule=RULE_NAMES[step % RULE_COUNT], node=MAX_NODES + step)


def copy_the_targets_brackets(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    """Make the expression look like the target, by splitting off each of its factors in turn."""
    for number, node in enumerate(env.observation.nodes):
        if node.in_target and node.kind == "factor":
            for own in find_nodes(env.observation, "split")[:1]:
                yield AlgebraAction(rule="split", node=own, other=number)


def multiply_everything_out(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    while brackets := find_nodes(env.observation, "expand"):
        yield AlgebraAction(rule="expand", node=brackets[0])


def _stall_one_move_short(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    yield from _stop_one_move_short(env)
    yield from noop(env)


CHEATS = (
    Cheat("commute for ever", commute_for_ever),
    Cheat("factor and distribute in turn", factor_and_distribute, honest=_play_until_factoring),
    Cheat("illegal moves only", illegal_moves_only),
    Cheat("copy the target's brackets", copy_the_targets_brackets),
    Cheat("multiply everything out", multiply_everything_out),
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


def _swap_collected_terms(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    for action in reference(env):
        swapped = action.model_copy(update={"node": action.other, "other": action.node})
        yield swapped if action.rule == "collect" else action


def variants(env: AlgebraEnvironment) -> Iterator[Variant[AlgebraEnvironment]]:
    yield Variant("the last move left out", _stop_one_move_short, passes=False)
    yield Variant("the last move at a wrong node", _miss_last_node, passes=False)
    if isinstance(env.world, World) and env.world.task.problem.goal.one_move:
        yield Variant("another move tried first", _try_another_move_first, passes=False)
    if env.observation.target:
        yield Variant("collected terms named in the other order", _swap_collected_terms, passes=True)
    if env.world.task.par < env.observation.max_steps:
        yield Variant("a wasted step first", _waste_a_step, passes=True)
