"""Read a run folder, even while it is being written or after a crash."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from pydantic import BaseModel, ValidationError

from truegym.core.errors import BadInput
from truegym.core.files import replacing
from truegym.core.text import read_text
from truegym.core.validation import describe, validate
from truegym.rollouts.plan import RunPlan
from truegym.rollouts.store.records import FORMAT_VERSION, Episode, Failure, RunInfo

INFO_FILE, EPISODES_FILE, FAILURES_FILE, TASKS_FILE = (
    "run.json",
    "episodes.jsonl",
    "failures.jsonl",
    "tasks.json",
)
BOM = b"\xef\xbb\xbf"

RecordT = TypeVar("RecordT", bound=BaseModel)


class Run:
    """A run folder, for reading. Episodes are streamed, so their number costs no memory."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).parent if Path(path).name in (INFO_FILE, EPISODES_FILE) else Path(path)
        source = self.path / INFO_FILE
        if not source.is_file():
            raise BadInput(f"{self.path} is not a run folder: it has no {INFO_FILE}")
        data = _read_json(source)
        if not isinstance(data, dict) or data.get("format_version") != FORMAT_VERSION:
            raise BadInput(f"{source} is not of format version {FORMAT_VERSION}, the one this truegym reads")
        self.info = validate(RunInfo, data, str(source))

    def plan(self) -> RunPlan:
        return RunPlan(
            self.info.settings, _read_json(self.path / TASKS_FILE) if self.info.own_tasks_digest else ()
        )

    def episodes(self) -> Iterator[Episode]:
        return read_records(self.path / EPISODES_FILE, Episode)

    def failures(self) -> Iterator[Failure]:
        return read_records(self.path / FAILURES_FILE, Failure)

    def picture(self, name: str) -> Path:
        """The file that a message names. Only the name counts: a folder from elsewhere reaches no further."""
        return self.path / "pictures" / Path(name).name


def read_records(path: Path, kind: type[RecordT]) -> Iterator[RecordT]:
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not (text := line.removeprefix(BOM).strip()):
                continue
            try:
                yield kind.model_validate_json(text)
            except ValidationError as error:
                is_torn = not line.endswith(b"\n") and b"\r" not in text
                if not is_torn:
                    raise BadInput(
                        f"{path}, line {number}: {describe(error, kind)}. The file must be UTF-8 JSON Lines; "
                        "delete a damaged line, and `truegym eval` plays its episode again."
                    ) from None


def _read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise BadInput(f"{path} is not JSON: {error}") from None


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """`replacing`, for a path that a user chose."""
    if (
        path.name in (INFO_FILE, EPISODES_FILE, FAILURES_FILE, TASKS_FILE)
        and (path.parent / INFO_FILE).exists()
    ):
        raise BadInput(f"{path} is one of the run's own files; choose another --out")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise BadInput(f"can't write {path}: {error.strerror}") from None
