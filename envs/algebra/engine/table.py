"""Create each distinct node once, in the canonical form that parsing its text gives back."""

import sys
from collections.abc import Sequence
from fractions import Fraction
from math import gcd

from truegym.envs.algebra.engine.monomials import CONSTANT, Monomials, Powers, multiply_powers
from truegym.envs.algebra.engine.nodes import (
    Brackets,
    Equation,
    Negation,
    Node,
    Power,
    Product,
    Quotient,
    Rational,
    Sum,
    Term,
    as_factor,
    format_sum,
    narrow,
)

_Terms = dict[tuple[Rational, Powers], Term]

# Reusing nodes only saves time, so a long search clears the table to stay within some tens of MB.
_MAX_CACHED_NODES = 30_000
# A number is the same in every table, so the common ones are created only once.
_SMALL_NUMBERS: _Terms = {(n, ()): Term(n, (), CONSTANT if n else 0) for n in range(-99, 100)}


class Table:
    """The nodes of one episode or search. It is not thread-safe, and unrelated tables can't share nodes.

    A change of notation costs no move: 4 times x is the term 4x, x over 2 is x/2, and minus 3 is -3.
    """

    def __init__(self) -> None:
        self.monomials = Monomials()
        self._terms: _Terms = {}
        self._nodes: dict[str, Node] = {}
        self._was_cleared = False

    def __len__(self) -> int:
        return len(self._terms) + len(self._nodes)

    def copy(self) -> "Table":
        """A table that shares this one's nodes, and can grow without changing it."""
        other = Table()
        other.monomials, other._was_cleared = self.monomials.copy(), self._was_cleared
        other._terms, other._nodes = self._terms.copy(), self._nodes.copy()
        return other

    def estimate_bytes(self) -> int:
        """An upper bound on the memory that the nodes take, even after a planner has observed them."""
        if self._was_cleared:  # Some nodes are still in use but no longer listed.
            return sys.maxsize
        # A node's lists grow with its size, a term's powers with its text, and `keys` with the monomials.
        nodes = sum([128 * node.size + 2 * len(node.text) for node in self._nodes.values()])
        terms = 56 * sum([len(term.text) for term in self._terms.values()])
        return nodes + terms + len(self) * (800 + len(self.monomials) // 3) + self.monomials.estimate_bytes()

    def find(self, text: str) -> Node | None:
        return self._nodes.get(text)

    def make_term(self, coefficient: Rational, powers: Powers = ()) -> Term:
        key = coefficient, powers
        term = self._terms.get(key) or _SMALL_NUMBERS.get(key)
        if term is None:
            if not coefficient and powers:
                return self.make_term(0)
            keys = self.monomials.assign_bit(powers) if coefficient else 0
            term = self._terms[key] = Term(narrow(coefficient), powers, keys)
        return term

    def make_negative(self, operand: Node) -> Node:
        if type(operand) is Term and operand.coefficient > 0:
            return self.make_term(-operand.coefficient, operand.powers)
        bare = type(operand) is Power or operand.text == "0"
        text = f"-{operand.text}" if bare else f"-({operand.text})"
        return self._nodes.get(text) or self._store(Negation(text, operand))

    def make_sum(self, terms: tuple[Node, ...], brackets: Brackets = ()) -> Node:
        """The sum of terms that are not sums themselves."""
        if len(terms) < 2:
            return terms[0] if terms else self.make_term(0)
        text = format_sum(terms, brackets)
        return self._nodes.get(text) or self._store(Sum(text, terms, brackets))

    def swap_terms(self, whole: Sum, index: int) -> Node:
        """`whole` with the terms at `index` and `index + 1` swapped."""
        order = list(whole.terms)
        order[index], order[index + 1] = order[index + 1], order[index]
        terms = tuple(order)
        text = format_sum(terms, whole.brackets)
        return self._nodes.get(text) or self._store(whole.swap_terms(text, terms, index))

    def make_nested_sum(self, parts: Sequence[Node]) -> Node:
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
        return self.make_sum(tuple(terms), tuple(brackets))

    def make_product(self, left: Node, right: Node) -> Node:
        if type(left) is Term and type(right) is Term and _is_one_term(left, right):
            return self.make_term(left.coefficient, multiply_powers(left.powers, right.powers))
        first = f"({left.text})" if type(left) is Sum else left.text
        text = f"{first} * {as_factor(right)}"
        return self._nodes.get(text) or self._store(Product(text, left, right, self.monomials))

    def make_quotient(self, left: Node, right: Node) -> Node:
        if type(left) is Term and type(left.coefficient) is int and right.text.isdigit():
            divisor = int(right.text)
            if divisor > 1 and gcd(left.coefficient, divisor) == 1:
                return self.make_term(Fraction(left.coefficient, divisor), left.powers)
        is_fraction = type(left) is Term and type(left.coefficient) is not int
        dividend = f"({left.text})" if is_fraction or type(left) is Sum else left.text
        text = f"{dividend} / {right.text}" if right.text.isdigit() else f"{dividend} / ({right.text})"
        return self._nodes.get(text) or self._store(Quotient(text, left, right))

    def make_power(self, base: Node, exponent: Node) -> Node:
        if base.text.isalpha() and exponent.text.isdigit() and int(exponent.text) > 1:
            return self.make_term(1, ((base.text, int(exponent.text)),))
        base_text = base.text if base.text.isalpha() or base.text.isdigit() else f"({base.text})"
        text = f"{base_text}^{exponent.text}" if exponent.text.isdigit() else f"{base_text}^({exponent.text})"
        return self._nodes.get(text) or self._store(Power(text, base, exponent, self.monomials))

    def make_equation(self, left: Node, right: Node) -> Node:
        text = f"{left.text} = {right.text}"
        return self._nodes.get(text) or self._store(Equation(text, left, right))

    def _store(self, node: Node) -> Node:
        if len(self._nodes) >= _MAX_CACHED_NODES:
            self._nodes.clear()
            self._terms.clear()
            self._was_cleared = True
        self._nodes[node.text] = node
        return node


def _is_one_term(left: Term, right: Term) -> bool:
    """Whether `right` only appends new variables to `left`."""
    if right.coefficient != 1 or not right.powers or left.value in (0, 1):
        return False
    return not left.powers or dict(left.powers).keys().isdisjoint(dict(right.powers))
