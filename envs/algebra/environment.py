"""Connect algebra's task source and step functions to OpenEnv."""

from truegym.core.environment import GymEnvironment
from truegym.core.hooks import Start
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.envs.algebra import step
from truegym.envs.algebra.models import AlgebraAction, AlgebraArguments, AlgebraObservation
from truegym.envs.algebra.step import World
from truegym.envs.algebra.tasks.own.build import expand_shorthands
from truegym.envs.algebra.tasks.source import TASKS


class AlgebraEnvironment(GymEnvironment[AlgebraAction, AlgebraObservation, World]):
    name = "algebra"
    version = "1"
    summary = "Simplify an expression, or solve an equation, one legal rewrite at a time."
    action_type = AlgebraAction
    observation_type = AlgebraObservation
    arguments_type = AlgebraArguments
    task_source = TASKS

    resolve = staticmethod(expand_shorthands)
    advance = staticmethod(step.advance)
    refused = staticmethod(step.count_refusal)
    judge = staticmethod(step.judge)
    observe = staticmethod(step.observe)
    is_cheap = staticmethod(step.is_cheap)

    def draw(self, task_id: TaskId, arguments: AlgebraArguments) -> Start[World]:
        return step.start(TASKS.builtin(task_id), arguments)

    def own(self, task: TaskObject, arguments: AlgebraArguments) -> Start[World]:
        return step.start(TASKS.own(task), arguments)

    def classic_reward(self, before: World, action: AlgebraAction | None, after: World) -> float:
        return step.classic_reward(action, after, self.snapshot().opening.max_steps)
