"""The best script for tasks with a target: the method that a strong model uses, as a beam search.

It writes the expression less the target as products of rows of coefficients, and trades and merges them
until nothing is left, preferring small rows. Its plans are counted, not played: a trade as two moves and a
merge as one, wherever the products came from. The rules may need more, so this flatters the script.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nsmallest

import numpy as np
from numpy.typing import NDArray

from truegym.envs.algebra.forms.expressions import get_terms
from truegym.envs.algebra.forms.problem import FormProblem

# Product n is rows 2n and 2n + 1.
Rows = NDArray[np.int64]

_HASH = np.random.default_rng(0).integers(1, 2**40, 16)
_TRADES_PER_STATE = 8
_COST_PER_ROW = 1.5
_GAIN_OF_A_MERGE = 6


def _write_difference(problem: FormProblem) -> Rows:
    bodies = ["", *sorted(set(filter(str.isalpha, problem.start.text + problem.target.text)))]
    one, rows = np.eye(len(bodies), dtype=np.int64)[0], []
    for sign, expression in ((1, problem.start), (-1, problem.target)):
        for term in expression.terms:
            factors = [get_terms(factor) for factor, power in term.powers.items() for _ in range(power)]
            by_body = [{inner.body: inner.coefficient for inner in terms} for terms in factors]
            first, second, *_ = [np.array([row.get(body, 0) for body in bodies]) for row in by_body] + [
                one
            ] * 2
            rows += [sign * term.coefficient * first, second]
    return np.array(rows)


def _hash(rows: Rows) -> Rows:
    """Equal for equal rows, and opposite for opposite ones."""
    return rows @ _HASH[: rows.shape[1]]


def _weigh(rows: Rows) -> NDArray[np.float64]:
    return np.log1p((rows * rows).sum(axis=1))


def _merge(rows: Rows) -> tuple[Rows, int]:
    """Merge the products that share a factor, and count the moves. Two that cancel need none."""
    hashes, first_with = _hash(rows).tolist(), {}
    for n, key in enumerate(hashes):
        if key == 0:
            rest, moves = _merge(np.delete(rows, [n, n ^ 1], axis=0))
            return rest, moves - 1
        if (earlier := first_with.setdefault(abs(key), n)) // 2 != n // 2:
            merged = rows.copy()
            merged[earlier ^ 1] += rows[n ^ 1] * (key // hashes[earlier])
            rest, moves = _merge(np.delete(merged, [n, n ^ 1], axis=0))
            return rest, moves + 1
    return rows, 0


def _list_best_trades(rows: Rows) -> Iterator[Rows]:
    p, s = np.triu_indices(len(rows), 1)
    are_apart = p // 2 != s // 2
    p, s, sign = (
        np.tile(p[are_apart], 2),
        np.tile(s[are_apart], 2),
        np.repeat([[1], [-1]], are_apart.sum(), 0),
    )
    new_p, new_s = rows[p] + sign * rows[s ^ 1], rows[s] - sign * rows[p ^ 1]
    weights, present = _weigh(rows), np.abs(_hash(rows))
    costs = -weights[p] - weights[s]
    for new in (new_p, new_s):
        costs += _weigh(new) - _GAIN_OF_A_MERGE * np.isin(np.abs(_hash(new)), present)
    for n in np.argsort(costs)[:_TRADES_PER_STATE]:
        traded = rows.copy()
        traded[p[n]], traded[s[n]] = new_p[n], new_s[n]
        yield traded


def count_moves(problem: FormProblem, max_moves: int, width: int) -> int | None:
    """The length of the shortest plan found, if there is one within `max_moves`."""
    by_length: dict[int, dict[bytes, Rows]] = defaultdict(dict)

    def reach(rows: Rows, length: int) -> None:
        rows, moves = _merge(rows)
        by_length[length + max(moves, -1)][np.sort(np.abs(_hash(rows))).tobytes()] = rows

    reach(_write_difference(problem), 0)
    visited: set[bytes] = set()
    for length in range(max_moves + 1):
        states = by_length.pop(length, {})
        if b"" in states:
            return length
        new = {key: _weigh(rows).sum() + _COST_PER_ROW * len(rows) for key, rows in states.items()}
        for key in nsmallest(width, (key for key in new if key not in visited), key=new.__getitem__):
            visited.add(key)
            for traded in _list_best_trades(states[key]):
                reach(traded, length + 2)
    return None
