"""The rules of a chain, as functions from a world and an action to the next world."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from truegym.core.errors import Refusal
from truegym.core.score import Verdict
from truegym.core.text import clip
from truegym.envs.skills.costs import call_cost, text_cost
from truegym.envs.skills.grading.grader import Grade
from truegym.envs.skills.library import Library, with_skill, with_use
from truegym.envs.skills.models import SkillForgeAction
from truegym.envs.skills.tasks.questions import Question
from truegym.envs.skills.templates import fill, parameters

TRIES = 3

Grader = Callable[[str, Question], Grade]
NO_GRADE = Grade(False, "", "")


@dataclass(frozen=True, slots=True)
class World:
    questions: tuple[Question, ...]
    par: int
    library: Library
    position: int = 0
    wrong_tries: int = 0
    solved: int = 0
    spent: int = 0
    last: Grade = NO_GRADE

    @property
    def question(self) -> Question | None:
        """The open question; None at the end of the chain."""
        return self.questions[self.position] if self.position < len(self.questions) else None


def cost(action: SkillForgeAction) -> int:
    if action.action_type == "use_skill":
        return call_cost(_called(action), action.params or {})
    return text_cost(action.content)


def advance(world: World, action: SkillForgeAction, grader: Grader) -> World:
    world = replace(world, spent=world.spent + cost(action))
    if action.action_type == "create_skill":
        return _created(world, action)
    if action.action_type == "raw_code":
        return _answered(world, action.content, grader)
    name = _called(action)
    if name not in world.library:
        known = ", ".join(world.library) or "none yet"
        raise Refusal(f"unknown skill {clip(name, 80)!r}; the library has: {known}")
    code = fill(world.library[name].template, action.params or {})
    return _answered(replace(world, library=with_use(world.library, name)), code, grader)


def refused(world: World, action: SkillForgeAction, reason: str) -> World:
    """A refused action is paid for, but is no try at the question."""
    return replace(world, spent=world.spent + cost(action), last=Grade(False, reason, ""))


def judge(world: World) -> Verdict:
    count = len(world.questions)
    return Verdict(
        success=count > 0 and world.solved == count,
        progress=world.solved / max(count, 1),
        quality=world.par / max(world.spent, 1),
        finished=world.question is None,
    )


def classic_reward(action: SkillForgeAction | None, after: World) -> float:
    if action is not None and action.action_type == "create_skill":
        return 0.5
    if action is None or not after.last.correct:
        return -0.3
    return 2 - 0.001 * cost(action) + (0.5 if action.action_type == "use_skill" else 0)


def _called(action: SkillForgeAction) -> str:
    return action.content.strip() or (action.skill_name or "").strip()


def _created(world: World, action: SkillForgeAction) -> World:
    name = (action.skill_name or "").strip()
    library = with_skill(world.library, name, action.content, action.reasoning or "")
    feedback = f"Saved the skill {name}({', '.join(parameters(action.content))})."
    return replace(world, library=library, last=Grade(False, "", feedback))


def _answered(world: World, code: str, grader: Grader) -> World:
    grade = grader(code, world.questions[world.position])
    if not grade.correct:
        if world.wrong_tries + 1 < TRIES:
            return replace(world, wrong_tries=world.wrong_tries + 1, last=grade)
        grade = replace(
            grade, feedback=f"{grade.feedback} That was the last try: the question stays unsolved."
        )
    solved = world.solved + grade.correct
    return replace(world, position=world.position + 1, wrong_tries=0, solved=solved, last=grade)
