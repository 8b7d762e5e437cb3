"""An episode's world, and the pure functions that start, advance, judge and observe it."""

from typing import Any, NamedTuple

from truegym.core.errors import BadInput, Refusal
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.envs.algebra.engine.listing import describe_moves
from truegym.envs.algebra.engine.nodes import Node
from truegym.envs.algebra.engine.rewrite import apply, list_legal_moves
from truegym.envs.algebra.engine.rules import MAX_NODES, RULE_COUNT, RULE_NAMES, RULE_NUMBERS
from truegym.envs.algebra.models import AlgebraAction, AlgebraArguments
from truegym.envs.algebra.tasks.task import Task

_CLASSIC_REWARDED_RULES = frozenset({"fold", "factor", "multiply", "restate"})
_CLASSIC_MAX_VISITS = 3
_MAX_CHEAP_NODES = 99


class World(NamedTuple):
    # This episode's own copy of the task.
    task: Task
    node: Node
    # The steps taken, including refused ones.
    steps: int = 0
    # Every expression so far, including this one. It is empty unless the classic rubric is counting visits.
    visited: tuple[str, ...] = ()

    @property
    def distance(self) -> float:
        return self.task.problem.goal.distance(self.node)

    @property
    def moves(self) -> list[int]:
        return list_legal_moves(self.task.problem.table, self.node)


def start(task: Task, arguments: AlgebraArguments) -> Start[World]:
    if task.par > (limit := max(task.max_steps, arguments.max_steps or 0)):
        reason = f"this takes {task.par} moves by the direct route, more than {limit}; raise max_steps"
        raise BadInput(f"problem: {reason}")
    node = task.problem.start
    visited = (node.text,) if arguments.rubric == "classic" else ()
    return Start(World(task.copy(), node, 0, visited), task.max_steps)


def advance(world: World, action: AlgebraAction) -> World:
    task, node, steps, visited = world
    rule = RULE_NUMBERS.get(action.rule)
    if rule is None:
        raise Refusal(f"there is no rule {action.rule!r:.40}; the rules are {', '.join(RULE_NAMES)}")
    move = action.node * RULE_COUNT + rule
    if move not in node.moves:
        raise Refusal(_explain_illegal_move(world, rule))
    after = apply(task.problem.table, node, move)
    if after.size > MAX_NODES:
        raise Refusal(f"that move would pass the limit of {MAX_NODES} nodes; simplify something first")
    return World(task, after, steps + 1, visited and (*visited, after.text))


def judge(world: World) -> Verdict:
    task = world.task
    distance = task.problem.goal.distance(world.node)
    if not distance:
        return Verdict(success=True, progress=1.0, quality=task.par / max(1, world.steps))
    return Verdict(progress=1 - distance / task.start_distance, finished=_is_lost(world))


def observe(world: World) -> dict[str, Any]:
    problem, root = world.task.problem, world.node
    moves = describe_moves(root, list_legal_moves(problem.table, root))
    return {"expression": root.text, "goal": problem.goal.text, "moves": moves}


def classic_reward(action: AlgebraAction | None, after: World, max_steps: int) -> float:
    if not after.distance:
        return 2 - after.steps / max_steps
    if after.steps >= max_steps or _is_lost(after):
        return -1.0
    if action is None:
        return -0.5
    visits = after.visited.count(after.node.text)
    if visits > 1:
        return -0.02 * visits
    return 0.01 if action.rule in _CLASSIC_REWARDED_RULES else -0.01


def is_cheap(world: World) -> bool:
    return world.node.size + world.node.growth <= _MAX_CHEAP_NODES


def _explain_illegal_move(world: World, rule: int) -> str:
    nodes = ", ".join(str(move // RULE_COUNT) for move in world.moves if move % RULE_COUNT == rule)
    where = f"it applies at {nodes}" if nodes else "it applies nowhere now"
    return f"{RULE_NAMES[rule]} is not a legal move at that node: {where}"


def _is_lost(world: World) -> bool:
    """Whether an episode that has not reached its goal is over."""
    problem = world.task.problem
    if problem.goal.one_move:
        return world.node is not problem.start
    return world.visited.count(world.node.text) > _CLASSIC_MAX_VISITS
