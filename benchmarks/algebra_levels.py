"""The levels with a target: their tasks, what scripts and searches solve, and what a step costs."""

import re
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from heapq import nsmallest
from itertools import combinations
from random import Random

import truegym
from benchmarks.algebra_reduction import count_moves
from benchmarks.harness import Figure
from benchmarks.release import compare_with_release
from tests.envs.algebra.oracle import meaning, random_form_walks
from truegym.audit.blindfold import blindfold
from truegym.envs.algebra.environment import AlgebraEnvironment
from truegym.envs.algebra.forms.agents import as_form_action
from truegym.envs.algebra.forms.distance import Distance
from truegym.envs.algebra.forms.expressions import Expression
from truegym.envs.algebra.forms.problem import FormProblem, encode
from truegym.envs.algebra.forms.reading import pose_form
from truegym.envs.algebra.forms.rules import COLLECT, PAD, SPLIT
from truegym.envs.algebra.models import AlgebraAction
from truegym.envs.algebra.spec import SPEC
from truegym.envs.spec import Policy, play

LEVELS = (5, 8, 12, 20)
TASKS = 100
WEAK_SCRIPT_TASKS = 20
RANDOM_MOVES = 5_000
# Level, width and tasks.
REDUCTIONS = ((6, 16, 20), (7, 16, 20), (8, 32, TASKS), (8, 256, 10))


def _list_manoeuvres(problem: FormProblem, now: Expression) -> Iterator[tuple[list[int], Expression]]:
    """Every move, and every split with a collect of the term that it splits off."""
    nodes, first = problem.list_nodes(now), len(problem.target_nodes)
    present = {node.factor for node in now.nodes}
    for rule, number, others in problem.list_moves(now):
        for other in others or [number]:
            after, action = rule.apply(now, nodes[number], nodes[other]), encode(rule.name, number, other)
            yield [action], after
            if rule in (SPLIT, PAD) and (factor := nodes[other].factor) in present:
                sharing = [
                    n for n, node in enumerate(after.nodes) if not node.factor and factor in node.term.powers
                ]
                for one, two in combinations(sharing, 2):
                    collected = COLLECT.apply(after, after.nodes[one], after.nodes[two])
                    yield [action, encode(COLLECT.name, first + one, first + two)], collected


def search(env: AlgebraEnvironment, width: int) -> Iterator[AlgebraAction]:
    """Copy the engine's state from the observation, and run a beam that knows how to trade.

    With a width of 1 it looks just one manoeuvre ahead, as a script that predicts each move would.
    """
    seen = env.observation
    problem = pose_form(seen.expression, seen.target)
    distance, visited = Distance(problem.target), set()
    by_length: dict[int, dict[Expression, list[int]]] = defaultdict(dict, {0: {problem.start: []}})
    for length in range(seen.max_steps + 1):
        reached = by_length[length]
        if problem.target in reached:
            return map(as_form_action, reached[problem.target])
        for now in nsmallest(width, (one for one in reached if one not in visited), key=distance):
            visited.add(now)
            for actions, after in _list_manoeuvres(problem, now):
                by_length[length + len(actions)].setdefault(after, reached[now] + actions)
    return iter(())


def _play(policy: Policy[AlgebraEnvironment], level: int, count: int) -> tuple[float, str]:
    env, solved, start = truegym.make("algebra"), 0, time.process_time()
    for index in range(count):
        env.reset(split="test", difficulty=level, index=index)
        play(env, blindfold(policy))
        solved += env.observation.success
    return _report(solved, count, start)


def _reduce(level: int, width: int, count: int) -> tuple[float, str]:
    env, solved, start = truegym.make("algebra"), 0, time.process_time()
    for index in range(count):
        seen = env.reset(split="test", difficulty=level, index=index)
        solved += count_moves(pose_form(seen.expression, seen.target), seen.max_steps, width) is not None
    return _report(solved, count, start)


def _report(solved: int, count: int, start: float) -> tuple[float, str]:
    """The percentage solved, and what that took."""
    seconds = (time.process_time() - start) / count
    return 100 * solved / count, f"{solved} of {count}; {seconds:.2f} s of CPU per task"


def _measure_tasks(level: int) -> Iterator[Figure]:
    env = truegym.make("algebra")
    scores, shapes, sizes, pars = [], set(), [], []
    for index in range(TASKS):
        first = env.reset(split="test", difficulty=level, index=index)
        shapes.add(re.sub(r"(\d|[a-z])+", "x", f"{first.expression} {first.target}").replace("-", "+"))
        sizes.append(len(first.render()))
        pars.append(env.world.task.par)
        assert meaning(first.expression) == meaning(first.target)
        play(env, SPEC.reference)
        scores.append(env.observation.score)
    detail = f"par is {min(pars)} to {max(pars)}, {statistics.fmean(pars):.1f} on average"
    yield Figure(f"level {level}: the reference's lowest score", min(scores), detail, at_least=0.99)
    yield Figure(f"level {level}: distinct structures in {TASKS}", len(shapes), at_least=80)
    yield Figure(f"level {level}: the longest first observation, characters", max(sizes))


def measure() -> Iterator[Figure]:
    yield from compare_with_release("algebra", 8, tasks=40, max_step=10)
    wrong = [error for _, error in random_form_walks(Random(0), RANDOM_MOVES) if error]
    yield Figure(f"of {RANDOM_MOVES:,} random moves, unsound ones", len(wrong), "".join(wrong[:1]), at_most=0)
    for level in LEVELS:
        yield from _measure_tasks(level)
    scripts = {
        "guessing": SPEC.guesser,
        "collecting greedily": SPEC.weak,
        "looking ahead": partial(search, width=1),
    }
    for name, policy in scripts.items():
        yield Figure(f"level 5: {name}, % solved", *_play(policy, 5, WEAK_SCRIPT_TASKS))
        yield Figure(f"level 8: {name}, % solved", *_play(policy, 8, WEAK_SCRIPT_TASKS), at_most=10)
    for level, width, count in REDUCTIONS:
        title = f"level {level}: reducing, {width} wide, % with a plan in the budget"
        yield Figure(title, *_reduce(level, width, count), at_most=10 if level == 8 else None)
