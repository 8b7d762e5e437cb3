"""One environment's whole OpenEnv server, from OpenEnv's own factory, with its lease pool."""

from functools import partial

from fastapi import FastAPI
from openenv.core.env_server import ConcurrencyConfig, create_fastapi_app
from pydantic_core import from_json
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from truegym.core.errors import BadInput, TruegymError
from truegym.core.messages import GymState
from truegym.server.gate import client_address
from truegym.server.host import Full, Host
from truegym.server.pool.leases import Pool
from truegym.server.pool.relay import Relay
from truegym.server.pool.routes import RETRY_AFTER, pool_routes
from truegym.server.websocket import converse

# These bound OpenEnv's MCP sessions alone, which without a time-out hold their slots for ever.
_MCP_SESSIONS = ConcurrencyConfig(max_concurrent_envs=16, session_timeout=60)


def env_app(host: Host, pool: Pool, relay: Relay) -> FastAPI:
    environment = host.spec.environment
    app: FastAPI = create_fastapi_app(
        environment,
        environment.action_type,
        environment.observation_type,
        concurrency_config=_MCP_SESSIONS,
        env_name=environment.name,
        state_cls=GymState,
    )
    routes = app.router.routes
    routes[:] = [route for route in routes if getattr(route, "path", "") != "/ws"]
    for route in routes:
        if isinstance(route, Route) and route.path == "/reset":
            route.app = partial(_within_capacity, host, route.app)
        if isinstance(route, Route) and route.path in ("/reset", "/step"):
            route.app = partial(_with_plain_json, route.app)
    routes[:0] = [
        WebSocketRoute("/ws", partial(converse, host)),
        Mount("/pool", routes=pool_routes(pool, relay)),
    ]
    app.add_exception_handler(TruegymError, partial(_explained, host))
    return app


async def _within_capacity(host: Host, reset: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """OpenEnv's HTTP reset starts an environment of its own, which must count like any other."""
    place = await host.open(client_address(scope))
    try:
        await reset(scope, receive, send)
    finally:
        await host.release(place, keep_warm=place.idle_since is not None)


async def _with_plain_json(route: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """OpenEnv answers a bare 500 to NaN, to broken Unicode, and to names that its own calls use."""
    body = await Request(scope, receive).body()
    try:
        given = from_json(body or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise BadInput(f"the request is not JSON: {error}") from None
    if isinstance(given, dict) and (taken := given.keys() & {"self", "func"}):
        raise BadInput(f"{min(taken)}: unknown name")

    async def again() -> Message:
        return {"type": "http.request", "body": body}

    await route(scope, again, send)


async def _explained(host: Host, request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, Full):
        return JSONResponse({"detail": str(error)}, 503, RETRY_AFTER)
    return JSONResponse({"detail": host.runner.explain(error)}, 422 if isinstance(error, BadInput) else 500)
