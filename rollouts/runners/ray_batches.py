"""Play jobs in batches on Ray's workers. Only the driver writes, so the records equal a local run's."""

import pickle
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from truegym.core.errors import Fault, TruegymError
from truegym.envs import registry
from truegym.rollouts.runners.ray_cluster import call_on_worker
from truegym.rollouts.runners.threads import OnResult, RunnerOptions, play_on_threads
from truegym.rollouts.schedule import Job
from truegym.rollouts.settings import RunSettings
from truegym.rollouts.store.records import JobResult

# Enough to make opening a session worthwhile, and few enough that a lost worker costs little.
_JOBS_PER_THREAD = 4
_MAX_BATCH_RETRIES = 5


def count_cluster_cores(ray: Any) -> int:
    return max(1, int(ray.cluster_resources().get("CPU", 1)))


def play_on_ray(
    ray: Any, jobs: Iterator[Job], settings: RunSettings, options: RunnerOptions, on_result: OnResult
) -> None:
    """Play one environment's jobs, `options.concurrency` at a time across the whole cluster."""
    concurrency = options.concurrency or 1
    workers = min(concurrency, count_cluster_cores(ray))
    worker_options = replace(options, concurrency=concurrency // workers)
    batch_size = concurrency // workers * _JOBS_PER_THREAD
    play = ray.remote(num_cpus=1, max_retries=_MAX_BATCH_RETRIES)(call_on_worker)
    running: list[Any] = []
    while True:
        while len(running) < workers and (batch := list(islice(jobs, batch_size))):
            running.append(play.remote(pickle.dumps(partial(_play_batch, batch, settings, worker_options))))
        if not running:
            return
        [ready], running = ray.wait(running)
        try:
            results, error = ray.get(ready)
        except ray.exceptions.RayError as ray_error:
            raise Fault(f"a batch failed on Ray; the same command resumes: {ray_error}") from None
        for result in results:
            on_result(result)
        if error:
            raise error


def _play_batch(
    jobs: list[Job], settings: RunSettings, options: RunnerOptions
) -> tuple[list[JobResult], TruegymError | None]:
    """An error that stops the run is returned. Raising it would lose the results, and Ray would log it."""
    results: list[JobResult] = []
    try:
        if options.url is None:  # stop the run at once if this node can't run the environment
            registry.load(jobs[0].env).make().close()
        with closing(options.make_agent(settings)) as agent:
            play_on_threads(iter(jobs), agent, options, settings.seed, results.append)
    except TruegymError as error:
        return results, error
    return results, None
