"""Both planners on problems drawn by Mathy's own generators, within Mathy's move budgets."""

import statistics
import time
from collections.abc import Callable, Iterator

from benchmarks.algebra_problems import MathyProblem, draw_problems
from benchmarks.harness import Figure
from tests.envs.algebra.oracle import meaning
from truegym.core.tasks.ids import TaskId
from truegym.envs.algebra.problem import pose
from truegym.envs.algebra.tasks.source import TASKS
from truegym.envs.algebra.world import AlgebraWorld
from truegym.planning.beam import beam_search
from truegym.planning.protocol import Plan
from truegym.planning.swarm import Swarm

PROBLEMS_PER_LEVEL = 25
# Defaults were chosen on seed 1.
SEED = 1225

Planner = Callable[[AlgebraWorld], Plan]


def _run(planner: Planner, problems: list[MathyProblem]) -> tuple[float, str]:
    """The percentage solved, and what that took."""
    seconds, lengths = [], []
    for problem in problems:
        start = time.process_time()
        plan = planner(AlgebraWorld(pose(problem.text, problem.family), problem.budget))
        seconds.append(time.process_time() - start)
        if plan.solved:
            assert len(plan.actions) <= problem.budget
            assert not plan.states or meaning(plan.states[-1].text) == meaning(problem.text)
            lengths.append(len(plan.actions))
    slow = statistics.quantiles(seconds, n=20)[-1]
    return 100 * len(lengths) / len(problems), (
        f"{len(lengths)} of {len(problems)}; CPU time: median {statistics.median(seconds) * 1e3:.1f} ms, "
        f"95th percentile {slow * 1e3:.0f} ms; {statistics.fmean(lengths or [0]):.1f} moves on average"
    )


def _draw_builtin(difficulty: str, count: int) -> list[MathyProblem]:
    drawn = [TASKS.builtin(TaskId("algebra", "test", difficulty, index)) for index in range(count)]
    return [MathyProblem("poly", difficulty, task.problem.start.text, task.max_steps) for task in drawn]


def measure() -> Iterator[Figure]:
    problems = draw_problems(PROBLEMS_PER_LEVEL, SEED)
    yield Figure("beam on Mathy's problems, % solved", *_run(beam_search, problems), at_least=100)
    yield Figure(
        "swarm on Mathy's problems, % solved", *_run(lambda world: Swarm(world).run(), problems), at_least=98
    )

    hard = {
        "Mathy's hard poly": [
            each for each in problems if (each.family, each.difficulty) == ("poly", "hard")
        ],
        "our hard poly": _draw_builtin("hard", 20),
    }
    for name, chosen in hard.items():
        cloned, detail = _run(lambda world: Swarm(world, max_epochs=128).run(), chosen)
        plain, baseline = _run(lambda world: Swarm(world, max_epochs=128, cloning=False).run(), chosen)
        yield Figure(
            f"cloning's gain on {name}, points",
            cloned - plain,
            f"with: {detail}. Without: {baseline}",
            at_least=1,
        )

    ours = hard["our hard poly"]
    default, detail = _run(lambda world: Swarm(world, max_epochs=128).run(), ours)
    customary, other = _run(lambda world: Swarm(world, max_epochs=128, distance_scale=3).run(), ours)
    yield Figure(
        "gain of distance_scale 1 over 3 on our hard poly, points",
        default - customary,
        f"1: {detail}. 3: {other}",
        at_least=0,
    )

    expert = _draw_builtin("expert", 10)
    yield Figure("beam on our expert poly, % solved", *_run(beam_search, expert))
    yield Figure("swarm on our expert poly, % solved", *_run(lambda world: Swarm(world).run(), expert))
