"""A run on disk: read by anyone, appended to by one writer, and sound after a crash at any moment."""

from __future__ import annotations

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic
from typing import Any, BinaryIO, TypeVar

from pydantic import BaseModel, ValidationError

from truegym.core.errors import BadInput, Fault
from truegym.core.files import replacing
from truegym.core.text import clip, read_text
from truegym.core.validation import describe, validated
from truegym.rollouts.plan import Plan
from truegym.rollouts.records import FORMAT_VERSION, Episode, Failure, Outcome, RunInfo

_INFO, _EPISODES, _FAILURES, _TASKS = "run.json", "episodes.jsonl", "failures.jsonl", "tasks.json"
_LOCK = ".lock"
_BOM = b"\xef\xbb\xbf"
_SYNC_SECONDS = 2

RecordT = TypeVar("RecordT", bound=BaseModel)


class Run:
    """A run folder, for reading. Episodes are streamed, so their number costs no memory."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).parent if Path(path).name in (_INFO, _EPISODES) else Path(path)
        source = self.path / _INFO
        if not source.is_file():
            raise BadInput(f"{self.path} is not a run folder: it has no {_INFO}")
        data = _read_json(source)
        if not isinstance(data, dict) or data.get("format_version") != FORMAT_VERSION:
            raise BadInput(f"{source} is not of format version {FORMAT_VERSION}, the one this truegym reads")
        self.info = validated(RunInfo, data, str(source))

    def plan(self) -> Plan:
        return Plan(self.info.settings, _read_json(self.path / _TASKS) if self.info.own_tasks_digest else ())

    def episodes(self) -> Iterator[Episode]:
        return _records(self.path / _EPISODES, Episode)

    def failures(self) -> Iterator[Failure]:
        return _records(self.path / _FAILURES, Failure)

    def picture(self, name: str) -> Path:
        """The file that a message names. Only the name counts: a folder from elsewhere reaches no further."""
        return self.path / "pictures" / Path(name).name


class RunWriter:
    """Appends outcomes, one caller at a time. `finished` marks each stored episode by its number."""

    def __init__(self, path: Path, finished: bytearray, episodes: BinaryIO, failures: BinaryIO) -> None:
        self.path = path
        self.finished = finished
        self._episodes, self._failures = episodes, failures
        self._synced = monotonic()

    def write(self, outcome: Outcome) -> None:
        with _writing(self.path):
            if isinstance(outcome, Failure):
                _append(self._failures, outcome)
                return
            for name, picture in outcome.pictures.items():
                if not (self.path / name).exists():
                    _write_whole(self.path / name, picture)
            _append(self._episodes, outcome.episode)
            self.finished[outcome.episode.number] = 1
            if monotonic() - self._synced > _SYNC_SECONDS:
                self.sync()

    def sync(self) -> None:
        os.fsync(self._episodes.fileno())
        self._synced = monotonic()


@contextmanager
def open_for_writing(path: Path, info: RunInfo, plan: Plan) -> Iterator[RunWriter]:
    """Start the run in `path`, or take up the one that is there. Its failures get another try."""
    with ExitStack() as files:
        with _writing(path):
            _refuse_foreign_folder(path)
            path.mkdir(parents=True, exist_ok=True)
            _lock(files.enter_context((path / _LOCK).open("ab")), path)
            if (path / _INFO).exists() and _holds_episodes(path):
                _refuse_other_settings(path, Run(path).info, info)
            else:
                if plan.own_tasks:
                    _write_whole(path / _TASKS, json.dumps(plan.own_tasks, default=str).encode())
                _write_whole(path / _INFO, info.model_dump_json(indent=2).encode() + b"\n")
            episodes = files.enter_context((path / _EPISODES).open("ab", buffering=0))
            finished = _finished(path, len(plan))
            _mend_last_line(path / _EPISODES)
            failures = files.enter_context((path / _FAILURES).open("wb", buffering=0))
        writer = RunWriter(path, finished, episodes, failures)
        yield writer
        with _writing(path):
            writer.sync()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Fault(
            f"can't write to {path}: {error.strerror}. What is there is kept; the same command resumes."
        ) from None


def _lock(file: BinaryIO, path: Path) -> None:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise BadInput(f"another run is writing to {path}; wait for it, or choose another --out") from None


def _refuse_foreign_folder(path: Path) -> None:
    if path.is_file():
        raise BadInput(f"{path} is a file; --out takes a folder")
    if (path / _INFO).exists():
        Run(path)
    elif path.exists() and not (path / _LOCK).exists() and any(path.iterdir()):
        raise BadInput(f"{path} holds other files and no {_INFO}; choose an empty or new folder for --out")
    elif _holds_episodes(path):
        raise BadInput(f"{path} holds episodes, but the {_INFO} that says how they were played is gone")


def _holds_episodes(path: Path) -> bool:
    return (path / _EPISODES).exists() and (path / _EPISODES).stat().st_size > 0


def _refuse_other_settings(path: Path, stored: RunInfo, given: RunInfo) -> None:
    before, now = (dict(_leaves(info.model_dump(exclude={"url", "started"}))) for info in (stored, given))
    changes = [
        f"{name.removeprefix('settings.')} was {clip(repr(before.get(name)), 60)}, "
        f"and is now {clip(repr(now.get(name)), 60)}"
        for name in {**before, **now}
        if before.get(name) != now.get(name)
    ]
    if changes:
        raise BadInput(f"{path} holds a run with other settings: {'; '.join(changes[:5])}. Use a new --out.")


def _leaves(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in tree.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _finished(path: Path, planned: int) -> bytearray:
    finished = bytearray(planned)
    for episode in _records(path / _EPISODES, Episode):
        if not 0 <= episode.number < planned or finished[episode.number]:
            raise BadInput(f"{path / _EPISODES} holds episode {episode.number} twice, or from another run")
        finished[episode.number] = 1
    return finished


def _mend_last_line(path: Path) -> None:
    """End the file on a line break: drop a torn line, and close one that lacks only the break."""
    with path.open("r+b") as file:
        last = b"\n"
        for last in file:  # noqa: B007
            pass
        if last.endswith(b"\n"):
            return
        try:
            Episode.model_validate_json(last.removeprefix(_BOM))
        except ValidationError:
            file.truncate(file.tell() - len(last))
        else:
            file.write(b"\n")


def _records(path: Path, kind: type[RecordT]) -> Iterator[RecordT]:
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not (text := line.removeprefix(_BOM).strip()):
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


def _append(file: BinaryIO, record: BaseModel) -> None:
    line = memoryview(record.model_dump_json().encode() + b"\n")
    while line:
        line = line[file.write(line) :]


def _write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    with replacing(path, durable=False) as file:
        file.write(content)


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """`replacing`, for a path that a user chose."""
    if path.name in (_INFO, _EPISODES, _FAILURES, _TASKS) and (path.parent / _INFO).exists():
        raise BadInput(f"{path} is one of the run's own files; choose another --out")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise BadInput(f"can't write {path}: {error.strerror}") from None
