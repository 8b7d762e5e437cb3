"""The five rules: where each applies, what it does, and the words that tell an agent both."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import partial
from math import gcd

from truegym.envs.algebra.forms.expressions import (
    Bracket,
    Expression,
    Factor,
    Node,
    Term,
    divide,
    divides,
    enclose,
    get_terms,
    make_expression,
    make_term,
    multiply,
    open_bracket,
)


class Other(Enum):
    """What a rule's `other` names."""

    NOTHING = "nothing"
    TERM = "another term of the expression"
    FACTOR = "a factor, of the expression or of the target"
    DIVISOR = "a bracket, of the expression or of the target, that has a term which divides the node"


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    # What its node must be, in words and as a test.
    node: str
    fits: Callable[[Node], bool]
    other: Other
    # The terms that replace the node's term, and the other's too if that is a term.
    rewrite: Callable[[Node, Node], list[Term]]
    effect: str
    example: tuple[str, str]

    def describe(self) -> str:
        other = "" if self.other is Other.NOTHING else f"; other is {self.other.value}"
        before, after = self.example
        return f"- {self.name}: node is {self.node}{other}. {self.effect} Example: {before} becomes {after}"

    def apply(self, expression: Expression, node: Node, other: Node) -> Expression:
        return self.replace_terms(expression, node, other, self.rewrite(node, other))

    def replace_terms(self, expression: Expression, node: Node, other: Node, new: list[Term]) -> Expression:
        used = node.term.body, (other if self.other is Other.TERM else node).term.body
        kept = [term for term in expression.terms if term.body not in used]
        return make_expression(kept + new)


def _remove_factor(node: Node, coefficient: bool) -> Term:
    """The node's term with one copy of its factor taken away, with or without its coefficient."""
    term, factor = node
    assert factor
    return make_term(term.coefficient if coefficient else 1, {**term.powers, factor: term.powers[factor] - 1})


def _expand(node: Node, _: Node) -> list[Term]:
    assert node.factor
    rest = _remove_factor(node, coefficient=True)
    return [multiply(rest, inner) for inner in get_terms(node.factor)]


def _collect(node: Node, other: Node) -> list[Term]:
    one, two = node.term, other.term
    are_whole = one.coefficient.denominator == two.coefficient.denominator == 1
    number = gcd(one.coefficient.numerator, two.coefficient.numerator) if are_whole else 1
    shared = {factor: min(power, two.powers.get(factor, 0)) for factor, power in one.powers.items()}
    common = make_term(number, shared)
    return [multiply(common, enclose(open_bracket(divide(one, common)) + open_bracket(divide(two, common))))]


def find_divisor(term: Term, bracket: Factor | None) -> Term | None:
    """The first term of `bracket`, other than a number, that divides `term`."""
    if not isinstance(bracket, Bracket) or bracket.factors.isdisjoint(term.powers):
        return None
    for inner in bracket.terms:
        if inner.powers and inner.powers.keys() <= term.powers.keys() and divides(inner, term):
            return inner
    return None


def _complete(node: Node, other: Node) -> list[Term]:
    bracket = other.factor
    assert isinstance(bracket, Bracket)
    divisor = find_divisor(node.term, bracket)
    assert divisor
    quotient = divide(node.term, divisor)
    added = [multiply(quotient, inner).scale(-1) for inner in bracket.terms if inner is not divisor]
    return [multiply(quotient, make_term(1, {bracket: 1})), *added]


def _split(sign: int, node: Node, other: Node) -> list[Term]:
    assert node.factor and other.factor
    rest = _remove_factor(node, coefficient=False)
    whole = [inner.scale(node.term.coefficient) for inner in get_terms(node.factor)]
    remainder = enclose(whole + [inner.scale(-sign) for inner in get_terms(other.factor)])
    return [multiply(rest, make_term(sign, {other.factor: 1})), multiply(rest, remainder)]


def _is_term(node: Node) -> bool:
    return node.factor is None


def _is_one_of_several_factors(node: Node) -> bool:
    return node.factor is not None and node.term.factor_count > 1


_ONE_OF_SEVERAL = "a factor of a term that has two or more (a square counts as two)"

EXPAND = Rule(
    "expand",
    "a bracket",
    lambda node: isinstance(node.factor, Bracket),
    Other.NOTHING,
    _expand,
    "Multiply each of its terms by the rest of the product. Of a power, one copy is expanded.",
    ("2(a + 3)(b - c)", "2a(b - c) + 6(b - c)"),
)
COLLECT = Rule(
    "collect",
    "a term",
    _is_term,
    Other.TERM,
    _collect,
    "Take out all the factors that the two share, if any, and the greatest common divisor of their "
    "coefficients if both are whole. What is left of them is added up in one bracket; a leftover that is "
    "just a number times one bracket is multiplied out first.",
    ("2(a + b)(x + 1) - 4(a + b)(y - 1)", "2(a + b)(x - 2y + 3)"),
)
COMPLETE = Rule(
    "complete",
    "a term",
    _is_term,
    Other.DIVISOR,
    _complete,
    "A term divides the node if it has factors and the node has them all, whatever their coefficients. "
    "Q is the node divided by the first such term. "
    "The node becomes Q times the bracket, minus Q times each of the bracket's other terms.",
    ("6x^2 + 7x, on 6x^2 with (2x + 1),", "3x(2x + 1) + 4x"),
)
SPLIT = Rule(
    "split",
    _ONE_OF_SEVERAL,
    _is_one_of_several_factors,
    Other.FACTOR,
    partial(_split, 1),
    "Read the term as R times F, where F is the node times the term's coefficient and sign, and R is the "
    "remaining factors. With G for the other, it becomes R G + R (F - G), with F - G worked out.",
    ("2(a + b)(x + 3), on (x + 3) with (x + y),", "(a + b)(x + y) + (a + b)(x - y + 6)"),
)
PAD = Rule(
    "pad",
    _ONE_OF_SEVERAL,
    _is_one_of_several_factors,
    Other.FACTOR,
    partial(_split, -1),
    "As split, with the opposite sign: the term becomes -R G + R (F + G).",
    ("-(a + b)(x + 3), on (x + 3) with (x + y),", "-(a + b)(x + y) + (a + b)(y - 3)"),
)
RULES = (EXPAND, COLLECT, COMPLETE, SPLIT, PAD)
RULE_NUMBERS = {rule.name: number for number, rule in enumerate(RULES)}
