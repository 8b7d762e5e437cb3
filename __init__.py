"""Five reinforcement-learning environments for LLM agents, in one OpenEnv package."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from truegym.core.errors import BadInput, Fault, Refusal, TruegymError

if TYPE_CHECKING:
    from truegym.envs.spec import AnyEnvironment

__all__ = ["BadInput", "Fault", "Refusal", "TruegymError", "load_tasks", "make"]


def make(name: str) -> "AnyEnvironment":
    """A new environment in this process."""
    from truegym.envs import registry

    environment: AnyEnvironment = registry.load(name).make()
    return environment


def load_tasks(name: str, path: str | PathLike[str], encoding: str | None = None) -> list[dict[str, Any]]:
    """A user's file or folder, as objects for `reset(task=…)`.

    Without `encoding`, each file's is detected, and a warning names any that had to be guessed.
    """
    from inspect import signature

    from truegym.envs import registry

    load = registry.load(name).load_tasks
    if encoding is None:
        return load(Path(path))
    if "encoding" not in signature(load).parameters:
        raise BadInput(f"encoding: {name} reads its tasks in a way of its own, which takes no encoding")
    return load(Path(path), encoding=encoding)
