"""The stored form of an episode: how it started and what was done, to be played again."""

import base64
import json
import zlib
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from truegym.core.errors import BadInput
from truegym.core.tasks.arguments import MAX_STEPS, ResetArguments
from truegym.core.validation import validate

SNAPSHOT_FORMAT_VERSION = 1
_MAX_TASK_BYTES = 32 * 2**20


class Snapshot(BaseModel):
    """A parsed snapshot. A null action stands for one that was refused without being run."""

    model_config = ConfigDict(extra="forbid", strict=True)

    format_version: int
    env: str
    env_version: str
    arguments: dict[str, Any]
    # The user's own task may hold its solution, and some trainers show a model the whole state.
    # Compressed, it can't be read there; that is no encryption.
    packed_task: str | None = None
    actions: list[dict[str, Any] | None] = Field(max_length=MAX_STEPS)


def write_snapshot(env: str, env_version: str, arguments: ResetArguments, actions: Iterable[bytes]) -> str:
    """A snapshot's JSON, from actions that are JSON already."""
    snapshot = Snapshot(
        format_version=SNAPSHOT_FORMAT_VERSION,
        env=env,
        env_version=env_version,
        arguments=arguments.model_dump(exclude_defaults=True, exclude={"episode_id", "task"}),
        packed_task=None if arguments.task is None else _pack(arguments.task),
        actions=[json.loads(action) for action in actions],
    )
    return json.dumps(snapshot.model_dump(exclude_defaults=True), separators=(",", ":"), default=str)


def read_snapshot(given: str | dict[str, Any], env: str) -> Snapshot:
    """`given` as a snapshot of `env`, of any version: its task is the same, and is graded anew."""
    try:
        data = json.loads(given.removeprefix("\ufeff")) if isinstance(given, str) else given
    except (ValueError, RecursionError) as error:
        raise BadInput(f"snapshot: not JSON: {error}") from None
    if not isinstance(data, dict) or data.get("format_version") != SNAPSHOT_FORMAT_VERSION:
        raise BadInput(f"snapshot: expected an object with format_version {SNAPSHOT_FORMAT_VERSION}")
    snapshot = validate(Snapshot, data, "snapshot")
    if snapshot.env != env:
        raise BadInput(f"snapshot: it was taken in {snapshot.env!r:.40}, and this is {env}")
    if "snapshot" in snapshot.arguments:
        raise BadInput("snapshot: its arguments can't hold another snapshot")
    if snapshot.packed_task is not None:
        snapshot.arguments = {**snapshot.arguments, "task": _unpack(snapshot.packed_task)}
    return snapshot


def _pack(task: object) -> str:
    return base64.b64encode(zlib.compress(json.dumps(task, default=str).encode(), 1)).decode()


def _unpack(packed: str) -> object:
    try:
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(base64.b64decode(packed), _MAX_TASK_BYTES)
        if unpacker.eof:
            return json.loads(text)
    except (ValueError, RecursionError, zlib.error):
        pass
    raise BadInput(f"snapshot: packed_task is damaged, or holds more than {_MAX_TASK_BYTES // 2**20} MB")
