"""Forward a lease's calls to the worker that holds it.

A lease's id starts with its worker's id, and each worker listens on a Unix socket named after that id.
"""

import asyncio
import contextlib
import os
import re
import secrets
import socket
import sys
import tempfile
from collections.abc import AsyncIterator

from pydantic_core import from_json, to_json

from truegym.server.pool.leases import ROUTES, LeasePool, PoolResponse

_WORKER_OF_LEASE = re.compile(r"([0-9a-f]{16})-")


class Relay:
    def __init__(self) -> None:
        self.worker_id = secrets.token_hex(8)
        self._pools: dict[str, LeasePool] = {}

    def add(self, pool: LeasePool) -> LeasePool:
        self._pools[pool.host.spec.name] = pool
        return pool

    async def answer(self, pool: LeasePool, route: str, body: object, address: str) -> PoolResponse:
        """Answer from `pool`, or from the same environment's pool in the worker that holds the lease."""
        owner = _WORKER_OF_LEASE.match(str(body.get("lease_id"))) if isinstance(body, dict) else None
        if owner and owner[1] != self.worker_id and route != "allocate":
            # If that worker has died, so have its leases, and our pool reports the lease as unknown.
            with contextlib.suppress(OSError, ValueError):
                return await _forward(owner[1], [pool.host.spec.name, route, body])
        return await pool.answer(route, body, address)

    @contextlib.asynccontextmanager
    async def listen(self) -> AsyncIterator[None]:
        path = _to_socket_path(self.worker_id)
        server = await asyncio.start_unix_server(self._serve, path, backlog=4096)
        try:
            yield
        finally:
            server.close()
            if not path.startswith("\0"):
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(path)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, ValueError):
            name, route, body = from_json(await reader.read())
            # This socket checks no token, so it serves only calls that need an existing lease's id.
            if name in self._pools and route in ROUTES and route != "allocate":
                writer.write(to_json(await self._pools[name].answer(route, body, "")))
                await writer.drain()


async def _forward(worker_id: str, call: list[object]) -> PoolResponse:
    # A plain socket, because uvloop's own Unix connections can't reach an abstract name.
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(_to_socket_path(worker_id))
        reader, writer = await asyncio.open_unix_connection(sock=connection)
        with contextlib.closing(writer):
            writer.write(to_json(call))
            writer.write_eof()
            return PoolResponse(*from_json(await reader.read()))


def _to_socket_path(worker_id: str) -> str:
    # Linux's abstract names leave no file behind after a crash.
    folder = "\0" if sys.platform == "linux" else tempfile.gettempdir() + os.sep
    return f"{folder}truegym-{worker_id}"
