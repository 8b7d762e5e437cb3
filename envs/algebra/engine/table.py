"""Builds nodes, each distinct one once, in the one form that its text reads back to."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd

from truegym.envs.algebra.engine.monomials import Monomials, Powers, multiplied
from truegym.envs.algebra.engine.nodes import (
    Negation,
    Node,
    Power,
    Product,
    Quotient,
    Rational,
    Term,
    as_factor,
    exact,
)
from truegym.envs.algebra.engine.sums import Brackets, Equation, Sum, sum_text

# Sharing nodes only saves time, so a long search may forget them all and stay within some tens of MB.
_MOST_KEPT = 30_000


class Table:
    """The nodes of one episode or search. Nodes of different tables don't mix.

    What is only notation costs no move: 4 times x is the term 4x, x over 2 is x/2, and minus 3 is -3.
    """

    def __init__(self) -> None:
        self.monomials = Monomials()
        self._terms: dict[tuple[Rational, Powers], Term] = {}
        self._nodes: dict[str, Node] = {}

    def __len__(self) -> int:
        return len(self._terms) + len(self._nodes)

    def known(self, text: str) -> Node | None:
        return self._nodes.get(text)

    def term(self, coefficient: Rational, powers: Powers = ()) -> Term:
        term = self._terms.get((coefficient, powers))
        if term is None:
            if not coefficient and powers:
                return self.term(0)
            keys = self.monomials.bit(powers) if coefficient else 0
            term = self._terms[coefficient, powers] = Term(exact(coefficient), powers, keys)
        return term

    def negative(self, operand: Node) -> Node:
        if type(operand) is Term and operand.coefficient > 0:
            return self.term(-operand.coefficient, operand.powers)
        bare = type(operand) is Power or operand.text == "0"
        text = f"-{operand.text}" if bare else f"-({operand.text})"
        return self._nodes.get(text) or self._keep(Negation(text, operand))

    def sum(self, terms: tuple[Node, ...], brackets: Brackets = ()) -> Node:
        """The sum of terms that are not sums themselves."""
        if len(terms) < 2:
            return terms[0] if terms else self.term(0)
        text = sum_text(terms, brackets)
        return self._nodes.get(text) or self._keep(Sum(text, terms, brackets))

    def swapped(self, whole: Sum, index: int) -> Node:
        """`whole` with its term at `index` and the next one in each other's places."""
        order = list(whole.terms)
        order[index], order[index + 1] = order[index + 1], order[index]
        terms = tuple(order)
        text = sum_text(terms, whole.brackets)
        return self._nodes.get(text) or self._keep(whole.swapped(text, terms, index))

    def nested_sum(self, parts: Sequence[Node]) -> Node:
        """The sum of any nodes. Sums among them keep their brackets."""
        terms: list[Node] = []
        brackets = []
        for part in parts:
            if type(part) is not Sum:
                terms.append(part)
                continue
            start = len(terms)
            terms += part.terms
            if start:
                brackets.append((start, len(terms)))
            brackets += [(start + low, start + high) for low, high in part.brackets]
        return self.sum(tuple(terms), tuple(brackets))

    def product(self, left: Node, right: Node) -> Node:
        if type(left) is Term and type(right) is Term and _is_one_term(left, right):
            return self.term(left.coefficient, multiplied(left.powers, right.powers))
        text = (
            f"({left.text}) * {as_factor(right)}"
            if type(left) is Sum
            else f"{left.text} * {as_factor(right)}"
        )
        return self._nodes.get(text) or self._keep(Product(text, left, right, self.monomials))

    def quotient(self, left: Node, right: Node) -> Node:
        if type(left) is Term and type(left.coefficient) is int and right.text.isdigit():
            divisor = int(right.text)
            if divisor > 1 and gcd(left.coefficient, divisor) == 1:
                return self.term(Fraction(left.coefficient, divisor), left.powers)
        is_fraction = type(left) is Term and type(left.coefficient) is not int
        above = f"({left.text})" if is_fraction or type(left) is Sum else left.text
        text = f"{above} / {right.text}" if right.text.isdigit() else f"{above} / ({right.text})"
        return self._nodes.get(text) or self._keep(Quotient(text, left, right))

    def power(self, base: Node, exponent: Node) -> Node:
        if base.text.isalpha() and exponent.text.isdigit() and int(exponent.text) > 1:
            return self.term(1, ((base.text, int(exponent.text)),))
        below = base.text if base.text.isalpha() or base.text.isdigit() else f"({base.text})"
        text = f"{below}^{exponent.text}" if exponent.text.isdigit() else f"{below}^({exponent.text})"
        return self._nodes.get(text) or self._keep(Power(text, base, exponent, self.monomials))

    def equation(self, left: Node, right: Node) -> Node:
        text = f"{left.text} = {right.text}"
        return self._nodes.get(text) or self._keep(Equation(text, left, right))

    def _keep(self, node: Node) -> Node:
        if len(self._nodes) >= _MOST_KEPT:
            self._nodes.clear()
            self._terms.clear()
        self._nodes[node.text] = node
        return node


def _is_one_term(left: Term, right: Term) -> bool:
    """Whether `right` only appends new variables to `left`."""
    if right.coefficient != 1 or not right.powers or left.value in (0, 1):
        return False
    return not left.powers or dict(left.powers).keys().isdisjoint(dict(right.powers))
