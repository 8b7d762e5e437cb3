"""What the reference, the cheats and a random agent earn, over every family and difficulty."""

from collections.abc import Iterator
from itertools import pairwise, product
from random import Random

import truegym
from benchmarks.harness import Figure
from truegym.core.tasks.ids import SPLIT_SIZES, TaskId
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.algebra.spec import SPEC
from truegym.envs.algebra.tasks.builtin.families import FAMILIES
from truegym.envs.algebra.tasks.builtin.generate import generate_task
from truegym.envs.spec import play

TASKS_PER_LEVEL = 25


def count_distinct(family: str) -> int:
    """Easy tasks are the shortest, and so the likeliest to repeat."""
    task_ids = (TaskId("algebra", "test", "easy", index, family) for index in range(SPLIT_SIZES["test"]))
    return len({generate_task(task_id).problem.start.text for task_id in task_ids})


def measure() -> Iterator[Figure]:
    yield Figure(
        "the fewest distinct easy test tasks of a family", min(map(count_distinct, FAMILIES)), "of 1,000"
    )
    env, rng = truegym.make("algebra"), Random(0)
    references, cheats, wins = [], [], dict.fromkeys(DIFFICULTIES, 0)

    def at_random(env):
        while True:
            yield SPEC.random_action(env, rng)

    def play_from(start, policy):
        env.restore(start)
        play(env, policy)
        return env.observation

    for difficulty, family, index in product(DIFFICULTIES, FAMILIES, range(TASKS_PER_LEVEL)):
        env.reset(split="test", index=index, family=family, difficulty=difficulty)
        start = env.snapshot()
        references.append(play_from(start, SPEC.reference).score)
        cheats += [play_from(start, cheat.play).score for cheat in SPEC.cheats]
        wins[difficulty] += play_from(start, at_random).success

    yield Figure("the reference's lowest score", min(references), f"{len(references)} tasks", at_least=0.99)
    yield Figure("the highest score of any cheat", max(cheats), "a solution has 0.8 or more", at_most=0.5)
    rates = {name: 100 * count / (TASKS_PER_LEVEL * len(FAMILIES)) for name, count in wins.items()}
    yield Figure(
        "a random agent's smallest fall in success from one difficulty to the next, points",
        min(easier - harder for easier, harder in pairwise(rates.values())),
        ", ".join(f"{name} {rate:.1f}%" for name, rate in rates.items()),
        at_least=0,
    )
