"""The `skills` environment: the rules, the sandboxed grader, and a library that outlives the episode."""

import os
from dataclasses import replace
from typing import Any

from truegym.core.environment import GymEnvironment
from truegym.core.errors import Refusal
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.core.tasks.arguments import ResetArguments
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.core.text import clip
from truegym.envs.skills import step as rules
from truegym.envs.skills.costs import par
from truegym.envs.skills.grading.grader import Grade, grade
from truegym.envs.skills.library import BoundedLibrary, Library, plain, save_library
from truegym.envs.skills.models import SkillForgeAction, SkillForgeObservation
from truegym.envs.skills.step import World
from truegym.envs.skills.tasks.builtin.chains import draw_chain
from truegym.envs.skills.tasks.own.chains import own_chain
from truegym.envs.skills.tasks.questions import MAX_SHOWN_LENGTH, Question, snapshot


class SkillForgeArguments(ResetArguments):
    # The library to start from. Left out, it is the one that the session's last episode ended with.
    skills: BoundedLibrary | None = None


class SkillForgeEnvironment(GymEnvironment[SkillForgeAction, SkillForgeObservation, World]):
    """Answer a chain of pandas questions, building reusable skills."""

    name = "skills"
    version = "1"
    summary = "Answer a chain of pandas questions, building a library of reusable skills."
    action_type = SkillForgeAction
    observation_type = SkillForgeObservation
    arguments_type = SkillForgeArguments

    _after_refusal: World | None = None

    @property
    def library(self) -> Library:
        """This session's skills."""
        return self._episode.world.library if self._episode else {}

    def save_library(self, path: str | os.PathLike[str]) -> None:
        """Write this session's skills to a file, for `load_library` or `truegym eval --skills`."""
        save_library(self.library, path)

    def resolve(self, arguments: SkillForgeArguments) -> ResetArguments:
        if arguments.skills is not None:
            return arguments
        return arguments.model_copy(update={"skills": dict(self.library)})

    def draw(self, task_id: TaskId, arguments: SkillForgeArguments) -> Start[World]:
        return _start(draw_chain(task_id), arguments)

    def own(self, task: TaskObject, arguments: SkillForgeArguments) -> Start[World]:
        return _start(own_chain(task), arguments)

    def grade(self, code: str, question: Question) -> Grade:
        return grade(code, question)

    def advance(self, world: World, action: SkillForgeAction) -> World:
        try:
            return rules.advance(world, action, self.grade)
        except Refusal as refusal:
            self._after_refusal = rules.refused(world, action, clip(str(refusal), MAX_SHOWN_LENGTH))
            raise

    def refused(self, world: World) -> World:
        after, self._after_refusal = self._after_refusal, None
        return after or replace(world, last=rules.NO_GRADE)

    def judge(self, world: World) -> Verdict:
        return rules.judge(world)

    def classic_reward(self, before: World, action: SkillForgeAction | None, after: World) -> float:
        return rules.classic_reward(action, after)

    def observe(self, world: World) -> dict[str, Any]:
        fields = {
            "skill_library": plain(world.library),
            "context": _context(world),
            "total_tokens": world.spent,
            "result_correct": world.last.correct,
            "result_output": world.last.output,
            "feedback": world.last.feedback,
        }
        if question := world.question:
            fields["task_description"] = question.description
            fields["snapshot_data"] = snapshot(question.visible.table)
            fields["expected_output"] = question.example
        return fields


def _start(questions: tuple[Question, ...], arguments: SkillForgeArguments) -> Start[World]:
    # Before each try there is a step for creating or mending a skill.
    max_steps = max(1, 2 * rules.TRIES * len(questions))
    return Start(World(questions, par(questions), arguments.skills or {}), max_steps)


def _context(world: World) -> str:
    count = len(world.questions)
    if world.question is None:
        return f"The chain is over: {world.solved} of {count} solved."
    place = f"Question {world.position + 1} of {count}, try {world.wrong_tries + 1} of {rules.TRIES}"
    return f"{place}; {world.solved} solved."
