"""Find a route for a problem that comes with none."""

from collections.abc import Iterator

from truegym.envs.algebra.forms.expressions import Bracket, Expression, Node
from truegym.envs.algebra.forms.problem import FormProblem, Move
from truegym.envs.algebra.forms.rules import COMPLETE, EXPAND, find_divisor
from truegym.envs.algebra.forms.world import FormWorld
from truegym.planning.beam import beam_search

MAX_PAR = 200
_SEARCH_HORIZON = 16
# The work allowed to shorten the direct route, and to find a route where there is no direct one.
_SHORTENING_WORK, _SEARCH_WORK = 200_000, 1_500_000
_WORK_PER_MOVE = 20


class _LimitedWorld(FormWorld):
    """It stops offering moves once its work is spent. A move's work grows with the length of the texts."""

    def __init__(self, problem: FormProblem, horizon: int, work: int) -> None:
        super().__init__(problem, horizon)
        self._work_left = work

    def legal_actions(self, state: Expression) -> list[int]:
        per_move = _WORK_PER_MOVE + len(state.text) + len(self._problem.target.text)
        actions = super().legal_actions(state)[: self._work_left // per_move]
        self._work_left -= per_move * len(actions)
        return actions


def find_route(problem: FormProblem) -> list[int] | None:
    """The shorter of the direct route and a beam search's, or None if neither reaches the target."""
    direct = find_direct_route(problem)
    horizon = _SEARCH_HORIZON if direct is None else min(_SEARCH_HORIZON, len(direct) - 1)
    work = _SEARCH_WORK if direct is None else _SHORTENING_WORK
    plan = beam_search(_LimitedWorld(problem, horizon, work), width=2)
    return list(plan.actions) if plan.solved else direct


def find_direct_route(problem: FormProblem) -> list[int] | None:
    """Multiply out the start, and then make the target by undoing the moves that would multiply it out."""
    to_target: dict[Expression, tuple[Move, ...]] = {problem.target: ()}
    expression = problem.target
    while len(to_target) <= MAX_PAR and (found := next(_list_reversible(problem, expression), None)):
        to_target[found[0]] = (found[1], *to_target[expression])
        expression = found[0]
    moves: list[Move] = []
    expression = problem.start
    while expression not in to_target:
        node, after = next(_list_expansions(problem, expression), (None, expression))
        if node is None or len(moves) == MAX_PAR:
            return None
        moves.append(Move(EXPAND, node, node))
        expression = after
    return problem.number_route([*moves, *to_target[expression]])


def _count_brackets(node: Node) -> int:
    return sum(power for factor, power in node.term.powers.items() if isinstance(factor, Bracket))


def _list_expansions(problem: FormProblem, expression: Expression) -> Iterator[tuple[Node, Expression]]:
    """Terms with more brackets come first, and then lower ones, whose pieces merge with fewer terms."""
    for node in sorted(filter(EXPAND.fits, reversed(expression.nodes)), key=_count_brackets, reverse=True):
        if problem.is_within_limits(after := EXPAND.apply(expression, node, node)):
            yield node, after


def _list_reversible(problem: FormProblem, expression: Expression) -> Iterator[tuple[Expression, Move]]:
    """What each expansion leads to, with a move that leads back. That needs a term that kept its value."""
    for node, after in _list_expansions(problem, expression):
        for term in EXPAND.rewrite(node, node):
            piece = Node(term)
            fits = term in after.terms and find_divisor(term, node.factor)
            if fits and COMPLETE.apply(after, piece, node) == expression:
                yield after, Move(COMPLETE, piece, node)
