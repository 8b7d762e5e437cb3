"""Load a user's file or folder of tasks, in the same way for every environment."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from truegym.core.errors import BadInput
from truegym.core.tasks.files import (
    JSON_SUFFIXES,
    TaskObject,
    TaskOrigin,
    find_files,
    has_suffix,
    read_json_objects,
    strip_version,
)
from truegym.core.tasks.keys import drop_unknown_keys
from truegym.core.validation import validate

_MAX_KEYS_SHOWN = 10


@dataclass(frozen=True)
class TextFiles:
    """A kind of file other than JSON that holds an environment's tasks."""

    suffixes: tuple[str, ...]
    # From a file and its encoding to each task with its position, which is "" for a whole file.
    read: Callable[[Path, str | None], Iterable[tuple[str, TaskObject]]]
    # Whether such files lie among unrelated ones, as YAML does in a repository. In a folder that has any,
    # a file that is no task is then left out with a warning.
    among_other_files: bool = False


@dataclass(frozen=True, kw_only=True)
class TaskFormat:
    """How users write their own tasks for an environment."""

    # The keys that a task in a file may have. Without a model, any JSON object loads.
    model: type[BaseModel] | None = None
    # Where tasks come in several forms: the model of a task that `model` is not for.
    other_model: Callable[[TaskObject], type[BaseModel] | None] = lambda task: None
    # Turns a row of someone else's data set into our form, and leaves any other as it is.
    convert: Callable[[TaskObject], TaskObject] = lambda row: row
    # Takes the place of validating with `model`. Raises `BadInput`, or gives the task as `reset` takes it.
    check: Callable[[TaskObject, TaskOrigin], TaskObject] | None = None
    # Keys that tasks of this format are known to carry, and that get no warning.
    descriptive_keys: Collection[str] = ()
    # The key in which a task states its family, where it can have one.
    family_key: str | None = None
    text_files: TextFiles | None = None


def load_tasks(task_format: TaskFormat, path: Path, encoding: str | None = None) -> list[TaskObject]:
    """Every task at `path`, checked. An error names the file and the position in it."""
    text_files = task_format.text_files
    files = find_files(path, (*(text_files.suffixes if text_files else ()), *JSON_SUFFIXES))
    skips_bad_files = (
        text_files is not None
        and text_files.among_other_files
        and any(has_suffix(file, text_files.suffixes) for file in files)
    )
    loaded: list[_Loaded] = []
    errors: list[BadInput] = []
    # The text files' errors come first: they are the likelier reason why nothing loads.
    for file in sorted(files, key=lambda file: skips_bad_files and has_suffix(file, JSON_SUFFIXES)):
        try:
            loaded += [_load_task(task_format, *row) for row in _read_rows(task_format, file, encoding)]
        except BadInput as error:
            if not skips_bad_files or _has_a_task(task_format, file, encoding):
                raise
            errors.append(error)
    if not loaded:
        raise errors[0] if errors else BadInput(f"{path} holds no task")
    for left_out in errors:
        warnings.warn(f"left out: {left_out}", stacklevel=2)
    _warn_of_unknown_keys(loaded)
    return [one.task for one in loaded]


@dataclass(frozen=True)
class _Loaded:
    task: TaskObject
    origin: TaskOrigin
    unknown_keys: list[str]


def _read_rows(
    task_format: TaskFormat, file: Path, encoding: str | None
) -> Iterable[tuple[TaskOrigin, TaskObject]]:
    if task_format.text_files is None or has_suffix(file, JSON_SUFFIXES):
        return read_json_objects(file, encoding)
    rows = task_format.text_files.read(file, encoding)
    return ((TaskOrigin(file, position, encoding), task) for position, task in rows)


def _has_a_task(task_format: TaskFormat, file: Path, encoding: str | None) -> bool:
    """Whether any row loads. If so, this is a task file with a mistake, and not an unrelated file."""
    with suppress(BadInput):
        for row in _read_rows(task_format, file, encoding):
            with suppress(BadInput):
                _load_task(task_format, *row)
                return True
    return False


def _load_task(task_format: TaskFormat, origin: TaskOrigin, row: TaskObject) -> _Loaded:
    unknown: list[str] = []
    try:
        task = task_format.convert(strip_version(row))
        if model := task_format.other_model(task) or task_format.model:
            task, unknown = drop_unknown_keys(task, model, task_format.descriptive_keys)
        if task_format.check:
            task = task_format.check(task, origin)
        elif model:
            validate(model, task, "task")
    except BadInput as error:
        hint = f" (unknown keys: {_list_keys(unknown)})" if unknown else ""
        raise BadInput(f"{origin}: {str(error).removeprefix('task: ')}{hint}") from None
    return _Loaded(task, origin, unknown)


def _warn_of_unknown_keys(loaded: list[_Loaded]) -> None:
    """One warning for each file, since a data set has the same keys in every row."""
    by_file: dict[Path, list[_Loaded]] = defaultdict(list)
    for one in loaded:
        if one.unknown_keys:
            by_file[one.origin.file].append(one)
    for first, *others in by_file.values():
        keys = _list_keys(key for one in (first, *others) for key in one.unknown_keys)
        more = f" and {len(others):,} more" if others else ""
        warnings.warn(f"{first.origin}{more}: ignored unknown keys: {keys}", stacklevel=3)


def _list_keys(keys: Iterable[str]) -> str:
    return ", ".join(f"{key!r:.60}" for key in list(dict.fromkeys(keys))[:_MAX_KEYS_SHOWN])
