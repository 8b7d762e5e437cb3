"""The episodes that make up a run. They are numbered, so that a resumed run knows which are left."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

from truegym.core.errors import BadInput
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import SPLIT_SIZES, TaskId
from truegym.core.tasks.levels import Difficulty, check_level
from truegym.core.tasks.source import check_family_has
from truegym.core.validation import validate
from truegym.envs import registry
from truegym.rollouts.settings import ListedTask, RunSettings

# What takes the place of a difficulty for a user's own task.
OWN = "own"
_RESERVED_ARGUMENTS = {"split", "index", "difficulty", "task", "task_id", "seed", "snapshot", "max_steps"}


@dataclass(frozen=True)
class Job:
    """One episode to play. `arguments` go to `reset`."""

    number: int
    env: str
    difficulty: str
    index: int
    rollout: int
    arguments: dict[str, Any]


@dataclass(frozen=True)
class RunSchedule:
    settings: RunSettings
    own_tasks: Sequence[TaskObject] = ()

    def __len__(self) -> int:
        return len(self.settings.envs) * self._jobs_per_env

    def get_job(self, number: int) -> Job:
        settings = self.settings
        if settings.task_list:
            return self._get_listed_job(number)
        env_position, rest = divmod(number, self._jobs_per_env)
        rest, rollout = divmod(rest, settings.rollouts)
        index, level = divmod(rest, len(self._difficulties))
        env, difficulty = settings.envs[env_position], self._difficulties[level]
        task: dict[str, Any] = (
            {"task": self.own_tasks[index], "seed": index}
            if self.own_tasks
            else {"split": settings.split, "index": index, "difficulty": difficulty}
        )
        return Job(number, env, str(difficulty), index, rollout, {**self._common_arguments[env], **task})

    def list_remaining_jobs(self, env: str, finished: bytearray) -> Iterator[Job]:
        """The environment's jobs whose number is not marked in `finished`."""
        first = self.settings.envs.index(env) * self._jobs_per_env
        numbers = range(first, first + self._jobs_per_env)
        return (self.get_job(number) for number in numbers if not finished[number])

    def check(self) -> None:
        """Refuse settings that would make every episode fail, before any is played."""
        settings = self.settings
        available = len(self.own_tasks) or SPLIT_SIZES[settings.split]
        if settings.tasks > available:
            raise BadInput(f"-n is {settings.tasks:,}, but there are only {available:,} tasks")
        for name in settings.options:
            if name in _RESERVED_ARGUMENTS:
                raise BadInput(f"{name} can't be set by --option: the run's own flags choose it")
            if not any(name in arguments for arguments in self._common_arguments.values()):
                what = f"{name!r} as {settings.options[name]!r:.60}"
                raise BadInput(f"no environment of this run ({', '.join(settings.envs)}) takes {what}")
        for env, arguments in self._common_arguments.items():
            environment = registry.load(env).environment
            validate(environment.arguments_type, arguments, f"options for {env}")
            family = environment.task_source.families.get(str(arguments.get("family")))
            for difficulty in settings.difficulties:
                check_level(env, environment.task_source.top_level, difficulty)
                if family and not self.own_tasks:
                    check_family_has(family, settings.split, difficulty)

    def hash_own_tasks(self) -> str | None:
        return hash_json(list(self.own_tasks)) if self.own_tasks else None

    def _get_listed_job(self, number: int) -> Job:
        env, tasks = self.settings.envs[0], self.settings.task_list
        task, parsed = tasks[number], TaskId.parse(tasks[number].task_id)
        arguments = {**self._common_arguments[env], **task.model_dump()}
        difficulty = str(parsed.difficulty) if parsed else "normal"
        return Job(number, env, difficulty, number, self._listed_rollouts[number], arguments)

    @property
    def _difficulties(self) -> Sequence[Difficulty | str]:
        return [OWN] if self.own_tasks else self.settings.difficulties

    @property
    def _jobs_per_env(self) -> int:
        if self.settings.task_list:
            return len(self.settings.task_list)
        return len(self._difficulties) * self.settings.tasks * self.settings.rollouts

    @cached_property
    def _listed_rollouts(self) -> list[int]:
        """For each listed task, how many times it is listed earlier."""
        counters: defaultdict[ListedTask, Iterator[int]] = defaultdict(count)
        return [next(counters[task]) for task in self.settings.task_list]

    @cached_property
    def _common_arguments(self) -> dict[str, dict[str, Any]]:
        """For each environment, the reset arguments that all of its jobs share."""
        limit = {"max_steps": self.settings.max_steps} if self.settings.max_steps else {}
        return {env: {**select_arguments(env, self.settings.options), **limit} for env in self.settings.envs}


def select_arguments(env: str, options: dict[str, Any]) -> dict[str, Any]:
    """Reset arguments for independent episodes of `env`, with those of the `options` that it accepts."""
    spec = registry.load(env)
    known, families = set(spec.environment.arguments_type.model_fields), spec.environment.task_source.families
    # In a mix of environments, a family is meant for those that have it.
    if families and options.get("family") not in (None, *families):
        known.discard("family")
    return {**spec.fresh_arguments, **{name: value for name, value in options.items() if name in known}}


def hash_json(value: object) -> str:
    return hashlib.blake2b(json.dumps(value, default=str).encode(), digest_size=8).hexdigest()
