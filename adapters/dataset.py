"""Write the dataset that verl, slime and SkyRL read. It needs none of them, and no server."""

import json
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from truegym.adapters.task_rows import list_rows
from truegym.core.tasks.ids import Split
from truegym.core.tasks.levels import Difficulty

__all__ = ["write_dataset"]


def write_dataset(
    path: str | PathLike[str],
    envs: str | Sequence[str],
    n: int = 1000,
    *,
    split: Split = "train",
    difficulty: Difficulty | Sequence[Difficulty] = "normal",
    variant: str = "",
    tasks: Sequence[Mapping[str, Any]] | None = None,
) -> None:
    """Write JSON Lines: `n` rows per environment and difficulty, or one for each of your own `tasks`."""
    rows = list_rows(envs, n, split, difficulty, variant, tasks)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(json.dumps(_wrap(row, index)) + "\n" for index, row in enumerate(rows)))


def _wrap(row: Mapping[str, Any], index: int) -> dict[str, Any]:
    return {
        # The loaders demand a prompt. The model never sees this one: its prompt comes from the reset.
        "prompt": [{"role": "user", "content": row.get("task_id", row["environment"])}],
        # verl and SkyRL report validation scores for each data source.
        "data_source": row["environment"],
        # SkyRL's name for the class that plays the row.
        "env_class": "truegym",
        "extra_info": {**row, "index": index},
    }
