"""The CPU of eight simultaneous resets of a new task, as a trainer's group makes them, against one reset.

Both sides reset the same tasks, each in a new process, so that neither finds anything in a cache.
"""

import statistics
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from benchmarks.harness import Figure, tree_cpu_seconds
from truegym.envs import registry

GROUP = 8
ROUNDS = 3
# Enough for a second or two of CPU, since the clock ticks every 10 ms.
TASKS = {"config": 300, "rust": 6, "skills": 20, "algebra": 2000, "gui": 5, "crates": 20}


def time_resets(name: str, sessions: int) -> float:
    """CPU seconds per task."""
    spec, count = registry.load(name), TASKS[name]
    with ExitStack() as stack, ThreadPoolExecutor(sessions) as threads:
        envs = [stack.enter_context(spec.make()) for _ in range(sessions)]

        def reset_all(seed: int) -> None:
            list(threads.map(lambda env: env.reset(seed=seed), envs))

        for seed in range(count, count + max(2, count // 5)):  # schemas, browsers and so on start lazily
            reset_all(seed)
        start = tree_cpu_seconds()
        for seed in range(count):
            reset_all(seed)
        return (tree_cpu_seconds() - start) / count


def measure() -> Iterator[Figure]:
    for name in TASKS:
        samples: dict[int, list[float]] = {1: [], GROUP: []}
        for _ in range(ROUNDS):
            for sessions, seconds in samples.items():
                command = [sys.executable, "-m", "benchmarks.resets", name, str(sessions)]
                seconds.append(float(subprocess.check_output(command)))
        one, group = map(statistics.median, samples.values())
        detail = f"one {one * 1e3:.2f} ms, eight {group * 1e3:.2f} ms"
        yield Figure(f"{name}: eight resets at once, in single resets", group / one, detail, at_most=1.5)


if __name__ == "__main__":
    print(time_resets(sys.argv[1], int(sys.argv[2])))
