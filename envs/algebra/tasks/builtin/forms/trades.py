"""Choose trades that leave no trace: P Q + R S = (P + R) Q + R (S - Q).

A random trade makes its two brackets larger, so a chain of them is undone by making brackets smaller. The
easy way to keep them small is to take back what earlier trades added, which leaves a shortcut. So a trade
should keep its brackets at the usual size by chance, while their recipes grow.

Trades are chosen on rows of coefficients, many times faster than the rules could make them. All of it is
in whole numbers, so that an id gives the same task on every machine.
"""

from collections.abc import Sequence
from functools import cache
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from truegym.envs.algebra.forms.expressions import (
    Expression,
    Factor,
    Node,
    Term,
    enclose,
    get_terms,
    make_expression,
    multiply,
)
from truegym.envs.algebra.forms.rules import COLLECT, PAD, SPLIT
from truegym.envs.algebra.tasks.builtin.forms.draft import MAX_COEFFICIENT, Draft, Misfit, make_unit

# A trade's cost is how far its brackets are from the usual size, in thousandths of that size, plus these.
_COST_OF_LONG_RECIPE = 700
_COST_OF_TAKING_BACK = 3000
_COST_PER_RANDOM_BYTE = 2
_BARRED = 10**9
_SIGNS = np.array([1, -1]).reshape(2, 1, 1)
# A trade is between one of the products that have waited longest and any other.
_PRODUCTS_PER_WAITING_ONE = 4

# A factor's coefficients in the order of its text, so that the first one other than 0 is positive.
Row = tuple[int, ...]
Matrix = NDArray[np.int64]


class Trade(NamedTuple):
    """P and S change, and P gains `sign` times R."""

    sign: int
    p: Row
    q: Row
    r: Row
    s: Row


class Trader:
    """A draft's products as pairs of rows: product `n` is rows `2n` and `2n + 1`, times a number."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._products = draft, draft.list_products()
        self._units = [make_unit(letter) for letter in [*sorted(draft.letters), ""]]
        factors = [one for term in self._products for one, power in term.powers.items() for _ in range(power)]
        rows = {factor: self._to_row(factor) for factor in {*draft.seen, *factors}}
        self._rows, self._seen = [rows[factor] for factor in factors], set(rows.values())
        # A product's number, on both of its rows. It goes into whichever factor a trade changes.
        self._times = np.repeat([term.coefficient.numerator for term in self._products], 2)
        # Each row goes on with its recipe: the untraded factors that it was added up from.
        recipes = np.eye(len(factors), dtype=np.int64)[[factors.index(factor) for factor in factors]]
        self._table = np.hstack([np.array(self._rows, dtype=np.int64), recipes])
        self._wear = np.zeros((len(factors), 1), dtype=np.int64)
        self._queue = list(range(len(self._products)))

    def choose(self) -> Trade:
        """Make the cheapest trade that gives two brackets which the route has not had."""
        costs = self._price_trades()
        while costs.flat[cheapest := int(costs.argmin())] < _BARRED:
            is_minus, pair = divmod(cheapest, costs[0].size)
            p, s = divmod(pair, len(self._rows))
            if trade := self._make(1 - 2 * is_minus, p, s):
                return trade
            costs.flat[cheapest] = _BARRED
        raise Misfit

    def write_expression(self) -> Expression:
        """The draft's expression after the trades so far."""
        factors = [self._to_term(row) for row in self._rows]
        products = [
            multiply(factors[n], factors[n + 1]).scale(int(self._times[n])) for n in range(0, len(factors), 2)
        ]
        traded = {term.body for term in self._products}
        return make_expression([t for t in self._draft.expression.terms if t.body not in traded] + products)

    def play(self, draft: Draft, trade: Trade) -> None:
        """Make a trade's two moves by the rules."""
        p, q, r, s = map(self._to_term, trade[1:])
        (kept,), (changed,) = q.powers, s.powers
        first = draft.find(multiply(p, q), kept)
        traded, _ = draft.play(SPLIT if trade.sign > 0 else PAD, draft.find(multiply(r, s), changed), first)
        draft.play(COLLECT, Node(first.term), draft.find(traded.term))

    def _price_trades(self) -> Matrix:
        """By sign, P's row and S's row."""
        count, width, usual = len(self._rows), len(self._units), round(self._draft.level.bracket_size)
        # Down: a factor that changes, with its product's number. Across: the factor that it gains.
        changed, gained = self._table * self._times[:, None], self._table[_list_partners(count)]
        squares = [np.add.reduceat(side * side, [0, width], axis=1) for side in (changed, gained)]
        (size, recipe_size), (gained_size, gained_recipe_size) = squares[0].T[:, :, None], squares[1].T
        new_size = size + gained_size + 2 * _SIGNS * (changed[:, :width] @ gained[:, :width].T)
        taken_back = np.maximum(0, -_SIGNS * (changed[:, width:] @ gained[:, width:].T))
        changes = (
            1000 * np.abs(new_size - usual) // usual
            + _COST_OF_TAKING_BACK * taken_back // np.maximum(1, np.minimum(recipe_size, gained_recipe_size))
            + self._wear
        )
        # Where P gains R, S loses Q.
        costs: Matrix = changes + changes[::-1].transpose(0, 2, 1)
        noise = np.frombuffer(self._draft.rng.randbytes(costs.size), dtype=np.uint8).astype(np.int64)
        costs += _COST_PER_RANDOM_BYTE * noise.reshape(costs.shape)
        barred: Matrix = np.full((count, 1), _BARRED)
        for product in self._queue[: max(1, len(self._queue) // _PRODUCTS_PER_WAITING_ONE)]:
            barred[2 * product : 2 * product + 2] = 0
        return costs + barred

    def _make(self, sign: int, p: int, s: int) -> Trade | None:
        rows, q, r, width = self._rows, p ^ 1, s ^ 1, len(self._units)
        if not {rows[p], rows[q]}.isdisjoint((rows[r], rows[s])) or self._would_add_up(rows[q], rows[r]):
            return None
        table, times = self._table, self._times
        sums = {p: times[p] * table[p] + sign * table[r], s: times[s] * table[s] - sign * table[q]}
        signed = {n: _take_out_sign(one[:width].tolist()) for n, one in sums.items()}
        new = {row for _, row in signed.values()}
        if len(new) < 2 or not self._seen.isdisjoint(new) or not all(map(_is_small_bracket, new)):
            return None
        trade = Trade(sign, rows[p], rows[q], rows[r], rows[s])
        self._seen |= new
        for n, (outside, row) in signed.items():
            rows[n], table[n], times[n], times[n ^ 1] = row, outside * sums[n], outside, outside
            recipe = sums[n][width:]
            self._wear[n] = round(_COST_OF_LONG_RECIPE * log(int(recipe @ recipe) or 1))
            self._queue.remove(n // 2)
            self._queue.append(n // 2)
        return trade

    def _would_add_up(self, q: Row, r: Row) -> bool:
        """Whether R Q, which lives for one move, may be like another term."""
        pairs = list(zip(self._rows[::2], self._rows[1::2], strict=True))
        return (q, r) in pairs or (r, q) in pairs or not (_is_bracket(q) or _is_bracket(r))

    def _to_row(self, factor: Factor) -> Row:
        coefficients = {term.body: term.coefficient.numerator for term in get_terms(factor)}
        return tuple([coefficients.get(unit.body, 0) for unit in self._units])

    def _to_term(self, row: Row) -> Term:
        return enclose([unit.scale(number) for unit, number in zip(self._units, row, strict=True) if number])


@cache
def _list_partners(count: int) -> Matrix:
    return np.arange(count) ^ 1


def _take_out_sign(numbers: Sequence[int]) -> tuple[int, Row]:
    sign = -1 if next(filter(None, numbers), 0) < 0 else 1
    return sign, tuple([sign * number for number in numbers])


def _is_bracket(row: Row) -> bool:
    return len(row) - row.count(0) > 1


def _is_small_bracket(row: Row) -> bool:
    return _is_bracket(row) and max(map(abs, row)) <= MAX_COEFFICIENT


def trade(draft: Draft) -> None:
    """One trade as a part, for others to build on."""
    trader = Trader(draft)
    trader.play(draft, trader.choose())
