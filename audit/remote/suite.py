"""Run every check on a server, given its URL."""

import contextlib
import re
from collections.abc import Iterable, Sequence

import httpx
from websockets.exceptions import WebSocketException

from truegym.audit.remote import rewards, sessions
from truegym.audit.remote.audited_server import HTTP_JSON_ERRORS, AuditedServer, fetch_field
from truegym.audit.results import Json, Report, run_checks
from truegym.core.errors import BadInput, Fault

CHECKS = {
    "floor": rewards.check_floor,
    "farming": rewards.check_farming,
    "echo": rewards.check_echo,
    "determinism": sessions.check_determinism,
    "isolation": sessions.check_isolation,
    "after the end": rewards.check_after_the_end,
    "reward range": rewards.check_reward_range,
    "bad actions": sessions.check_bad_actions,
}


def check_url(
    url: str,
    *,
    actions: Sequence[Json] | None = None,
    reward_range: tuple[float, float] | None = None,
    checks: Iterable[str] | None = None,
) -> Report:
    """Audit the OpenEnv server at `url`, with the given `actions` or with ones drawn from its schema."""
    url = _normalize_url(url)
    server = AuditedServer(url, actions, reward_range)
    try:
        accepted = server.actions
    except (OSError, WebSocketException, Fault) as error:
        raise BadInput(f"no episode can be played over the server's WebSocket: {error}") from None
    if not accepted:
        last_error = server.traces[-1].steps[-1].error
        raise BadInput(f"the server refused every action ({last_error:.200}); give some with --actions FILE")
    name = "server"
    with contextlib.suppress(BadInput):
        name = str(fetch_field(f"{url}/metadata", "name"))
    return run_checks(name, CHECKS, server, checks)


def find_environment_urls(url: str, names: Sequence[str]) -> list[str]:
    """On a truegym server, the URLs of the named environments or of all. For any other server, `url`."""
    url = _normalize_url(url)
    with contextlib.suppress(*HTTP_JSON_ERRORS):
        served = [one["name"] for one in httpx.get(f"{url}/envs", timeout=60).json() if one["available"]]
        return [f"{url}/{name}" for name in names or served] or [url]
    return [url]


def _normalize_url(url: str) -> str:
    if "://" not in url:
        return f"http://{url}".rstrip("/")
    return re.sub(r"^ws", "http", url.strip().rstrip("/").removesuffix("/ws")).rstrip("/")
