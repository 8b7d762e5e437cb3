"""Choose trades that leave no trace: P Q + R S = (P + R) Q + R (S - Q).

A random trade makes its two brackets larger, so a chain of them is undone by making brackets smaller. The
easy way to keep them small is to take back what earlier trades added, which leaves a shortcut. So a trade
should keep its brackets at the usual size by chance, while their recipes grow.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import log
from operator import itemgetter
from typing import NamedTuple

from truegym.envs.algebra.forms.expressions import Factor, Node, Term, get_terms
from truegym.envs.algebra.forms.rules import COLLECT, PAD, SPLIT
from truegym.envs.algebra.tasks.builtin.forms.draft import Draft, Misfit, Weights

# A trade's cost is how far its brackets are from the usual size, as a share of that size, plus these.
_COST_OF_LONG_RECIPE = 0.7
_COST_OF_TAKING_BACK = 3.0
_MAX_RANDOM_COST = 0.5
# A trade is between one of the products that have waited longest and any other.
_PRODUCTS_PER_WAITING_ONE = 4


def _dot(one: Weights, other: Weights) -> int:
    # Most of a reset's calls come here, and a loop is quicker than `sum`.
    total = 0
    for key in one:
        if key in other:
            total += one[key] * other[key]
    return total


def _scale(weights: Weights, by: int) -> Weights:
    return weights if by == 1 else {key: by * weight for key, weight in weights.items()}


def _add(one: Weights, other: Weights) -> Weights:
    return {**one, **{key: one.get(key, 0) + weight for key, weight in other.items()}}


class _Sum(NamedTuple):
    """A multiple of a factor. A size is a sum of squared weights."""

    factor: Factor
    # By variable, as an agent sees it.
    coefficients: Weights
    size: int
    # By the untraded factors that it was added up from, which an agent doesn't see.
    recipe: Weights
    recipe_size: int


class _Reading(NamedTuple):
    """A product, as a factor that a trade keeps and one that it changes, which has the coefficient."""

    term: Term
    kept: _Sum
    changed: _Sum


@lru_cache(maxsize=256)
def _get_coefficients(factor: Factor) -> Weights:
    return {term.body: term.coefficient.numerator for term in get_terms(factor)}


def _read_factor(draft: Draft, factor: Factor, times: int) -> _Sum:
    coefficients = _scale(_get_coefficients(factor), times)
    recipe = _scale(draft.recipes.get(factor, {factor: 1}), times)
    return _Sum(factor, coefficients, _dot(coefficients, coefficients), recipe, _dot(recipe, recipe))


def _list_readings(draft: Draft, term: Term) -> list[_Reading]:
    factors, times = [_read_factor(draft, factor, 1) for factor in term.powers], term.coefficient.numerator
    multiples = factors if times == 1 else [_read_factor(draft, factor, times) for factor in term.powers]
    return [_Reading(term, *pair) for pair in zip(factors, reversed(multiples), strict=True)]


def _price_change(changed: _Sum, added: _Sum, usual_size: float) -> tuple[float, float]:
    """The costs of adding to a bracket, and of subtracting from it."""
    excess = (changed.size + added.size) / usual_size - 1
    overlap = 2 * _dot(changed.coefficients, added.coefficients) / usual_size
    shared = _COST_OF_TAKING_BACK * _dot(changed.recipe, added.recipe)
    shared /= min(changed.recipe_size, added.recipe_size) or 1
    wear = _COST_OF_LONG_RECIPE * log(changed.recipe_size or 1)
    return wear + abs(excess + overlap) + max(0, -shared), wear + abs(excess - overlap) + max(0, shared)


def _list_trades(draft: Draft) -> Iterator[tuple[float, int, _Reading, _Reading]]:
    """Each trade's cost and sign, with P Q and R S."""
    usual_size, random = draft.level.bracket_size, draft.rng.random
    products = [_list_readings(draft, term) for term in draft.list_products()]
    waiting = products[: max(1, len(products) // _PRODUCTS_PER_WAITING_ONE)]
    for firsts, seconds in [(one, other) for n, one in enumerate(waiting) for other in products[n + 1 :]]:
        if firsts[0].term.powers.keys().isdisjoint(seconds[0].term.powers):
            for pq, rs in product(firsts, seconds):
                p_plus_r, p_minus_r = _price_change(pq.changed, rs.kept, usual_size)
                s_plus_q, s_minus_q = _price_change(rs.changed, pq.kept, usual_size)
                yield p_plus_r + s_minus_q + _MAX_RANDOM_COST * random(), 1, pq, rs
                yield p_minus_r + s_plus_q + _MAX_RANDOM_COST * random(), -1, pq, rs


def _write_recipe(bracket: Factor, changed: _Sum, added: _Sum, sign: int) -> Weights:
    """The recipe of the bracket that is `changed + sign * added`, or its opposite."""
    first = get_terms(bracket)[0].body
    is_opposite = changed.coefficients.get(first, 0) + sign * added.coefficients.get(first, 0) < 0
    return _scale(_add(changed.recipe, _scale(added.recipe, sign)), -1 if is_opposite else 1)


def trade(draft: Draft) -> None:
    """Make the cheapest trade that gives two brackets which the route has not had."""
    for _, sign, pq, rs in sorted(_list_trades(draft), key=itemgetter(0)):
        rule, q, s = (
            SPLIT if sign > 0 else PAD,
            Node(pq.term, pq.kept.factor),
            Node(rs.term, rs.changed.factor),
        )
        traded, rest = rule.rewrite(s, q)
        (gathered,) = COLLECT.rewrite(Node(pq.term), Node(traded))
        new = [*gathered.powers.keys() - {q.factor}, *rest.powers.keys() - {rs.kept.factor}]
        if len(new) == len(set(new)) == 2 and all(map(draft.is_new_bracket, new)):
            draft.record(rule, s, q, [traded, rest])
            draft.record(COLLECT, draft.find(pq.term), draft.find(traded), [gathered])
            draft.recipes = draft.recipes | {
                new[0]: _write_recipe(new[0], pq.changed, rs.kept, sign),
                new[1]: _write_recipe(new[1], rs.changed, pq.kept, -sign),
            }
            return
    raise Misfit
