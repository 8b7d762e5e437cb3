"""One client's environment, called without blocking the event loop."""

import asyncio
import logging
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from truegym.core.errors import BadInput, Fault
from truegym.core.messages import GymAction, GymObservation
from truegym.core.text import clip, printable
from truegym.envs.spec import AnyEnvironment
from truegym.server.metrics import Metrics

T = TypeVar("T")

log = logging.getLogger("truegym")


class Runner:
    """The threads and counters that one environment's sessions share.

    Each environment has threads of its own, so a slow compile never queues a cheap step.
    """

    def __init__(self, name: str, threads: int, metrics: Metrics) -> None:
        self.name = name
        self.metrics = metrics
        self.running = 0
        self.step_seconds = metrics.seconds.labels(name, "step")
        self.reset_seconds = metrics.seconds.labels(name, "reset")
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)

    async def in_thread(self, call: Callable[[], T]) -> T:
        self.running += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, call)
        finally:
            self.running -= 1

    def explain(self, error: Exception) -> str:
        """Count an error and word it for the client. One that is ours is also logged."""
        theirs = isinstance(error, BadInput)
        self.metrics.errors.labels(self.name, "input" if theirs else "fault").inc()
        if not theirs:
            log.error("%s failed", self.name, exc_info=error)
        expected = theirs or isinstance(error, Fault)
        return printable(clip(str(error) if expected else f"internal error: {error!r}", 2000))


class Session:
    """Its holder makes one call at a time."""

    def __init__(self, env: AnyEnvironment, runner: Runner) -> None:
        self.env = env
        self.runner = runner
        self.env_id = f"{env.name}-{uuid.uuid4().hex[:12]}"
        self.address = ""
        self.idle_since: float | None = None

    async def reset(self, arguments: dict[str, Any]) -> GymObservation:
        if "self" in arguments:  # Python would take it for the method's own parameter
            raise BadInput("reset: self: unknown name")
        started = time.perf_counter()
        observation: GymObservation = await self.runner.in_thread(partial(self.env.reset, **arguments))
        self.runner.reset_seconds.observe(time.perf_counter() - started)
        return observation

    async def step(self, action: GymAction) -> GymObservation:
        env, started = self.env, time.perf_counter()
        before = env.snapshot()
        if env.is_cheap(before.world, action):
            observation: GymObservation = env.step(action)
        else:
            observation = await self.runner.in_thread(partial(env.step, action))
        self.runner.step_seconds.observe(time.perf_counter() - started)
        if observation.done and not before.done:
            self.runner.metrics.episodes.labels(
                env.name, "solved" if observation.success else "unsolved"
            ).inc()
        return observation
