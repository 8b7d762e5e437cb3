"""Which task `reset`'s arguments choose, and which of them contradict each other."""

import secrets
import warnings
from typing import Any

from truegym.core.errors import BadInput
from truegym.core.tasks.arguments import FamilyArguments, ResetArguments
from truegym.core.tasks.ids import SPLIT_SIZES, TaskId, check_index
from truegym.core.tasks.levels import check_level
from truegym.core.tasks.source import Family, TaskSource, check_family_has, find_family

_ANY_FAMILY = Family("")


def pin_task(env: str, source: TaskSource[Any], arguments: ResetArguments, variant: str) -> ResetArguments:
    """The arguments with every free choice made, so that a replay gets the same task."""
    check_level(env, source.top_level, arguments.difficulty)
    if arguments.task is not None or arguments.task_id is not None:
        return arguments
    family = _find_chosen_family(source, arguments) or _ANY_FAMILY
    if family.name and family.name != source.default_family:
        variant = family.name
    # A family that has no tasks at the default difficulty, or in the default split, brings its own.
    difficulty = arguments.difficulty or (
        "normal" if "normal" in family.difficulties else family.difficulties[0]
    )
    split = arguments.split or ("train" if "train" in family.splits else family.splits[0])
    # The default family's ids don't name it, so they would stand for another family at a level that it lacks.
    if family.name and not variant:
        check_family_has(family, split, difficulty)
    if split != "train" and not arguments.split:
        warnings.warn(f"the family {family.name} is held out: this is a {split} task", stacklevel=4)
    if (index := arguments.index) is not None:
        check_index(split, index)
    else:
        index = secrets.randbits(32) if arguments.seed is None else arguments.seed
        index = index if split == "train" else index % SPLIT_SIZES[split]
    task_id = TaskId(env, split, difficulty, index, variant)
    return arguments.model_copy(update={"task_id": str(task_id), "split": None, "index": None})


def parse_task_id(env: str, source: TaskSource[Any], arguments: ResetArguments) -> TaskId | None:
    """The built-in task that `task_id` names, or None where it is a name of the environment's own."""
    name = arguments.task_id or ""
    if name.startswith(f"{env}/own/"):
        raise BadInput(f"task_id: {name} names a user's own task; send the task itself as `task`")
    task_id = TaskId.parse(name)
    if task_id and task_id.env != env:
        raise BadInput(f"task_id: {name} belongs to {task_id.env}, and this is {env}")
    if task_id and arguments.difficulty not in (None, task_id.difficulty):
        raise BadInput(f"difficulty: {name} is {task_id.difficulty}, not {arguments.difficulty}")
    check_level(env, source.top_level, task_id.difficulty if task_id else None)
    return task_id


def check_family(env: str, source: TaskSource[Any], arguments: ResetArguments) -> None:
    """Refuse a `family` that contradicts the `task` or `task_id` beside it."""
    family = _find_chosen_family(source, arguments)
    if family is None or (arguments.task is None and arguments.task_id is None):
        return
    if arguments.task is not None:
        key = source.task_format.family_key
        name, actual = "the task", key and (arguments.task.get(key) or family.name)
    else:
        name, task_id = f"{arguments.task_id:.80}", parse_task_id(env, source, arguments)
        actual = source.family_of(task_id) if task_id else source.named_families.get(name)
    if not actual:
        raise BadInput(
            f"family: it chooses among the built-in tasks, and {name} is of no family; leave one out"
        )
    if actual != family.name:
        raise BadInput(f"reset: {name} is of the family {actual!s:.60}, not {family.name}")


def _find_chosen_family(source: TaskSource[Any], arguments: ResetArguments) -> Family | None:
    if not isinstance(arguments, FamilyArguments) or arguments.family is None:
        return None
    return find_family(source.families, arguments.family, "family")
