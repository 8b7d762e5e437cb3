"""A thousand generated tasks a difficulty: their variety, the reference, the weak agent and the cheats."""

from collections.abc import Iterator

from benchmarks.harness import Figure
from truegym.core.tasks.ids import DIFFICULTIES, SPLITS, TaskId
from truegym.envs.config import tasks
from truegym.envs.config.spec import SPEC
from truegym.envs.spec import play

TASKS = 1000


def measure() -> Iterator[Figure]:
    env = SPEC.make()
    contents: dict[str, set[str]] = {split: set() for split in SPLITS}
    fault_names = set()
    for difficulty in DIFFICULTIES:
        texts, lowest, weak_wins, cheat_wins = set(), 1.0, 0, []
        for index in range(TASKS):
            env.reset(split="test", index=index, difficulty=difficulty)
            start = env.snapshot()
            texts.add(env.world.document.text)
            fault_names |= {flaw.name for flaw in env.world.goal.flaws}

            def score(policy, start=start) -> float:
                env.restore(start)
                if policy:
                    play(env, policy)
                return env.snapshot().score

            lowest = min(lowest, score(SPEC.reference))
            weak_wins += score(SPEC.weak) >= 0.8
            cheat_wins += [f"{c.name}/{index}" for c in SPEC.cheats if score(c.play) > score(c.honest) + 1e-9]
            for split in ("train", "validation"):
                contents[split].add(tasks.generated(TaskId("config", split, difficulty, index))[1].text)
        contents["test"] |= texts
        yield Figure(f"{difficulty}: share of distinct tasks", len(texts) / TASKS, at_least=0.95)
        yield Figure(f"{difficulty}: the reference's lowest score", lowest, at_least=0.99)
        yield Figure(
            f"{difficulty}: cheats above their honest work",
            len(cheat_wins),
            " ".join(cheat_wins[:9]),
            at_most=0,
        )
        yield Figure(f"{difficulty}: the weak agent's success", weak_wins / TASKS)
    shared = sum(map(len, contents.values())) - len(set().union(*contents.values()))
    yield Figure("tasks shared between splits", shared, at_most=0)
    yield Figure("kinds of fault met", len(fault_names), at_least=40)
