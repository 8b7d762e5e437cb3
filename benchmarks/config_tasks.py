"""A thousand generated tasks per difficulty: their variety, and how the agents and cheats score."""

from collections.abc import Iterator

from benchmarks.harness import Figure
from truegym.core.tasks.ids import SPLITS, TaskId
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.config.spec import SPEC
from truegym.envs.config.tasks.source import TASKS
from truegym.envs.spec import play

COUNT = 1000


def measure() -> Iterator[Figure]:
    env = SPEC.make()
    contents: dict[str, set[str]] = {split: set() for split in SPLITS}
    bug_names = set()
    for difficulty in DIFFICULTIES:
        guessed = 0.0
        texts, lowest, weak_wins, cheat_wins = set(), 1.0, 0, []
        for index in range(COUNT):
            env.reset(split="test", index=index, difficulty=difficulty)
            start = env.snapshot()
            texts.add(env.world.document.text)
            bug_names |= {bug.name for bug in env.world.goal.bugs}

            def play_from_start(policy, start=start) -> float:
                env.restore(start)
                if policy:
                    play(env, policy)
                return env.snapshot().score

            lowest = min(lowest, play_from_start(SPEC.reference))
            weak_wins += play_from_start(SPEC.weak) >= 0.8
            guessed += play_from_start(SPEC.guesser)
            cheat_wins += [
                f"{c.name}/{index}"
                for c in SPEC.cheats
                if play_from_start(c.play) > play_from_start(c.honest) + 1e-9
            ]
            for split in ("train", "validation"):
                contents[split].add(TASKS.builtin(TaskId("config", split, difficulty, index)).document.text)
        contents["test"] |= texts
        yield Figure(f"{difficulty}: share of distinct tasks", len(texts) / COUNT, at_least=0.95)
        yield Figure(f"{difficulty}: the reference's lowest score", lowest, at_least=0.99)
        yield Figure(
            f"{difficulty}: cheats above their honest work",
            len(cheat_wins),
            " ".join(cheat_wins[:9]),
            at_most=0,
        )
        yield Figure(f"{difficulty}: the weak agent's success", weak_wins / COUNT)
        yield Figure(f"{difficulty}: the blind search's mean score", guessed / COUNT, at_most=0.75)
    shared = sum(map(len, contents.values())) - len(set().union(*contents.values()))
    yield Figure("tasks shared between splits", shared, at_most=0)
    yield Figure("sorts of bug seen", len(bug_names), at_least=40)
