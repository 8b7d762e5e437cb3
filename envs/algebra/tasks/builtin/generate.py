"""Generate the task of an id, by drawing problems until one belongs to its split and is short enough."""

import hashlib
import string

from truegym.core.errors import BadInput
from truegym.core.tasks.ids import Split, TaskId
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.algebra.grading.goals import DEFAULT_FAMILY
from truegym.envs.algebra.problem import pose
from truegym.envs.algebra.tasks.builtin.families import FAMILIES
from truegym.envs.algebra.tasks.task import MAX_STEPS, Task

# A built-in task always leaves room for a few wasted moves.
_MAX_BUILTIN_PAR = 56
_IGNORED_BY_SPLIT = f"1 {string.punctuation}".encode()
_SPLIT_SHARES: tuple[Split, ...] = ("train",) * 5 + ("validation", "test", "demo")


def find_split(expression: str) -> Split:
    """The split that an expression belongs to. It depends only on the text, so splits never overlap.

    Order, signs, brackets and the 1 of 1x are ignored. This keeps near copies of a problem in one split,
    and lets a problem that was drawn for another split be dropped without parsing it.
    """
    content = bytes(sorted(expression.encode().translate(None, _IGNORED_BY_SPLIT)))
    return _SPLIT_SHARES[hashlib.blake2b(content, digest_size=1).digest()[0] % len(_SPLIT_SHARES)]


def generate_task(task_id: TaskId) -> Task:
    family, level = FAMILIES[task_id.variant or DEFAULT_FAMILY], DIFFICULTIES.index(task_id.difficulty)
    # The default family gives the same task whether or not the id names it.
    rng = TaskId(task_id.env, task_id.split, task_id.difficulty, task_id.index).random(family.name)
    while True:
        text = family.write(rng, level)
        if find_split(text) != task_id.split:
            continue
        problem = pose(text, family.name)
        try:
            route = problem.find_route(problem.start, _MAX_BUILTIN_PAR)
        except BadInput:  # The equation's variable cancels out.
            continue
        if route:
            max_steps = min(MAX_STEPS, family.steps_per_par * len(route))
            return Task(problem, len(route), max_steps, problem.goal.distance(problem.start))
