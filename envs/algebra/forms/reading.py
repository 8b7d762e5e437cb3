"""Read a problem and its target, with the parser that every algebra task uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from random import Random

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.limits import MAX_DEGREE
from truegym.envs.algebra.engine.nodes import Rational
from truegym.envs.algebra.engine.parser import Parser
from truegym.envs.algebra.engine.tokens import MAX_DIGITS, make_error
from truegym.envs.algebra.forms.expressions import (
    Bracket,
    Expression,
    Term,
    add_like_terms,
    enclose,
    make_expression,
    make_number,
    make_term,
    multiply,
)
from truegym.envs.algebra.forms.problem import MAX_CHARACTERS, MAX_NODES, FormProblem

_TOO_LARGE = 10**MAX_DIGITS
# It is larger than any denominator, so each has an inverse.
_PRIME = 2**521 - 1


def pose_form(text: str, target: str) -> FormProblem:
    """Parse a problem and its target. Raises `BadInput` unless they are equal polynomials."""
    start = parse_form(text)
    try:
        problem = FormProblem(start, parse_form(target))
    except BadInput as error:
        raise BadInput(f"in the target, {error}") from None
    if not problem.is_within_limits(start):
        raise BadInput(
            f"this and its target are too long; the limit is {MAX_NODES} nodes (terms and factors)"
        )
    if _evaluate(start.terms) != _evaluate(problem.target.terms):
        raise BadInput("the target is not equal to this, so no moves can lead there")
    return problem


def parse_form(text: str) -> Expression:
    return Parser(_Builder(), text).parse_all().node


def _evaluate(terms: Sequence[Term]) -> int:
    """The value at one random point, modulo a prime. Unlike multiplying out, this can't blow up."""
    total = 0
    for term in terms:
        values = [
            pow(
                _evaluate(one.terms) if isinstance(one, Bracket) else Random(one).randrange(_PRIME),
                n,
                _PRIME,
            )
            for one, n in term.powers.items()
        ]
        total += term.coefficient.numerator * pow(term.coefficient.denominator, -1, _PRIME) * prod(values)
    return total % _PRIME


@dataclass(frozen=True, slots=True)
class _Part:
    node: Expression

    @property
    def term(self) -> Term:
        return enclose(self.node.terms)


class _Builder:
    def make_number(self, value: Rational, at: int) -> _Part:
        return _check([make_number(value)], at)

    def make_variable(self, name: str) -> _Part:
        return _Part(make_expression([make_term(1, {name: 1})]))

    def make_negative(self, operand: _Part, at: int) -> _Part:
        return _check([operand.term.scale(-1)], at)

    def make_sum(self, parts: Sequence[_Part], at: int) -> _Part:
        return _check([part.term for part in parts], at)

    def make_product(self, left: _Part, right: _Part, at: int) -> _Part:
        return _check([multiply(left.term, right.term)], at)

    def make_quotient(self, left: _Part, right: _Part, at: int) -> _Part:
        divisor = right.term
        if divisor.powers:
            raise make_error(at, "dividing by a variable is unsupported: use only polynomials")
        if not divisor.coefficient:
            raise make_error(at, "division by zero")
        return _check([left.term.scale(1 / Fraction(divisor.coefficient))], at)

    def make_power(self, base: _Part, exponent: _Part, at: int) -> _Part:
        term, times = base.term, exponent.term.coefficient
        if exponent.term.powers or not isinstance(times, int) or not 0 <= times <= MAX_DEGREE:
            raise make_error(at, f"with a target, an exponent must be a whole number from 0 to {MAX_DEGREE}")
        powers = {factor: power * times for factor, power in term.powers.items()}
        return _check([make_term(term.coefficient**times, powers)], at)

    def make_equation(self, left: _Part, right: _Part, at: int) -> _Part:
        raise make_error(at, "a target goes with an expression, not with an equation")


def _check(terms: list[Term], at: int) -> _Part:
    for term in add_like_terms(terms):
        if max(abs(term.coefficient.numerator), term.coefficient.denominator) >= _TOO_LARGE:
            raise make_error(at, f"the numbers are too large; the limit is {MAX_DIGITS} digits")
        if term.factor_count > MAX_DEGREE:
            raise make_error(at, f"the degree is too large; the limit is {MAX_DEGREE}")
    expression = make_expression(terms)
    if len(expression.text) > MAX_CHARACTERS:
        raise make_error(at, f"the expression is too long; the limit is {MAX_CHARACTERS:,} characters")
    return _Part(expression)
