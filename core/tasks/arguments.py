"""What `reset` takes."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from truegym.core.errors import BadInput
from truegym.core.tasks.ids import MAX_SEED, Split
from truegym.core.tasks.levels import DifficultyField

MAX_STEPS = 1000


class ResetArguments(BaseModel):
    """The arguments that every environment takes. A subclass adds an environment's own."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    seed: int | None = Field(default=None, ge=0, le=MAX_SEED)
    difficulty: DifficultyField | None = None
    split: Split | None = None
    index: int | None = Field(default=None, ge=0, le=MAX_SEED)
    task_id: str | None = Field(default=None, max_length=255)
    task: dict[str, Any] | None = None
    snapshot: str | dict[str, Any] | None = None
    rubric: Literal["default", "classic"] = "default"
    max_steps: int | None = Field(default=None, ge=1, le=MAX_STEPS)
    episode_id: str | None = Field(default=None, max_length=255)

    @model_validator(mode="after")
    def _check_one_task(self) -> Self:
        choices = {
            "task_id": self.task_id,
            "task": self.task,
            "split and index": self.split if self.index is None else self.index,
        }
        given = [name for name, value in choices.items() if value is not None]
        if len(given) > 1:
            raise ValueError(f"{given[0]} and {given[1]} each choose the task; give one")
        if self.snapshot is not None and (others := self.model_fields_set - {"snapshot", "episode_id"}):
            raise ValueError(f"a snapshot holds its own arguments; leave out {', '.join(sorted(others))}")
        return self


class FamilyArguments(ResetArguments):
    """The arguments of an environment whose `TaskSource` has families."""

    family: str | None = None


def refuse_other_choices(arguments: ResetArguments, name: str) -> None:
    """For an environment's own argument that chooses the task, and so can't go with one of the usual ones."""
    for other in ("task", "task_id", "split", "index"):
        if getattr(arguments, other) is not None:
            raise BadInput(f"reset: {name} and {other} each choose the task; give one")
