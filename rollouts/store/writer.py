"""Write a run folder: one writer at a time, and safe against a crash at any moment."""

from __future__ import annotations

import fcntl
import json
import os
import re
import shutil
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic
from typing import Any, BinaryIO

from pydantic import BaseModel, ValidationError

from truegym.core.errors import BadInput, Fault
from truegym.core.files import replacing
from truegym.core.text import clip
from truegym.rollouts.plan import RunPlan
from truegym.rollouts.store.records import Episode, Failure, Outcome, RunInfo
from truegym.rollouts.store.run_folder import BOM, EPISODES_FILE, FAILURES_FILE, INFO_FILE, TASKS_FILE, Run

_LOCK_FILE = ".lock"
_SYNC_INTERVAL_S = 2


class RunWriter:
    """Appends outcomes, one caller at a time. `finished` marks each stored episode by its number."""

    def __init__(self, path: Path, finished: bytearray, episodes: BinaryIO, failures: BinaryIO) -> None:
        self.path = path
        self.finished = finished
        self._episodes, self._failures = episodes, failures
        self._synced = monotonic()

    def write(self, outcome: Outcome) -> None:
        with _explain_write_errors(self.path):
            if isinstance(outcome, Failure):
                _append(self._failures, outcome)
                return
            for name, picture in outcome.pictures.items():
                if not (self.path / name).exists():
                    _write_whole(self.path / name, picture)
            _append(self._episodes, outcome.episode)
            self.finished[outcome.episode.number] = 1
            if monotonic() - self._synced > _SYNC_INTERVAL_S:
                self.sync()

    def sync(self) -> None:
        os.fsync(self._episodes.fileno())
        self._synced = monotonic()


@contextmanager
def open_for_writing(
    path: Path, info: RunInfo, plan: RunPlan, regrade: Callable[[Episode], Episode]
) -> Iterator[RunWriter]:
    """Start the run in `path`, or resume the one that is there. Its failures get another try."""
    with ExitStack() as files:
        with _explain_write_errors(path):
            _refuse_foreign_folder(path)
            path.mkdir(parents=True, exist_ok=True)
            _lock(files.enter_context((path / _LOCK_FILE).open("ab")), path)
            if (path / INFO_FILE).exists() and _holds_episodes(path):
                _refuse_other_settings(path, Run(path).info, info)
                _upgrade(Run(path), info.env_versions, regrade)
            else:
                if plan.own_tasks:
                    _write_whole(path / TASKS_FILE, json.dumps(plan.own_tasks, default=str).encode())
                _write_info(path, info)
            episodes = files.enter_context((path / EPISODES_FILE).open("ab", buffering=0))
            finished = _find_finished(path, len(plan))
            _repair_last_line(path / EPISODES_FILE)
            failures = files.enter_context((path / FAILURES_FILE).open("wb", buffering=0))
        writer = RunWriter(path, finished, episodes, failures)
        yield writer
        with _explain_write_errors(path):
            writer.sync()


@contextmanager
def _explain_write_errors(path: Path) -> Iterator[None]:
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
    if (path / INFO_FILE).exists():
        Run(path)
    elif path.exists() and not (path / _LOCK_FILE).exists() and any(path.iterdir()):
        raise BadInput(
            f"{path} holds other files and no {INFO_FILE}; choose an empty or new folder for --out"
        )
    elif _holds_episodes(path):
        raise BadInput(f"{path} holds episodes, but the {INFO_FILE} that says how they were played is gone")


def _holds_episodes(path: Path) -> bool:
    return (path / EPISODES_FILE).exists() and (path / EPISODES_FILE).stat().st_size > 0


def _refuse_other_settings(path: Path, stored: RunInfo, given: RunInfo) -> None:
    may_differ = {"url", "started", "env_versions"}
    before, now = (dict(_flatten(info.model_dump(exclude=may_differ))) for info in (stored, given))
    changes = [
        f"{name.removeprefix('settings.')} was {clip(repr(before.get(name)), 60)}, "
        f"and is now {clip(repr(now.get(name)), 60)}"
        for name in {**before, **now}
        if before.get(name) != now.get(name)
    ]
    if changes:
        raise BadInput(f"{path} holds a run with other settings: {'; '.join(changes[:5])}. Use a new --out.")


def _upgrade(run: Run, versions: dict[str, str], regrade: Callable[[Episode], Episode]) -> None:
    """Regrade the episodes of environments that have a new version, so that one run has one grader.

    `run.json` changes last, so after a crash the next try does the same again.
    """
    outdated = {env: old for env, old in run.info.env_versions.items() if old != versions.get(env)}
    if not outdated:
        return
    label = re.sub(r"[^\w.]+", "-", " ".join(f"{env} {old}" for env, old in outdated.items()))
    episodes, backup = run.path / EPISODES_FILE, run.path / f"episodes.{label}.jsonl"
    changes = ", ".join(f"{env} version {old} (now {versions.get(env)})" for env, old in outdated.items())
    warnings.warn(
        f"{run.path} played {changes}. Regrading it; {backup.name} keeps the old scores.", stacklevel=2
    )
    if not backup.exists():
        with episodes.open("rb") as original, replacing(backup) as copy:
            shutil.copyfileobj(original, copy)
    with replacing(episodes) as file:
        for episode in run.episodes():
            try:
                _append(file, regrade(episode) if episode.env in outdated else episode)
            except BadInput as error:
                raise BadInput(f"{episodes}: can't regrade episode {episode.number}: {error}") from None
    _write_info(run.path, run.info.model_copy(update={"env_versions": versions}))


def _write_info(path: Path, info: RunInfo) -> None:
    _write_whole(path / INFO_FILE, info.model_dump_json(indent=2).encode() + b"\n")


def _flatten(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in tree.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _find_finished(path: Path, planned: int) -> bytearray:
    finished = bytearray(planned)
    for episode in Run(path).episodes():
        if not 0 <= episode.number < planned or finished[episode.number]:
            raise BadInput(
                f"{path / EPISODES_FILE} holds episode {episode.number} twice, or from another run"
            )
        finished[episode.number] = 1
    return finished


def _repair_last_line(path: Path) -> None:
    """End the file on a line break: drop a torn line, and close one that lacks only the break."""
    with path.open("r+b") as file:
        last = b"\n"
        for last in file:  # noqa: B007
            pass
        if last.endswith(b"\n"):
            return
        try:
            Episode.model_validate_json(last.removeprefix(BOM))
        except ValidationError:
            file.truncate(file.tell() - len(last))
        else:
            file.write(b"\n")


def _append(file: BinaryIO, record: BaseModel) -> None:
    line = memoryview(record.model_dump_json().encode() + b"\n")
    while line:
        line = line[file.write(line) :]


def _write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    with replacing(path, durable=False) as file:
        file.write(content)
