"""What benchmarks share: a figure beside its baseline, and CPU time measured side by side."""

import contextlib
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Figure:
    """One result. `detail` gives both sides of a ratio, in their units."""

    name: str
    value: float
    detail: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self) -> bool:
        return (self.at_least is not None and self.value < self.at_least) or (
            self.at_most is not None and self.value > self.at_most
        )


def tree_cpu_seconds(pid: int | None = None) -> float:
    """CPU time of a process and all its descendants, living or reaped. It ticks every 10 ms."""
    root = psutil.Process(pid)
    total = 0.0
    for process in [root, *root.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def side_by_side(
    *jobs: Callable[[], object], calls: int, rounds: int = 7, clock: Callable[[], float] = time.process_time
) -> list[float]:
    """Each job's median seconds a call. Rounds alternate, so that all meet the same noise."""
    samples: list[list[float]] = [[] for _ in jobs]
    for job in jobs:
        job()
    for _ in range(rounds):
        for job, seconds in zip(jobs, samples, strict=True):
            start = clock()
            for _ in range(calls):
                job()
            seconds.append((clock() - start) / calls)
    return [statistics.median(seconds) for seconds in samples]
