"""The `skills` environment: hooks around `step.py`, and a library that outlives the episode."""

import os
from dataclasses import replace

from truegym.core.environment import GymEnvironment
from truegym.core.hooks import Start
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.envs.skills import step
from truegym.envs.skills.grading import grader
from truegym.envs.skills.library import Library, save_library
from truegym.envs.skills.models import SkillForgeAction, SkillForgeArguments, SkillForgeObservation
from truegym.envs.skills.step import World
from truegym.envs.skills.tasks.source import TASKS


class SkillForgeEnvironment(GymEnvironment[SkillForgeAction, SkillForgeObservation, World]):
    """Answer a chain of pandas questions, building reusable skills."""

    name = "skills"
    version = "2"
    summary = "Answer a chain of pandas questions, building a library of reusable skills."
    action_type = SkillForgeAction
    observation_type = SkillForgeObservation
    arguments_type = SkillForgeArguments
    task_source = TASKS
    grade = staticmethod(grader.grade)
    judge = staticmethod(step.judge)
    observe = staticmethod(step.observe)

    @property
    def library(self) -> Library:
        """This session's skills."""
        return self._episode.world.library if self._episode else {}

    def save_library(self, path: str | os.PathLike[str]) -> None:
        """Write this session's skills to a file, for `load_library` or `truegym eval --skills`."""
        save_library(self.library, path)

    def resolve(self, arguments: SkillForgeArguments) -> SkillForgeArguments:
        if arguments.skills is not None:
            return arguments
        return arguments.model_copy(update={"skills": dict(self.library)})

    def draw(self, task_id: TaskId, arguments: SkillForgeArguments) -> Start[World]:
        return step.start(TASKS.builtin(task_id), arguments.skills or {})

    def own(self, task: TaskObject, arguments: SkillForgeArguments) -> Start[World]:
        return step.start(TASKS.own(task), arguments.skills or {})

    def advance(self, world: World, action: SkillForgeAction) -> World:
        return step.advance(world, action, self.grade)

    def refused(self, world: World) -> World:
        return replace(world, last=step.NO_GRADE)

    def classic_reward(self, before: World, action: SkillForgeAction | None, after: World) -> float:
        return step.classic_reward(action, after)
