"""Built-in chains: a few patterns, each repeated until a skill clearly pays."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from truegym.core.errors import BadInput
from truegym.core.tasks.ids import DIFFICULTIES, Difficulty, TaskId
from truegym.envs.skills.costs import par
from truegym.envs.skills.tasks.builtin.catalog import Pattern, patterns
from truegym.envs.skills.tasks.builtin.posing import pose
from truegym.envs.skills.tasks.questions import Question
from truegym.envs.skills.templates import fill

MAX_CHAIN = 20
# A chain grows until par is at most this share of its tersest plain answers.
PAR_SHARE = 0.8


class _Shape(NamedTuple):
    patterns: int
    shortest: range


_SHAPES: dict[Difficulty, _Shape] = {
    "easy": _Shape(1, range(4, 7)),
    "normal": _Shape(2, range(7, 10)),
    "hard": _Shape(3, range(10, 14)),
    "expert": _Shape(3, range(14, 19)),
}


def tersest(question: Question) -> str:
    """The shortest right answer that is known."""
    return min(right_answers(question), key=len)


def right_answers(question: Question) -> list[str]:
    """The solution, then the same in other words where the question has a pattern."""
    pattern = pattern_of(question)
    if pattern is None or question.call is None:
        return [question.solution]
    return [question.solution, *(fill(code, question.call.params) for code in pattern.also_right)]


def near_misses(question: Question) -> dict[str, str]:
    pattern = pattern_of(question)
    if pattern is None or question.call is None:
        return {}
    return {name: fill(code, question.call.params) for name, code in pattern.near_misses.items()}


def pattern_of(question: Question) -> Pattern | None:
    """None for a user's question."""
    return patterns().get(question.call.name) if question.call else None


# The rollouts of a group, and replays, ask for one chain again and again.
@lru_cache(maxsize=64)
def draw_chain(task_id: TaskId) -> tuple[Question, ...]:
    if task_id.variant:
        raise BadInput(f"task_id: skills has no variant {task_id.variant!r}")
    random = task_id.random()
    chosen = choose_patterns(random, task_id)
    shortest = random.choice(_SHAPES[task_id.difficulty].shortest)
    chain: list[Question] = []
    while len(chain) < MAX_CHAIN and (len(chain) < shortest or not _skills_pay(chain)):
        taken = {question.solution for question in chain}
        chain.append(pose(random, chosen[len(chain) % len(chosen)], task_id.difficulty, taken))
    random.shuffle(chain)
    return tuple(chain)


def _skills_pay(chain: Sequence[Question]) -> bool:
    return par(chain) <= PAR_SHARE * sum(len(tersest(question)) for question in chain)


def choose_patterns(random: Random, task_id: TaskId) -> list[Pattern]:
    """One of the chain's own level, then others of that level or the one below."""
    rank = DIFFICULTIES.index(task_id.difficulty)
    levels = DIFFICULTIES[max(rank - 1, 0) : rank + 1]
    is_test = task_id.split == "test"
    pool = [p for p in patterns().values() if p.level in levels and (is_test or not p.held_out)]
    unseen = is_test and task_id.index % 2 == 0
    first = random.choice([p for p in pool if p.level == task_id.difficulty and p.held_out == unseen])
    others = [pattern for pattern in pool if pattern is not first]
    return [first, *random.sample(others, _SHAPES[task_id.difficulty].patterns - 1)]
