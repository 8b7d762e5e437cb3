"""Can a handbook's open points be inferred from its control totals, in the CPU time that its looks allow?

The search is given the handbook as right code, which is a player's first job. It sees the visible tables
and the totals, and never which options are true.
"""

import itertools
import math
import time
from collections.abc import Iterator
from random import Random

import numpy as np

from benchmarks.harness import Figure
from truegym.core.tasks.ids import TaskId
from truegym.envs.skills.grading.grader import LIMITS
from truegym.envs.skills.tasks.builtin.warehouse.books import Books
from truegym.envs.skills.tasks.builtin.warehouse.chains import Plan, draw_plan
from truegym.envs.skills.tasks.builtin.warehouse.open_points import compute_totals, list_checked

TASKS_PER_LEVEL = {5: 20, 8: 20, 12: 20, 16: 10, 20: 10}
MAX_HALF = 1500
PROPOSALS = 25

Guess = tuple[str, ...]


class Search:
    """Takes the options' effects to add up, tries the sums that come closest, and measures again there."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.rng, self.books = plan, Random(0), Books.open(plan.visible.rows)
        self.terms = list_checked(plan.edition, plan.level)
        self.points = [(t.name, *point) for t in self.terms.values() for point in t.open_points.items()]
        self.options = [point.options for _, _, point in self.points]
        self.errors: dict[Guess, np.ndarray] = {}

    def measure_error(self, guess: Guess) -> np.ndarray:
        if guess not in self.errors:
            terms = dict(self.terms)
            for (name, slot, _), option in zip(self.points, guess, strict=True):
                terms[name] = terms[name].choose(slot, option)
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


def measure() -> Iterator[Figure]:
    for level, count in TASKS_PER_LEVEL.items():
        seconds, sizes, false_matches = [], [], 0
        for index in range(count):
            search = Search(plan := draw_plan(TaskId("skills", "test", level, index)))
            began, budget = time.thread_time(), plan.level.looks * LIMITS.cpu_seconds
            sizes.append(math.prod(map(len, search.options)))
            if found := search.run(budget):
                seconds.append(time.thread_time() - began)
                false_matches += found != tuple(plan.edition[n].chosen[slot] for n, slot, _ in search.points)
        detail = (
            f"{len(seconds)} of {count}, in a median of {np.median(seconds or [0]):.1f} s of {budget:g};"
            f" a median of {np.median(sizes):,.0f} combinations"
        )
        yield Figure(f"level {level}: share reconciled within the looks", len(seconds) / count, detail)
        yield Figure(f"level {level}: wrong options that meet every total", false_matches, at_most=0)
