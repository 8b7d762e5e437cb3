"""The episodes that a run consists of, numbered so that a resumed run knows which are left."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from truegym.core.errors import BadInput
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import SPLIT_SIZES
from truegym.core.validation import validate
from truegym.envs import registry
from truegym.rollouts.settings import Settings

OWN = "own"
_CHOSEN_BY_THE_PLAN = {"split", "index", "difficulty", "task", "task_id", "seed", "snapshot", "max_steps"}


@dataclass(frozen=True)
class Job:
    """One episode to play. `difficulty` is `own` for a user's task."""

    number: int
    env: str
    difficulty: str
    index: int
    rollout: int
    arguments: dict[str, Any]


@dataclass(frozen=True)
class RunPlan:
    settings: Settings
    own_tasks: Sequence[TaskObject] = ()

    def __len__(self) -> int:
        return len(self.settings.envs) * self._size_of_env

    def job(self, number: int) -> Job:
        settings = self.settings
        env_position, rest = divmod(number, self._size_of_env)
        rest, rollout = divmod(rest, settings.rollouts)
        index, level = divmod(rest, len(self._difficulties))
        env, difficulty = settings.envs[env_position], self._difficulties[level]
        task: dict[str, Any] = (
            {"task": self.own_tasks[index], "seed": index}
            if self.own_tasks
            else {"split": settings.split, "index": index, "difficulty": difficulty}
        )
        return Job(number, env, difficulty, index, rollout, {**self._common_arguments[env], **task})

    def jobs(self, env: str, skipping: bytearray | None = None) -> Iterator[Job]:
        """The environment's jobs, less those whose number is marked in `skipping`."""
        first = self.settings.envs.index(env) * self._size_of_env
        numbers = range(first, first + self._size_of_env)
        return (self.job(number) for number in numbers if not (skipping and skipping[number]))

    def check(self) -> None:
        """Refuse what would fail in every episode, before any is played."""
        settings = self.settings
        available = len(self.own_tasks) or SPLIT_SIZES[settings.split]
        if settings.tasks > available:
            raise BadInput(f"-n is {settings.tasks:,}, and there are only {available:,} tasks")
        for name in settings.options:
            if name in _CHOSEN_BY_THE_PLAN:
                raise BadInput(f"{name} can't be set by --option: the run's own flags choose it")
            if not any(name in arguments for arguments in self._common_arguments.values()):
                raise BadInput(f"no environment of this run ({', '.join(settings.envs)}) takes {name!r}")
        for env, arguments in self._common_arguments.items():
            validate(registry.load(env).environment.arguments_type, arguments, f"options for {env}")

    def tasks_digest(self) -> str | None:
        return digest(list(self.own_tasks)) if self.own_tasks else None

    @property
    def _difficulties(self) -> Sequence[str]:
        return [OWN] if self.own_tasks else self.settings.difficulties

    @property
    def _size_of_env(self) -> int:
        return len(self._difficulties) * self.settings.tasks * self.settings.rollouts

    @cached_property
    def _common_arguments(self) -> dict[str, dict[str, Any]]:
        limit = {"max_steps": self.settings.max_steps} if self.settings.max_steps else {}
        common = {}
        for env in self.settings.envs:
            spec = registry.load(env)
            known = spec.environment.arguments_type.model_fields
            options = {name: value for name, value in self.settings.options.items() if name in known}
            common[env] = {**spec.fresh_arguments, **options, **limit}
        return common


def digest(value: object) -> str:
    return hashlib.blake2b(json.dumps(value, default=str).encode(), digest_size=8).hexdigest()
