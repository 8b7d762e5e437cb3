"""A route under construction, whose start grows as its parts ask for terms."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from truegym.envs.algebra.forms.expressions import (
    Bracket,
    Expression,
    Factor,
    Node,
    Term,
    enclose,
    make_expression,
    make_term,
)
from truegym.envs.algebra.forms.problem import Move
from truegym.envs.algebra.forms.rules import Rule
from truegym.envs.algebra.tasks.builtin.forms.levels import Level

MAX_COEFFICIENT = 30
_MAX_TRIES = 40


class Misfit(Exception):
    """A part doesn't fit the terms that were drawn for it."""


@dataclass
class Draft:
    rng: Random
    level: Level
    letters: list[str]
    expression: Expression
    start_terms: tuple[Term, ...] = ()
    moves: tuple[Move, ...] = ()
    # Every bracket so far. One that came back would make a shortcut.
    seen: frozenset[Factor] = frozenset()
    # The body of every term so far. A term that is given later must not have added up with one.
    bodies: frozenset[str] = frozenset()
    # The bodies of the expression's terms, from the one that has waited longest to the newest.
    queue: tuple[str, ...] = ()

    def extend(self, part: Callable[["Draft"], None]) -> "Draft":
        """A draft with `part` added, on the first draw of terms that fits it."""
        for _ in range(_MAX_TRIES):
            after = replace(self)
            try:
                part(after)
                after._check_new_terms(self)
            except Misfit:
                continue
            return after
        raise Misfit

    def draw_bracket(self, size: int | None = None) -> Term:
        """A new bracket with no common factor, as a term."""
        bodies = self.rng.sample(["", *self.letters], size or self.rng.choice(self.level.bracket_terms))
        unit, *others = map(make_unit, bodies)
        numbers = [self.rng.choice((1, -1)) * self.rng.randint(1, self.level.largest_number) for _ in others]
        return enclose([unit, *map(Term.scale, others, numbers)])

    def list_products(self) -> list[Term]:
        """The products of two factors that have a bracket, oldest first."""
        by_body = {term.body: term for term in self.expression.terms if term.factor_count == 2}
        return [by_body[body] for body in self.queue if body in by_body and not by_body[body].order[0]]

    def draw_factors(self, count: int) -> list[Node]:
        """A factor of each of `count` products: an old one, then a recent one, so that all get entangled."""
        products = self.list_products()
        if len(products) < count:
            raise Misfit
        chosen = [products.pop(int(len(products) * self.rng.random() ** 6))]
        chosen += self.rng.sample(products[-3:], count - 1)
        self.rng.shuffle(chosen)
        return [Node(term, self.rng.choice(list(term.powers))) for term in chosen]

    def give(self, terms: Iterable[Term]) -> None:
        """Add terms that have been in the expression, untouched, since the start."""
        given = tuple(terms)
        if any(term.body in self.bodies for term in given):
            raise Misfit
        self.start_terms += given
        self._update(make_expression(self.expression.terms + given))

    def find(self, like: Term, factor: Factor | None = None) -> Node:
        """The node of the expression's term that has the same factors as `like`."""
        for term in self.expression.terms:
            if term.body == like.body and (factor is None or factor in term.powers):
                return Node(term, factor)
        raise Misfit

    def play(self, rule: Rule, node: Node, other: Node) -> list[Node]:
        """Make a move, and return the terms that it writes."""
        if not rule.fits(node) or (node.term.body == other.term.body and not other.factor):
            raise Misfit
        written = rule.rewrite(node, other)
        self.moves += (Move(rule, node, other),)
        self._update(rule.replace_terms(self.expression, node, other, written))
        return [Node(term) for term in written]

    def _update(self, expression: Expression) -> None:
        bodies = [term.body for term in expression.terms]
        self.bodies = self.bodies.union(bodies)
        kept = [body for body in self.queue if body in bodies]
        self.expression, self.queue = expression, (*kept, *(body for body in bodies if body not in kept))

    def _check_new_terms(self, before: "Draft") -> None:
        present = {factor for term in before.expression.terms for factor in term.powers}
        new_terms = [term for term in self.expression.terms if term.body not in before.queue]
        factors = {factor for term in new_terms for factor in term.powers if isinstance(factor, Bracket)}
        new = factors - present
        is_tidy = all(term.factor_count <= 2 for term in new_terms) and all(map(_is_small, new))
        if not new_terms or not is_tidy or new & self.seen:
            raise Misfit
        self.seen |= new


@cache
def make_unit(letter: str) -> Term:
    """A variable as a term, or 1 for no letter."""
    return make_term(1, {letter: 1} if letter else {})


def _is_small(bracket: Bracket) -> bool:
    return all(
        abs(term.coefficient.numerator) <= MAX_COEFFICIENT and len(term.body) <= 1 for term in bracket.terms
    )
