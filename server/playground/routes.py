"""What the page asks of an environment beyond OpenEnv's protocol. All of it needs the token."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from pydantic_core import from_json
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from truegym.core.errors import BadInput, TruegymError
from truegym.core.validation import validate
from truegym.server.gate import client_address
from truegym.server.host import Full, Host
from truegym.server.playground.demonstrations import Demonstrations
from truegym.server.playground.frames import reset_arguments
from truegym.server.playground.model_player import ModelPlayer
from truegym.server.playground.page import view_file


def playground_routes(hosts: Iterable[Host]) -> list[BaseRoute]:
    model = ModelPlayer.from_environment()
    return [route for host in hosts for route in _Backstage(host, model).routes()]


class _Backstage:
    def __init__(self, host: Host, model: ModelPlayer | None) -> None:
        self._host = host
        self._model = model
        self._demonstrations = Demonstrations(host)

    def routes(self) -> list[BaseRoute]:
        base = f"/{self._host.spec.name}/playground"
        routes: list[BaseRoute] = [
            Route(base, self._about),
            Route(f"{base}/prompt", partial(self._explained, self._prompt), methods=["POST"]),
            Route(f"{base}/reference", partial(self._explained, self._reference), methods=["POST"]),
        ]
        if self._model:
            routes.append(WebSocketRoute(f"{base}/model", partial(self._model.perform, self._host)))
        return routes

    async def _about(self, request: Request) -> Response:
        spec = self._host.spec
        action_type = spec.environment.action_type
        return JSONResponse(
            {
                "system_prompt": action_type.system_prompt(),
                "tool": action_type.tool_schema(),
                "arguments": reset_arguments(spec),
                "demonstrations": self._demonstrations.task_ids,
                "has_view": bool(view_file(spec, ".js")),
                "model": self._model and self._model.name,
            }
        )

    async def _prompt(self, request: Request) -> Response:
        try:
            fields = from_json(await request.body())
        except ValueError as error:
            raise BadInput(f"observation: not JSON: {error}") from None
        observation = validate(self._host.spec.environment.observation_type, fields, "observation")
        try:
            return JSONResponse({"text": observation.render(), "images": observation.images()})
        except (LookupError, TypeError) as error:  # its loosely typed fields come from the visitor
            raise BadInput(f"observation: not one that this environment gave: {error!r}") from None

    async def _reference(self, request: Request) -> Response:
        task_id = request.query_params.get("task_id", "")
        frames = await self._demonstrations.frames(task_id, client_address(request.scope))
        return Response(frames, media_type="application/json")

    async def _explained(
        self, answer: Callable[[Request], Awaitable[Response]], request: Request
    ) -> Response:
        try:
            return await answer(request)
        except Full as full:
            return JSONResponse({"ok": False, "error": str(full)}, 503)
        except TruegymError as error:
            status = 422 if isinstance(error, BadInput) else 500
            return JSONResponse({"ok": False, "error": self._host.runner.explain(error)}, status)
