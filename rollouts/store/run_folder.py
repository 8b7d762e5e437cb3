"""Read a run folder, even while it is being written or after a crash."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from pydantic import BaseModel, ValidationError

from truegym.core.errors import BadInput
from truegym.core.files import write_atomically
from truegym.core.text import read_text
from truegym.core.validation import describe, validate
from truegym.rollouts.schedule import RunSchedule
from truegym.rollouts.store.records import FORMAT_VERSION, EpisodeRecord, FailureRecord, RunInfo

INFO_FILE = "run.json"
EPISODES_FILE = "episodes.jsonl"
FAILURES_FILE = "failures.jsonl"
TASKS_FILE = "tasks.json"

RecordT = TypeVar("RecordT", bound=BaseModel)


class RunFolder:
    """A run folder, for reading. Episodes are streamed, so memory doesn't grow with their number."""

    def __init__(self, path: Path) -> None:
        self.path = path.parent if path.name in (INFO_FILE, EPISODES_FILE) else path
        source = self.path / INFO_FILE
        if not source.is_file():
            raise BadInput(f"{self.path} is not a run folder: it has no {INFO_FILE}")
        data = _read_json(source)
        if not isinstance(data, dict) or data.get("format_version") != FORMAT_VERSION:
            raise BadInput(f"{source} is not of format version {FORMAT_VERSION}, the one this truegym reads")
        self.info = validate(RunInfo, data, str(source))

    def read_schedule(self) -> RunSchedule:
        own_tasks = _read_json(self.path / TASKS_FILE) if self.info.own_tasks_digest else ()
        return RunSchedule(self.info.settings, own_tasks)

    def read_episodes(self) -> Iterator[EpisodeRecord]:
        return _read_records(self.path / EPISODES_FILE, EpisodeRecord)

    def read_failures(self) -> Iterator[FailureRecord]:
        return _read_records(self.path / FAILURES_FILE, FailureRecord)

    def locate_picture(self, name: str) -> Path:
        """Only the file's name is used, so a run from someone else can't refer to files outside it."""
        return self.path / "pictures" / Path(name).name


def _read_records(path: Path, kind: type[RecordT]) -> Iterator[RecordT]:
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not (text := line.removeprefix(BOM_UTF8).strip()):
                continue
            try:
                yield kind.model_validate_json(text)
            except ValidationError as error:
                # A crash can leave an incomplete last line, which is ignored.
                is_incomplete = not line.endswith(b"\n") and b"\r" not in text
                if not is_incomplete:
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
def open_output(path: Path) -> Iterator[BinaryIO]:
    """Write atomically to a path that the user chose, unless it is one of a run's own files."""
    is_reserved = path.name in (INFO_FILE, EPISODES_FILE, FAILURES_FILE, TASKS_FILE)
    if is_reserved and (path.parent / INFO_FILE).exists():
        raise BadInput(f"{path} is one of the run's own files; choose another --out")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(path) as file:
            yield file
    except OSError as error:
        raise BadInput(f"can't write {path}: {error.strerror}") from None
