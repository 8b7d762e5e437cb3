"""What the author of an environment needs."""

from truegym.core.arguments import ResetArguments
from truegym.core.environment import GymEnvironment
from truegym.core.hooks import Start
from truegym.core.messages import GymAction, GymObservation
from truegym.core.score import Verdict
from truegym.core.task_ids import DIFFICULTIES, TaskId
from truegym.envs.spec import Cheat, EnvSpec, MoveSpace, Variant, play

__all__ = [
    "DIFFICULTIES",
    "Cheat",
    "EnvSpec",
    "GymAction",
    "GymEnvironment",
    "GymObservation",
    "MoveSpace",
    "ResetArguments",
    "Start",
    "TaskId",
    "Variant",
    "Verdict",
    "play",
]
