"""Choose built-in tasks by split, difficulty and family, without making them."""

from collections.abc import Iterator, Sequence
from typing import Any

from truegym.core.errors import BadInput
from truegym.core.tasks.ids import SPLIT_SIZES, SPLITS, Split, TaskId
from truegym.core.tasks.levels import Difficulty, check_level, list_difficulties
from truegym.core.tasks.source import Family, TaskSource, check_family_has, find_family


def select_tasks(
    env: str,
    source: TaskSource[Any],
    count: int,
    split: str = "train",
    difficulties: Sequence[Difficulty] = (),
    families: Sequence[str] = (),
) -> list[TaskId]:
    """The first `count` tasks of each difficulty and family, in turns, so that any stretch of them is mixed.

    Without `difficulties`, each family has the one that `reset` would give it.
    """
    if split not in SPLITS:
        raise BadInput(f"split: {split!r:.40} is not one of {', '.join(SPLITS)}")
    for difficulty in difficulties:
        check_level(env, source.top_level, difficulty)
    if count > SPLIT_SIZES[split]:
        raise BadInput(f"{split} has {SPLIT_SIZES[split]:,} tasks at each difficulty, not {count:,}")
    chosen = [find_family(source.families, name, "family") for name in families]
    chosen = chosen or [Family("", list_difficulties(source.top_level))]
    groups = [
        (level, "" if family.name == source.default_family else family.name)
        for family in chosen
        for level in _choose_levels(family, split, difficulties)
    ]
    return [TaskId(env, split, level, index, variant) for index in range(count) for level, variant in groups]


def _choose_levels(family: Family, split: Split, wanted: Sequence[Difficulty]) -> Iterator[Difficulty]:
    """Those of the `wanted` that the family has. It is an error if it has none."""
    levels = wanted or ["normal" if "normal" in family.difficulties else family.difficulties[0]]
    for level in [level for level in levels if level in family.difficulties] or levels:
        check_family_has(family, split, level)
        yield level
