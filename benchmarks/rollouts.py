"""`truegym eval` against an endpoint of fixed latency, and its memory as a run grows tenfold."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Figure
from tests.scripted_endpoint import Answer, Request, says, scripted_endpoint
from tests.support import TRUEGYM

LATENCY_S = 0.2
CONCURRENCY = 64
# The scripted move never solves a task, so every episode takes all its steps.
STEPS = 8
EPISODES = 8 * CONCURRENCY
REPLY = '{"rule": "commute", "node": 1}'
# A child inherits its parent's peak memory, so a bare interpreter starts the command for this process.
PRINT_USAGE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)
"""


class Usage(NamedTuple):
    peak_megabytes: float
    cpu_seconds: float


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield measure_throughput(Path(folder) / "throughput")
        small, large = (measure_peak_megabytes(Path(folder) / str(tasks), tasks) for tasks in (1_000, 10_000))
    detail = f"{large:.1f} MB against {small:.1f} MB at the peak, one rollout per task"
    yield Figure("memory at 10,000 episodes / at 1,000", large / small, detail, at_most=1.1)


def measure_throughput(out: Path) -> Figure:
    """Timed from the first request to the last reply, which excludes start-up but includes the ramp-up."""
    arrivals: list[float] = []

    def answer(request: Request) -> Answer:
        arrivals.append(request.arrived)
        return says(REPLY, delay=LATENCY_S)

    with scripted_endpoint(answer, keep_requests=False) as endpoint:
        usage = evaluate(out, endpoint.url, EPISODES, STEPS)
    rate, ideal = len(arrivals) / (arrivals[-1] + LATENCY_S - arrivals[0]), CONCURRENCY / LATENCY_S
    detail = (
        f"{rate:.0f} of {ideal:.0f} replies per second of wall time, over {len(arrivals):,} replies; "
        f"{usage.cpu_seconds / len(arrivals) * 1000:.1f} ms of CPU per reply, start-up included"
    )
    return Figure("share of the ideal throughput", rate / ideal, detail, at_least=0.85)


def measure_peak_megabytes(out: Path, tasks: int) -> float:
    with scripted_endpoint(says(REPLY), keep_requests=False) as endpoint:
        return evaluate(out, endpoint.url, tasks, 1).peak_megabytes


def evaluate(out: Path, url: str, tasks: int, steps: int) -> Usage:
    """Run the real command."""
    what = ["algebra", "--split", "train", "--difficulty", "easy", "-n", tasks, "--max-steps", steps]
    how = ["--model", "scripted", "--base-url", url, "--concurrency", CONCURRENCY, "--out", out, "--json"]
    command = [sys.executable, "-c", PRINT_USAGE, *TRUEGYM, "eval", *map(str, what + how)]
    figures, usage = subprocess.check_output(command, env={**os.environ, "API_KEY": "none"}).splitlines()
    [row] = json.loads(figures)["results"]
    assert row["episodes"] == tasks, row
    return Usage(*map(float, usage.split()))
