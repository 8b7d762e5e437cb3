"""Put the environments together into one app."""

import asyncio
import contextlib
import gc
from collections.abc import AsyncIterator
from dataclasses import dataclass

from fastapi import FastAPI
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import Receive, Scope, Send

from truegym.server.catalog import Entry, examine_all
from truegym.server.draining import draining
from truegym.server.env_app import env_app
from truegym.server.gate import Gate
from truegym.server.host import Host
from truegym.server.metrics import Metrics
from truegym.server.playground.page import Page
from truegym.server.playground.routes import playground_routes
from truegym.server.pool.leases import Pool
from truegym.server.pool.relay import Relay
from truegym.server.session import log
from truegym.server.settings import Settings

# OpenEnv's task API puts the name in the path itself: `/config/splits`, at the root.
_TASK_ROUTES = ("splits", "tasks", "num_tasks", "task", "task_range")
_HEALTH_ROUTES = ("/health", "/pool/healthz")


@dataclass(frozen=True)
class Served:
    host: Host
    pool: Pool
    app: FastAPI


@dataclass(frozen=True)
class _Unavailable:
    entry: Entry

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        reason = f"{self.entry.name} is unavailable: {self.entry.unavailable}"
        await JSONResponse({"ok": False, "error": reason}, 503)(scope, receive, send)


def build(settings: Settings) -> Gate:
    """The whole server. Each environment is under `/<name>`, and the first also at the root."""
    entries = examine_all(settings.env_names())
    metrics, relay = Metrics(), Relay()
    served: dict[str, Served] = {}
    for entry in entries:
        if entry.spec is None or entry.unavailable:
            log.warning("%s is unavailable: %s", entry.name, entry.unavailable)
            continue
        if entry.sandbox_level() not in (None, "full"):
            log.warning("%s runs with TRUEGYM_SANDBOX=%s", entry.name, entry.sandbox_level())
        host = Host(entry.spec, settings, metrics)
        pool = relay.add(Pool(host, relay.worker_id))
        served[entry.name] = Served(host, pool, env_app(host, pool, relay))

    async def list_envs(request: Request) -> JSONResponse:
        capacities = {name: one.host.capacity for name, one in served.items()}
        return JSONResponse([{**e.describe(), "max_sessions": capacities.get(e.name)} for e in entries])

    routes: list[BaseRoute] = [Route("/envs", list_envs), Route("/metrics", metrics.page)]
    page = Page({name: one.host.spec for name, one in served.items()})
    routes += [*page.routes(), *playground_routes(one.host for one in served.values())]
    for name, one in served.items():
        routes += [Route(f"/{name}/{route}", one.app) for route in _TASK_ROUTES]
        routes.append(Mount(f"/{name}", one.app))
    routes += [Mount(f"/{e.name}", _Unavailable(e)) for e in entries if e.name not in served]
    routes.append(Mount("", next(iter(served.values())).app))

    app = Starlette(routes=routes, lifespan=lambda _: _lifespan(list(served.values()), relay))
    public = {prefix + route for prefix in ["", *(f"/{name}" for name in served)] for route in _HEALTH_ROUTES}
    return Gate(app, settings, lambda path: path in public or page.is_public(path))


@contextlib.asynccontextmanager
async def _lifespan(served: list[Served], relay: Relay) -> AsyncIterator[None]:
    async with contextlib.AsyncExitStack() as stack:
        for one in served:
            # A mounted app gets no lifespan unless it is given one.
            await stack.enter_async_context(one.app.router.lifespan_context(one.app))
            stack.push_async_callback(one.host.close)
            for chore in (one.pool.expire, one.host.tend):
                stack.push_async_callback(_stop, asyncio.create_task(one.host.keep_doing(chore)))
        await stack.enter_async_context(relay.listening())
        stack.enter_context(draining(lambda: sum(one.host.runner.running for one in served)))
        gc.freeze()  # what start-up built stays for good, so no collection need pause to walk it
        yield


async def _stop(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
