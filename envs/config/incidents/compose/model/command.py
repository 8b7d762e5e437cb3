"""A `docker compose` command line, and the files, variables and profiles that it selects."""

import posixpath
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from truegym.core.errors import BadInput
from truegym.envs.config.incidents.compose.model.budget import Budget
from truegym.envs.config.incidents.compose.model.variables import read_env_file
from truegym.envs.config.incidents.incident import Rejected

# In the order in which Compose looks for them.
_BASES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
_OVERRIDES = tuple(
    f"{tool}.override.{end}" for tool in ("compose", "docker-compose") for end in ("yml", "yaml")
)
DEFAULT_FILES = (*_BASES, *_OVERRIDES)
_UNCOVERED_VARIABLES = ("COMPOSE_ENV_FILES", "COMPOSE_PATH_SEPARATOR", "COMPOSE_DISABLE_ENV_FILE")
_FLAGS = {"-f": "files", "--file": "files", "--env-file": "env_files", "--profile": "profiles"}
_COMMAND = "[NAME=value ...] docker compose [-f FILE] [--env-file FILE] [--profile NAME] up [-d]"


def locate(texts: Mapping[str, str], folder: str, name: str) -> str:
    """The project's name for a file that another refers to."""
    path = posixpath.normpath(posixpath.join(folder, name))
    if path not in texts:
        raise Rejected(f"there is no file {path!r:.80}")
    return path


@dataclass(frozen=True, slots=True)
class Command:
    files: tuple[str, ...] = ()
    env_files: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()
    shell: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, line: str) -> Self:
        error = BadInput(f"task: the command {line!r:.200} is not of the form {_COMMAND}")
        try:
            words = shlex.split(line.replace("docker compose", "docker-compose", 1))
            start, end = words.index("docker-compose"), words.index("up")
        except ValueError:
            raise error from None
        shell = [re.fullmatch(r"(\w+)=(.*)", word) for word in words[:start]]
        flags = [part for word in words[start + 1 : end] for part in word.split("=", word.startswith("--"))]
        has_services = not all(word.startswith("-") for word in words[end + 1 :])
        if not all(shell) or has_services or len(flags) % 2 or not set(flags[::2]) <= _FLAGS.keys():
            raise error
        given: dict[str, tuple[str, ...]] = dict.fromkeys(_FLAGS.values(), ())
        for flag, value in zip(flags[::2], flags[1::2], strict=True):
            given[_FLAGS[flag]] += (value,)
        return cls(**given, shell={found[1]: found[2] for found in shell if found})

    def list_flags(self) -> list[str]:
        flags = (("-f", self.files), ("--env-file", self.env_files), ("--profile", self.profiles))
        return [word for flag, values in flags for value in values for word in (flag, value)]

    def __str__(self) -> str:
        shell = [f"{name}={shlex.quote(value)}" for name, value in self.shell.items()]
        return " ".join([*shell, "docker compose", *map(shlex.quote, self.list_flags()), "up -d"])

    def read_variables(self, texts: Mapping[str, str], budget: Budget) -> dict[str, str]:
        """What interpolation sees. Any `--env-file` takes the place of `.env`, and the shell wins."""
        default = posixpath.normpath(posixpath.join(*map(posixpath.dirname, self.files[:1]), ".env"))
        variables = dict(self.shell)
        for name in self.env_files or [default] * (default in texts):
            text = texts[locate(texts, "", name)]
            variables = read_env_file(name, text, variables, variables, budget) | dict(self.shell)
        for name in _UNCOVERED_VARIABLES:
            if name in variables:
                raise Rejected(f"the model of Compose does not cover {name}")
        return variables

    def find_files(self, texts: Mapping[str, str], variables: Mapping[str, str]) -> list[str]:
        if self.files or "COMPOSE_FILE" in variables:
            return [locate(texts, "", name) for name in self.files or variables["COMPOSE_FILE"].split(":")]
        base, override = ([name for name in names if name in texts][:1] for names in (_BASES, _OVERRIDES))
        if not base:
            raise Rejected("no configuration file provided: there is no compose.yaml")
        return base + override

    def find_profiles(self, variables: Mapping[str, str]) -> set[str]:
        return set(self.profiles or map(str.strip, variables.get("COMPOSE_PROFILES", "").split(",")))
