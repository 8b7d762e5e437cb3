"""Solve one problem with a planner, step by step."""

from collections.abc import Callable
from dataclasses import dataclass

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.nodes import Node
from truegym.envs.algebra.engine.rules import RULE_COUNT, RULE_NAMES
from truegym.envs.algebra.problem import MAX_PAR, pose
from truegym.envs.algebra.world import AlgebraWorld
from truegym.planning.beam import beam_search
from truegym.planning.protocol import Plan
from truegym.planning.swarm import Swarm

# On longer routes a wide beam takes seconds, and a beam of width 1 still reaches the goal.
_MAX_WIDE_BEAM_PAR = 64


@dataclass(frozen=True)
class Step:
    rule: str
    node: int
    expression: str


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
    text: str, *, planner: str = "beam", family: str | None = None, max_steps: int = MAX_PAR, seed: int = 0
) -> Solution:
    """Solve the problem in `text`. Raises `BadInput` if it can't be parsed or exceeds a limit."""
    if planner not in PLANNERS:
        raise BadInput(f"planner: {planner!r:.40} is not one of {', '.join(PLANNERS)}")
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
