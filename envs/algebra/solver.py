"""Solves one problem with a planner, step by step."""

from collections.abc import Callable
from dataclasses import dataclass

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.nodes import Node
from truegym.envs.algebra.engine.rules import RULE_COUNT, RULE_NAMES
from truegym.envs.algebra.problem import MAX_ROUTE, pose
from truegym.envs.algebra.world import AlgebraWorld
from truegym.planning.beam import beam_search
from truegym.planning.protocol import Plan
from truegym.planning.swarm import Swarm

# Past this many moves a wide beam takes seconds, and a greedy one still arrives.
_LONG_ROUTE = 64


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
    "beam": lambda world, par, seed: beam_search(world, width=8 if par <= _LONG_ROUTE else 1),
    "swarm": lambda world, par, seed: Swarm(world, seed=seed).run(),
}


def solve(
    text: str, *, planner: str = "beam", family: str | None = None, max_steps: int = MAX_ROUTE, seed: int = 0
) -> Solution:
    """Raises `BadInput` for a problem that can't be read, or is past a limit."""
    if planner not in PLANNERS:
        raise BadInput(f"planner: {planner!r:.40} is not one of {', '.join(PLANNERS)}")
    problem = pose(text, family)
    route = problem.direct_route()
    # With no end in sight, a swarm that has gone astray would never start anew.
    horizon = min(max_steps, 8 + 4 * len(route))
    plan = PLANNERS[planner](AlgebraWorld(problem, horizon), len(route), seed)
    steps = tuple(
        Step(RULE_NAMES[action % RULE_COUNT], action // RULE_COUNT, state.text)
        for action, state in zip(plan.actions, plan.states, strict=True)
    )
    result = steps[-1].expression if steps else problem.start.text
    error = (
        None
        if plan.solved
        else f"{planner} found no solution within {horizon} steps; the direct route takes {len(route)}"
    )
    return Solution(text, plan.solved, result, steps, error)
