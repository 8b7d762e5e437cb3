"""The pool over HTTP."""

from functools import partial
from urllib.parse import quote

from pydantic_core import from_json, to_json
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from truegym.server.gate import TOKEN_PREFIX, client_address
from truegym.server.pool.leases import ROUTES, Answer, Pool
from truegym.server.pool.recording_paths import find_recording
from truegym.server.pool.relay import Relay

RETRY_AFTER = {"Retry-After": "1"}


def pool_routes(pool: Pool, relay: Relay) -> list[Route]:
    return [
        *(Route(f"/{route}", partial(_post, pool, relay, route), methods=["POST"]) for route in ROUTES),
        Route("/healthz", _health),
        Route("/status", partial(_status, pool)),
        Route("/recordings/{name:path}", partial(_recording, pool)),
    ]


async def _post(pool: Pool, relay: Relay, route: str, request: Request) -> Response:
    try:
        body = from_json(await request.body() or b"{}")
    except ValueError as error:
        return _response(Answer(200, {"ok": False, "error": f"the request is not JSON: {error}"}))
    answer = await relay.answer(pool, route, body, client_address(request.scope))
    if name := answer.body.get("url"):
        answer = answer._replace(body={**answer.body, "url": _recording_url(request, name)})
    return _response(answer)


async def _health(request: Request) -> Response:
    return _response(Answer(200, {"ok": True}))


async def _status(pool: Pool, request: Request) -> Response:
    return _response(Answer(200, {"ok": True, "pool": pool.status()}))


async def _recording(pool: Pool, request: Request) -> Response:
    path = find_recording(pool.host.settings.recordings, request.path_params["name"])
    if path is None:
        return _response(Answer(404, {"ok": False, "error": "there is no such recording"}))
    return FileResponse(path, headers={"X-Content-Type-Options": "nosniff"})


def _recording_url(request: Request, name: str) -> str:
    root = request.scope.get("app_root_path", "")
    pool = request.url.path.removeprefix(root).rpartition("/")[0]
    path = f"{root}{request.scope.get(TOKEN_PREFIX, '')}{pool}/recordings/{quote(name)}"
    return str(request.url.replace(path=path, query=""))


def _response(answer: Answer) -> Response:
    headers = RETRY_AFTER if answer.status == 503 else None
    return Response(to_json(answer.body), answer.status, headers, media_type="application/json")
