"""A run's settings: everything that decides which episodes it has and how they are played."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from truegym.core.llm.apis.dialect import Api
from truegym.core.tasks.arguments import MAX_STEPS
from truegym.core.tasks.ids import Split
from truegym.core.tasks.levels import DifficultyField

ReplyMode = Literal["tools", "schema", "text"]


class ModelSettings(BaseModel):
    """Which model is asked, and how. The API key is not a setting, so it is never stored."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    base_url: str
    mode: ReplyMode = "tools"
    temperature: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    max_tokens: int = Field(default=4096, ge=1)
    history_tokens: int = Field(default=16_000, ge=1)
    score_cut_off: bool = False
    extra_body: dict[str, Any] = Field(default_factory=dict)
    api: Api = "auto"


class ListedTask(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    task_id: str
    seed: int


class RunSettings(BaseModel):
    """A run can only be resumed with the settings that it was started with."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    envs: list[str] = Field(min_length=1)
    agent: str = "reference"
    split: Split = "test"
    difficulties: list[DifficultyField] = Field(default=["normal"], min_length=1)
    tasks: int = Field(default=20, ge=1)
    # In a run that grows by an episode at a time: each episode's task, in place of the split's first `tasks`.
    task_list: list[ListedTask] = Field(default_factory=list)
    rollouts: int = Field(default=1, ge=1, le=10_000)
    seed: int | None = None
    max_steps: int | None = Field(default=None, ge=1, le=MAX_STEPS)
    # Extra reset arguments. Each is passed to the environments that accept it.
    options: dict[str, Any] = Field(default_factory=dict)
    model: ModelSettings | None = None
    diffs: bool = False

    def dump_for_folder_name(self) -> dict[str, Any]:
        """Settings that release 0.1 lacks count only when they are set, so its default folders are found."""
        fields = self.model_dump()
        if not self.diffs:
            del fields["diffs"]
        if not self.task_list:
            del fields["task_list"]
        if self.model and self.model.api == "auto":
            del fields["model"]["api"]
        return fields

    @property
    def label(self) -> str:
        return self.model.name if self.model else self.agent

    @property
    def short_label(self) -> str:
        return self.label.rstrip("/").rpartition("/")[2]
