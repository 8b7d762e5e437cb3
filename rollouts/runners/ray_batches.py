"""Play jobs in batches on Ray's workers. Only the driver writes, so the records are those of a local run."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from truegym.core.errors import Fault, TruegymError
from truegym.envs import registry
from truegym.rollouts.plan import Job
from truegym.rollouts.runners.ray_cluster import call_on_worker
from truegym.rollouts.runners.threads import Deliver, Execution, play_on_threads
from truegym.rollouts.settings import Settings
from truegym.rollouts.store.records import Outcome

# Enough to pay for opening a session, few enough that a lost worker loses little.
_JOBS_A_THREAD = 4
_RETRIES_OF_A_LOST_BATCH = 5


def cluster_cores(ray: Any) -> int:
    return max(1, int(ray.cluster_resources().get("CPU", 1)))


def play_on_ray(
    ray: Any, jobs: Iterator[Job], settings: Settings, execution: Execution, deliver: Deliver
) -> None:
    """Play one environment's jobs, `execution.concurrency` at a time over the whole cluster."""
    concurrency = execution.concurrency or 1
    workers = min(concurrency, cluster_cores(ray))
    share = replace(execution, concurrency=concurrency // workers)
    batch_size = concurrency // workers * _JOBS_A_THREAD
    play = ray.remote(num_cpus=1, max_retries=_RETRIES_OF_A_LOST_BATCH)(call_on_worker)
    running: list[Any] = []
    while True:
        while len(running) < workers and (batch := list(islice(jobs, batch_size))):
            running.append(play.remote(pickle.dumps(partial(_play_batch, batch, settings, share))))
        if not running:
            return
        [ready], running = ray.wait(running)
        try:
            outcomes, error = ray.get(ready)
        except ray.exceptions.RayError as lost:
            raise Fault(f"a batch failed on Ray; the same command resumes: {lost}") from None
        for outcome in outcomes:
            deliver(outcome)
        if error:
            raise error


def _play_batch(
    jobs: list[Job], settings: Settings, execution: Execution
) -> tuple[list[Outcome], TruegymError | None]:
    """The outcomes, beside any error that ends the run: raising it would lose them, and Ray would log it."""
    outcomes: list[Outcome] = []
    try:
        if execution.url is None:
            registry.load(jobs[0].env).make().close()
        with closing(execution.agent(settings)) as agent:
            play_on_threads(iter(jobs), agent, execution, settings.seed, outcomes.append)
    except TruegymError as error:
        return outcomes, error
    return outcomes, None
