"""The page and its files: all that the playground gives out without the token."""

import base64
import hashlib
import html
import inspect
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from string import Template
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from truegym.envs.spec import EnvSpec

_HERE = Path(__file__).parent
_PAGE_PATHS = ("/", "/web", "/web/")
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# No `frame-ancestors`, since a Space is shown in an iframe. Trusted Types make `innerHTML` throw.
_POLICY = (
    "default-src 'none'; script-src 'self' 'sha256-{boot}'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)


def view_file(spec: EnvSpec[Any], suffix: str) -> Path | None:
    """`view.js`, `view.css` or `view.json` beside the environment's class, if it is there."""
    try:
        path = Path(inspect.getfile(spec.environment)).with_name(f"view{suffix}")
    except (TypeError, OSError):  # a class that no file defines
        return None
    return path if path.is_file() else None


class Page:
    def __init__(self, specs: Mapping[str, EnvSpec[Any]]) -> None:
        self._names = list(specs)
        self._files = {path.name: path for path in (_HERE / "static").iterdir() if path.suffix in _MEDIA_TYPES}
        for name, spec in specs.items():
            for suffix in (".js", ".css"):
                if path := view_file(spec, suffix):
                    self._files[f"views/{name}{suffix}"] = path
        self._template = Template((_HERE / "page.html").read_text("utf-8"))
        self._boot = (_HERE / "boot.js").read_text("utf-8")
        digest = base64.b64encode(hashlib.sha256(self._boot.encode()).digest()).decode()
        self._headers = {**_HEADERS, "Content-Security-Policy": _POLICY.format(boot=digest)}

    def routes(self) -> list[Route]:
        pages = [("", path) for path in _PAGE_PATHS]
        pages += [(name, f"/{name}{path}") for name in self._names for path in ("", *_PAGE_PATHS)]
        routes = [Route(path, partial(self._page, name, path)) for name, path in pages]
        return [*routes, Route("/web/{file:path}", self._file)]

    def is_public(self, path: str) -> bool:
        pages = (f"/{name}{page}" for name in self._names for page in _PAGE_PATHS)
        return path in _PAGE_PATHS or path.startswith("/web/") or path in pages

    async def _page(self, name: str, path: str, request: Request) -> Response:
        depth = path.rstrip("/").count("/")
        text = self._template.substitute(boot=self._boot, depth=depth, env=html.escape(name))
        return HTMLResponse(text, headers=self._headers)

    async def _file(self, request: Request) -> Response:
        path = self._files.get(request.path_params["file"])
        if path is None:
            return PlainTextResponse("Not Found", 404)
        return Response(path.read_bytes(), headers=self._headers, media_type=_MEDIA_TYPES[path.suffix])
