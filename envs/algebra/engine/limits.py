"""Builds what the parser reads, refusing first whatever is no polynomial or would grow too large.

The bounds hold for every expression that moves can lead to, so no move has to check a number's size.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from truegym.envs.algebra.engine.monomials import CONSTANT
from truegym.envs.algebra.engine.nodes import Node, Rational
from truegym.envs.algebra.engine.rules import MAX_NODES
from truegym.envs.algebra.engine.table import Table
from truegym.envs.algebra.engine.tokens import MAX_DIGITS, refusal

MAX_DEGREE = 1000
MAX_TERMS = MAX_NODES // 2
# Over all the partial products of an expression, each of which is within `MAX_TERMS`.
MAX_MONOMIALS = 4096
_TOO_LARGE = 10**MAX_DIGITS
_NUMBERS_TOO_LARGE = f"the numbers would grow too large; the limit is {MAX_DIGITS} digits"
_TOO_MANY_TERMS = f"this expands to too many terms; the limit is {MAX_TERMS}"


class Bound(NamedTuple):
    """An expression's expansion if nothing cancelled, and 0 were 1: moves can take a factor away from a 0."""

    keys: int
    degree: int
    # The sizes of its coefficients add up to at most this fraction, whose denominator they all share.
    numerator: int
    denominator: int


class Piece(NamedTuple):
    node: Node
    bound: Bound


class Builder:
    """A `Table`'s constructors, checked. `at` is the position to blame."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._monomials_before = len(table.monomials)

    def number(self, value: Rational, at: int) -> Piece:
        return Piece(self._table.term(value), _checked(_constant(value), at))

    def variable(self, name: str) -> Piece:
        term = self._table.term(1, ((name, 1),))
        return Piece(term, Bound(term.keys, 1, 1, 1))

    def negative(self, operand: Piece, at: int) -> Piece:
        return _piece(self._table.negative(operand.node), operand.bound, at)

    def sum(self, parts: Sequence[Piece], at: int) -> Piece:
        bound = _added([part.bound for part in parts], at)
        return _piece(self._table.nested_sum([part.node for part in parts]), bound, at)

    def product(self, left: Piece, right: Piece, at: int) -> Piece:
        bound = self._multiplied(left.bound, right.bound, at)
        return _piece(self._table.product(left.node, right.node), bound, at)

    def quotient(self, left: Piece, right: Piece, at: int) -> Piece:
        bound = self._multiplied(left.bound, _constant(_reciprocal(right.node, at)), at)
        return _piece(self._table.quotient(left.node, right.node), bound, at)

    def power(self, base: Piece, exponent: Piece, at: int) -> Piece:
        times = exponent.node.value
        if times is None:
            raise refusal(at, "a variable in an exponent is unsupported: that is no polynomial")
        if not isinstance(times, int):
            raise refusal(at, "a fractional exponent is unsupported: that is no polynomial")
        if abs(times) > MAX_DEGREE:
            raise refusal(at, f"the exponent is too large; the limit is {MAX_DEGREE}")
        bound = self._raised(base.bound, abs(times), at)
        if times < 0:
            bound = self._raised(_constant(_reciprocal(base.node, at)), -times, at)
        return _piece(self._table.power(base.node, exponent.node), bound, at)

    def equation(self, left: Piece, right: Piece, at: int) -> Piece:
        bound = _added([left.bound, right.bound], at)
        if bound.degree > 1:
            raise refusal(at, f"only linear equations are supported, and this one has degree {bound.degree}")
        unknowns = (bound.keys & ~CONSTANT).bit_count()
        if unknowns != 1:
            raise refusal(at, f"an equation needs exactly one variable, and this one has {unknowns}")
        return _piece(self._table.equation(left.node, right.node), bound, at)

    def _multiplied(self, left: Bound, right: Bound, at: int) -> Bound:
        # A product of m and n monomials has at least m + n - 1.
        if left.keys.bit_count() + right.keys.bit_count() - 1 > MAX_TERMS:
            raise refusal(at, _TOO_MANY_TERMS)
        monomials = self._table.monomials
        keys = monomials.product(left.keys, right.keys)
        if len(monomials) - self._monomials_before > MAX_MONOMIALS:
            raise refusal(at, f"its products have too many unlike terms; the limit is {MAX_MONOMIALS:,}")
        numerator, denominator = left.numerator * right.numerator, left.denominator * right.denominator
        return _checked(Bound(keys, left.degree + right.degree, numerator, denominator), at)

    def _raised(self, base: Bound, times: int, at: int) -> Bound:
        if base.keys.bit_count() == 1:
            keys = self._table.monomials.power(base.keys, times)
            return _checked(
                Bound(keys, base.degree * times, base.numerator**times, base.denominator**times), at
            )
        if times >= MAX_TERMS:
            raise refusal(at, _TOO_MANY_TERMS)
        bound = _constant(1)
        for _ in range(times):
            bound = self._multiplied(bound, base, at)
        return bound


def _constant(value: Rational) -> Bound:
    return Bound(CONSTANT, 0, abs(value.numerator) or 1, value.denominator)


def _reciprocal(divisor: Node, at: int) -> Fraction:
    if divisor.value is None:
        raise refusal(at, "dividing by a variable is unsupported: that is no polynomial")
    if divisor.value == 0:
        raise refusal(at, "division by zero")
    return 1 / Fraction(divisor.value)


def _added(bounds: Sequence[Bound], at: int) -> Bound:
    denominator = lcm(*(bound.denominator for bound in bounds))
    numerator = sum(bound.numerator * (denominator // bound.denominator) for bound in bounds)
    keys = 0
    for bound in bounds:
        keys |= bound.keys
    return _checked(Bound(keys, max(bound.degree for bound in bounds), numerator, denominator), at)


def _checked(bound: Bound, at: int) -> Bound:
    if bound.degree > MAX_DEGREE:
        raise refusal(at, f"the degree is too large; the limit is {MAX_DEGREE}")
    if bound.numerator >= _TOO_LARGE or bound.denominator >= _TOO_LARGE:
        raise refusal(at, _NUMBERS_TOO_LARGE)
    if bound.keys.bit_count() > MAX_TERMS:
        raise refusal(at, _TOO_MANY_TERMS)
    return bound


def check_size(size: int, at: int) -> None:
    if size > MAX_NODES:
        raise refusal(at, f"the expression is too long; the limit is {MAX_NODES} nodes (terms and operators)")


def _piece(node: Node, bound: Bound, at: int) -> Piece:
    check_size(node.size, at)
    return Piece(node, bound)
