"""What an agent is given for one episode."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from truegym.core.llm.conversation import Transcript
from truegym.core.messages import GymAction, GymObservation
from truegym.envs.spec import EnvSpec

# After this many replies in a row without an action, the episode ends where it stands.
MAX_UNPARSED_IN_A_ROW = 3


@dataclass
class Scene:
    """`observation` is always the latest. `env` is there only for an agent that asked to see inside."""

    spec: EnvSpec[Any]
    observation: GymObservation
    transcript: Transcript
    stream: Random
    env: Any = None

    @property
    def action_type(self) -> type[GymAction]:
        action_type: type[GymAction] = self.spec.environment.action_type
        return action_type


@dataclass(frozen=True)
class Agent:
    """`play` adds each reply to the transcript, then yields its action."""

    play: Callable[[Scene], Iterator[GymAction]]
    sees_inside: bool = False
    calls_tools: bool = False
    close: Callable[[], None] = lambda: None
