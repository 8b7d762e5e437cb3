"""Sums of products, in one spelling: order never matters, and like terms are always added up."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from truegym.envs.algebra.engine.nodes import Rational, narrow

# A variable's letter, or a `Bracket`.
Factor = str


class Bracket(str):
    """Two or more terms, the first of them positive. It is its own text, so it hashes and sorts quickly."""

    terms: tuple["Term", ...]

    @cached_property
    def factors(self) -> set[Factor]:
        return {factor for term in self.terms for factor in term.powers}


class Term(NamedTuple):
    """A coefficient times powers of factors. Terms sort in the order in which a sum shows them."""

    order: tuple[bool, int, tuple[tuple[Factor, int], ...]]
    # The text without the coefficient, which like terms share.
    body: str
    # Never changed.
    powers: Mapping[Factor, int]
    coefficient: Rational

    @property
    def text(self) -> str:
        top, bottom = self.coefficient.numerator, self.coefficient.denominator
        digits = str(top)[:-1] if self.body and abs(top) == 1 else str(top)
        return f"{digits}{self.body}" if bottom == 1 else f"{digits}{self.body}/{bottom}"

    @property
    def factor_count(self) -> int:
        """A square counts as two factors, and the coefficient as none."""
        return -self.order[1]

    def scale(self, by: Rational) -> "Term":
        return Term(self.order, self.body, self.powers, narrow(self.coefficient * by))


class Node(NamedTuple):
    """What a move names by number: a term, or one factor of a term."""

    term: Term
    factor: Factor | None = None

    @property
    def text(self) -> str:
        return self.factor or self.term.text


@dataclass(frozen=True)
class Expression:
    text: str
    terms: tuple[Term, ...] = field(compare=False, repr=False)

    @property
    def size(self) -> int:
        return len(self.terms)

    @cached_property
    def nodes(self) -> list[Node]:
        """Each term, followed by its factors."""
        return [Node(term, factor) for term in self.terms for factor in (None, *term.powers)]


def make_term(coefficient: Rational, powers: Mapping[Factor, int]) -> Term:
    present = [factor for factor in powers if powers[factor]]
    # Most terms are a number, or a number times one factor, and need no sorting.
    if not present:
        return Term((True, 0, ()), "", {}, narrow(coefficient))
    if len(present) == 1 and powers[only := present[0]] == 1:
        is_variable = not isinstance(only, Bracket)
        return Term((is_variable, -1, ((only, -1),)), str(only), {only: 1}, narrow(coefficient))
    variables: list[Factor] = []
    brackets: list[Factor] = []
    for factor in sorted(present):
        (brackets if isinstance(factor, Bracket) else variables).append(factor)
    kept = {factor: powers[factor] for factor in variables + brackets}
    texts = [factor if power == 1 else f"{factor}^{power}" for factor, power in kept.items()]
    body = "*".join(texts[: len(variables)]) + "".join(texts[len(variables) :])
    # Terms with brackets come first. The rest are in graded lexicographic order, as long division needs.
    order = not brackets, -sum(kept.values()), tuple([(factor, -power) for factor, power in kept.items()])
    return Term(order, body, kept, narrow(coefficient))


def make_number(value: Rational) -> Term:
    return make_term(value, {})


def multiply(left: Term, right: Term) -> Term:
    powers = dict(left.powers)
    for factor, power in right.powers.items():
        powers[factor] = powers.get(factor, 0) + power
    return make_term(left.coefficient * right.coefficient, powers)


def divides(divisor: Term, term: Term) -> bool:
    """Whether `term` has all of `divisor`'s factors. Coefficients don't matter."""
    return all(term.powers.get(factor, 0) >= power for factor, power in divisor.powers.items())


def divide(term: Term, divisor: Term) -> Term:
    powers = {factor: power - divisor.powers.get(factor, 0) for factor, power in term.powers.items()}
    whole, rest = divmod(term.coefficient, divisor.coefficient)
    return make_term(Fraction(term.coefficient) / divisor.coefficient if rest else whole, powers)


def get_terms(factor: Factor) -> tuple[Term, ...]:
    return factor.terms if isinstance(factor, Bracket) else (make_term(1, {factor: 1}),)


def open_bracket(term: Term) -> list[Term]:
    """A number times one bracket, multiplied out. Any other term stays as it is."""
    if term.factor_count == 1 and isinstance(bracket := next(iter(term.powers)), Bracket):
        return [inner.scale(term.coefficient) for inner in bracket.terms]
    return [term]


def enclose(terms: Iterable[Term]) -> Term:
    """A sum as one term: a bracket with its sign outside, unless it adds up to a single term."""
    added = add_like_terms(terms)
    if len(added) < 2:
        return added[0] if added else make_number(0)
    sign = 1 if added[0].coefficient > 0 else -1
    inner = tuple(added if sign > 0 else [term.scale(-1) for term in added])
    bracket = Bracket(f"({_format_sum(inner)})")
    bracket.terms = inner
    return make_term(sign, {bracket: 1})


def make_expression(terms: Iterable[Term]) -> Expression:
    added = add_like_terms(terms)
    # Brackets around the whole expression are only notation.
    if len(added) == 1 and added[0].coefficient == 1:
        added = open_bracket(added[0])
    return Expression(_format_sum(added) or "0", tuple(added))


def add_like_terms(terms: Iterable[Term]) -> list[Term]:
    by_body: dict[str, Term] = {}
    for term in terms:
        if like := by_body.get(term.body):
            term = Term(term.order, term.body, term.powers, narrow(term.coefficient + like.coefficient))
        by_body[term.body] = term
    return sorted([term for term in by_body.values() if term.coefficient])


def _format_sum(terms: Iterable[Term]) -> str:
    return " + ".join([term.text for term in terms]).replace(" + -", " - ")
