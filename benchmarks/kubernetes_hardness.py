"""How much search the packing of a Kubernetes incident takes, once its labels are right."""

from collections.abc import Iterator
from random import Random
from statistics import median

from benchmarks.harness import Figure
from benchmarks.kubernetes_script import read_files, read_packing
from truegym.core.tasks.ids import TaskId
from truegym.envs.config.incidents.registry import generate

LEVELS = (8, 9, 10, 11, 12)
TASKS = 7
MAX_STEPS = 1_000


def measure() -> Iterator[Figure]:
    for level in LEVELS:
        tried, steps, swaps = [], [], []
        for index in range(TASKS):
            task = generate(TaskId("config", "test", level, index, "kubernetes"))
            repaired = task.incident.project.apply(task.incident.repair)
            problem = read_packing(task.description, read_files(repaired.texts))
            problem.swap(Random(0), MAX_STEPS)
            swaps.append(problem.steps)
            next(problem.search(MAX_STEPS), None)
            tried.append(problem.tried)
            steps.append(problem.steps)
        for name, counts in (
            ("sets of pods that the exact search fits on a node", tried),
            (f"steps of the exact search, up to {MAX_STEPS:,}", steps),
            (f"steps of the tabu search, up to {MAX_STEPS:,}", swaps),
        ):
            detail = f"median of {TASKS} tasks; from {min(counts):,} to {max(counts):,}"
            yield Figure(f"level {level}: {name}", median(counts), detail)
