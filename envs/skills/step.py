"""An episode's state, and pure functions from a world and an action to the next world."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from truegym.core.errors import Refusal
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.core.text import clip
from truegym.envs.skills.costs import compute_call_cost, compute_par, compute_text_cost
from truegym.envs.skills.grading.grader import Grade
from truegym.envs.skills.grading.values import MAX_SHOWN_LENGTH
from truegym.envs.skills.library import Library, add_skill, record_use, to_dicts
from truegym.envs.skills.models import SkillForgeAction
from truegym.envs.skills.tasks.questions import Chain, Question, format_first_rows
from truegym.envs.skills.templates import fill, list_parameters

MAX_TRIES = 3
NO_GRADE = Grade(False, "", "")


@dataclass(frozen=True, slots=True)
class World:
    questions: Chain
    par: int
    library: Library
    position: int = 0
    wrong_tries: int = 0
    solved: int = 0
    spent: int = 0
    last: Grade = NO_GRADE

    @property
    def question(self) -> Question | None:
        """The current question, or None at the end of the chain."""
        return self.questions[self.position] if self.position < len(self.questions) else None


def start(questions: Chain, library: Library) -> Start[World]:
    # Each try gets a second step, in which to create or fix a skill.
    max_steps = max(1, 2 * MAX_TRIES * len(questions))
    return Start(World(questions, compute_par(questions), library), max_steps)


def advance(world: World, action: SkillForgeAction, grade: Callable[[str, Question], Grade]) -> World:
    """A refused action still costs its characters, but does not use up a try."""
    world, code = replace(world, spent=world.spent + _compute_cost(action)), action.content
    try:
        if action.action_type == "create_skill":
            return _create_skill(world, action)
        if action.action_type == "use_skill":
            world, code = _use_skill(world, action)
    except Refusal as refusal:
        last = Grade(False, clip(str(refusal), MAX_SHOWN_LENGTH), "")
        raise Refusal(str(refusal), world=replace(world, last=last)) from None
    return _record_try(world, grade(code, world.questions[world.position]))


def judge(world: World) -> Verdict:
    count = len(world.questions)
    return Verdict(
        success=count > 0 and world.solved == count,
        progress=world.solved / max(count, 1),
        quality=world.par / max(world.spent, 1),
        finished=world.question is None,
    )


def observe(world: World) -> dict[str, Any]:
    count = len(world.questions)
    fields = {
        "skill_library": to_dicts(world.library),
        "total_tokens": world.spent,
        "result_correct": world.last.correct,
        "result_output": world.last.output,
        "feedback": world.last.feedback,
    }
    if (question := world.question) is None:
        return fields | {"context": f"The chain is over: {world.solved} of {count} solved."}
    place = f"Question {world.position + 1} of {count}, try {world.wrong_tries + 1} of {MAX_TRIES}"
    return fields | {
        "context": f"{place}; {world.solved} solved.",
        "task_description": question.description,
        "snapshot_data": format_first_rows(question.visible.table),
        "expected_output": question.example,
    }


def classic_reward(action: SkillForgeAction | None, after: World) -> float:
    if action is not None and action.action_type == "create_skill":
        return 0.5
    if action is None or not after.last.correct:
        return -0.3
    return 2 - 0.001 * _compute_cost(action) + (0.5 if action.action_type == "use_skill" else 0)


def _compute_cost(action: SkillForgeAction) -> int:
    if action.action_type == "use_skill":
        return compute_call_cost(_get_called_name(action), action.params or {})
    return compute_text_cost(action.content)


def _get_called_name(action: SkillForgeAction) -> str:
    return action.content.strip() or (action.skill_name or "").strip()


def _create_skill(world: World, action: SkillForgeAction) -> World:
    name = (action.skill_name or "").strip()
    library = add_skill(world.library, name, action.content, action.reasoning or "")
    feedback = f"Saved the skill {name}({', '.join(list_parameters(action.content))})."
    return replace(world, library=library, last=Grade(False, "", feedback))


def _use_skill(world: World, action: SkillForgeAction) -> tuple[World, str]:
    """Return the world with the use counted, and the code that the call expands to."""
    name = _get_called_name(action)
    if name not in world.library:
        known = ", ".join(world.library) or "none yet"
        raise Refusal(f"unknown skill {clip(name, 80)!r}; the library has: {known}")
    code = fill(world.library[name].template, action.params or {})
    return replace(world, library=record_use(world.library, name)), code


def _record_try(world: World, grade: Grade) -> World:
    if not grade.correct:
        if world.wrong_tries + 1 < MAX_TRIES:
            return replace(world, wrong_tries=world.wrong_tries + 1, last=grade)
        feedback = f"{grade.feedback} That was the last try: the question stays unsolved."
        grade = replace(grade, feedback=feedback)
    solved = world.solved + grade.correct
    return replace(world, position=world.position + 1, wrong_tries=0, solved=solved, last=grade)
