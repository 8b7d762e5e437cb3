"""Apply a move, rebuilding only the path from the root to its node."""

from bisect import bisect_right
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from truegym.envs.algebra.engine import rules
from truegym.envs.algebra.engine.monomials import multiply_powers, raise_powers
from truegym.envs.algebra.engine.nodes import (
    Binary,
    Equation,
    Negation,
    Node,
    Power,
    Product,
    Quotient,
    Sum,
    Term,
    get_starts,
    get_terms,
    is_number,
)
from truegym.envs.algebra.engine.rules import MAX_NODES, RULE_COUNT
from truegym.envs.algebra.engine.table import Table

# Factoring, and a move on both sides of an equation, add at most this many nodes beyond `Node.growth`.
_MAX_EXTRA_GROWTH = 2
_NEVER_GROWING = frozenset({rules.FOLD, rules.MULTIPLY, rules.DIVIDE, rules.IDENTITY})


def list_legal_moves(table: Table, root: Node) -> list[int]:
    """The moves that apply and stay within `MAX_NODES`. The list may be shared, so don't change it."""
    if root.size + root.growth + _MAX_EXTRA_GROWTH <= MAX_NODES:
        return root.moves
    return [
        move
        for move in root.moves
        if move % RULE_COUNT in _NEVER_GROWING or apply(table, root, move).size <= MAX_NODES
    ]


def apply(table: Table, root: Node, move: int) -> Node:
    """The expression after `move`, which must be one of `root.moves`."""
    return _APPLY_IN[type(root)](table, root, move // RULE_COUNT, move % RULE_COUNT)


def _apply_in_sum(table: Table, whole: Sum, node: int, rule: int) -> Node:
    terms = whole.terms
    index = bisect_right(whole.starts, node) - 1
    term, inside = terms[index], node - whole.starts[index]
    if inside < term.size:
        return _splice(table, whole, index, index + 1, _APPLY_IN[type(term)](table, term, inside, rule))
    if rule == rules.COMMUTE:
        return table.swap_terms(whole, index)
    if rule == rules.ASSOCIATE:
        return table.make_sum(terms, tuple(span for span in whole.brackets if span[0] != index + 1))
    return _splice(table, whole, index, index + 2, _COMBINE[rule](table, term, terms[index + 1]))


def _splice(table: Table, whole: Sum, start: int, end: int, part: Node) -> Node:
    """Replace a slice of the terms with `part`, dropping any brackets that start or end inside it."""
    middle = get_terms(part)
    terms = whole.terms[:start] + middle + whole.terms[end:]
    if not whole.brackets:
        return table.make_sum(terms)
    shift = len(terms) - len(whole.terms)
    moved = [
        (low + shift if low >= end else low, high + shift if high >= end else high)
        for low, high in whole.brackets
        if not (start < low < end or start < high < end)
    ]
    return table.make_sum(terms, tuple((low, high) for low, high in moved if high - low > 1))


def _join_sums(table: Table, parts: list[Node]) -> Node:
    return table.make_sum(tuple([term for part in parts for term in get_terms(part)]))


def _factor(table: Table, left: Term, right: Term) -> Node:
    coefficients = table.make_sum((table.make_term(left.coefficient), table.make_term(right.coefficient)))
    return table.make_product(coefficients, table.make_term(1, left.powers))


def _apply_in_negation(table: Table, whole: Negation, node: int, rule: int) -> Node:
    operand = whole.operand
    if node:
        return table.make_negative(_APPLY_IN[type(operand)](table, operand, node - 1, rule))
    return _join_sums(table, [_negate(table, term) for term in get_terms(operand)])


def _negate(table: Table, term: Node) -> Node:
    if type(term) is Term:
        return table.make_term(-term.coefficient, term.powers)
    if type(term) is Negation:
        return term.operand
    if type(term) is Product or type(term) is Quotient:
        return _REBUILD[type(term)](table, _negate(table, term.left), term.right)
    return table.make_negative(term)


def _apply_in_binary(table: Table, whole: Binary, node: int, rule: int) -> Node:
    left, right = whole.left, whole.right
    if node == left.size:
        return _AT_OPERATOR[type(whole), rule](table, left, right)
    if node < left.size:
        left = _APPLY_IN[type(left)](table, left, node, rule)
    else:
        right = _APPLY_IN[type(right)](table, right, node - left.size - 1, rule)
    return _REBUILD[type(whole)](table, left, right)


def _multiply_terms(table: Table, left: Term | Product, right: Term) -> Node:
    if isinstance(left, Product):
        assert type(left.right) is Term
        return table.make_product(left.left, _multiply_terms(table, left.right, right))
    return table.make_term(left.coefficient * right.coefficient, multiply_powers(left.powers, right.powers))


def _swap_factors(table: Table, left: Node, right: Node) -> Node:
    if type(left) is Product:
        return table.make_product(table.make_product(left.left, right), left.right)
    return table.make_product(right, left)


def _regroup_factors(table: Table, left: Node, right: Product) -> Node:
    return table.make_product(table.make_product(left, right.left), right.right)


def _drop_identity(table: Table, left: Node, right: Node) -> Node:
    return left if is_number(left, 0) or is_number(right, 1) else right


def _multiply(table: Table, left: Node, right: Node) -> Node:
    if is_number(left, 1) or is_number(right, 1):
        return _drop_identity(table, left, right)
    return table.make_product(left, right)


def _distribute(table: Table, left: Node, right: Node) -> Node:
    """Of two sums, split the one with fewer terms, which takes fewer moves and nodes overall."""
    if type(left) is Sum and (type(right) is not Sum or len(left.terms) <= len(right.terms)):
        parts = [_multiply(table, term, right) for term in left.terms]
    else:
        parts = [_multiply(table, left, term) for term in get_terms(right)]
    return _join_sums(table, parts)


def _divide(table: Table, left: Term, right: Term) -> Node:
    return table.make_term(Fraction(left.coefficient) / right.coefficient, left.powers)


def _divide_each(table: Table, left: Sum, right: Node) -> Node:
    return table.make_sum(tuple(table.make_quotient(term, right) for term in left.terms))


def _apply_power(table: Table, base: Node, exponent: Term) -> Node:
    times = int(exponent.coefficient)
    if type(base) is Term:
        return table.make_term(Fraction(base.coefficient) ** times, raise_powers(base.powers, times))
    if type(base) is Product:
        left, right = table.make_power(base.left, exponent), table.make_power(base.right, exponent)
        return table.make_product(left, right)
    lower = base if times == 2 else table.make_power(base, table.make_term(times - 1))
    return table.make_product(lower, base)


def _apply_in_equation(table: Table, whole: Equation, node: int, rule: int) -> Node:
    if rule not in _ON_BOTH_SIDES:
        return _apply_in_binary(table, whole, node, rule)
    if node < whole.left.size:
        return table.make_equation(*_ON_BOTH_SIDES[rule](table, whole.left, whole.right, node))
    right, left = _ON_BOTH_SIDES[rule](table, whole.right, whole.left, node - whole.left.size - 1)
    return table.make_equation(left, right)


def _subtract(table: Table, side: Node, other: Node, node: int) -> tuple[Node, Node]:
    terms, index = get_terms(side), get_starts(side).index(node)
    kept = () if is_number(other, 0) else get_terms(other)
    remaining = table.make_sum(terms[:index] + terms[index + 1 :])
    return remaining, table.make_sum((*kept, _negate(table, terms[index])))


def _isolate(table: Table, side: Term, other: Node, node: int) -> tuple[Node, Node]:
    variable = table.make_term(1, side.powers)
    if type(side.coefficient) is int:
        return variable, table.make_quotient(other, table.make_term(side.coefficient))
    return variable, table.make_product(other, table.make_term(Fraction(1) / side.coefficient))


# A legal move guarantees the types of its operands, but these tables can't express that.
_Rewrite = Callable[[Table, Any, Any], Node]

_APPLY_IN: dict[type[Node], Callable[[Table, Any, int, int], Node]] = {
    Sum: _apply_in_sum,
    Negation: _apply_in_negation,
    Product: _apply_in_binary,
    Quotient: _apply_in_binary,
    Power: _apply_in_binary,
    Equation: _apply_in_equation,
}
_REBUILD: dict[type[Node], _Rewrite] = {
    Product: Table.make_product,
    Quotient: Table.make_quotient,
    Power: Table.make_power,
    Equation: Table.make_equation,
}
_COMBINE: dict[int, _Rewrite] = {
    rules.FOLD: lambda table, left, right: table.make_term(left.coefficient + right.coefficient),
    rules.FACTOR: _factor,
    rules.IDENTITY: lambda table, left, right: right if is_number(left, 0) else left,
}
_AT_OPERATOR: dict[tuple[type[Node], int], _Rewrite] = {
    (Product, rules.FOLD): _multiply_terms,
    (Product, rules.MULTIPLY): _multiply_terms,
    (Product, rules.DISTRIBUTE): _distribute,
    (Product, rules.IDENTITY): _drop_identity,
    (Product, rules.COMMUTE): _swap_factors,
    (Product, rules.ASSOCIATE): _regroup_factors,
    (Quotient, rules.DIVIDE): _divide,
    (Quotient, rules.DISTRIBUTE): _divide_each,
    (Quotient, rules.IDENTITY): lambda table, left, right: left,
    (Power, rules.FOLD): _apply_power,
    (Power, rules.POWER): _apply_power,
    (Power, rules.IDENTITY): lambda table, base, exponent: base if exponent.value else table.make_term(1),
    (Equation, rules.COMMUTE): lambda table, left, right: table.make_equation(right, left),
}
_ON_BOTH_SIDES: dict[int, Callable[[Table, Any, Node, int], tuple[Node, Node]]] = {
    rules.SUBTRACT: _subtract,
    rules.ISOLATE: _isolate,
}
