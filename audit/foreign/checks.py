"""The whole audit of a server, by its address."""

import contextlib
import re
from collections.abc import Iterable, Sequence

import httpx
from websockets.exceptions import WebSocketException

from truegym.audit.foreign import payments, sessions
from truegym.audit.foreign.target import Target, get_json
from truegym.audit.results import Json, Report, run_checks
from truegym.core.errors import BadInput, Fault

CHECKS = {
    "floor": payments.floor,
    "farming": payments.farming,
    "echo": payments.echo,
    "determinism": sessions.determinism,
    "isolation": sessions.isolation,
    "after the end": payments.after_the_end,
    "reward range": payments.reward_range,
    "bad actions": sessions.bad_actions,
}


def check_url(
    url: str,
    *,
    actions: Sequence[Json] | None = None,
    reward_range: tuple[float, float] | None = None,
    checks: Iterable[str] | None = None,
) -> Report:
    """Audit the OpenEnv server at `url`, with `actions` or with ones drawn from its schema."""
    url = _normal(url)
    target = Target(url, actions, reward_range)
    try:
        usable = target.actions
    except (OSError, WebSocketException, Fault) as error:
        raise BadInput(f"no episode can be played over the server's WebSocket: {error}") from None
    if not usable:
        refusal = target.runs[-1].replies[-1].refusal
        raise BadInput(f"the server refused every action ({refusal:.200}); give some with --actions FILE")
    name = "server"
    with contextlib.suppress(BadInput):
        name = str(get_json(f"{url}/metadata", "name")["name"])
    return run_checks(name, CHECKS, target, checks)


def environment_urls(url: str, names: Sequence[str]) -> list[str]:
    """The address of each named environment on a truegym server, or of all; any other server is one."""
    url = _normal(url)
    with contextlib.suppress(httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError):
        served = [
            entry["name"] for entry in httpx.get(f"{url}/envs", timeout=60).json() if entry["available"]
        ]
        return [f"{url}/{name}" for name in names or served] or [url]
    return [url]


def _normal(url: str) -> str:
    url = (
        re.sub(r"^ws", "http", url.strip().rstrip("/").removesuffix("/ws"))
        if "://" in url
        else f"http://{url}"
    )
    return url.rstrip("/")
