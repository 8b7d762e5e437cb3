"""Play jobs on many threads, each with a session of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from queue import SimpleQueue
from threading import Event, Lock, Thread
from time import monotonic

from truegym.rollouts.agents.base import Agent
from truegym.rollouts.agents.catalog import make_agent
from truegym.rollouts.plan import Job
from truegym.rollouts.runners.player import Player
from truegym.rollouts.settings import Settings
from truegym.rollouts.store.records import Outcome

# How long a stopped run lets its threads close their sessions. One that waits on the endpoint is left behind.
_GRACE_SECONDS = 2

Deliver = Callable[[Outcome], None]


@dataclass(frozen=True)
class Execution:
    """How a run is carried out. None of this changes its records, so it may differ when the run resumes."""

    # Episodes at once. None is one for each core, of this machine or of the cluster.
    concurrency: int | None = None
    url: str | None = None
    ray: str | None = None
    timeout: float = 120
    retries: int = 4
    key: str = field(default="", repr=False)

    def agent(self, settings: Settings) -> Agent:
        return make_agent(settings, self.key, self.timeout, self.retries)


def play_on_threads(
    jobs: Iterator[Job], agent: Agent, execution: Execution, seed: int | None, deliver: Deliver
) -> None:
    """Play one environment's jobs. `deliver` gets one outcome at a time, and none once this has returned.

    The first exception of a player or of `deliver` stops every thread, and is raised here.
    """
    stop, taking, delivering = Event(), Lock(), Lock()
    endings: SimpleQueue[BaseException | None] = SimpleQueue()

    def take() -> Job | None:
        with taking:
            return None if stop.is_set() else next(jobs, None)

    def hand_in(outcome: Outcome) -> None:
        with delivering:
            try:
                if not stop.is_set():
                    deliver(outcome)
            except BaseException:
                stop.set()  # before the lock is free: nothing may be written after a torn line
                raise

    def work(first: Job) -> None:
        try:
            with Player(first.env, agent, execution.url, seed, stop) as player:
                for job in chain([first], iter(take, None)):
                    hand_in(player.play(job))
        except BaseException as error:
            endings.put(error)
        else:
            endings.put(None)

    threads: list[Thread] = []
    try:
        while len(threads) < (execution.concurrency or 1) and (first := take()):
            thread = Thread(target=work, args=(first,), daemon=True)
            thread.start()
            threads.append(thread)
        for _ in threads:
            if error := endings.get():
                raise error
    finally:
        stop.set()
        with delivering:
            deadline = monotonic() + _GRACE_SECONDS
        for thread in threads:
            thread.join(max(0, deadline - monotonic()))
