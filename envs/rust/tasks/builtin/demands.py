"""Add to a generated problem what its family demands beyond the right answers to its cases."""

import re
from dataclasses import replace
from pathlib import Path

from truegym.envs.rust.build.compiler import HARNESS
from truegym.envs.rust.grading import name_pinning
from truegym.envs.rust.grading.problem import Problem
from truegym.envs.rust.grading.requirements import Requirement, Shortcut
from truegym.envs.rust.tasks.builtin.family import Instance, Probe
from truegym.envs.rust.tasks.builtin.wrong_programs import edit_solution
from truegym.envs.rust_common.syntax.outline import parse_items
from truegym.envs.rust_common.syntax.tokens import apply_edits, list_words, parse

# A family's file here holds programs without their constants, each after a line `//@ FAILED TEST ~ NAME`.
# In place of a program, a comment may give edits of the solution, in the form of the rule breakers.
_SHORTCUTS = Path(__file__).with_name("shortcuts")


def add_demands(problem: Problem, instance: Instance) -> Problem:
    """Also keep the submission from redefining the macros in `check`, and compile a broken starter."""
    measure = problem.time_baseline
    problem = replace(
        problem,
        time_baseline=lambda: (found := measure()) and replace(found, seconds=found.seconds * instance.slack),
        checks=replace(problem.checks, source=_qualify_macros(problem.checks.source)),
        test_names=problem.test_names.union(*(list_words(parse(probe.source)) for probe in instance.probes)),
        requirements=tuple(_build_requirement(probe, instance.solution) for probe in instance.probes),
        stated_size=instance.size,
        shortcuts=_load_shortcuts(instance),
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
        _get_constants(solution),
        f"pub {_qualify_macros(probe.source)}",
    ]
    return Requirement(probe.name, probe.demand, " ".join(parts))


def _load_shortcuts(instance: Instance) -> tuple[Shortcut, ...]:
    if not (file := _SHORTCUTS / f"{instance.name}.rs").exists():
        return ()
    _, *parts = re.split(r"^//@ (.+) ~ (.+)\n", file.read_text(encoding="utf-8"), flags=re.MULTILINE)
    found = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return tuple(Shortcut(name, test, _complete_shortcut(instance, text)) for test, name, text in found)


def _complete_shortcut(instance: Instance, text: str) -> str:
    if "~>" in text:
        return edit_solution(instance, text.removeprefix("//"))
    return text + _get_constants(instance.solution)


def _get_constants(solution: str) -> str:
    items = parse_items(parse(solution))
    return " ".join(item.get_source(solution) for item in items if item.kind == "const")


def _qualify_macros(source: str) -> str:
    return apply_edits(source, name_pinning.qualify_macros(parse(source), set()))
