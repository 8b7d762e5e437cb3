"""The stored forms of a run: its description, its episodes and its failures."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from truegym.rollouts.settings import Settings

FORMAT_VERSION = 1

Ending = Literal["done", "agent_stopped", "nothing_to_do"]


def ending_of(done: bool, steps: int) -> Ending:
    return "agent_stopped" if not done else "done" if steps else "nothing_to_do"


class RunInfo(BaseModel):
    """`run.json`. Its format version covers every file of the folder."""

    format_version: int = FORMAT_VERSION
    settings: Settings
    env_versions: dict[str, str]
    sandbox_level: str | None = None
    own_tasks_digest: str | None = None
    # Where and when it began. A run may go on elsewhere, so these are not compared.
    url: str | None = None
    started: str = ""


class Step(BaseModel):
    """What came of one action. `message` is the place in `messages` of the reply that held it."""

    message: int
    reward: float
    score: float
    error: str | None = None
    pointer: Any = None


class Episode(BaseModel):
    """A line of `episodes.jsonl`. It holds no clock or host, so equal play gives equal lines."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    number: int
    env: str
    task_id: str
    difficulty: str
    rollout: int
    score: float
    success: bool
    ending: Ending
    replies: int
    unparsed: int
    prompt_tokens: int
    completion_tokens: int
    actions: list[dict[str, Any]]
    steps: list[Step]
    messages: list[dict[str, Any]]

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        replies = {place for place, message in enumerate(self.messages) if message.get("role") == "assistant"}
        is_whole = self.messages and len(self.steps) == len(self.actions)
        if not is_whole or any(step.message not in replies for step in self.steps):
            raise ValueError("its actions, steps and messages don't agree")
        return self


class Failure(BaseModel):
    """A line of `failures.jsonl`: an episode that has no score, through no fault of the agent's play."""

    number: int
    env: str
    difficulty: str
    index: int
    rollout: int
    error: str
    # Whether the cause lies outside this task, and may strike every other.
    systemic: bool = True


@dataclass(frozen=True)
class Played:
    """A finished episode with the pictures that its messages name, by path in the run folder."""

    episode: Episode
    pictures: dict[str, bytes] = field(default_factory=dict)


Outcome = Played | Failure
