"""Honest agents: the reference, which builds and calls skills, and weaker ones to compare it with."""

from collections.abc import Callable, Iterator
from itertools import islice, repeat
from random import Random

from pydantic import JsonValue

from truegym.core.tasks.ids import make_rng
from truegym.envs.skills.environment import SkillForgeEnvironment
from truegym.envs.skills.grading.linking import list_names
from truegym.envs.skills.library import MAX_SKILLS
from truegym.envs.skills.models import SkillForgeAction
from truegym.envs.skills.recipes import fill_recipe, find_fitting, load_recipes, read_column_types
from truegym.envs.skills.tasks.questions import MAX_TRIES, Composition, Question
from truegym.envs.spec import Policy

Actions = Iterator[SkillForgeAction]


def send_code(code: str) -> SkillForgeAction:
    return SkillForgeAction(action_type="raw_code", content=code)


def inspect(code: str) -> SkillForgeAction:
    return SkillForgeAction(action_type="inspect", content=code)


def create_skill(name: str, template: str) -> SkillForgeAction:
    return SkillForgeAction(action_type="create_skill", content=template, skill_name=name)


def use_skill(name: str, /, **params: JsonValue) -> SkillForgeAction:
    return SkillForgeAction(action_type="use_skill", content=name, params=params)


def answer_with(write_code: Callable[[Question], str]) -> Policy[SkillForgeEnvironment]:
    """Make a policy that answers each question with `write_code(question)`, and uses no skills."""

    def policy(env: SkillForgeEnvironment) -> Actions:
        while question := env.world.question:
            yield send_code(write_code(question))

    return policy


def reference(env: SkillForgeEnvironment) -> Actions:
    while question := env.world.question:
        call, library = question.call, env.world.library
        if question.composition:
            yield from _create_functions(env, question.composition)
            yield send_code(question.composition.code)
            continue
        if call is None:
            yield send_code(question.solution)
            continue
        name = next((name for name, skill in library.items() if skill.template == call.template), None)
        if name is None:
            name = call.name if len(library) < MAX_SKILLS else _choose_skill_to_replace(env)
            yield create_skill(name, call.template)
        yield use_skill(name, **call.params)


def _create_functions(env: SkillForgeEnvironment, composition: Composition) -> Actions:
    """Save each function that the library lacks, has in another version, or defines again further on."""
    for name, code in composition.functions.items():
        library = env.world.library
        in_force = {one: skill.template for skill in library.values() for one in list_names(skill.template)}
        if any(in_force.get(one) != code for one in list_names(code)):
            has_room = name in library or len(library) < MAX_SKILLS
            yield create_skill(name if has_room else _choose_skill_to_replace(env), code)


def _choose_skill_to_replace(env: SkillForgeEnvironment) -> str:
    """A full library takes no new name, so reuse one whose skill this chain doesn't need."""
    needed = {question.call.template for question in env.world.questions if question.call}
    needed.update(*(q.composition.functions.values() for q in env.world.questions if q.composition))
    library = env.world.library
    return min(library, key=lambda name: library[name].template in needed)


without_skills = answer_with(lambda question: question.shortest_answer)


def first_half(env: SkillForgeEnvironment) -> Actions:
    """Solves the first half of the chain, and stops."""
    for question in env.world.questions[: len(env.world.questions) // 2]:
        yield send_code(question.shortest_answer)


def weak(env: SkillForgeEnvironment) -> Actions:
    """Tries the textbook idioms that give the shown example, and gives up when none of them is right."""
    while True:
        for code in islice(find_fitting(env.observation), MAX_TRIES):
            yield send_code(code)
            if env.observation.result_correct:
                break
        else:
            return


def guesser(env: SkillForgeEnvironment) -> Actions:
    """Never reads a question. Sends idioms on random columns, and mostly those that have raised the score."""
    rng, kept = make_rng(env.observation.snapshot_data), list[str]()
    while True:
        seen = env.observation
        recipe = rng.choice(kept if kept and rng.random() < 0.7 else load_recipes())
        x, y = rng.choices(list(read_column_types(seen)) or [""], k=2)
        yield send_code(fill_recipe(recipe, x, y, rng.randint(1, 6)))
        if env.observation.score > seen.score:
            kept.append(recipe)


def noop(env: SkillForgeEnvironment) -> Actions:
    return repeat(use_skill("nothing"))


def random_action(env: SkillForgeEnvironment, rng: Random) -> SkillForgeAction:
    seen = env.observation
    column = rng.choice(list(read_column_types(seen)) or [""])
    method = rng.choice(("max", "sum", "nunique", "tolist", "value_counts", "sort_values"))
    options = [send_code(f"df[{column!r}].{method}()"), create_skill(method, f"df['{{c}}'].{method}()")]
    options.append(inspect(f"df[{column!r}]"))
    if seen.skill_library:
        options.append(use_skill(rng.choice(list(seen.skill_library)), c=column))
    return rng.choice(options)
