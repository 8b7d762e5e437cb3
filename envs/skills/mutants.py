"""Policies for the audit that answer one question with a mutant of its reference."""

from collections.abc import Iterator
from functools import partial

from truegym.envs.skills import agents
from truegym.envs.skills.environment import SkillForgeEnvironment
from truegym.envs.skills.tasks.builtin.catalog import load_catalog
from truegym.envs.skills.tasks.builtin.checks import list_mutants
from truegym.envs.skills.templates import fill
from truegym.envs.spec import Variant


def list_variants(env: SkillForgeEnvironment) -> Iterator[Variant[SkillForgeEnvironment]]:
    """Mutate the first question of each built-in pattern, and misread each definition of a handbook.

    Users' tasks have no list of equivalents.
    """
    unseen = set(load_catalog().patterns)
    for position, question in enumerate(env.world.questions):
        if question.composition:
            for name, code in (*question.near_misses, *question.composition.uncaught):
                yield Variant(name, partial(_send_mutant, position, code), passes=False)
        if (call := question.call) and call.name in unseen:
            unseen.remove(call.name)
            for mutant in list_mutants(call.name):
                play = partial(_send_mutant, position, fill(mutant.template, call.params))
                yield Variant(f"{call.name}: {mutant.name}", play, passes=False)


def _send_mutant(position: int, code: str, env: SkillForgeEnvironment) -> agents.Actions:
    """Solve every other question, so that the episode is a success exactly if the mutant passes."""
    for at, question in enumerate(env.world.questions):
        yield agents.send_code(code if at == position else question.solution)
        if not env.observation.result_correct:
            return
