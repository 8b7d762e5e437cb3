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


def load_tasks(name: str, path: str | PathLike[str]) -> list[dict[str, Any]]:
    """A user's file or folder, as objects for `reset(task=…)`."""
    from truegym.envs import registry

    return registry.load(name).load_tasks(Path(path))
