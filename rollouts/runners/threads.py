"""Play jobs on many threads, each with its own session."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain
from queue import SimpleQueue
from threading import Event, Lock, Thread
from time import monotonic

from truegym.rollouts.agents.base import Agent
from truegym.rollouts.agents.catalog import make_agent
from truegym.rollouts.runners.episode_runner import EpisodeRunner
from truegym.rollouts.schedule import Job
from truegym.rollouts.settings import RunSettings
from truegym.rollouts.store.records import JobResult

# How long a stopped run waits for its threads to close their sessions. A slower thread is abandoned.
_SHUTDOWN_TIMEOUT_S = 2

OnResult = Callable[[JobResult], None]


@dataclass(frozen=True)
class RunnerOptions:
    """Where and how a run is executed. These don't affect its records, so they may change on resuming."""

    # Episodes at once. None means one per core, of this machine or of the cluster.
    concurrency: int | None
    url: str | None
    ray: str | None
    # The rest is for requests to a model.
    timeout: float
    retries: int
    key: str = field(repr=False)

    def make_agent(self, settings: RunSettings) -> Agent:
        return make_agent(settings, self.key, self.timeout, self.retries)


def play_on_threads(
    jobs: Iterator[Job], agent: Agent, options: RunnerOptions, seed: int | None, on_result: OnResult
) -> None:
    """Play one environment's jobs. `on_result` is called by one thread at a time, and never after returning.

    The first exception from a runner or from `on_result` stops every thread, and is raised here.
    """
    stop, jobs_lock, results_lock = Event(), Lock(), Lock()
    exits: SimpleQueue[BaseException | None] = SimpleQueue()

    def take_job() -> Job | None:
        with jobs_lock:
            return None if stop.is_set() else next(jobs, None)

    def deliver(result: JobResult) -> None:
        with results_lock:
            try:
                if not stop.is_set():
                    on_result(result)
            except BaseException:
                stop.set()  # while holding the lock, so that nothing is written after a partial line
                raise

    def work(first: Job) -> None:
        try:
            with closing(EpisodeRunner(first.env, agent, options.url, seed, stop)) as runner:
                for job in chain([first], iter(take_job, None)):
                    deliver(runner.play(job))
        except BaseException as error:
            exits.put(error)
        else:
            exits.put(None)

    threads: list[Thread] = []
    try:
        while len(threads) < (options.concurrency or 1) and (first := take_job()):
            thread = Thread(target=work, args=(first,), daemon=True)
            thread.start()
            threads.append(thread)
        for _ in threads:
            if error := exits.get():
                raise error
    finally:
        stop.set()
        with results_lock:  # waits for a result that is being written
            deadline = monotonic() + _SHUTDOWN_TIMEOUT_S
        for thread in threads:
            thread.join(max(0, deadline - monotonic()))
