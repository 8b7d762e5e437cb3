"""A level's resets and steps, against those of `normal` in the release, which comes from git's history.

    yield from compare_with_release("config", 8, tasks=20, max_step=10)

Each side is a process that plays new training tasks with the reference, so nothing comes from a cache.
They take turns, so both meet the same noise. The CPU time of a sandbox's processes counts.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness import Figure, tree_cpu_seconds
from truegym.envs import registry

RELEASE = "6674b77"
ROOT = Path(__file__).parents[1]
ROUNDS = 5


def compare_with_release(
    env: str,
    difficulty: int | str,
    *,
    tasks: int,
    max_step: float | None = None,
    max_reset: float | None = 10,
    **arguments: Any,
) -> Iterator[Figure]:
    """Each round plays `tasks` tasks. `arguments`, such as `family`, go to today's resets only."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        archive = subprocess.check_output(["git", "archive", "--prefix=truegym/", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        sides = [
            _start_side(stack, env, {"difficulty": "normal"}, {"PYTHONPATH": folder}),
            _start_side(stack, env, {"difficulty": difficulty, **arguments}, {}),
        ]
        # The first round is dropped: schemas and sandboxes start lazily.
        rounds = [[play(n * tasks, (n + 1) * tasks) for play in sides] for n in range(ROUNDS + 1)][1:]
    name = " ".join(map(str, [env, *arguments.values()]))
    for part, limit in {"step": max_step, "reset": max_reset}.items():
        before, now = (statistics.median(one[side][part] for one in rounds) for side in (0, 1))
        detail = f"{now * 1e3:.3f} ms against {before * 1e3:.3f} ms"
        title = f"{name}: a {part} at level {difficulty}, in {part}s of the release's normal"
        yield Figure(title, now / before, detail, at_most=limit)


def _start_side(
    stack: ExitStack, env: str, arguments: dict[str, Any], variables: dict[str, str]
) -> Callable[[int, int], dict[str, float]]:
    command = [sys.executable, "-m", "benchmarks.release", env, json.dumps(arguments)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = stack.enter_context(subprocess.Popen(command, cwd=ROOT, env=os.environ | variables, **pipes))

    def play(first: int, end: int) -> dict[str, float]:
        print(first, end, file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())

    return play


def _read_children_seconds() -> float:
    return tree_cpu_seconds() - sum(os.times()[:2])


def _serve_rounds(name: str, arguments: dict[str, Any]) -> None:
    """For each range of seeds on standard input, print the mean CPU seconds of a reset and of a step."""
    spec = registry.load(name)
    # This clock ticks every 10 ms, which averages out over a round.
    children = _read_children_seconds if spec.is_costly else lambda: 0.0

    def time_call(job: Callable[[], object]) -> float:
        others, own = children(), time.process_time()
        job()
        return time.process_time() - own + children() - others

    with spec.make() as env:
        for line in sys.stdin:
            resets, steps = [], []
            for seed in range(*map(int, line.split())):
                resets.append(time_call(partial(env.reset, seed=seed, **spec.fresh_arguments, **arguments)))
                for action in spec.reference(env):
                    steps.append(time_call(partial(env.step, action)))
                    if env.snapshot().done:
                        break
            print(
                json.dumps({"reset": statistics.fmean(resets), "step": statistics.fmean(steps)}), flush=True
            )


if __name__ == "__main__":
    _serve_rounds(sys.argv[1], json.loads(sys.argv[2]))
