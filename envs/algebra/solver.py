"""Solve one problem with a planner, step by step."""

from collections.abc import Callable
from dataclasses import dataclass

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.nodes import Node
from truegym.envs.algebra.engine.rules import RULE_COUNT, RULE_NAMES
from truegym.envs.algebra.forms.expressions import Expression
from truegym.envs.algebra.forms.problem import decode
from truegym.envs.algebra.forms.reading import pose_form
from truegym.envs.algebra.forms.routes import find_route
from truegym.envs.algebra.forms.world import FormWorld
from truegym.envs.algebra.grading.goals import check_target
from truegym.envs.algebra.problem import MAX_PAR, pose
from truegym.envs.algebra.world import AlgebraWorld
from truegym.planning.beam import beam_search
from truegym.planning.protocol import Plan
from truegym.planning.swarm import Swarm

# On longer routes a wide beam takes seconds, and a beam of width 1 still reaches the goal.
_MAX_WIDE_BEAM_PAR = 64
# For a problem with a target.
_MAX_FORM_HORIZON = 16
_FORM_TRANSITIONS = 100_000
_FORM_WALKERS = 1000


@dataclass(frozen=True)
class Step:
    rule: str
    node: int
    expression: str


@dataclass(frozen=True)
class FormStep(Step):
    other: int | None


@dataclass(frozen=True)
class Solution:
    """If it is not `solved`, the steps lead as far as the planner got, and `error` says why."""

    problem: str
    solved: bool
    result: str | None
    steps: tuple[Step, ...] = ()
    error: str | None = None


PLANNERS: dict[str, Callable[[AlgebraWorld, int, int], Plan[Node]]] = {
    "beam": lambda world, par, seed: beam_search(world, width=8 if par <= _MAX_WIDE_BEAM_PAR else 1),
    "swarm": lambda world, par, seed: Swarm(world, seed=seed).run(),
}


def solve(
    text: str,
    *,
    planner: str = "beam",
    family: str | None = None,
    max_steps: int = MAX_PAR,
    seed: int = 0,
    target: str | None = None,
) -> Solution:
    """Solve the problem in `text`. Raises `BadInput` if it can't be parsed or exceeds a limit."""
    if planner not in PLANNERS:
        raise BadInput(f"planner: {planner!r:.40} is not one of {', '.join(PLANNERS)}")
    if target is not None:
        check_target(family, has_target=True)
        return _reach_target(text, target, planner, max_steps, seed)
    problem = pose(text, family)
    par = len(problem.find_direct_route())
    # The swarm restarts at the horizon, so a short one rescues walkers that have gone the wrong way.
    horizon = min(max_steps, 8 + 4 * par)
    plan = PLANNERS[planner](AlgebraWorld(problem, horizon), par, seed)
    steps = tuple(
        Step(RULE_NAMES[action % RULE_COUNT], action // RULE_COUNT, state.text)
        for action, state in zip(plan.actions, plan.states, strict=True)
    )
    result = steps[-1].expression if steps else problem.start.text
    error = f"{planner} found no solution within {horizon} steps; the direct route takes {par}"
    return Solution(text, plan.solved, result, steps, None if plan.solved else error)


def _reach_target(text: str, target: str, planner: str, max_steps: int, seed: int) -> Solution:
    """The planner looks for a shorter route than the one that would set a task's par."""
    problem = pose_form(text, target)
    route = find_route(problem)
    if route is not None and len(route) > max_steps:
        route = None
    world = FormWorld(problem, min(max_steps, _MAX_FORM_HORIZON if route is None else len(route) - 1))
    plan = _search(world, planner, seed, _FORM_TRANSITIONS if route is None else _FORM_TRANSITIONS // 10)
    expression, steps = problem.start, []
    for rule, node, other in map(decode, plan.actions if plan.solved or route is None else route):
        expression = problem.apply(expression, rule, node, other)
        steps.append(FormStep(rule, node, expression.text, other))
    solved = expression == problem.target
    error = f"{planner} found no route to the target within {world.horizon} steps"
    return Solution(text, solved, expression.text, tuple(steps), None if solved else error)


def _search(world: FormWorld, planner: str, seed: int, transitions: int) -> Plan[Expression]:
    if planner == "beam":
        return beam_search(world, width=2, max_transitions=transitions)
    # Nearly all of a state's hundreds of moves lead away, so the swarm must select hard.
    epochs = transitions // _FORM_WALKERS
    return Swarm(
        world, _FORM_WALKERS, epochs, reward_scale=16, distance_scale=0, cloning_rounds=16, seed=seed
    ).run()
