"""Find users' task files, and read the objects in JSON and JSON Lines files with their positions."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from truegym.core.errors import BadInput
from truegym.core.text import read_text

TaskObject = dict[str, Any]

TASK_FORMAT_VERSION = 1
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".json.gz", ".jsonl.gz", ".ndjson.gz")
_BLANK = re.compile(r"\s*")


@dataclass(frozen=True, slots=True)
class TaskOrigin:
    """Where a task was read. As text it starts a message: `tasks.jsonl, task 3`."""

    file: Path
    # Empty where the whole file is the task.
    position: str = ""
    # The encoding that the user named, which also applies to the files that the task refers to.
    encoding: str | None = None

    def __str__(self) -> str:
        return f"{self.file}, {self.position}" if self.position else str(self.file)


def has_suffix(file: Path, suffixes: Collection[str]) -> bool:
    return file.name.lower().endswith(tuple(suffixes))


def find_files(path: Path, suffixes: Collection[str]) -> list[Path]:
    """`path` itself, or the visible files below that folder with one of the suffixes, sorted."""
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob("*")
        if has_suffix(file, suffixes) and file.is_file() and not _is_hidden(file.relative_to(path))
    )
    if not files:
        raise BadInput(f"{path} holds no file that ends in {', '.join(suffixes)}")
    return files


def read_json_objects(file: Path, encoding: str | None = None) -> Iterator[tuple[TaskOrigin, TaskObject]]:
    """Each object in a file that holds objects, or arrays of them, one after another."""
    count = 0
    for line, value in _read_values(file, read_text(file, encoding=encoding)):
        for task in value if isinstance(value, list) else [value]:
            count += 1
            shows_line = line != count and not isinstance(value, list)
            if not isinstance(task, dict):
                position = f"task {count}" if isinstance(value, list) else f"line {line}"
                raise BadInput(f"{file}, {position}: a task must be a JSON object")
            yield TaskOrigin(file, f"task {count}" + f" (line {line})" * shows_line, encoding), task


def strip_version(task: TaskObject) -> TaskObject:
    """A task without its optional `format_version`, which must be one that this release reads."""
    version = task.get("format_version", TASK_FORMAT_VERSION)
    if version != TASK_FORMAT_VERSION:
        raise BadInput(f"task: this release reads format_version {TASK_FORMAT_VERSION}, not {version!r:.40}")
    return {key: value for key, value in task.items() if key != "format_version"}


def _is_hidden(relative: Path) -> bool:
    """Editors and tools keep copies in hidden folders, but workflows live in one."""
    return any(part.startswith(".") and part != ".github" for part in relative.parts)


def _read_values(file: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level JSON value, with the line on which it starts."""
    decoder = json.JSONDecoder()
    line, start, end = 1, 0, 0
    while (blank := _BLANK.match(text, end)) and blank.end() < len(text):
        line, start = line + text.count("\n", start, blank.end()), blank.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise BadInput(f"{file}, line {error.lineno}: not JSON: {error.msg}") from None
        except (RecursionError, ValueError):
            raise BadInput(f"{file}, line {line}: nested too deeply, or a number is too long") from None
        yield line, value
