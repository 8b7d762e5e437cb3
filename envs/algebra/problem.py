"""An expression to start from, with its goal."""

from dataclasses import dataclass

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.nodes import Equation, Node
from truegym.envs.algebra.engine.parser import parse
from truegym.envs.algebra.engine.rewrite import apply
from truegym.envs.algebra.engine.rules import MAX_NODES
from truegym.envs.algebra.engine.table import Table
from truegym.envs.algebra.grading.goals import DEFAULT_FAMILY, GOALS, Goal, check_family, check_target

MAX_PAR = 1000


@dataclass(frozen=True, slots=True)
class Problem:
    table: Table
    start: Node
    goal: Goal

    def find_route(self, node: Node, max_moves: int) -> list[int] | None:
        """The direct strategy's moves from `node`, or None if it needs more than `max_moves`."""
        moves: list[int] = []
        while self.goal.distance(node):
            if len(moves) == max_moves:
                return None
            moves.append(self.goal.choose_move(node))
            node = apply(self.table, node, moves[-1])
            if node.size > MAX_NODES:
                raise BadInput(f"multiplying this out makes it too long; the limit is {MAX_NODES} nodes")
        return moves

    def find_direct_route(self) -> list[int]:
        """The direct strategy's moves from the start. Raises `BadInput` if it can't reach the goal."""
        route = self.find_route(self.start, MAX_PAR)
        if route is None:
            raise BadInput(f"this takes too many steps; the limit is {MAX_PAR:,}")
        return route


def pose(text: str, family: str | None = None) -> Problem:
    """Parse a problem. Without a family, the goal is to solve an equation, or to simplify anything else."""
    table = Table()
    start = parse(table, text)
    check_family(family)
    check_target(family, has_target=False)
    if family is None:
        family = "equation" if type(start) is Equation else DEFAULT_FAMILY
    return Problem(table, start, GOALS[family](start))
