"""Carries out a move, rebuilding only the path from the root to its node."""

from bisect import bisect_right
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from truegym.envs.algebra.engine.monomials import multiplied, raised
from truegym.envs.algebra.engine.nodes import (
    Binary,
    Negation,
    Node,
    Power,
    Product,
    Quotient,
    Term,
    is_number,
)
from truegym.envs.algebra.engine.rules import (
    ASSOCIATE,
    COMMUTE,
    DISTRIBUTE,
    DIVIDE,
    FACTOR,
    FOLD,
    IDENTITY,
    ISOLATE,
    MAX_NODES,
    MULTIPLY,
    POWER,
    RULE_COUNT,
    SUBTRACT,
)
from truegym.envs.algebra.engine.sums import Equation, Sum, starts_of, terms_of
from truegym.envs.algebra.engine.table import Table

# Factoring and the balanced moves add this many nodes at most, which `Node.growth` leaves out.
_SMALL_GROWTH = 2
_NEVER_GROWING = frozenset({FOLD, MULTIPLY, DIVIDE, IDENTITY})


def legal_moves(table: Table, root: Node) -> list[int]:
    """The actions that apply, less those that would pass the limit on nodes. Don't change the list."""
    if root.size + root.growth + _SMALL_GROWTH <= MAX_NODES:
        return root.moves
    return [
        move
        for move in root.moves
        if move % RULE_COUNT in _NEVER_GROWING or apply(table, root, move).size <= MAX_NODES
    ]


def apply(table: Table, root: Node, action: int) -> Node:
    """The expression after `action`, which must be one of `root.moves`."""
    return _INSIDE[type(root)](table, root, action // RULE_COUNT, action % RULE_COUNT)


def _in_sum(table: Table, whole: Sum, node: int, rule: int) -> Node:
    terms = whole.terms
    index = bisect_right(whole.starts, node) - 1
    term, inside = terms[index], node - whole.starts[index]
    if inside < term.size:
        return _spliced(table, whole, index, index + 1, _INSIDE[type(term)](table, term, inside, rule))
    if rule == COMMUTE:
        return table.swapped(whole, index)
    if rule == ASSOCIATE:
        return table.sum(terms, tuple(span for span in whole.brackets if span[0] != index + 1))
    return _spliced(table, whole, index, index + 2, _COMBINE[rule](table, term, terms[index + 1]))


def _spliced(table: Table, whole: Sum, start: int, end: int, part: Node) -> Node:
    """`whole` with `part` for a run of its terms. Brackets that cut through the run go."""
    middle = terms_of(part)
    terms = whole.terms[:start] + middle + whole.terms[end:]
    if not whole.brackets:
        return table.sum(terms)
    shift = len(terms) - len(whole.terms)
    moved = [
        (low + shift if low >= end else low, high + shift if high >= end else high)
        for low, high in whole.brackets
        if not (start < low < end or start < high < end)
    ]
    return table.sum(terms, tuple((low, high) for low, high in moved if high - low > 1))


def _factored(table: Table, left: Term, right: Term) -> Node:
    coefficients = table.sum((table.term(left.coefficient), table.term(right.coefficient)))
    return table.product(coefficients, table.term(1, left.powers))


def _in_negation(table: Table, whole: Negation, node: int, rule: int) -> Node:
    operand = whole.operand
    if node:
        return table.negative(_INSIDE[type(operand)](table, operand, node - 1, rule))
    return table.sum(tuple(piece for term in terms_of(operand) for piece in terms_of(_opposite(table, term))))


def _opposite(table: Table, term: Node) -> Node:
    if type(term) is Term:
        return table.term(-term.coefficient, term.powers)
    if type(term) is Negation:
        return term.operand
    if type(term) is Product or type(term) is Quotient:
        return _REBUILD[type(term)](table, _opposite(table, term.left), term.right)
    return table.negative(term)


def _in_binary(table: Table, whole: Binary, node: int, rule: int) -> Node:
    left, right = whole.left, whole.right
    if node == left.size:
        return _AT_OPERATOR[type(whole), rule](table, left, right)
    if node < left.size:
        left = _INSIDE[type(left)](table, left, node, rule)
    else:
        right = _INSIDE[type(right)](table, right, node - left.size - 1, rule)
    return _REBUILD[type(whole)](table, left, right)


def _multiplied(table: Table, left: Term | Product, right: Term) -> Node:
    if isinstance(left, Product):
        assert type(left.right) is Term
        return table.product(left.left, _multiplied(table, left.right, right))
    return table.term(left.coefficient * right.coefficient, multiplied(left.powers, right.powers))


def _swapped(table: Table, left: Node, right: Node) -> Node:
    if type(left) is Product:
        return table.product(table.product(left.left, right), left.right)
    return table.product(right, left)


def _without_unit(table: Table, left: Node, right: Node) -> Node:
    if is_number(left, 0) or is_number(right, 1):
        return left
    return right


def _times(table: Table, left: Node, right: Node) -> Node:
    if is_number(left, 1) or is_number(right, 1):
        return _without_unit(table, left, right)
    return table.product(left, right)


def _distributed(table: Table, left: Node, right: Node) -> Node:
    """Splits the sum with fewer terms, which takes fewer moves and nodes in the end."""
    if type(left) is Sum and (type(right) is not Sum or len(left.terms) <= len(right.terms)):
        parts = [_times(table, term, right) for term in left.terms]
    else:
        parts = [_times(table, left, term) for term in terms_of(right)]
    return table.sum(tuple(term for part in parts for term in terms_of(part)))


def _divided(table: Table, left: Term, right: Term) -> Node:
    return table.term(Fraction(left.coefficient) / right.coefficient, left.powers)


def _each_divided(table: Table, left: Sum, right: Node) -> Node:
    return table.sum(tuple(table.quotient(term, right) for term in left.terms))


def _raised(table: Table, base: Node, exponent: Term) -> Node:
    times = int(exponent.coefficient)
    if type(base) is Term:
        return table.term(Fraction(base.coefficient) ** times, raised(base.powers, times))
    if type(base) is Product:
        return table.product(table.power(base.left, exponent), table.power(base.right, exponent))
    return table.product(base if times == 2 else table.power(base, table.term(times - 1)), base)


def _in_equation(table: Table, whole: Equation, node: int, rule: int) -> Node:
    if rule not in _BALANCED:
        return _in_binary(table, whole, node, rule)
    if node < whole.left.size:
        return table.equation(*_BALANCED[rule](table, whole.left, whole.right, node))
    right, left = _BALANCED[rule](table, whole.right, whole.left, node - whole.left.size - 1)
    return table.equation(left, right)


def _subtracted(table: Table, side: Node, other: Node, node: int) -> tuple[Node, Node]:
    terms, index = terms_of(side), starts_of(side).index(node)
    kept = () if is_number(other, 0) else terms_of(other)
    return table.sum(terms[:index] + terms[index + 1 :]), table.sum((*kept, _opposite(table, terms[index])))


def _isolated(table: Table, side: Term, other: Node, node: int) -> tuple[Node, Node]:
    variable = table.term(1, side.powers)
    if type(side.coefficient) is int:
        return variable, table.quotient(other, table.term(side.coefficient))
    return variable, table.product(other, table.term(Fraction(1) / side.coefficient))


# A move's legality fixes the types of its operands, which these tables can't express.
_Rewrite = Callable[[Table, Any, Any], Node]

_INSIDE: dict[type[Node], Callable[[Table, Any, int, int], Node]] = {
    Sum: _in_sum,
    Negation: _in_negation,
    Product: _in_binary,
    Quotient: _in_binary,
    Power: _in_binary,
    Equation: _in_equation,
}
_REBUILD: dict[type[Node], _Rewrite] = {
    Product: Table.product,
    Quotient: Table.quotient,
    Power: Table.power,
    Equation: Table.equation,
}
_COMBINE: dict[int, _Rewrite] = {
    FOLD: lambda table, left, right: table.term(left.coefficient + right.coefficient),
    FACTOR: _factored,
    IDENTITY: lambda table, left, right: right if is_number(left, 0) else left,
}
_AT_OPERATOR: dict[tuple[type[Node], int], _Rewrite] = {
    (Product, FOLD): _multiplied,
    (Product, MULTIPLY): _multiplied,
    (Product, DISTRIBUTE): _distributed,
    (Product, IDENTITY): _without_unit,
    (Product, COMMUTE): _swapped,
    (Product, ASSOCIATE): lambda table, left, right: table.product(
        table.product(left, right.left), right.right
    ),
    (Quotient, DIVIDE): _divided,
    (Quotient, DISTRIBUTE): _each_divided,
    (Quotient, IDENTITY): lambda table, left, right: left,
    (Power, FOLD): _raised,
    (Power, POWER): _raised,
    (Power, IDENTITY): lambda table, base, exponent: base if exponent.value else table.term(1),
    (Equation, COMMUTE): lambda table, left, right: table.equation(right, left),
}
_BALANCED: dict[int, Callable[[Table, Any, Node, int], tuple[Node, Node]]] = {
    SUBTRACT: _subtracted,
    ISOLATE: _isolated,
}
