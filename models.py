"""The public action and observation types."""

from truegym.core.messages import GymAction, GymObservation, GymState
from truegym.envs.algebra.models import AlgebraAction, AlgebraObservation
from truegym.envs.config.models import ConfigAction, ConfigObservation
from truegym.envs.crates.models import CratesAction, CratesObservation
from truegym.envs.gui.models import GuiAction, GuiObservation
from truegym.envs.rust.models import RustCoderAction, RustCoderObservation
from truegym.envs.skills.models import SkillForgeAction, SkillForgeObservation

__all__ = [
    "AlgebraAction",
    "AlgebraObservation",
    "ConfigAction",
    "ConfigObservation",
    "CratesAction",
    "CratesObservation",
    "GuiAction",
    "GuiObservation",
    "GymAction",
    "GymObservation",
    "GymState",
    "RustCoderAction",
    "RustCoderObservation",
    "SkillForgeAction",
    "SkillForgeObservation",
]
