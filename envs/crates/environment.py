"""The `crates` environment: repair, complete or migrate a Rust crate of many files."""

from truegym.core.environment import GymEnvironment
from truegym.core.hooks import Start
from truegym.core.tasks.arguments import FamilyArguments
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.envs.crates import step
from truegym.envs.crates.models import CratesAction, CratesObservation
from truegym.envs.crates.step import World
from truegym.envs.crates.tasks.source import TASKS


class CratesEnvironment(GymEnvironment[CratesAction, CratesObservation, World]):
    name = "crates"
    version = "1"
    summary = "Repair, complete or migrate a whole Rust crate, graded by its own tests."
    action_type = CratesAction
    observation_type = CratesObservation
    arguments_type = FamilyArguments
    task_source = TASKS

    advance = staticmethod(step.advance)
    refused = staticmethod(step.refused)
    conclude = staticmethod(step.conclude)
    judge = staticmethod(step.judge)
    observe = staticmethod(step.observe)

    def draw(self, task_id: TaskId, arguments: FamilyArguments) -> Start[World]:
        return step.start(TASKS.builtin(task_id))

    def own(self, task: TaskObject, arguments: FamilyArguments) -> Start[World]:
        return step.start(TASKS.own(task))
