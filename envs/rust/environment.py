"""The `rust` environment: one problem with a few attempts, or a course of problems with one each."""

import os

from truegym.core.environment import GymEnvironment
from truegym.core.hooks import Start
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.envs.rust import step
from truegym.envs.rust.models import RustArguments, RustCoderAction, RustCoderObservation
from truegym.envs.rust.step import World
from truegym.envs.rust.tasks.course import open_course, resolve_course
from truegym.envs.rust.tasks.source import TASKS

ASSIST_VARIABLE = "AUTO_LLM_ON_EMPTY_STEP"


class RustCoderEnvironment(GymEnvironment[RustCoderAction, RustCoderObservation, World]):
    name = "rust"
    version = "2"
    summary = "Write and repair Rust, graded by the compiler and hidden tests."
    action_type = RustCoderAction
    observation_type = RustCoderObservation
    arguments_type = RustArguments
    task_source = TASKS

    resolve = staticmethod(resolve_course)
    advance = staticmethod(step.advance)
    judge = staticmethod(step.judge)
    observe = staticmethod(step.observe)

    def draw(self, task_id: TaskId, arguments: RustArguments) -> Start[World]:
        return step.start(TASKS.builtin(task_id), arguments.rubric)

    def own(self, task: TaskObject, arguments: RustArguments) -> Start[World]:
        return step.start(TASKS.own(task), arguments.rubric)

    def named(self, name: str, arguments: RustArguments) -> Start[World]:
        return step.start_course(*open_course(name, arguments.course), arguments.rubric)

    def prepare(self, world: World, action: RustCoderAction) -> RustCoderAction:
        if os.environ.get(ASSIST_VARIABLE, "").lower() not in ("1", "true") or not step.is_empty(action):
            return action
        from truegym.core.llm.client import ask

        reply = ask(self.observation.render(), system=RustCoderAction.system_prompt())
        return RustCoderAction(code=RustCoderAction.parse(reply).code, metadata={"assisted": True})

    def classic_reward(self, before: World, action: RustCoderAction | None, after: World) -> float:
        return step.classic_reward(action, after)
