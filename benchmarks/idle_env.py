"""A truegym environment that does nothing, so that only the server's cost is measured."""

import itertools
from typing import Any

from truegym.authoring import EnvSpec, GymAction, GymEnvironment, GymObservation, Start, TaskId, Verdict


class IdleEnvironment(GymEnvironment[GymAction, GymObservation, None]):
    name = "idle"
    version = "1"
    summary = "Nothing happens."
    action_type = GymAction
    observation_type = GymObservation

    def draw(self, task_id: TaskId, arguments: Any) -> Start[None]:
        return Start(None, max_steps=1000)

    def advance(self, world: None, action: GymAction) -> None:
        return None

    def judge(self, world: None) -> Verdict:
        return Verdict()

    def observe(self, world: None) -> dict[str, Any]:
        return {}

    def is_cheap(self, world: None, action: GymAction) -> bool:
        return True


SPEC = EnvSpec(
    environment=IdleEnvironment,
    reference=lambda env: itertools.repeat(GymAction()),
    noop=lambda env: itertools.repeat(GymAction()),
    random_action=lambda env, rng: GymAction(),
)
