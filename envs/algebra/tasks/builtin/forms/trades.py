"""Choose trades that leave no trace: P Q + R S = (P + R) Q + R (S - Q).

A random trade makes its two brackets larger, so a chain of them is undone by making brackets smaller, one
at a time. These keep brackets at the size of new ones, and change each bracket about equally often.
"""

from collections.abc import Iterator
from itertools import combinations
from operator import mul
from typing import NamedTuple

from truegym.envs.algebra.forms.expressions import Factor, Node, Term, get_terms
from truegym.envs.algebra.forms.rules import COLLECT, PAD, SPLIT
from truegym.envs.algebra.tasks.builtin.forms.draft import Draft, Misfit

# A trade's cost is how far its brackets are from the usual size, as a share of that size, plus these.
_COST_PER_EARLIER_CHANGE = 0.5
_MAX_RANDOM_COST = 0.5


class _Reading(NamedTuple):
    """A product, as a factor that a trade keeps and one that it changes, which has the coefficient."""

    term: Term
    kept: Factor
    changed: Factor
    kept_vector: list[int]
    changed_vector: list[int]
    kept_size: int
    changed_size: int


def _dot(one: list[int], other: list[int]) -> int:
    return sum(map(mul, one, other))


def _as_vector(factor: Factor, letters: list[str]) -> list[int]:
    coefficients = {term.body: term.coefficient.numerator for term in get_terms(factor)}
    return [coefficients.get(body, 0) for body in ("", *letters)]


def _list_readings(term: Term, letters: list[str]) -> Iterator[_Reading]:
    factors = [(factor, _as_vector(factor, letters)) for factor in term.powers]
    for (kept, vector), (changed, other) in zip(factors, reversed(factors), strict=True):
        scaled = [term.coefficient.numerator * number for number in other]
        yield _Reading(term, kept, changed, vector, scaled, _dot(vector, vector), _dot(scaled, scaled))


def _list_trades(draft: Draft) -> Iterator[tuple[float, int, _Reading, _Reading]]:
    """Each trade's cost and sign, with P Q and R S."""
    usual, changes, random = draft.level.bracket_size, draft.changes, draft.rng.random
    products = [list(_list_readings(term, draft.letters)) for term in draft.list_products()]
    pairs = list(combinations(products, 2))
    # The last pair is the newest. Two trades in a row between the same products show in their brackets.
    for firsts, seconds in pairs[:-1] or pairs:
        if not firsts[0].term.powers.keys().isdisjoint(seconds[0].term.powers):
            continue
        for pq in firsts:
            for rs in seconds:
                wear = _COST_PER_EARLIER_CHANGE * (changes.get(pq.changed, 0) + changes.get(rs.changed, 0))
                p_excess, p_overlap = (
                    pq.changed_size + rs.kept_size - usual,
                    _dot(pq.changed_vector, rs.kept_vector),
                )
                s_excess, s_overlap = (
                    rs.changed_size + pq.kept_size - usual,
                    _dot(rs.changed_vector, pq.kept_vector),
                )
                for sign in (1, -1):
                    misfit = abs(p_excess + 2 * sign * p_overlap) + abs(s_excess - 2 * sign * s_overlap)
                    yield misfit / usual + wear + _MAX_RANDOM_COST * random(), sign, pq, rs


def trade(draft: Draft) -> None:
    """Make the cheapest trade that gives two brackets which the route has not had."""
    for _, sign, pq, rs in sorted(_list_trades(draft), key=lambda one: one[0]):
        rule, q, s = SPLIT if sign > 0 else PAD, Node(pq.term, pq.kept), Node(rs.term, rs.changed)
        traded, rest = rule.rewrite(s, q)
        (gathered,) = COLLECT.rewrite(Node(pq.term), Node(traded))
        new_p, new_s = gathered.powers.keys() - {pq.kept}, rest.powers.keys() - {rs.kept}
        if len(new_p | new_s) == 2 and all(map(draft.is_new_bracket, new_p | new_s)):
            draft.record(rule, s, q, [traded, rest])
            draft.record(COLLECT, draft.find(pq.term), draft.find(traded), [gathered])
            before = draft.changes
            draft.changes = before | {
                new_p.pop(): before.get(pq.changed, 0) + 1,
                new_s.pop(): before.get(rs.changed, 0) + 1,
            }
            return
    raise Misfit
