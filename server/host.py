"""One served environment: the capacity that its sockets and leases share, and its warm instances."""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

from truegym.core.errors import TruegymError
from truegym.envs.spec import EnvSpec
from truegym.server.metrics import Metrics
from truegym.server.session import Runner, Session
from truegym.server.settings import Settings

_MAX_THREADS = 64
_SECONDS_BETWEEN_CHORES = 0.5
_SECONDS_AFTER_FAILURE = 10


class Full(TruegymError):
    """No room for another session."""


class Host:
    def __init__(self, spec: EnvSpec[Any], settings: Settings, metrics: Metrics) -> None:
        self.spec = spec
        self.settings = settings
        sized = spec.capacity()
        # Workers share the machine's memory and cores, from which a costly environment is sized.
        sized = max(1, sized // settings.workers) if spec.is_costly else sized
        self.capacity = settings.max_sessions or sized
        self.min_envs = min(settings.min_envs, self.capacity)
        self.runner = Runner(spec.name, min(self.capacity, _MAX_THREADS), metrics)
        self.busy: set[Session] = set()
        self.idle: list[Session] = []
        self._slots = asyncio.Semaphore(self.capacity)
        self._by_address: Counter[str] = Counter()
        metrics.capacity.labels(spec.name).set(self.capacity)
        metrics.sessions.labels(spec.name).set_function(lambda: len(self.busy))

    async def open(self, address: str, patience: float = 0) -> Session:
        """A session, warm if there is one. Waits `patience` seconds for room, then raises `Full`."""
        if self._by_address[address] == self.settings.sessions_per_address:
            raise self._full(f"one address may hold {self.settings.sessions_per_address} sessions")
        self._by_address[address] += 1
        with contextlib.ExitStack() as undo:
            undo.callback(self._leave, address)
            try:
                async with asyncio.timeout(patience):
                    await self._slots.acquire()
            except TimeoutError:
                raise self._full(f"all {self.capacity} sessions are in use (see --max-sessions)") from None
            undo.callback(self._slots.release)
            session = self.idle.pop() if self.idle else Session(self.spec.environment(), self.runner)
            undo.pop_all()
        session.address = address
        self.busy.add(session)
        return session

    async def release(self, session: Session, keep_warm: bool = False) -> None:
        """Give a session back. Its environment is wiped for the next client, or closed."""
        try:
            if keep_warm:
                await self.runner.in_thread(session.env.forget)
                session.idle_since = time.monotonic()
                self.idle.append(session)
            else:
                await self._close(session)
        except Exception as error:
            self.runner.explain(error)
            await self._close(session)
        finally:
            self.busy.discard(session)
            self._leave(session.address)
            self._slots.release()

    async def tend(self) -> None:
        """Close warm environments that nobody wants, and start those that `min_envs` asks for."""
        stale = time.monotonic() - self.settings.lease_ttl
        while self.idle and self._total() > self.min_envs and (self.idle[0].idle_since or 0) < stale:
            await self._close(self.idle.pop(0))
        while self._total() < self.min_envs and not self._slots.locked():
            async with self._slots:
                await self._warm_one()

    async def keep_doing(self, chore: Callable[[], Awaitable[None]]) -> None:
        """Run `chore` again and again until cancelled, whatever goes wrong in it."""
        while True:
            try:
                await chore()
            except Exception as error:
                self.runner.explain(error)
                await asyncio.sleep(_SECONDS_AFTER_FAILURE)
            await asyncio.sleep(_SECONDS_BETWEEN_CHORES)

    async def close(self) -> None:
        sessions, self.idle = [*self.idle, *self.busy], []
        await asyncio.gather(*map(self._close, sessions))

    async def _warm_one(self) -> None:
        session = Session(self.spec.environment(), self.runner)
        try:
            await session.reset({"seed": 0})
            await self.runner.in_thread(session.env.forget)
        except BaseException:
            await self._close(session)
            raise
        session.idle_since = time.monotonic()
        self.idle.append(session)

    async def _close(self, session: Session) -> None:
        try:
            await self.runner.in_thread(session.env.close)
        except Exception as error:
            self.runner.explain(error)

    def _total(self) -> int:
        return len(self.busy) + len(self.idle)

    def _leave(self, address: str) -> None:
        self._by_address[address] -= 1
        if not self._by_address[address]:
            del self._by_address[address]

    def _full(self, why: str) -> Full:
        self.runner.metrics.errors.labels(self.spec.name, "capacity").inc()
        return Full(f"{self.spec.name} is at capacity: {why}; try again later")
