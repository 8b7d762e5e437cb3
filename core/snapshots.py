"""The stored form of an episode: how it started and what was done, to be played again."""

import json
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from truegym.core.arguments import MAX_STEPS, ResetArguments
from truegym.core.errors import BadInput
from truegym.core.validation import validated

SNAPSHOT_FORMAT_VERSION = 1


class Snapshot(BaseModel):
    """A snapshot, read. A null action stands for one that was refused unread."""

    model_config = ConfigDict(extra="forbid", strict=True)

    format_version: int
    env: str
    env_version: str
    arguments: dict[str, Any]
    actions: list[dict[str, Any] | None] = Field(max_length=MAX_STEPS)


def write_snapshot(env: str, env_version: str, arguments: ResetArguments, actions: Iterable[bytes]) -> str:
    """A snapshot's JSON, from actions that are JSON already."""
    snapshot = Snapshot(
        format_version=SNAPSHOT_FORMAT_VERSION,
        env=env,
        env_version=env_version,
        arguments=arguments.model_dump(exclude_defaults=True, exclude={"episode_id"}),
        actions=[json.loads(action) for action in actions],
    )
    return json.dumps(snapshot.model_dump(), separators=(",", ":"), default=str)


def read_snapshot(given: str | dict[str, Any], env: str, env_version: str) -> Snapshot:
    """`given` as a snapshot that this version of `env` can replay."""
    try:
        data = json.loads(given.removeprefix("\ufeff")) if isinstance(given, str) else given
    except (ValueError, RecursionError) as error:
        raise BadInput(f"snapshot: not JSON: {error}") from None
    if not isinstance(data, dict) or data.get("format_version") != SNAPSHOT_FORMAT_VERSION:
        raise BadInput(f"snapshot: expected an object with format_version {SNAPSHOT_FORMAT_VERSION}")
    snapshot = validated(Snapshot, data, "snapshot")
    if (snapshot.env, snapshot.env_version) != (env, env_version):
        raise BadInput(
            f"snapshot: taken in {snapshot.env!r:.40} version {snapshot.env_version!r:.40}, "
            f"and this is {env} version {env_version}"
        )
    if "snapshot" in snapshot.arguments:
        raise BadInput("snapshot: its arguments can't hold another snapshot")
    return snapshot
