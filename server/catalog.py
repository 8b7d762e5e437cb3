"""Find out which environments can be served here, and why the others can't."""

from dataclasses import dataclass
from typing import Any

from truegym.core.errors import BadInput
from truegym.envs import registry
from truegym.envs.spec import EnvSpec


@dataclass(frozen=True)
class Availability:
    name: str
    spec: EnvSpec[Any] | None
    unavailable: str | None

    @property
    def sandbox_level(self) -> str | None:
        """The sandbox's level, or None for an environment that runs no untrusted code."""
        if self.spec is None or not self.spec.sandboxed:
            return None
        from truegym.core import sandbox

        try:
            return sandbox.level()
        except BadInput:  # A misspelt level. The environment is unavailable, and its reason says so.
            return None

    def describe(self) -> dict[str, Any]:
        environment = self.spec.environment if self.spec else None
        return {
            "name": self.name,
            "available": self.unavailable is None,
            "reason": self.unavailable,
            "description": environment and environment.summary,
            "version": environment and environment.version,
            "top_level": self.spec and self.spec.top_level,
            "sandbox": self.sandbox_level,
        }


def examine_all(names: list[str], *, allow_empty: bool = False) -> list[Availability]:
    """Examine each environment. Raises `BadInput` if none of them can run, unless that is allowed."""
    entries = [examine(name) for name in names]
    if not allow_empty and all(entry.unavailable for entry in entries):
        raise BadInput("nothing to serve: " + "; ".join(f"{e.name}: {e.unavailable}" for e in entries))
    return entries


def examine(name: str) -> Availability:
    """Load an environment and ask whether it can run. A failure is reported, not raised."""
    try:
        spec = registry.load(name)
        return Availability(name, spec, spec.unavailable())
    except Exception as error:
        return Availability(name, None, f"it failed to load: {error!r}")
