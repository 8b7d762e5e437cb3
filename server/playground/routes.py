"""The routes that the page needs beyond OpenEnv's protocol. All of them need the token."""

from collections.abc import Awaitable, Callable
from functools import partial

from pydantic_core import from_json
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from truegym.core.errors import BadInput, TruegymError
from truegym.core.validation import validate
from truegym.server.access import get_client_address
from truegym.server.host import Host
from truegym.server.playground.demonstrations import Demonstrations
from truegym.server.playground.episodes import read_reset_arguments
from truegym.server.playground.model_player import ModelPlayer
from truegym.server.playground.page import find_view_file
from truegym.server.session import to_http_status


class Playground:
    def __init__(self, host: Host, model: ModelPlayer | None) -> None:
        self._host = host
        self._model = model
        self._demonstrations = Demonstrations(host)

    def build_routes(self) -> list[BaseRoute]:
        base = f"/{self._host.spec.name}/playground"
        routes: list[BaseRoute] = [
            Route(base, self._serve_about),
            Route(f"{base}/prompt", partial(self._report_errors, self._serve_prompt), methods=["POST"]),
            Route(f"{base}/reference", partial(self._report_errors, self._serve_reference), methods=["POST"]),
        ]
        if self._model:
            routes.append(WebSocketRoute(f"{base}/model", partial(self._model.play, self._host)))
        return routes

    async def _serve_about(self, request: Request) -> Response:
        spec = self._host.spec
        action_type = spec.environment.action_type
        return JSONResponse(
            {
                "system_prompt": action_type.system_prompt(),
                "tool": action_type.tool_schema(),
                "arguments": read_reset_arguments(spec),
                "demonstrations": self._demonstrations.task_ids,
                "top_level": spec.top_level,
                "has_view": bool(find_view_file(spec, ".js")),
                "model": self._model and self._model.name,
            }
        )

    async def _serve_prompt(self, request: Request) -> Response:
        try:
            fields = from_json(await request.body())
        except ValueError as error:
            raise BadInput(f"observation: not JSON: {error}") from None
        observation = validate(self._host.spec.environment.observation_type, fields, "observation")
        try:
            shown = {"text": observation.render(), "images": observation.images()}
            return JSONResponse({**shown, "system_prompt": observation.system_prompt()})
        except (LookupError, TypeError) as error:  # The visitor controls its loosely typed fields.
            raise BadInput(f"observation: it did not come from this environment: {error!r}") from None

    async def _serve_reference(self, request: Request) -> Response:
        task_id = request.query_params.get("task_id", "")
        frames = await self._demonstrations.get_frames(task_id, get_client_address(request.scope))
        return Response(frames, media_type="application/json")

    async def _report_errors(
        self, handler: Callable[[Request], Awaitable[Response]], request: Request
    ) -> Response:
        try:
            return await handler(request)
        except TruegymError as error:
            message = self._host.runner.report_error(error)
            return JSONResponse({"ok": False, "error": message}, to_http_status(error))
