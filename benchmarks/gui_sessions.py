"""The memory and the scores of `gui` sessions: sixteen at once, and one over 500 resets."""

import contextlib
import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import psutil

from benchmarks.harness import Figure, tree_cpu_seconds
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.gui.agents import reference
from truegym.envs.gui.cheats import near_miss
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.spec import play

SESSIONS = 16
RESETS = 500


def measure() -> Iterator[Figure]:
    yield from measure_many_sessions()
    yield from measure_many_resets()


def count_megabytes(*processes: psutil.Process) -> float:
    return sum(process.memory_full_info().pss for process in processes) / 1e6


def count_browser_megabytes() -> float:
    return count_megabytes(*psutil.Process().children(recursive=True))


def measure_many_sessions() -> Iterator[Figure]:
    """Every session plays the reference and then a near miss, all at once, each in a thread."""

    def count_wrong_scores(number: int, env: GuiEnvironment) -> int:
        arguments = {"seed": number, "difficulty": DIFFICULTIES[number % len(DIFFICULTIES)]}
        env.reset(**arguments)
        solved = play(env, reference)[-1][1].score
        env.reset(**arguments)
        return (solved != 1) + (play(env, near_miss)[-1][1].score != 0)

    with contextlib.ExitStack() as stack, ThreadPoolExecutor(SESSIONS) as threads:
        envs = [stack.enter_context(GuiEnvironment()) for _ in range(SESSIONS)]
        before = count_megabytes(psutil.Process())
        wrong = count_wrong_scores(0, envs[0])
        alone = count_browser_megabytes()
        wrong += sum(threads.map(count_wrong_scores, range(SESSIONS), envs))
        each = (count_browser_megabytes() + count_megabytes(psutil.Process()) - before) / SESSIONS
    yield Figure(f"Wrong scores with {SESSIONS} sessions at once", wrong, f"of {2 * SESSIONS + 2}", at_most=0)
    detail = f"with {SESSIONS} at 1080p; one alone, which shares Chromium's code with none, has {alone:.0f}"
    yield Figure("MB (PSS) per session", each, detail, at_most=150)


def measure_many_resets() -> Iterator[Figure]:
    """Anonymous memory is counted, since a share of mapped files moves with whatever else runs."""

    def count_anonymous_megabytes() -> float:
        memories = [process.memory_info() for process in [me, *me.children(recursive=True)]]
        return sum(memory.rss - memory.shared for memory in memories) / 1e6

    me, samples = psutil.Process(), []
    with GuiEnvironment() as env:
        start = tree_cpu_seconds()
        for seed in range(RESETS):
            env.reset(seed=seed)
            with contextlib.suppress(psutil.NoSuchProcess):
                samples.append(count_anonymous_megabytes())
        seconds = (tree_cpu_seconds() - start) / RESETS
    early, late = statistics.median(samples[50:100]), statistics.median(samples[-50:])
    detail = f"{late:.0f} MB over the last 50 against {early:.0f} MB over resets 51 to 100"
    yield Figure(f"Memory after {RESETS} resets", late / early, detail, at_most=1.1)
    yield Figure("CPU seconds of a 1080p reset", seconds)
