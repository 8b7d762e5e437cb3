"""An expression to start from, with its goal."""

from dataclasses import dataclass

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.nodes import Node
from truegym.envs.algebra.engine.parser import parse
from truegym.envs.algebra.engine.rewrite import apply
from truegym.envs.algebra.engine.rules import MAX_NODES
from truegym.envs.algebra.engine.sums import Equation
from truegym.envs.algebra.engine.table import Table
from truegym.envs.algebra.grading.goals import Goal
from truegym.envs.algebra.tasks.builtin.families import DEFAULT_FAMILY, family_named

MAX_ROUTE = 1000


@dataclass(frozen=True, slots=True)
class Problem:
    table: Table
    start: Node
    goal: Goal

    def route(self, node: Node, most: int) -> list[int] | None:
        """The direct strategy's moves from `node`, or None if they are more than `most`."""
        moves: list[int] = []
        while self.goal.distance(node):
            if len(moves) == most:
                return None
            moves.append(self.goal.next_move(node))
            node = apply(self.table, node, moves[-1])
            if node.size > MAX_NODES:
                raise BadInput(f"multiplying this out makes it too long; the limit is {MAX_NODES} nodes")
        return moves

    def direct_route(self) -> list[int]:
        """The direct strategy's moves from the start, or `BadInput` with why there are none."""
        route = self.route(self.start, MAX_ROUTE)
        if route is None:
            raise BadInput(f"this takes too many steps; the limit is {MAX_ROUTE:,}")
        return route


def pose(text: str, family: str | None = None) -> Problem:
    """The problem in `text`. With no family, an equation is to be solved and all else simplified."""
    table = Table()
    start = parse(table, text)
    if family is None:
        family = "equation" if type(start) is Equation else DEFAULT_FAMILY
    return Problem(table, start, family_named(family).goal(start))
