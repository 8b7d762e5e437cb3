"""The pool: hand out leases, run their calls in order, and take them back."""

import secrets
import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from truegym.core.errors import BadInput
from truegym.core.validation import validate
from truegym.server.host import Full, Host
from truegym.server.pool import requests
from truegym.server.pool.lease import Lease, Reply

_REMEMBERED_ENDINGS = 10_000
_CLOSED = "is closed"

_CALLS: dict[str, tuple[type[requests.OnLease], Callable[[Lease, Any], Awaitable[Reply]]]] = {
    "heartbeat": (requests.OnLease, Lease.heartbeat),
    "reset": (requests.Reset, Lease.reset),
    "get_obs": (requests.OnLease, Lease.get_obs),
    "step": (requests.Step, Lease.step),
    "evaluate": (requests.OnLease, Lease.evaluate),
    "start_recording": (requests.OnLease, Lease.start_recording),
    "end_recording": (requests.EndRecording, Lease.end_recording),
}
ROUTES = ("allocate", *_CALLS, "close")


class Answer(NamedTuple):
    status: int
    body: Reply


class Pool:
    def __init__(self, host: Host, worker_id: str) -> None:
        self.host = host
        self._worker_id = worker_id
        self._leases: dict[str, Lease] = {}
        self._endings: dict[str, str] = {}

    async def answer(self, route: str, body: object, address: str) -> Answer:
        """Trainers retry every status but 2xx, so an error that a retry can't mend is 200 too."""
        try:
            if route == "allocate":
                reply = await self._allocate(validate(requests.Allocate, body, route), address)
            elif route == "close":
                reply = await self._close(validate(requests.OnLease, body, route).lease_id)
            else:
                reply = await self._call(route, body)
        except Full as full:
            return Answer(503, {"ok": False, "error": str(full)})
        except Exception as error:
            worth_retrying = route == "reset" and not isinstance(error, BadInput)
            return Answer(
                500 if worth_retrying else 200, {"ok": False, "error": self.host.runner.explain(error)}
            )
        return Answer(200, {"ok": True, **reply})

    def status(self) -> dict[str, int]:
        host = self.host
        return {
            "total_envs": len(host.busy) + len(host.idle),
            "busy_envs": len(host.busy),
            "idle_envs": len(host.idle),
            "leases": len(self._leases),
            "max_envs": host.capacity,
            "min_envs": host.min_envs,
        }

    async def expire(self) -> None:
        """End the leases that were not renewed in time."""
        ttl = self.host.settings.lease_ttl
        for lease_id in list(self._leases):
            lease = self._leases.get(lease_id)
            if lease and not lease.lock.locked() and time.monotonic() - lease.last_used > ttl:
                await self._end(lease_id, f"expired after {ttl:g} s without a call")

    async def _allocate(self, request: requests.Allocate, address: str) -> Reply:
        session = await self.host.open(address, self.host.settings.queue_timeout)
        lease_id = f"{self._worker_id}-{secrets.token_hex(16)}"
        episode_id = None if request.episode_id is None else str(request.episode_id)[:255]
        self._leases[lease_id] = Lease(session, episode_id, self.host.settings.recordings)
        return {"lease_id": lease_id, "env_id": session.env_id, "reused": session.idle_since is not None}

    async def _call(self, route: str, body: object) -> Reply:
        request_type, call = _CALLS[route]
        request = validate(request_type, body, route)
        async with self._find(request.lease_id).lock:
            lease = self._find(request.lease_id)  # it may have ended while this call waited
            try:
                return await call(lease, request)
            finally:
                lease.last_used = time.monotonic()

    async def _close(self, lease_id: str) -> Reply:
        if lease_id not in self._endings:
            async with self._find(lease_id).lock:
                if lease_id in self._leases:
                    await self._end(lease_id, _CLOSED)
        return {}

    async def _end(self, lease_id: str, ending: str) -> None:
        lease = self._leases.pop(lease_id)
        self._endings[lease_id] = ending
        if len(self._endings) > _REMEMBERED_ENDINGS:
            del self._endings[next(iter(self._endings))]
        lease.drop_recording()
        await self.host.release(lease.session, keep_warm=ending == _CLOSED)

    def _find(self, lease_id: str) -> Lease:
        if lease_id not in self._leases:
            raise BadInput(
                f"lease {lease_id!r} {self._endings.get(lease_id, 'is unknown')}; allocate a new one"
            )
        return self._leases[lease_id]
