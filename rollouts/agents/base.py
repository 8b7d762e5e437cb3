"""The interface between an agent and the runner of an episode."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from truegym.core.llm.conversation import Transcript
from truegym.core.messages import GymAction, GymObservation
from truegym.envs.spec import EnvSpec

# After this many replies in a row without an action, the episode ends with its current score.
MAX_CONSECUTIVE_UNPARSED = 3


@dataclass
class AgentContext:
    """What an agent gets for one episode. The runner updates `observation` after each step."""

    spec: EnvSpec[Any]
    observation: GymObservation
    transcript: Transcript
    rng: Random
    # None unless the agent has `needs_local_env`.
    env: Any

    @property
    def action_type(self) -> type[GymAction]:
        action_type: type[GymAction] = self.spec.environment.action_type
        return action_type


AgentPolicy = Callable[[AgentContext], Iterator[GymAction]]


@dataclass(frozen=True)
class Agent:
    """`play` adds each reply to the transcript, and then yields the action in it."""

    play: AgentPolicy
    needs_local_env: bool = False
    calls_tools: bool = False
    close: Callable[[], None] = lambda: None
