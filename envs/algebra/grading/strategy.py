"""The direct way to each goal, with no search: it sets par, and shows that the goal can be reached."""

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.monomials import CONSTANT
from truegym.envs.algebra.engine.nodes import Binary, Negation, Node, Term
from truegym.envs.algebra.engine.rules import (
    ASSOCIATE,
    COMMUTE,
    FACTOR,
    FOLD,
    IDENTITY,
    ISOLATE,
    NEGATE,
    RESTATE,
    RULE_COUNT,
    SUBTRACT,
)
from truegym.envs.algebra.engine.sums import Equation, Sum, starts_of, terms_of


def simplifying_move(node: Node) -> int:
    """Innermost first: once its parts are simplified, some rule always applies to a node itself."""
    if type(node) is Sum:
        return _in_sum(node)
    if type(node) is Negation:
        return RULE_COUNT + simplifying_move(node.operand) if node.operand.work else NEGATE
    assert isinstance(node, Binary)
    left, right = node.left, node.right
    own = left.size * RULE_COUNT
    if own + IDENTITY in node.moves:
        return own + IDENTITY
    if left.work:
        return simplifying_move(left)
    if right.work:
        return own + RULE_COUNT + simplifying_move(right)
    if type(node) is Equation:
        return _balancing(node)
    return next(move for move in node.moves if own <= move < own + RULE_COUNT and move != own + COMMUTE)


def _in_sum(whole: Sum) -> int:
    for term, start in zip(whole.terms, whole.starts, strict=True):
        if term.work:
            move, is_subtracted = simplifying_move(term), start > 0 and type(term) is Negation
            return start * RULE_COUNT + (RESTATE if is_subtracted and move == NEGATE else move)
    for move in whole.moves:
        if move % RULE_COUNT in (IDENTITY, FOLD, FACTOR):
            return move
    if whole.gap:
        return nearing_move(whole)
    return next(move for move in whole.moves if move % RULE_COUNT == ASSOCIATE)


def _balancing(equation: Equation) -> int:
    left, right = equation.left, equation.right
    if left.keys <= CONSTANT and right.keys > CONSTANT:
        return left.size * RULE_COUNT + COMMUTE
    slopes = [
        sum(term.coefficient for term in terms_of(side) if type(term) is Term and term.powers)
        for side in (left, right)
    ]
    if not any(slopes):
        outcome = "holds for every value" if left.value == right.value else "has no solution"
        raise BadInput(f"the equation {outcome}: it comes to {equation.text}")
    for term, start in zip(terms_of(right), starts_of(right), strict=True):
        if term.keys > CONSTANT:
            return (left.size + 1 + start) * RULE_COUNT + SUBTRACT
    for term, start in zip(terms_of(left), starts_of(left), strict=True):
        if term.keys == CONSTANT:
            return start * RULE_COUNT + SUBTRACT
    return ISOLATE


def like_pairs(node: Node) -> list[tuple[int, int]]:
    """The place of each term that has a like one before it, after the place of the nearest such."""
    latest: dict[int, int] = {}
    pairs = []
    for index, term in enumerate(terms_of(node)):
        if term.keys in latest:
            pairs.append((latest[term.keys], index))
        latest[term.keys] = index
    return pairs


def _leftwards(node: Node, index: int) -> int:
    return (starts_of(node)[index] - 1) * RULE_COUNT + COMMUTE


def nearing_move(node: Node) -> int:
    """Brings the closest like terms closer."""
    _, later = min(like_pairs(node), key=lambda pair: pair[1] - pair[0])
    return _leftwards(node, later)


def grouping_move(node: Node) -> int:
    """Brings a stray term towards the leftmost group that lacks one."""
    _, later = min(pair for pair in like_pairs(node) if pair[1] - pair[0] > 1)
    return _leftwards(node, later)


def disturbing_move(node: Node) -> int:
    """Moves or combines a term that has a like one."""
    _, later = like_pairs(node)[0]
    between = starts_of(node)[later] - 1
    return next(move for move in node.moves if move // RULE_COUNT == between)
