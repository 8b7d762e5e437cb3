"""Build nodes for the parser, rejecting anything that is not a polynomial or could grow too large.

The bounds hold for every expression that moves can lead to, so no move has to check a number's size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from truegym.envs.algebra.engine.monomials import CONSTANT
from truegym.envs.algebra.engine.nodes import Node, Rational
from truegym.envs.algebra.engine.rules import MAX_NODES
from truegym.envs.algebra.engine.table import Table
from truegym.envs.algebra.engine.tokens import MAX_DIGITS, make_error

MAX_DEGREE = 1000
MAX_TERMS = MAX_NODES // 2
# The total over all partial products of an expression. Each one alone is within `MAX_TERMS`.
MAX_MONOMIALS = 4096
_TOO_LARGE = 10**MAX_DIGITS
_TOO_MANY_TERMS = f"this expands to too many terms; the limit is {MAX_TERMS}"


# The parser creates these for every token, and a frozen class or a named tuple would be slower.
@dataclass(slots=True)
class Bound:
    """An expression's expansion if no terms cancel. 0 counts as 1, since moves can regroup its factors."""

    keys: int
    degree: int
    # The coefficients share this denominator, and their absolute values add up to at most this fraction.
    numerator: int
    denominator: int


@dataclass(slots=True)
class Bounded:
    node: Node
    bound: Bound


class Builder:
    """A `Table`'s constructors, with checks. `at` is the position that an error message names."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._monomials_before = len(table.monomials)

    def make_number(self, value: Rational, at: int) -> Bounded:
        return Bounded(self._table.make_term(value), _check_bound(_to_bound(value), at))

    def make_variable(self, name: str) -> Bounded:
        term = self._table.make_term(1, ((name, 1),))
        return Bounded(term, Bound(term.keys, 1, 1, 1))

    def make_negative(self, operand: Bounded, at: int) -> Bounded:
        return _attach_bound(self._table.make_negative(operand.node), operand.bound, at)

    def make_sum(self, parts: Sequence[Bounded], at: int) -> Bounded:
        bound = _add_bounds([part.bound for part in parts], at)
        return _attach_bound(self._table.make_nested_sum([part.node for part in parts]), bound, at)

    def make_product(self, left: Bounded, right: Bounded, at: int) -> Bounded:
        bound = self._multiply_bounds(left.bound, right.bound, at)
        return _attach_bound(self._table.make_product(left.node, right.node), bound, at)

    def make_quotient(self, left: Bounded, right: Bounded, at: int) -> Bounded:
        bound = self._multiply_bounds(left.bound, _to_bound(_invert(right.node, at)), at)
        return _attach_bound(self._table.make_quotient(left.node, right.node), bound, at)

    def make_power(self, base: Bounded, exponent: Bounded, at: int) -> Bounded:
        times = exponent.node.value
        if times is None:
            raise make_error(at, "a variable in an exponent is unsupported: use only polynomials")
        if not isinstance(times, int):
            raise make_error(at, "a fractional exponent is unsupported: use only polynomials")
        if abs(times) > MAX_DEGREE:
            raise make_error(at, f"the exponent is too large; the limit is {MAX_DEGREE}")
        bound = self._raise_bound(base.bound, abs(times), at)
        if times < 0:
            bound = self._raise_bound(_to_bound(_invert(base.node, at)), -times, at)
        return _attach_bound(self._table.make_power(base.node, exponent.node), bound, at)

    def make_equation(self, left: Bounded, right: Bounded, at: int) -> Bounded:
        bound = _add_bounds([left.bound, right.bound], at)
        if bound.degree > 1:
            raise make_error(at, f"only linear equations are supported, but this has degree {bound.degree}")
        unknowns = (bound.keys & ~CONSTANT).bit_count()
        if unknowns != 1:
            raise make_error(at, f"an equation needs exactly one variable, and this one has {unknowns}")
        return _attach_bound(self._table.make_equation(left.node, right.node), bound, at)

    def _multiply_bounds(self, left: Bound, right: Bound, at: int) -> Bound:
        # A product of m and n monomials has at least m + n - 1.
        if left.keys.bit_count() + right.keys.bit_count() - 1 > MAX_TERMS:
            raise make_error(at, _TOO_MANY_TERMS)
        monomials = self._table.monomials
        keys = monomials.multiply(left.keys, right.keys)
        if len(monomials) - self._monomials_before > MAX_MONOMIALS:
            raise make_error(at, f"its products have too many unlike terms; the limit is {MAX_MONOMIALS:,}")
        numerator, denominator = left.numerator * right.numerator, left.denominator * right.denominator
        return _check_bound(Bound(keys, left.degree + right.degree, numerator, denominator), at)

    def _raise_bound(self, base: Bound, times: int, at: int) -> Bound:
        if base.keys.bit_count() == 1:
            keys = self._table.monomials.raise_to(base.keys, times)
            bound = Bound(keys, base.degree * times, base.numerator**times, base.denominator**times)
            return _check_bound(bound, at)
        if times >= MAX_TERMS:
            raise make_error(at, _TOO_MANY_TERMS)
        bound = _to_bound(1)
        for _ in range(times):
            bound = self._multiply_bounds(bound, base, at)
        return bound


def _to_bound(value: Rational) -> Bound:
    return Bound(CONSTANT, 0, abs(value.numerator) or 1, value.denominator)


def _invert(divisor: Node, at: int) -> Fraction:
    if divisor.value is None:
        raise make_error(at, "dividing by a variable is unsupported: use only polynomials")
    if divisor.value == 0:
        raise make_error(at, "division by zero")
    return 1 / Fraction(divisor.value)


def _add_bounds(bounds: Sequence[Bound], at: int) -> Bound:
    denominator = lcm(*(bound.denominator for bound in bounds))
    keys = numerator = 0
    for bound in bounds:
        keys |= bound.keys
        numerator += bound.numerator * (denominator // bound.denominator)
    return _check_bound(Bound(keys, max(bound.degree for bound in bounds), numerator, denominator), at)


def _check_bound(bound: Bound, at: int) -> Bound:
    if bound.degree > MAX_DEGREE:
        raise make_error(at, f"the degree is too large; the limit is {MAX_DEGREE}")
    if bound.numerator >= _TOO_LARGE or bound.denominator >= _TOO_LARGE:
        raise make_error(at, f"the numbers would grow too large; the limit is {MAX_DIGITS} digits")
    if bound.keys.bit_count() > MAX_TERMS:
        raise make_error(at, _TOO_MANY_TERMS)
    return bound


def check_size(size: int, at: int) -> None:
    if size > MAX_NODES:
        reason = f"the expression is too long; the limit is {MAX_NODES} nodes (terms and operators)"
        raise make_error(at, reason)


def _attach_bound(node: Node, bound: Bound, at: int) -> Bounded:
    check_size(node.size, at)
    return Bounded(node, bound)
