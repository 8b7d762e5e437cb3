"""Typed OpenEnv clients, and the lease pool's client."""

import truegym.models as models
from truegym.core.clients.pool import PoolClient, PoolError
from truegym.core.clients.typed import GymClient

__all__ = [
    "AlgebraClient",
    "ConfigClient",
    "CratesClient",
    "GuiClient",
    "GymClient",
    "PoolClient",
    "PoolError",
    "RustCoderClient",
    "SkillForgeClient",
]


class ConfigClient(GymClient[models.ConfigAction, models.ConfigObservation]):
    """For a base URL such as `http://127.0.0.1:8000/config`."""

    observation_type = models.ConfigObservation


class RustCoderClient(GymClient[models.RustCoderAction, models.RustCoderObservation]):
    """For a base URL such as `http://127.0.0.1:8000/rust`."""

    observation_type = models.RustCoderObservation


class SkillForgeClient(GymClient[models.SkillForgeAction, models.SkillForgeObservation]):
    """For a base URL such as `http://127.0.0.1:8000/skills`."""

    observation_type = models.SkillForgeObservation


class AlgebraClient(GymClient[models.AlgebraAction, models.AlgebraObservation]):
    """For a base URL such as `http://127.0.0.1:8000/algebra`."""

    observation_type = models.AlgebraObservation


class GuiClient(GymClient[models.GuiAction, models.GuiObservation]):
    """For a base URL such as `http://127.0.0.1:8000/gui`."""

    observation_type = models.GuiObservation


class CratesClient(GymClient[models.CratesAction, models.CratesObservation]):
    """For a base URL such as `http://127.0.0.1:8000/crates`."""

    observation_type = models.CratesObservation
