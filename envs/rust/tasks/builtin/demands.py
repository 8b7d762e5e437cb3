"""Add to a generated problem what its family demands beyond the right answers to its cases."""

from dataclasses import replace

from truegym.envs.rust.build.compiler import HARNESS
from truegym.envs.rust.grading import name_pinning
from truegym.envs.rust.grading.problem import Problem
from truegym.envs.rust.grading.requirements import Requirement
from truegym.envs.rust.syntax.outline import parse_items
from truegym.envs.rust.syntax.tokens import apply_edits, list_words, parse
from truegym.envs.rust.tasks.builtin.family import Instance, Probe


def add_demands(problem: Problem, instance: Instance) -> Problem:
    """Also keep the submission from redefining the macros in `check`, and compile a broken starter."""
    problem = replace(
        problem,
        checks=replace(problem.checks, source=_qualify_macros(problem.checks.source)),
        test_names=problem.test_names.union(*(list_words(parse(probe.source)) for probe in instance.probes)),
        requirements=tuple(_build_requirement(probe, instance.solution) for probe in instance.probes),
        stated_size=instance.size,
    )
    if problem.header != instance.broken:
        return problem
    return replace(problem, starter_errors=problem.compile(problem.header).compiled.output)


def _build_requirement(probe: Probe, solution: str) -> Requirement:
    """A probe imports public names one by one, so that no other trait of a submission is in its scope."""
    tokens = parse(probe.source)
    words = set(list_words(tokens))
    items = parse_items(parse(solution))
    parts = [
        f"use ::{HARNESS}::probe::*;",
        name_pinning.pin_standard_names(tokens, ()),
        *(f"use crate::{item.name};" for item in items if item.is_public and item.name in words),
        *(item.get_source(solution) for item in items if item.kind == "const"),
        f"pub {_qualify_macros(probe.source)}",
    ]
    return Requirement(probe.name, probe.demand, " ".join(parts))


def _qualify_macros(source: str) -> str:
    return apply_edits(source, name_pinning.qualify_macros(parse(source), set()))
