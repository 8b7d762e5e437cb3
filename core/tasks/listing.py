"""OpenEnv's `TaskProvider`: the tasks of each split, by id alone."""

from typing import ClassVar

from truegym.core.errors import BadInput
from truegym.core.tasks.ids import SPLIT_SIZES, SPLITS, Split, TaskId, check_index


class TaskListing:
    """Lists tasks at `normal` difficulty. Each entry is ready to be `reset`'s arguments."""

    name: ClassVar[str]

    def list_splits(self) -> list[str]:
        return list(SPLITS)

    def num_tasks(self, split: str) -> int:
        return SPLIT_SIZES[_check_split(split)]

    def get_task(self, split: str, index: int) -> dict[str, str]:
        known = _check_split(split)
        check_index(known, index)
        return {"task_id": str(TaskId(self.name, known, "normal", index))}

    def get_task_range(
        self, split: str, start: int | None = None, stop: int | None = None
    ) -> list[dict[str, str]]:
        return [self.get_task(split, index) for index in range(self.num_tasks(split))[start:stop]]

    def list_tasks(self, split: str) -> list[dict[str, str]]:
        return self.get_task_range(split)


def _check_split(split: str) -> Split:
    if split not in SPLITS:
        raise BadInput(f"split: {split!r:.40} is not one of {', '.join(SPLITS)}")
    return split
