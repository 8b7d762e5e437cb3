"""The beam against the swarm on tasks with a target, with the same budget of transitions.

Each planner gets as many settings to try on `validation` tasks, and its best one plays the `test` tasks.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from benchmarks.harness import Figure
from truegym.core.tasks.ids import Split, TaskId
from truegym.envs.algebra.forms.world import FormWorld
from truegym.envs.algebra.tasks.source import TASKS
from truegym.planning.beam import beam_search
from truegym.planning.protocol import Plan
from truegym.planning.swarm import Swarm

BUDGET = 30_000
TUNING_LEVELS, TUNING_TASKS = (5,), 8
LEVELS, TEST_TASKS = (5, 6, 7), 12

Planner = Callable[[FormWorld], Plan]


def _run_swarm(world: FormWorld, **settings: float) -> Plan:
    return Swarm(world, max_epochs=BUDGET // settings["n_walkers"], **settings).run()


_beam = partial(beam_search, max_transitions=BUDGET)
SETTINGS: dict[str, list[partial[Plan]]] = {
    "beam": [partial(_beam, width=width) for width in (1, 2, 4, 8)],
    "swarm": [
        partial(_run_swarm, n_walkers=256),
        partial(_run_swarm, n_walkers=1000, reward_scale=16, distance_scale=0, cloning_rounds=16),
        partial(_run_swarm, n_walkers=2500, reward_scale=16, distance_scale=0, cloning_rounds=16),
        partial(_run_swarm, n_walkers=2500, reward_scale=4, distance_scale=0, cloning_rounds=10),
    ],
}


class Result(NamedTuple):
    solved: int
    # The mean, with the whole budget for a task that is not solved.
    transitions: float
    detail: str


def _run(planner: Planner, split: Split, levels: tuple[int, ...], count: int) -> Result:
    tasks = [TASKS.builtin(TaskId("algebra", split, level, n)) for level in levels for n in range(count)]
    start = time.process_time()
    plans = [planner(FormWorld(task.problem, task.max_steps)) for task in tasks]
    seconds = (time.process_time() - start) / len(tasks)
    # The beam checks its budget only between depths.
    solved = sum(plan.solved and plan.transitions <= BUDGET for plan in plans)
    transitions = statistics.fmean(min(plan.transitions, BUDGET) for plan in plans)
    detail = f"{solved} of {len(tasks)}; per task, {transitions:,.0f} transitions and {seconds:.1f} s of CPU"
    return Result(solved, transitions, detail)


def measure() -> Iterator[Figure]:
    for name, planners in SETTINGS.items():
        tried = {}
        for planner in planners:
            result = _run(planner, "validation", TUNING_LEVELS, TUNING_TASKS)
            tried[planner] = result.solved, -result.transitions
            yield Figure(f"tuning the {name} with {planner.keywords}, solved", result.solved, result.detail)
        best = max(tried, key=tried.__getitem__)
        for level in LEVELS:
            result = _run(best, "test", (level,), TEST_TASKS)
            yield Figure(f"the {name} at level {level}, solved", result.solved, result.detail)
