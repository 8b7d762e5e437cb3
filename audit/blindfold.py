"""Let a policy see what a model would see, and nothing else."""

from collections.abc import Callable
from typing import Any, NoReturn

from truegym.core.messages import GymObservation
from truegym.envs.spec import AnyEnvironment, Policy


class Peeked(Exception):
    """A blindfolded policy asked for more than the observation."""


class _Blindfold:
    def __init__(self, env: AnyEnvironment) -> None:
        self.action_type = env.action_type
        self._observe: Callable[[], GymObservation] = lambda: env.observation

    @property
    def observation(self) -> GymObservation:
        # A task's id names its difficulty and its family.
        return self._observe().model_copy(update={"task_id": ""})

    def __getattr__(self, name: str) -> NoReturn:
        raise Peeked(f"reads env.{name}, and may read only env.observation")


def blindfold(policy: Policy[Any]) -> Policy[Any]:
    return lambda env: policy(_Blindfold(env))
