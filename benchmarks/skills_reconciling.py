"""Can a handbook's open points and lost clauses be inferred, in the CPU time that its looks allow?

The searches are given the handbook as right code, which is a player's first job. They see the visible
tables, the totals and the ledger, and never which options or clauses are true.
"""

import itertools
import math
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np

from benchmarks.harness import Figure
from truegym.core.tasks.ids import TaskId
from truegym.envs.skills.grading.grader import LIMITS
from truegym.envs.skills.tasks.builtin.warehouse.books import Books
from truegym.envs.skills.tasks.builtin.warehouse.chains import Plan, draw_plan
from truegym.envs.skills.tasks.builtin.warehouse.lost_clauses import list_candidates, weigh_candidates
from truegym.envs.skills.tasks.builtin.warehouse.open_points import compute_totals, list_checked
from truegym.envs.skills.tasks.builtin.warehouse.sparse_search import (
    Beam,
    compute_whitening,
    search_from_pairs,
)
from truegym.envs.skills.tasks.builtin.warehouse.terms import Clause, Edition

TASKS_PER_LEVEL = {5: 20, 8: 20, 9: 20, 11: 20, 12: 20, 20: 20}
MAX_HALF = 1500
PROPOSALS = 25
WIDE_BEAM = 1500
CLAUSE_LOOKS = 2

Guess = tuple[str, ...]


class Search:
    """Takes the options' effects to add up, tries the sums that come closest, and measures again there."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.rng, self.books = plan, Random(0), Books.open(plan.visible.rows)
        self.terms = list_checked(plan.edition, plan.level)
        self.points = [(t.name, *point) for t in self.terms.values() for point in t.open_points.items()]
        self.options = [point.options for _, _, point in self.points]
        self.errors: dict[Guess, np.ndarray] = {}

    def apply(self, guess: Guess) -> Edition:
        terms = dict(self.terms)
        for (name, slot, _), option in zip(self.points, guess, strict=True):
            terms[name] = terms[name].choose(slot, option)
        return terms

    def measure_error(self, guess: Guess) -> np.ndarray:
        if guess not in self.errors:
            terms = self.apply(guess)
            self.books = self.books.under(terms)
            totals = compute_totals(self.books, terms, self.plan.level)
            self.errors[guess] = np.array(
                [totals[at] - total for at, total in self.plan.totals.items()], float
            )
        return self.errors[guess]

    def propose(self, centre: Guess) -> list[Guess]:
        error = self.measure_error(centre)
        effects = [
            {one: self.measure_error((*centre[:at], one, *centre[at + 1 :])) - error for one in options}
            for at, options in enumerate(self.options)
        ]
        halves, sums = [[], []], []
        for at in self.rng.sample(range(len(centre)), len(centre)):
            half = min(halves, key=len)
            if math.prod(len(self.options[one]) for one in [*half, at]) <= MAX_HALF:
                half.append(at)
        choices = [list(itertools.product(*(self.options[at] for at in half))) for half in halves]
        for half in halves:
            total = np.zeros((1, len(error)))
            for at in half:
                total = (total[:, None] + np.array(list(effects[at].values()))).reshape(-1, len(error))
            sums.append(total)
        left, right = sums[0] + error, sums[1]
        distances = ((left**2).sum(1)[:, None] + 2 * left @ right.T + (right**2).sum(1)).ravel()
        proposals = []
        for place in np.argpartition(distances, min(PROPOSALS, len(distances) - 1))[:PROPOSALS]:
            row, column = divmod(place, len(right))
            changed = dict(zip(halves[0] + halves[1], choices[0][row] + choices[1][column], strict=True))
            proposals.append(tuple(changed.get(at, one) for at, one in enumerate(centre)))
        return proposals

    def run(self, seconds: float) -> Guess | None:
        deadline, centres = time.thread_time() + seconds, set()
        centre = tuple(map(self.rng.choice, self.options))
        while time.thread_time() < deadline:
            centres.add(centre)
            nearest = sorted(self.propose(centre), key=lambda one: np.linalg.norm(self.measure_error(one)))
            if not self.measure_error(nearest[0]).any():
                return nearest[0]
            fresh = [one for one in nearest if one not in centres]
            centre = fresh[0] if fresh and len(centres) % 8 else tuple(map(self.rng.choice, self.options))
        return None


def _start(columns: np.ndarray, target: np.ndarray) -> Beam:
    whitening = compute_whitening(columns)
    return Beam.start(whitening @ columns, whitening @ target)


def pursue(columns: np.ndarray, target: np.ndarray, count: int) -> list[int]:
    """Orthogonal matching pursuit: add the column that is most like the residual, and fit again."""
    columns, found, residual = columns / np.linalg.norm(columns, axis=0), [], target
    while len(found) < len(target) // 2 and not np.allclose(residual, 0, atol=1e-6):
        found.append(int(np.abs(residual @ columns).argmax()))
        residual = target - columns[:, found] @ np.linalg.lstsq(columns[:, found], target)[0]
    return found


# Tasks are drawn until the first succeeds. The second has no part in choosing them.
GOOD_METHOD = "narrow beams from the best pairs"
METHODS = {
    GOOD_METHOD: lambda columns, target, count: search_from_pairs(_start(columns, target), count),
    "one wide beam": lambda columns, target, count: _start(columns, target).search(count + 2, WIDE_BEAM),
    "greedy least squares": lambda columns, target, _: Beam.start(columns, target).search(
        len(target) // 2, 1
    ),
    "matching pursuit": pursue,
}


def recover_clauses(plan: Plan, terms: Edition, method: str) -> set[Clause] | None:
    """Return as many clauses as the handbook says, if they meet the ledger exactly."""
    blank, count = replace(plan.edition["adjusted_value"], clauses=()), plan.level.lost_clauses
    books = Books.open(plan.visible.rows).under({**terms, blank.name: blank})
    shapes, sums = list_candidates(books, list(plan.ledger))
    ledger = np.array(list(plan.ledger.values()), float)
    if not (found := list(METHODS[method](weigh_candidates(shapes, sums), ledger, count))):
        return None
    rates = np.linalg.lstsq(sums[:, found], ledger)[0].round()
    clauses = {shapes[at]._replace(rate=int(rate)) for at, rate in zip(found, rates, strict=True) if rate}
    return clauses if len(clauses) == count and (sums[:, found] @ rates == ledger).all() else None


def _measure_level(level: int, count: int) -> Iterator[Figure]:
    seconds, sizes, false_matches = [], [], 0
    recovered, clause_seconds = Counter(), []
    for index in range(count):
        search = Search(plan := draw_plan(TaskId("skills", "test", level, index)))
        budget = (plan.level.looks - CLAUSE_LOOKS * bool(plan.ledger)) * LIMITS.cpu_seconds
        sizes.append(math.prod(map(len, search.options)))
        began = time.thread_time()
        if not (found := search.run(budget)):
            continue
        seconds.append(time.thread_time() - began)
        false_matches += found != tuple(plan.edition[n].chosen[slot] for n, slot, _ in search.points)
        for method in METHODS if plan.ledger else ():
            began = time.process_time()
            clauses = recover_clauses(plan, search.apply(found), method)
            spent = time.process_time() - began
            recovered[method] += clauses is not None and spent <= CLAUSE_LOOKS * LIMITS.cpu_seconds
            false_matches += clauses not in (None, set(plan.edition["adjusted_value"].clauses))
            clause_seconds += [spent] * (method == GOOD_METHOD)
    detail = (
        f"{len(seconds)} of {count}, in a median of {np.median(seconds or [0]):.1f} s of {budget:g};"
        f" a median of {np.median(sizes):,.0f} combinations"
    )
    yield Figure(f"level {level}: share reconciled within the looks", len(seconds) / count, detail)
    for method, solved in recovered.items():
        name, detail = f"level {level}: share of ledgers solved by {method}", f"{solved} of {count}"
        if method == GOOD_METHOD:
            detail += (
                f", in a median of {np.median(clause_seconds):.1f} s and at most {max(clause_seconds):.1f} s"
            )
        yield Figure(name, solved / count, detail, at_least=0.9 if method == GOOD_METHOD else None)
    yield Figure(f"level {level}: wrong options or clauses that meet every sum", false_matches, at_most=0)


def measure() -> Iterator[Figure]:
    for level, count in TASKS_PER_LEVEL.items():
        yield from _measure_level(level, count)
