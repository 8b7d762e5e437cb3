"""An episode with a target: its world, and the pure functions that advance, judge and observe it."""

from typing import Any, NamedTuple

from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.envs.algebra.forms.expressions import Expression
from truegym.envs.algebra.forms.listing import describe_nodes
from truegym.envs.algebra.forms.problem import RULES_TEXT
from truegym.envs.algebra.models import AlgebraAction
from truegym.envs.algebra.tasks.task import FormTask

GOAL = (
    "Turn the expression into the target before the steps run out; nothing less scores. The order of terms "
    "and factors doesn't matter. There are few steps to spare, so plan the whole route first. "
    "Reaching the target in at most {par} steps scores 1, and in more scores 0.8 + 0.2 * {par} / steps. "
    "A refused move counts as a step."
)
_MAX_CHEAP_NODES = 99


class World(NamedTuple):
    task: FormTask
    expression: Expression
    # The steps taken, including refused ones.
    steps: int = 0


def start(task: FormTask) -> Start[World]:
    return Start(World(task, task.problem.start), task.max_steps)


def advance(world: World, action: AlgebraAction) -> World:
    after = world.task.problem.apply(world.expression, action.rule, action.node, action.other)
    return World(world.task, after, world.steps + 1)


def judge(world: World) -> Verdict:
    """There is no partial credit. Any term of the target can be made in two moves that solve nothing."""
    if world.expression != world.task.problem.target:
        return Verdict()
    return Verdict(success=True, progress=1.0, quality=world.task.par / max(1, world.steps))


def observe(world: World) -> dict[str, Any]:
    problem = world.task.problem
    return {
        "expression": world.expression.text,
        "goal": GOAL.format(par=world.task.par),
        "target": problem.target.text,
        "rules": RULES_TEXT,
        "nodes": describe_nodes(problem, world.expression),
    }


def is_cheap(world: World) -> bool:
    return len(world.task.problem.list_nodes(world.expression)) <= _MAX_CHEAP_NODES
