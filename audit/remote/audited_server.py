"""A server under audit, which is reached only through OpenEnv's wire protocol."""

import contextlib
import json
import math
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import httpx
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from truegym.audit.json_leaves import walk_leaves
from truegym.audit.remote.schema_actions import ActionSchema
from truegym.audit.results import CheckResult, Evidence, Json
from truegym.core.errors import BadInput, Fault
from truegym.core.tasks.ids import make_rng
from truegym.core.text import strip_secrets

# What a request raises when it fails, or when its JSON doesn't have the expected shape.
HTTP_JSON_ERRORS = (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError)
_TIMEOUT_S = 120
_MAX_SAMPLED_ACTIONS = 8
_MAX_CONNECT_ATTEMPTS = 10
# Counters, clocks and ids. They change by themselves, so they don't show whether the agent made progress.
_VOLATILE_FIELD = re.compile(
    r"(?:^|[._])(?:steps?|turns?|ticks?|time|timestamp|elapsed|duration|latency|"
    r"cumulative|reward|uuid|episode|session|request|ms)(?:$|[._])"
)


class ServerFull(Fault):
    """The server has no free session."""


@dataclass(frozen=True)
class Response:
    """The server's answer to a reset or a step. `error` is the message of a protocol error."""

    observation: Json
    raw_reward: Any = None
    done: bool = False
    error: str | None = None

    @property
    def reward(self) -> float:
        """0 if the server sent anything but a finite number."""
        raw = self.raw_reward
        return float(raw) if isinstance(raw, int | float) and math.isfinite(raw) else 0.0

    @cached_property
    def stable_fields(self) -> Json:
        leaves = walk_leaves(self.observation)
        return {path: value for path, value in leaves if not _VOLATILE_FIELD.search(path.lower())}


@dataclass
class RemoteTrace:
    """An episode on the server, as far as it has been played."""

    seed: int
    start: Response
    actions: list[Json] = field(default_factory=list)
    steps: list[Response] = field(default_factory=list)

    @property
    def done(self) -> bool:
        return any(response.done for response in [self.start, *self.steps])

    def as_failure(self, detail: str, steps: int | None = None) -> CheckResult:
        actions, rewards = tuple(self.actions[:steps]), tuple(step.reward for step in self.steps[:steps])
        return CheckResult("fail", detail, Evidence({"seed": self.seed}, actions, rewards))


class WireSession(contextlib.ExitStack):
    """A WebSocket session that sends and receives plain JSON. It starts an episode as it opens."""

    def __init__(self, server: "AuditedServer", seed: int = 0) -> None:
        super().__init__()
        self._server = server
        url = re.sub(r"^http", "ws", server.url) + "/ws"
        # The server may still be freeing the previous session.
        for attempt in range(_MAX_CONNECT_ATTEMPTS):
            time.sleep(0.05 * attempt)
            try:
                self._socket = self.enter_context(connect(url, max_size=None, open_timeout=_TIMEOUT_S))
                self.reset(seed)
                return
            except ServerFull:
                self.close()
            except BaseException:
                self.close()
                raise
        raise ServerFull("the server has no free session")

    def reset(self, seed: int) -> RemoteTrace:
        start = self._request("reset", {"seed": seed})
        if start.error is not None:
            raise Fault(f"reset was refused: {start.error}")
        self.trace = RemoteTrace(seed, start)
        self._server.traces.append(self.trace)
        return self.trace

    def step(self, action: Json) -> Response:
        self.trace.actions.append(action)
        self.trace.steps.append(self._request("step", action))
        return self.trace.steps[-1]

    def play(self, actions: Iterable[Json]) -> RemoteTrace:
        for action in actions:
            if self.trace.done:
                break
            self.step(action)
        return self.trace

    def _request(self, kind: str, data: Json) -> Response:
        with contextlib.suppress(ConnectionClosed):  # the server may have sent an error before it closed
            self._socket.send(json.dumps({"type": kind, "data": data}))
        message = json.loads(self._socket.recv(_TIMEOUT_S))
        answer = message.get("data") or {}
        if message.get("type") != "error":
            return Response(answer.get("observation") or {}, answer.get("reward"), bool(answer.get("done")))
        if answer.get("code") == "CAPACITY_REACHED":
            raise ServerFull(answer.get("message"))
        return Response({}, error=str(answer.get("message")))


class AuditedServer:
    """A server, the actions to try on it, and every episode that was played on it so far."""

    def __init__(
        self, url: str, actions: Sequence[Json] | None, reward_range: tuple[float, float] | None
    ) -> None:
        self.url = url
        self.reward_range = reward_range
        self.schema = ActionSchema(fetch_field(f"{url}/schema", "action"))
        self.traces: list[RemoteTrace] = []
        self._given_actions = actions

    def play(self, actions: Iterable[Json], seed: int = 0) -> RemoteTrace:
        with WireSession(self, seed) as session:
            return session.play(actions)

    @cached_property
    def actions(self) -> list[Json]:
        """The actions that the server accepts, out of the user's or else out of a sample of its schema."""
        rng = make_rng("foreign")
        sampled = (self.schema.sample(rng) for _ in range(4 * _MAX_SAMPLED_ACTIONS))
        distinct = {json.dumps(action): action for action in sampled}
        accepted: list[Json] = []
        with WireSession(self) as session:
            for action in self._given_actions or distinct.values():
                if session.trace.done:
                    session.reset(0)
                if session.step(action).error is None:
                    accepted.append(action)
                if len(accepted) == _MAX_SAMPLED_ACTIONS and not self._given_actions:
                    break
        return accepted


def fetch_field(url: str, key: str) -> Any:
    """The value of `key` in the JSON object at `url`."""
    try:
        return httpx.get(url, timeout=_TIMEOUT_S, follow_redirects=True).raise_for_status().json()[key]
    except HTTP_JSON_ERRORS as error:
        if isinstance(error, httpx.HTTPStatusError) and error.response.status_code == 401:
            raise BadInput("the server needs its token; put it in the URL: http://HOST/t/TOKEN") from None
        cause = str(error).partition("\n")[0]
        raise BadInput(strip_secrets(f"no OpenEnv server answers at {url}: {cause}")) from None
