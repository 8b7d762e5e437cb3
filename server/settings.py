"""The server's settings. Each is an environment variable, so every way of starting it shares them."""

import os
import tempfile
from pathlib import Path

from pydantic import Field

from truegym.core.settings import EnvironmentSettings
from truegym.envs import registry

PREFIX = "TRUEGYM_"


def _default_recordings() -> Path:
    return Path(tempfile.gettempdir()) / f"truegym-recordings-{os.getuid()}"


class Settings(EnvironmentSettings, env_prefix=PREFIX):
    """`envs` is read from `TRUEGYM_ENVS`, and so on. Counts are for each environment and worker."""

    envs: str = "all"
    workers: int = Field(default=1, ge=1)
    max_sessions: int | None = Field(default=None, ge=1)
    sessions_per_address: int | None = Field(default=None, ge=1)
    idle_timeout: float = Field(default=3600, gt=0)
    min_envs: int = Field(default=0, ge=0)
    lease_ttl: float = Field(default=600, gt=0)
    queue_timeout: float = Field(default=20, ge=0)
    recordings: Path = Field(default_factory=_default_recordings)
    token: str | None = Field(default=None, pattern=r"^[A-Za-z0-9._~-]+$", repr=False)
    origins: str = ""

    def env_names(self) -> list[str]:
        asked = _words(self.envs.lower())
        if not asked or "all" in asked:
            return registry.names()
        return [registry.known(name) for name in dict.fromkeys(asked)]

    def allowed_origins(self) -> list[str]:
        return [origin.rstrip("/") for origin in _words(self.origins.lower())]


def variable(setting: str) -> str:
    """The environment variable that holds a setting."""
    return PREFIX + setting.upper()


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()
