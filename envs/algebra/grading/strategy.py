"""Choose the next move towards each goal without searching. The resulting direct route sets par."""

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine import rules
from truegym.envs.algebra.engine.monomials import CONSTANT
from truegym.envs.algebra.engine.nodes import (
    Binary,
    Equation,
    Negation,
    Node,
    Sum,
    Term,
    get_starts,
    get_terms,
)
from truegym.envs.algebra.engine.rules import RULE_COUNT

_COMBINING_RULES = (rules.IDENTITY, rules.FOLD, rules.FACTOR)


def choose_simplifying_move(node: Node) -> int:
    """Simplify innermost first. Once a node's parts are simplified, some rule always applies to it."""
    if type(node) is Sum:
        return _choose_in_sum(node)
    if type(node) is Negation:
        return RULE_COUNT + choose_simplifying_move(node.operand) if node.operand.work else rules.NEGATE
    assert isinstance(node, Binary)
    left, right = node.left, node.right
    own = left.size * RULE_COUNT
    if own + rules.IDENTITY in node.moves:
        return own + rules.IDENTITY
    if left.work:
        return choose_simplifying_move(left)
    if right.work:
        return own + RULE_COUNT + choose_simplifying_move(right)
    if type(node) is Equation:
        return _choose_in_equation(node)
    return next(move for move in node.moves if own <= move < own + RULE_COUNT and move != own + rules.COMMUTE)


def _choose_in_sum(whole: Sum) -> int:
    for term, start in zip(whole.terms, whole.starts, strict=True):
        if term.work:
            move, is_subtracted = choose_simplifying_move(term), start > 0 and type(term) is Negation
            return start * RULE_COUNT + (rules.RESTATE if is_subtracted and move == rules.NEGATE else move)
    for move in whole.moves:
        if move % RULE_COUNT in _COMBINING_RULES:
            return move
    if whole.total_gap:
        return choose_gathering_move(whole)
    return next(move for move in whole.moves if move % RULE_COUNT == rules.ASSOCIATE)


def _choose_in_equation(equation: Equation) -> int:
    left, right = equation.left, equation.right
    if left.keys <= CONSTANT and right.keys > CONSTANT:
        return left.size * RULE_COUNT + rules.COMMUTE
    slopes = [
        sum(term.coefficient for term in get_terms(side) if type(term) is Term and term.powers)
        for side in (left, right)
    ]
    if not any(slopes):
        outcome = "holds for every value" if left.value == right.value else "has no solution"
        raise BadInput(f"the equation {outcome}: it simplifies to {equation.text}")
    for term, start in zip(get_terms(right), get_starts(right), strict=True):
        if term.keys > CONSTANT:
            return (left.size + 1 + start) * RULE_COUNT + rules.SUBTRACT
    for term, start in zip(get_terms(left), get_starts(left), strict=True):
        if term.keys == CONSTANT:
            return start * RULE_COUNT + rules.SUBTRACT
    return rules.ISOLATE


def find_like_pairs(node: Node) -> list[tuple[int, int]]:
    """For each term that follows a like term, the index of the nearest such term and its own index."""
    latest: dict[int, int] = {}
    pairs = []
    for index, term in enumerate(get_terms(node)):
        if term.keys in latest:
            pairs.append((latest[term.keys], index))
        latest[term.keys] = index
    return pairs


def _move_left(node: Node, index: int) -> int:
    return (get_starts(node)[index] - 1) * RULE_COUNT + rules.COMMUTE


def choose_gathering_move(node: Node) -> int:
    """Bring the closest pair of like terms closer."""
    _, later = min(find_like_pairs(node), key=lambda pair: pair[1] - pair[0])
    return _move_left(node, later)


def choose_grouping_move(node: Node) -> int:
    """Move a term towards the leftmost group of like terms that is still incomplete."""
    _, later = min(pair for pair in find_like_pairs(node) if pair[1] - pair[0] > 1)
    return _move_left(node, later)


def choose_like_term_move(node: Node) -> int:
    """Move or combine a term that has a like term."""
    _, later = find_like_pairs(node)[0]
    between = get_starts(node)[later] - 1
    return next(move for move in node.moves if move // RULE_COUNT == between)
