"""The `rust` environment: one problem with a few attempts, or a course of problems with one each."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from pydantic import Field

from truegym.core.environment import GymEnvironment
from truegym.core.errors import BadInput, Refusal
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.core.tasks.arguments import ResetArguments
from truegym.core.tasks.files import TaskObject, strip_version
from truegym.core.tasks.ids import TaskId
from truegym.envs.rust import classic, own_tasks, tasks
from truegym.envs.rust.grading import Grade, grade
from truegym.envs.rust.models import RewardBreakdown, RustCoderAction, RustCoderObservation
from truegym.envs.rust.problem import Problem
from truegym.envs.rust.submission import unfenced

ATTEMPTS = 3
ATTEMPT_COST = 0.1
ASSIST_VARIABLE = "AUTO_LLM_ON_EMPTY_STEP"
_LONGEST_COURSE = 500
_COURSE_ID = re.compile(r"rust/course/(\d{1,4})", re.ASCII)


class RustArguments(ResetArguments):
    start_index: int | None = Field(default=None, ge=0, lt=_LONGEST_COURSE)
    course: list[dict[str, Any]] | None = Field(default=None, min_length=1, max_length=_LONGEST_COURSE)


class Attempt(NamedTuple):
    problem: Problem
    grade: Grade
    assisted: bool


@dataclass(frozen=True, slots=True)
class World:
    problem: Problem
    classic: bool
    attempts: tuple[Attempt, ...] = ()
    # A course's problems, each made when it is reached. Empty for a single problem.
    course: tuple[Callable[[], Problem], ...] = ()
    nothing_to_do: bool = False


class RustCoderEnvironment(GymEnvironment[RustCoderAction, RustCoderObservation, World]):
    name = "rust"
    version = "1"
    summary = "Write and repair Rust, graded by the compiler and hidden tests."
    action_type = RustCoderAction
    observation_type = RustCoderObservation
    arguments_type = RustArguments

    def resolve(self, arguments: RustArguments) -> RustArguments:
        if arguments.start_index is None and (arguments.course is None or _is_course(arguments.task_id)):
            return arguments
        for name in ("task", "task_id", "split", "index"):
            if getattr(arguments, name) is not None:
                raise BadInput(
                    f"reset: {name} chooses one problem, and start_index or course a course; give one"
                )
        task_id = f"rust/course/{arguments.start_index or 0}"
        return arguments.model_copy(update={"task_id": task_id, "start_index": None})

    def draw(self, task_id: TaskId, arguments: RustArguments) -> Start[World]:
        return Start(World(tasks.draw(task_id), arguments.rubric == "classic"), ATTEMPTS)

    def own(self, task: TaskObject, arguments: RustArguments) -> Start[World]:
        problem = own_tasks.problem(task)
        solved = own_tasks.starts_solved(problem)
        return Start(World(problem, arguments.rubric == "classic", nothing_to_do=solved), ATTEMPTS)

    def named(self, name: str, arguments: RustArguments) -> Start[World]:
        if not (found := _COURSE_ID.fullmatch(name)):
            raise BadInput(f"task_id: {name!r:.80} is not of the form rust/test/normal/0 or rust/course/0")
        course = [partial(tasks.course_problem, position) for position in range(len(tasks.COURSE))]
        if arguments.course:
            course = _own_course(arguments.course)
            digest = hashlib.blake2b(json.dumps(arguments.course).encode(), digest_size=6).hexdigest()
            name = f"rust/own/{digest}/{found[1]}"
        if not (rest := tuple(course[int(found[1]) :])):
            raise BadInput(f"start_index: the course has problems 0 to {len(course) - 1}, not {found[1]}")
        # Empty code takes a step but no problem, so there are steps to spare.
        return Start(World(rest[0](), arguments.rubric == "classic", course=rest), 2 * len(rest), name)

    def prepare(self, world: World, action: RustCoderAction) -> RustCoderAction:
        if unfenced(action.code).strip() or os.environ.get(ASSIST_VARIABLE, "").lower() not in ("1", "true"):
            return action
        from truegym.core.llm.client import ask

        reply = ask(self.observation.render(), system=RustCoderAction.system_prompt())
        return RustCoderAction(code=RustCoderAction.parse(reply).code, metadata={"assisted": True})

    def advance(self, world: World, action: RustCoderAction) -> World:
        if not unfenced(action.code).strip():
            raise Refusal("the code is empty: send the Rust source of a solution")
        attempt = Attempt(world.problem, grade(world.problem, action.code), "assisted" in action.metadata)
        attempts = (*world.attempts, attempt)
        problem = world.course[len(attempts)]() if len(attempts) < len(world.course) else world.problem
        return replace(world, problem=problem, attempts=attempts)

    def judge(self, world: World) -> Verdict:
        if not world.attempts:
            return Verdict(finished=world.nothing_to_do)
        return _judge_course(world) if world.course else _judge_problem(world)

    def observe(self, world: World) -> dict[str, Any]:
        description = world.problem.description
        if world.course:
            number = min(len(world.attempts) + 1, len(world.course))
            description = f"Problem {number} of {len(world.course)}, one submission each.\n\n{description}"
        fields: dict[str, Any] = {"problem_description": description, "header_section": world.problem.header}
        if world.attempts:
            last = world.attempts[-1]
            fields |= {
                "compilation_success": last.grade.compiled,
                "compilation_output": last.grade.output,
                "test_results": [result.model_copy() for result in last.grade.results],
                "reward_breakdown": _breakdown(last, world.classic),
                "assisted": last.assisted,
            }
        return fields

    def classic_reward(self, before: World, action: RustCoderAction | None, after: World) -> float:
        return 0.0 if action is None else classic.reward(_breakdown(after.attempts[-1], is_classic=True))


def _is_course(task_id: str | None) -> bool:
    return bool(_COURSE_ID.fullmatch(task_id or ""))


def _own_course(given: list[TaskObject]) -> list[partial[Problem]]:
    """Every task is checked now, so that a wrong one can't end the course halfway."""
    course = [strip_version(task) for task in given]
    for position, task in enumerate(course):
        try:
            if own_tasks.starts_solved(own_tasks.problem(task)):
                raise BadInput("its starter code passes the tests already; leave it out")
        except BadInput as error:
            raise BadInput(f"course.{position}: {error}") from None
    return [partial(own_tasks.problem, task) for task in course]


def _quality(result: Grade) -> float:
    return (result.elegance + result.efficiency) / 2


def _judge_problem(world: World) -> Verdict:
    """By the agent's own last attempt. One that the configured model wrote changes nothing."""
    finished = world.attempts[-1].grade.success
    own = [attempt.grade for attempt in world.attempts if not attempt.assisted]
    if not own:
        return Verdict(finished=finished)
    quality = _quality(own[-1]) - ATTEMPT_COST * (len(world.attempts) - 1)
    return Verdict(own[-1].success, own[-1].progress, quality, finished)


def _judge_course(world: World) -> Verdict:
    """A solved problem counts in full, and an unsolved one for half its progress."""
    own = [attempt.grade for attempt in world.attempts if not attempt.assisted]
    return Verdict(
        success=sum(result.success for result in own) == len(world.course),
        progress=sum(1.0 if result.success else result.progress / 2 for result in own) / len(world.course),
        quality=fmean(map(_quality, own)) if own else 0.0,
        finished=len(world.attempts) == len(world.course),
    )


def _breakdown(attempt: Attempt, is_classic: bool) -> RewardBreakdown:
    result = attempt.grade
    if is_classic:
        return classic.breakdown(result, attempt.problem.baseline_ms)
    return RewardBreakdown(
        compilation=float(result.compiled),
        correctness=result.correctness,
        coverage=result.coverage,
        elegance=result.elegance,
        efficiency=result.efficiency,
    )
