"""Six reinforcement-learning environments for LLM agents, in one OpenEnv package."""

import sys
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from truegym.core.errors import BadInput, Fault, Refusal, TruegymError

_PUBLIC = ["BadInput", "Fault", "Refusal", "TruegymError", "load_tasks", "make"]
_VERIFIERS_PLUGIN = ["TruegymEnv", "TruegymHarness", "TruegymTaskset"]

if TYPE_CHECKING:
    from truegym.envs.spec import AnyEnvironment

    __all__ = ["BadInput", "Fault", "Refusal", "TruegymError", "load_tasks", "make"]
else:

    def __getattr__(name: str) -> Any:
        """verifiers loads a plugin only from the `__all__` of a top-level package. Others never see it."""
        plugin = _VERIFIERS_PLUGIN if "verifiers.v1" in sys.modules else []
        if name == "__all__":
            return [*_PUBLIC, *plugin]
        if name in plugin:
            return getattr(import_module("truegym.adapters.verifiers"), name)
        raise AttributeError(f"module 'truegym' has no attribute {name!r}")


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
