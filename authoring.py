"""What the author of an environment needs."""

from truegym.core.environment import GymEnvironment
from truegym.core.hooks import Start
from truegym.core.messages import GymAction, GymObservation
from truegym.core.score import Verdict
from truegym.core.tasks.arguments import FamilyArguments, ResetArguments
from truegym.core.tasks.files import TaskOrigin
from truegym.core.tasks.ids import TaskId
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.core.tasks.loading import TaskFormat, TextFiles
from truegym.core.tasks.source import Family, TaskSource
from truegym.envs.spec import Cheat, EnvSpec, MoveSpace, Variant, play

__all__ = [
    "DIFFICULTIES",
    "Cheat",
    "EnvSpec",
    "Family",
    "FamilyArguments",
    "GymAction",
    "GymEnvironment",
    "GymObservation",
    "MoveSpace",
    "ResetArguments",
    "Start",
    "TaskFormat",
    "TaskId",
    "TaskOrigin",
    "TaskSource",
    "TextFiles",
    "Variant",
    "Verdict",
    "play",
]
