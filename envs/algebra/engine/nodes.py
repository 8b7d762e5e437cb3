"""Expressions as immutable nodes, each of which knows its text, its legal moves and the work left in it.

Nodes are numbered from 0 in reading order. A whole term such as -3x^2/4 is one node; so is each operator.
Only a `Table` makes them.
"""

from __future__ import annotations

from fractions import Fraction

from truegym.envs.algebra.engine.monomials import CONSTANT, Monomials, Powers
from truegym.envs.algebra.engine.rules import (
    ASSOCIATE,
    COMMUTE,
    DISTRIBUTE,
    DIVIDE,
    FOLD,
    IDENTITY,
    MULTIPLY,
    NEGATE,
    POWER,
    RULE_COUNT,
)

# An `int` wherever it is whole, which is far quicker than a `Fraction`.
Rational = int | Fraction

# `work` counts moves, weighted so that some legal move always lowers it. A stray 0 or 1 counts for
# little, or combining 2x - x would look like no gain.
TIDYING = 0.25
# Factoring and folding a pair of like terms, and the most that bringing them together can count for.
COMBINING = 2
GATHERING = 6


def exact(value: Rational) -> Rational:
    return value.numerator if value.denominator == 1 else value


class Node:
    __slots__ = ("features", "growth", "keys", "moves", "size", "tail", "text", "value", "work")

    size: int
    # Legal actions, sorted and numbered as if this node were the whole expression.
    moves: list[int]
    # The monomials that it expands to, less those that plainly vanish.
    keys: int
    # Zero exactly when it is simplified.
    work: float
    # At least as many nodes as distributing, or another move that copies, can add.
    growth: int
    # None if it has a variable.
    value: Rational | None

    def __init__(self, text: str) -> None:
        self.text = text
        # How it reads as a later term of a sum.
        self.tail = f" - {text[1:]}" if text[0] == "-" else f" + {text}"
        # Filled in when a planner first observes it.
        self.features: bytes | None = None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r})"


class Term(Node):
    """A number, or a coefficient other than 0 times powers of distinct variables."""

    __slots__ = ("coefficient", "powers")

    def __init__(self, coefficient: Rational, powers: Powers, keys: int) -> None:
        # The `*` keeps x^2*y from being read as x^(2y), and l*n from being read as a logarithm.
        letters = "*".join([name if exponent == 1 else f"{name}^{exponent}" for name, exponent in powers])
        top, bottom = coefficient.numerator, coefficient.denominator
        digits = str(top)[:-1] if letters and abs(top) == 1 else str(top)
        super().__init__(f"{digits}{letters}" if bottom == 1 else f"{digits}{letters}/{bottom}")
        self.coefficient, self.powers, self.keys = coefficient, powers, keys
        self.size, self.moves, self.work, self.growth = 1, [], 0, 0
        self.value = None if powers else coefficient


def is_number(node: Node, value: int | None = None) -> bool:
    """Whether `node` is a plain number, or that very one."""
    return type(node) is Term and not node.powers and (value is None or node.coefficient == value)


def width(node: Node) -> int:
    """How many terms `node` has as it is written."""
    return len(node.terms) if isinstance(node, Chain) else 1


class Chain(Node):
    """What products need to know of a sum, which is built in `sums`."""

    __slots__ = ("terms",)

    terms: tuple[Node, ...]


class Negation(Node):
    __slots__ = ("operand",)

    def __init__(self, text: str, operand: Node) -> None:
        super().__init__(text)
        self.operand, self.keys, self.size = operand, operand.keys, operand.size + 1
        self.moves = [] if type(operand) is Power else [NEGATE]
        self.moves += [RULE_COUNT + move for move in operand.moves]
        self.work = operand.work + 1
        self.growth = max(operand.growth, width(operand))
        self.value = None if operand.value is None else -operand.value


class Binary(Node):
    __slots__ = ("left", "right")

    def _join(self, left: Node, right: Node, rules: list[int], work: float, growth: int = 0) -> None:
        self.left, self.right = left, right
        self.size = left.size + right.size + 1
        own = left.size * RULE_COUNT
        self.moves = moves = left.moves.copy()
        for rule in rules:
            moves.append(own + rule)
        for move in right.moves:
            moves.append(own + RULE_COUNT + move)
        self.work = left.work + right.work + work
        self.growth = max(left.growth, right.growth, growth)


def as_factor(node: Node) -> str:
    """`node` as it is written after `*`."""
    bare = type(node) is Power or (
        type(node) is Term
        and type(node.coefficient) is int
        and node.coefficient >= 0
        and len(node.powers) < 2
    )
    return node.text if bare else f"({node.text})"


def _expanding(left: int, right: int, product: int) -> int:
    """The work of multiplying out two simplified factors with these monomials, and collecting."""
    ones, others = left.bit_count(), right.bit_count()
    pairs = ones * others
    if pairs <= 1:
        return 1
    splits = 1 if min(ones, others) == 1 else 1 + min(ones, others)
    return splits + pairs + (pairs - product.bit_count()) * (COMBINING + GATHERING)


class Product(Binary):
    __slots__ = ("neighbour",)

    def __init__(self, text: str, left: Node, right: Node, monomials: Monomials) -> None:
        Node.__init__(self, text)
        # The factor just before the `*`, which rules reach through a chain of products.
        self.neighbour: Node = left.right if type(left) is Product else left
        self.keys = monomials.product(left.keys, right.keys)
        self.value = None if left.value is None or right.value is None else exact(left.value * right.value)
        work: float = _expanding(left.keys, right.keys, self.keys)
        rules, growth = [], 0
        if (left.value in (0, 1) and type(left) is Term) or (right.value in (0, 1) and type(right) is Term):
            rules.append(IDENTITY)
            work = TIDYING
        elif isinstance(left, Chain) or isinstance(right, Chain):
            rules.append(DISTRIBUTE)
            growth = max((width(left) - 1) * (right.size + 1), (width(right) - 1) * (left.size + 1))
            # Once (4 + 3) * x is folded, it is written 7x with no further move.
            if left.value is not None and type(right) is Term and right.coefficient == 1:
                work = TIDYING
        elif type(right) is Term and type(self.neighbour) is Term:
            rules.append(MULTIPLY if right.powers or self.neighbour.powers else FOLD)
        if self.neighbour.text != right.text:
            rules.append(COMMUTE)
        if type(right) is Product:
            rules.append(ASSOCIATE)
        self._join(left, right, rules, work, growth)


class Quotient(Binary):
    """The divisor has no variable, and is not 0."""

    __slots__ = ()

    def __init__(self, text: str, left: Node, right: Node) -> None:
        Node.__init__(self, text)
        assert right.value
        self.keys = left.keys
        self.value = None if left.value is None else exact(Fraction(left.value) / right.value)
        rules = []
        if is_number(right, 1):
            rules.append(IDENTITY)
        elif isinstance(left, Chain):
            rules.append(DISTRIBUTE)
        elif type(left) is Term and type(right) is Term:
            rules.append(DIVIDE)
        count = left.keys.bit_count()
        self._join(left, right, rules, 1 + count if count > 1 else 1, (width(left) - 1) * (right.size + 1))


class Power(Binary):
    """The exponent's value is a whole number, negative only over a constant other than 0."""

    __slots__ = ()

    def __init__(self, text: str, base: Node, exponent: Node, monomials: Monomials) -> None:
        Node.__init__(self, text)
        times = exponent.value
        assert type(times) is int
        self.value = None if base.value is None else exact(Fraction(base.value) ** times)
        work = 1
        if times == 0:
            self.keys = CONSTANT
        elif base.keys.bit_count() <= 1:
            self.keys = base.keys and monomials.power(base.keys, times)
        else:
            self.keys = base.keys
            for _ in range(times - 1):
                lower, self.keys = self.keys, monomials.product(self.keys, base.keys)
                work += 1 + _expanding(lower, base.keys, self.keys)
        self._join(base, exponent, _power_rules(base, exponent, times), work, base.size + 3)


def _power_rules(base: Node, exponent: Node, times: int) -> list[int]:
    if type(exponent) is not Term:
        return []
    if times in (0, 1):
        return [IDENTITY]
    if is_number(base):
        return [FOLD]
    return [POWER] if isinstance(base, Term | Product) or (isinstance(base, Chain) and times > 1) else []
