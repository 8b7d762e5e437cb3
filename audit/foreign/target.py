"""A server under audit, known only by OpenEnv's wire protocol."""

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

from truegym.audit.foreign.schema_actions import ActionSchema
from truegym.audit.results import Evidence, Finding, Json
from truegym.audit.values import leaves
from truegym.core.errors import BadInput, Fault
from truegym.core.tasks.ids import hashed_random
from truegym.core.text import without_secrets

_WAIT_SECONDS = 120
_SAMPLED_ACTIONS = 8
_TRIES_FOR_A_SESSION = 10
# Fields that change by themselves, and so say nothing of whether the agent got anywhere.
_CLOCKWORK = re.compile(
    r"(?:^|[._])(?:steps?|turns?|ticks?|time|timestamp|elapsed|duration|latency|"
    r"cumulative|reward|uuid|episode|session|request|ms)(?:$|[._])"
)


class NoRoom(Fault):
    """The server has no session to spare."""


@dataclass(frozen=True)
class Reply:
    """A step's answer. `refusal` is a protocol error's message."""

    observation: Json
    reward: Any = None
    done: bool = False
    refusal: str | None = None

    @property
    def pay(self) -> float:
        return (
            float(self.reward) if isinstance(self.reward, int | float) and math.isfinite(self.reward) else 0.0
        )

    @cached_property
    def situation(self) -> Json:
        return {
            place: value for place, value in leaves(self.observation) if not _CLOCKWORK.search(place.lower())
        }


@dataclass
class Run:
    """An episode so far."""

    reset: Json
    start: Reply
    actions: list[Json] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)

    @property
    def done(self) -> bool:
        return any(reply.done for reply in [self.start, *self.replies])

    def fails(self, detail: str, steps: int | None = None) -> Finding:
        rewards = tuple(reply.pay for reply in self.replies[:steps])
        return Finding("fail", detail, Evidence(self.reset, tuple(self.actions[:steps]), rewards))


class Session(contextlib.ExitStack):
    def __init__(self, target: "Target", seed: int) -> None:
        super().__init__()
        self._target = target
        address = re.sub(r"^http", "ws", target.url) + "/ws"
        # The server may still be freeing the last session.
        for attempt in range(_TRIES_FOR_A_SESSION):
            time.sleep(0.05 * attempt)
            try:
                self._socket = self.enter_context(connect(address, max_size=None, open_timeout=_WAIT_SECONDS))
                self.reset(seed)
                return
            except NoRoom:
                self.close()
            except BaseException:
                self.close()
                raise
        raise NoRoom("the server has no session to spare")

    def reset(self, seed: int) -> Run:
        start = self._ask("reset", {"seed": seed})
        if start.refusal is not None:
            raise Fault(f"reset was refused: {start.refusal}")
        self.run = Run({"seed": seed}, start)
        self._target.runs.append(self.run)
        return self.run

    def step(self, action: Json) -> Reply:
        self.run.actions.append(action)
        self.run.replies.append(self._ask("step", action))
        return self.run.replies[-1]

    def play(self, actions: Iterable[Json]) -> Run:
        for action in actions:
            if self.run.done:
                break
            self.step(action)
        return self.run

    def _ask(self, kind: str, data: Json) -> Reply:
        with contextlib.suppress(ConnectionClosed):  # its last words may still be waiting
            self._socket.send(json.dumps({"type": kind, "data": data}))
        message = json.loads(self._socket.recv(_WAIT_SECONDS))
        answer = message.get("data") or {}
        if message.get("type") != "error":
            return Reply(answer.get("observation") or {}, answer.get("reward"), bool(answer.get("done")))
        if answer.get("code") == "CAPACITY_REACHED":
            raise NoRoom(answer.get("message"))
        return Reply({}, refusal=str(answer.get("message")))


class Target:
    def __init__(
        self, url: str, actions: Sequence[Json] | None, reward_range: tuple[float, float] | None
    ) -> None:
        self.url = url
        self.reward_range = reward_range
        self.schema = ActionSchema(get_json(f"{url}/schema", "action")["action"])
        self.runs: list[Run] = []
        self._given = actions

    def session(self, seed: int = 0) -> Session:
        return Session(self, seed)

    def play(self, actions: Iterable[Json], seed: int = 0) -> Run:
        with self.session(seed) as session:
            return session.play(actions)

    @cached_property
    def actions(self) -> list[Json]:
        """Those given or drawn from the schema that the server takes."""
        stream = hashed_random("foreign")
        drawn = {
            json.dumps(one): one for one in (self.schema.sample(stream) for _ in range(4 * _SAMPLED_ACTIONS))
        }
        taken: list[Json] = []
        with self.session() as session:
            for action in self._given or drawn.values():
                if session.run.done:
                    session.reset(0)
                if session.step(action).refusal is None:
                    taken.append(action)
                if len(taken) == _SAMPLED_ACTIONS and not self._given:
                    break
        return taken


def get_json(url: str, key: str) -> Any:
    """The JSON object at `url`, which must have `key`."""
    try:
        found = httpx.get(url, timeout=_WAIT_SECONDS, follow_redirects=True).raise_for_status().json()
        found[key]
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError) as error:
        if isinstance(error, httpx.HTTPStatusError) and error.response.status_code == 401:
            raise BadInput(
                "the server needs its token; give it in the address: http://HOST/t/TOKEN"
            ) from None
        cause = str(error).partition("\n")[0]
        raise BadInput(without_secrets(f"no OpenEnv server answers at {url}: {cause}")) from None
    return found
