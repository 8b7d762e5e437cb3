"""Start the episodes that the server plays for a visitor, and convert each turn to a frame for the page."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from pydantic_core import to_json

from truegym.core.messages import GymAction, GymObservation
from truegym.envs.spec import EnvSpec
from truegym.server.host import Host
from truegym.server.playground.page import find_view_file
from truegym.server.session import Session

Frame = dict[str, Any]

# The page closes its own session just before it asks for one here, so room may take a moment.
_OPEN_TIMEOUT_S = 5


@asynccontextmanager
async def start_episode(
    host: Host, task_id: str, address: str
) -> AsyncIterator[tuple[Session, GymObservation]]:
    session = await host.open(address, _OPEN_TIMEOUT_S)
    try:
        yield session, await session.reset({**read_reset_arguments(host.spec), "task_id": task_id})
    finally:
        await host.release(session)


def to_frame(observation: GymObservation, action: GymAction | None = None, reply: str | None = None) -> Frame:
    """The action is sent as JSON text, because JavaScript would read 1.0 as 1 and round large integers."""
    sent = action and to_json(action.model_dump(exclude_unset=True), inf_nan_mode="strings").decode()
    return {"observation": observation.model_dump(mode="json"), "action": sent, "reply": reply}


def read_reset_arguments(spec: EnvSpec[Any]) -> dict[str, Any]:
    """Return the arguments that the playground adds to every reset: a fresh start, and `view.json`."""
    path = find_view_file(spec, ".json")
    return {**spec.fresh_arguments, **(json.loads(path.read_bytes()) if path else {})}
