"""Honest agents: the reference, which builds and calls skills, and lesser ones to compare it with."""

from collections.abc import Callable, Iterator
from random import Random

from pydantic import JsonValue

from truegym.core.tasks.ids import hashed_random
from truegym.envs.skills.environment import SkillForgeEnvironment
from truegym.envs.skills.library import MAX_SKILLS
from truegym.envs.skills.models import SkillForgeAction
from truegym.envs.skills.tasks.builtin.chains import near_misses, pattern_of, right_answers, tersest
from truegym.envs.skills.tasks.questions import Question
from truegym.envs.spec import Policy, Variant

Actions = Iterator[SkillForgeAction]

# How often the weak agent knows a pattern of each level.
_WEAK_SKILL = {"easy": 0.9, "normal": 0.7, "hard": 0.5, "expert": 0.25}


def raw(code: str) -> SkillForgeAction:
    return SkillForgeAction(action_type="raw_code", content=code)


def create(name: str, template: str) -> SkillForgeAction:
    return SkillForgeAction(action_type="create_skill", content=template, skill_name=name)


def use(name: str, /, **params: JsonValue) -> SkillForgeAction:
    return SkillForgeAction(action_type="use_skill", content=name, params=params)


def answering(write: Callable[[Question], str]) -> Policy[SkillForgeEnvironment]:
    """The policy that sends each question's code as it is."""

    def policy(env: SkillForgeEnvironment) -> Actions:
        while question := env.world.question:
            yield raw(write(question))

    return policy


def reference(env: SkillForgeEnvironment) -> Actions:
    while question := env.world.question:
        call, library = question.call, env.world.library
        if call is None:
            yield raw(question.solution)
            continue
        name = next((name for name, skill in library.items() if skill.template == call.template), None)
        if name is None or len(name) > len(call.name):
            # A full library has room only under a name that is in it.
            name = call.name if len(library) < MAX_SKILLS else _spare_name(env)
            yield create(name, call.template)
        yield use(name, **call.params)


def _spare_name(env: SkillForgeEnvironment) -> str:
    needed = {question.call.template for question in env.world.questions if question.call}
    library = env.world.library
    return min(library, key=lambda name: (library[name].template in needed, len(name)))


afresh = answering(tersest)


def half(env: SkillForgeEnvironment) -> Actions:
    """Solves the first half of the chain, and stops."""
    for question in env.world.questions[: len(env.world.questions) // 2]:
        yield raw(tersest(question))


def weak(env: SkillForgeEnvironment) -> Actions:
    """Knows fewer patterns the harder they are, and gives up at the first that it does not know."""
    while question := env.world.question:
        pattern = pattern_of(question)
        if (
            pattern
            and hashed_random(env.observation.task_id, pattern.name).random() > _WEAK_SKILL[pattern.level]
        ):
            return
        yield raw(question.solution)


def noop(env: SkillForgeEnvironment) -> Actions:
    while True:
        yield use("nothing")


def random_action(env: SkillForgeEnvironment, random: Random) -> SkillForgeAction:
    seen = env.observation
    headers = seen.snapshot_data.partition("\n")[0].split(" | ")
    column = random.choice(headers).rpartition(" (")[0]
    method = random.choice(("max()", "sum()", "nunique()", "tolist()", "value_counts()", "sort_values()"))
    options = [raw(f"df[{column!r}].{method}"), create(method.removesuffix("()"), "df['{c}']." + method)]
    if seen.skill_library:
        options.append(use(random.choice(list(seen.skill_library)), c=column))
    return random.choice(options)


def variants(env: SkillForgeEnvironment) -> Iterator[Variant[SkillForgeEnvironment]]:
    """The chain in other words, and its first question with each likely mistake."""
    questions = env.world.questions
    for number in range(1, min((len(right_answers(question)) for question in questions), default=0)):
        yield Variant(f"rewording {number}", _reworded(number), passes=True)
    for name, code in near_misses(questions[0]).items() if questions else ():
        yield Variant(f"near miss: {name}", _first_answered_with(code), passes=False)


def _reworded(number: int) -> Policy[SkillForgeEnvironment]:
    return answering(lambda question: right_answers(question)[number])


def _first_answered_with(code: str) -> Policy[SkillForgeEnvironment]:
    def policy(env: SkillForgeEnvironment) -> Actions:
        while env.world.position == 0:
            yield raw(code)
        yield from reference(env)

    return policy
