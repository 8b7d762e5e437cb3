"""Connect algebra's task source and step functions to OpenEnv."""

from typing import Any

from truegym.core.environment import GymEnvironment
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.envs.algebra import step
from truegym.envs.algebra.forms import step as forms
from truegym.envs.algebra.models import AlgebraAction, AlgebraArguments, AlgebraObservation
from truegym.envs.algebra.tasks.own.build import expand_shorthands
from truegym.envs.algebra.tasks.source import TASKS
from truegym.envs.algebra.tasks.task import FormTask, Task

# Tasks with a target have an engine of their own.
World = step.World | forms.World


class AlgebraEnvironment(GymEnvironment[AlgebraAction, AlgebraObservation, World]):
    name = "algebra"
    version = "1"
    summary = "Simplify an expression, solve an equation or reach a given form, one legal rewrite at a time."
    action_type = AlgebraAction
    observation_type = AlgebraObservation
    arguments_type = AlgebraArguments
    task_source = TASKS

    resolve = staticmethod(expand_shorthands)

    def draw(self, task_id: TaskId, arguments: AlgebraArguments) -> Start[World]:
        return _start(TASKS.builtin(task_id), arguments)

    def own(self, task: TaskObject, arguments: AlgebraArguments) -> Start[World]:
        return _start(TASKS.own(task), arguments)

    def advance(self, world: World, action: AlgebraAction) -> World:
        return step.advance(world, action) if isinstance(world, step.World) else forms.advance(world, action)

    def refused(self, world: World) -> World:
        return world._replace(steps=world.steps + 1)

    def judge(self, world: World) -> Verdict:
        return step.judge(world) if isinstance(world, step.World) else forms.judge(world)

    def observe(self, world: World) -> dict[str, Any]:
        return step.observe(world) if isinstance(world, step.World) else forms.observe(world)

    def is_cheap(self, world: World, action: AlgebraAction) -> bool:
        return step.is_cheap(world) if isinstance(world, step.World) else forms.is_cheap(world)

    def classic_reward(self, before: World, action: AlgebraAction | None, after: World) -> float | None:
        if not isinstance(after, step.World):
            return None
        return step.classic_reward(action, after, self.snapshot().opening.max_steps)


def _start(task: Task | FormTask, arguments: AlgebraArguments) -> Start[Any]:
    return step.start(task, arguments) if isinstance(task, Task) else forms.start(task)
