"""Rows of a trainer's dataset, each naming one task. Listing them needs no environment, and no OpenEnv."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from truegym.core.errors import BadInput
from truegym.core.tasks.ids import SPLITS, Split, TaskId
from truegym.core.tasks.levels import Difficulty, read_difficulty
from truegym.core.validation import validate


class _Row(BaseModel):
    environment: str
    task_id: str | None = None
    task: str | None = None
    seed: int | None = None


def list_rows(
    envs: str | Sequence[str],
    n: int,
    split: Split,
    difficulty: Difficulty | Sequence[Difficulty],
    variant: str,
    tasks: Sequence[Mapping[str, Any]] | None,
) -> list[dict[str, Any]]:
    """Interleave `n` tasks per environment and difficulty, or list a user's `tasks` for one environment."""
    names = [envs] if isinstance(envs, str) else list(envs)
    levels = [*map(read_difficulty, [difficulty] if isinstance(difficulty, str | int) else difficulty)]
    if split not in SPLITS:
        raise BadInput(f"split: {split!r:.40} is not one of {', '.join(SPLITS)}")
    if tasks is None:
        ids = [TaskId(env, split, level, i, variant) for i in range(n) for level in levels for env in names]
        return [{"environment": task_id.env, "task_id": str(task_id)} for task_id in ids]
    if len(names) != 1:
        raise BadInput("tasks= needs exactly one environment")
    # Stored as text, because Arrow would give every task the union of all tasks' fields.
    return [{"environment": names[0], "task": json.dumps(task), "seed": i} for i, task in enumerate(tasks)]


def read_row(row: object) -> tuple[str, dict[str, Any]]:
    """A row's environment, and the reset arguments that play its task."""
    read = validate(_Row, row, "a row's extra_info (truegym.adapters.dataset writes such rows)")
    return read.environment, select_task(read.task_id, read.task, read.seed)


def select_task(task_id: str | None, task: str | None, seed: int | None) -> dict[str, Any]:
    """The reset arguments that play a row's task."""
    if task is not None:
        return {"task": json.loads(task), "seed": seed}
    if task_id is None:
        raise BadInput("a row needs a task_id, so that a whole group plays one task")
    return {"task_id": task_id}
