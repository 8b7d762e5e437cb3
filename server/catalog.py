"""Which environments can be served here, and why the others can't."""

from dataclasses import dataclass
from typing import Any

from truegym.core.errors import BadInput
from truegym.envs import registry
from truegym.envs.spec import EnvSpec


@dataclass(frozen=True)
class Entry:
    name: str
    spec: EnvSpec[Any] | None
    unavailable: str | None

    def sandbox_level(self) -> str | None:
        """How confined a model's code is, for an environment that runs some."""
        if self.spec is None or not self.spec.sandboxed:
            return None
        from truegym.core import sandbox

        return sandbox.level()

    def describe(self) -> dict[str, Any]:
        environment = self.spec.environment if self.spec else None
        return {
            "name": self.name,
            "available": self.unavailable is None,
            "reason": self.unavailable,
            "description": environment and environment.summary,
            "version": environment and environment.version,
            "sandbox": self.sandbox_level(),
        }


def examine_all(names: list[str]) -> list[Entry]:
    """Each one's entry, provided that at least one can run."""
    entries = [examine(name) for name in names]
    if all(entry.unavailable for entry in entries):
        raise BadInput("nothing to serve: " + "; ".join(f"{e.name}: {e.unavailable}" for e in entries))
    return entries


def examine(name: str) -> Entry:
    """Load an environment and ask whether it can run. One that is broken never stops the others."""
    try:
        spec = registry.load(name)
        return Entry(name, spec, spec.unavailable())
    except Exception as error:
        return Entry(name, None, f"it failed to load: {error!r}")
