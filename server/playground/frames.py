"""What the page is sent of an episode that the server plays: one frame a turn."""

import json
from typing import Any

from pydantic_core import to_json

from truegym.core.messages import GymAction, GymObservation
from truegym.envs.spec import EnvSpec
from truegym.server.playground.page import view_file

Frame = dict[str, Any]


def frame(observation: GymObservation, action: GymAction | None = None, reply: str | None = None) -> Frame:
    """The action stays JSON text: JavaScript would read its 1.0 as 1, and round its large integers."""
    sent = action and to_json(action.model_dump(exclude_unset=True), inf_nan_mode="strings").decode()
    return {"observation": observation.model_dump(mode="json"), "action": sent, "reply": reply}


def reset_arguments(spec: EnvSpec[Any]) -> dict[str, Any]:
    """What the playground adds to every reset: a fresh start, and the arguments in `view.json`."""
    path = view_file(spec, ".json")
    return {**spec.fresh_arguments, **(json.loads(path.read_bytes()) if path else {})}
