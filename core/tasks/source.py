"""An environment's tasks, declared once: its families, how each task is made, and its users' files."""

import hashlib
import marshal
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Generic, NoReturn, TypeVar

from truegym.core.errors import BadInput
from truegym.core.tasks.cache import MIB, CachedFunction, measure_bytes
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import ALL_SPLITS, Split, TaskId
from truegym.core.tasks.levels import DEFAULT_TOP_LEVEL, DIFFICULTIES, Difficulty, describe_difficulties
from truegym.core.tasks.loading import TaskFormat, load_tasks

TaskT = TypeVar("TaskT")


@dataclass(frozen=True, slots=True)
class Family:
    """A kind of built-in task, with the difficulties and splits in which it has tasks."""

    name: str
    difficulties: Sequence[Difficulty] = DIFFICULTIES
    splits: Sequence[Split] = ALL_SPLITS


def _refuse(*_: object) -> NoReturn:
    raise BadInput("task: this environment has no tasks of that kind")


class TaskSource(Generic[TaskT]):
    """From this declaration come `family=`, its conflicts with other arguments, `load_tasks` and a cache.

    Sessions share what `generate` and `build_own` return, so a task must never change.

    Args:
        generate: Makes the built-in task of an id, whose family has been checked.
        top_level: The highest difficulty. A family has only the four named ones unless it says otherwise.
        families: Lists the families. The environment's arguments must then be `FamilyArguments`.
        family_of: The family that an id names or, where it names none, draws. Needed only where
            the family is drawn, or the id's variant says more than the family.
        default_family: The family of ids that name none.
        named_families: The families of tasks whose ids are plain names.
        build_own: Makes a task from a user's object and any further arguments of `own`.
        task_format: How `load` reads users' files.
        max_cached_bytes: The bound on cached tasks, built-in and users' together.
        size: A task's bytes in memory, where measuring them costs too much.
        builtin_bytes: What every built-in task counts as, in place of `size`. None may be larger.
    """

    def __init__(
        self,
        *,
        generate: Callable[[TaskId], TaskT] = _refuse,
        top_level: int = DEFAULT_TOP_LEVEL,
        families: Callable[[], Iterable[Family]] = tuple,
        family_of: Callable[[TaskId], str] | None = None,
        default_family: str | None = None,
        named_families: Mapping[str, str] | None = None,
        build_own: Callable[..., TaskT] = _refuse,
        task_format: TaskFormat | None = None,
        max_cached_bytes: int = 32 * MIB,
        size: Callable[[TaskT], int] = measure_bytes,
        builtin_bytes: int | None = None,
    ) -> None:
        self._generate, self._build_own, self._list_families = generate, build_own, families
        self.family_of = family_of or (lambda task_id: task_id.variant or default_family or "")
        self.top_level = top_level
        self.default_family = default_family
        self.named_families = named_families or {}
        self.task_format = task_format or TaskFormat()
        self._size, self.builtin_bytes = size, builtin_bytes
        self.cache = CachedFunction(self._make_entry, max_cached_bytes, itemgetter(1), lambda key, _: key)

    @cached_property
    def families(self) -> Mapping[str, Family]:
        return {family.name: family for family in self._list_families()}

    def builtin(self, task_id: TaskId) -> TaskT:
        """The task of an id."""

        def check_and_generate() -> TaskT:
            if task_id.variant:
                family = find_family(self.families, self.family_of(task_id), "task_id")
                check_family_has(family, task_id.split, task_id.difficulty)
            return self._generate(task_id)

        return self.cache(task_id, check_and_generate)[0]

    def own(self, task: TaskObject, *options: Hashable) -> TaskT:
        """The task that a user's object describes."""
        try:
            # Several times faster than JSON. From version 3 on, equal values may give different bytes.
            digest = hashlib.blake2b(marshal.dumps(task, 2)).digest()
        except ValueError:  # It is not plain data, which `build_own` can explain.
            return self._build_own(task, *options)
        return self.cache((digest, options), lambda: self._build_own(task, *options))[0]

    def load(self, path: Path, encoding: str | None = None) -> list[TaskObject]:
        """A user's file or folder, as objects for `reset(task=…)`."""
        return load_tasks(self.task_format, path, encoding)

    def _make_entry(self, key: Hashable, make: Callable[[], TaskT]) -> tuple[TaskT, int]:
        task = make()
        return task, (isinstance(key, TaskId) and self.builtin_bytes) or self._size(task)


def find_family(families: Mapping[str, Family], name: str, argument: str) -> Family:
    """The family of that name. The error blames `argument`."""
    if name not in families:
        known = f"choose from {', '.join(families)}" if families else "there are none"
        raise BadInput(f"{argument}: there is no family {name!r:.60}; {known}")
    return families[name]


def check_family_has(family: Family, split: Split, difficulty: Difficulty) -> None:
    if difficulty not in family.difficulties:
        has = describe_difficulties(family.difficulties)
        raise BadInput(f"difficulty: the family {family.name} is {has}, not {difficulty}")
    if split not in family.splits:
        has = ", ".join(family.splits)
        raise BadInput(f"split: the family {family.name} has tasks in {has}, not in {split}")
