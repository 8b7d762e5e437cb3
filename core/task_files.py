"""Read users' tasks from JSON and JSON Lines files."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from truegym.core.errors import BadInput
from truegym.core.text import read_text

TaskObject = dict[str, Any]

TASK_FORMAT_VERSION = 1
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_BLANK = re.compile(r"\s*")


def files_under(path: Path, suffixes: Collection[str]) -> list[Path]:
    """`path` itself, or the visible files below that folder with one of the suffixes, sorted."""
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in suffixes and file.is_file() and not _is_hidden(file.relative_to(path))
    )
    if not files:
        raise BadInput(f"{path} holds no {' or '.join(suffixes)} file")
    return files


def read_json_tasks(path: Path) -> list[tuple[Path, TaskObject]]:
    """Each task in a file or folder, with its file. A file holds objects, or arrays of them."""
    tasks = [(file, task) for file in files_under(path, JSON_SUFFIXES) for task in _objects(file)]
    if not tasks:
        raise BadInput(f"{path} holds no task")
    return tasks


def without_version(task: TaskObject) -> TaskObject:
    """A task less its optional `format_version`, which must be one that this release reads."""
    version = task.get("format_version", TASK_FORMAT_VERSION)
    if version != TASK_FORMAT_VERSION:
        raise BadInput(f"task: this release reads format_version {TASK_FORMAT_VERSION}, not {version!r:.40}")
    return {key: value for key, value in task.items() if key != "format_version"}


def _is_hidden(relative: Path) -> bool:
    """Editors and tools keep copies in hidden folders, but workflows live in one."""
    return any(part.startswith(".") and part != ".github" for part in relative.parts)


def _objects(file: Path) -> Iterator[TaskObject]:
    text = read_text(file)
    decoder = json.JSONDecoder()
    position = _skip_blank(text, 0)
    while position < len(text):
        try:
            value, end = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise BadInput(f"{file}, line {error.lineno}: not JSON: {error.msg}") from None
        except (RecursionError, ValueError):
            raise BadInput(f"{_place(file, text, position)}: too deep, or a number too long") from None
        for task in value if isinstance(value, list) else [value]:
            if not isinstance(task, dict):
                raise BadInput(f"{_place(file, text, position)}: a task must be a JSON object")
            yield without_version(task)
        position = _skip_blank(text, end)


def _skip_blank(text: str, position: int) -> int:
    blank = _BLANK.match(text, position)
    return blank.end() if blank else position


def _place(file: Path, text: str, position: int) -> str:
    line = text.count("\n", 0, position) + 1
    return f"{file}, line {line}"
