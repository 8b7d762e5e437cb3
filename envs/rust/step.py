"""The world of a `rust` episode, and the functions that advance, judge and show it."""

from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, NamedTuple

from truegym.core.errors import Refusal
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.envs.rust.grading import classic
from truegym.envs.rust.grading.grade import Grade, grade
from truegym.envs.rust.grading.problem import Problem
from truegym.envs.rust.grading.submission import extract_code
from truegym.envs.rust.models import RustCoderAction
from truegym.envs.rust.tasks.course import Course

MAX_ATTEMPTS = 3
COST_PER_ATTEMPT = 0.1


class Attempt(NamedTuple):
    grade: Grade
    assisted: bool


@dataclass(frozen=True, slots=True)
class World:
    problem: Problem
    classic: bool
    attempts: tuple[Attempt, ...] = ()
    # Empty for a single problem.
    course: Course = ()


def start(problem: Problem, rubric: str) -> Start[World]:
    return Start(World(problem, rubric == "classic"), MAX_ATTEMPTS)


def start_course(course: Course, task_id: str, rubric: str) -> Start[World]:
    # Empty code uses up a step but not a problem, so there are steps to spare.
    return Start(World(course[0](), rubric == "classic", course=course), 2 * len(course), task_id)


def is_empty(action: RustCoderAction) -> bool:
    return not extract_code(action.code).strip()


def advance(world: World, action: RustCoderAction) -> World:
    if is_empty(action):
        raise Refusal("the code is empty: send the Rust source of a solution")
    attempts = (*world.attempts, Attempt(grade(world.problem, action.code), "assisted" in action.metadata))
    problem = world.course[len(attempts)]() if len(attempts) < len(world.course) else world.problem
    return replace(world, problem=problem, attempts=attempts)


def judge(world: World) -> Verdict:
    """Judge the agent's own attempts. Those that the configured model wrote earn nothing."""
    if not world.attempts:
        return Verdict(finished=world.problem.starts_solved)
    own = [attempt.grade for attempt in world.attempts if not attempt.assisted]
    if world.course:
        return Verdict(
            success=sum(one.success for one in own) == len(world.course),
            progress=sum(1.0 if one.success else one.progress / 2 for one in own) / len(world.course),
            quality=fmean(one.quality for one in own) if own else 0.0,
            finished=len(world.attempts) == len(world.course),
        )
    finished = world.attempts[-1].grade.success
    if not own:
        return Verdict(finished=finished)
    quality = own[-1].quality - COST_PER_ATTEMPT * (len(world.attempts) - 1)
    return Verdict(own[-1].success, own[-1].progress, quality, finished)


def observe(world: World) -> dict[str, Any]:
    description = world.problem.description
    if world.course:
        number = min(len(world.attempts) + 1, len(world.course))
        description = f"Problem {number} of {len(world.course)}, one submission each.\n\n{description}"
    fields: dict[str, Any] = {"problem_description": description, "header_section": world.problem.header}
    # In a course, the last attempt was at the problem before this one.
    if not world.attempts or len(world.attempts) < len(world.course):
        fields["starter_errors"] = fields["compilation_output"] = world.problem.starter_errors
    if world.attempts:
        last, assisted = world.attempts[-1]
        fields |= {
            "compilation_success": bool(last.parts.compilation),
            "compilation_output": last.output,
            "test_results": [result.model_copy() for result in last.results],
            "reward_breakdown": (last.classic_parts if world.classic else last.parts).model_copy(),
            "assisted": assisted,
        }
    return fields


def classic_reward(action: RustCoderAction | None, after: World) -> float:
    return 0.0 if action is None else classic.weigh_parts(after.attempts[-1].grade.classic_parts)
