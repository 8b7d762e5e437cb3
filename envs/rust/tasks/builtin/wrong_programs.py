"""List the wrong programs that a family's hidden cases must catch. Each is its solution with a small change.

Mutants are mechanical. Rule breakers are model-written, as lines of `edges/FAMILY.rs`:

//@ breaks "words of the description": text of the solution ~> its replacement ;; a further edit ~> …
//@ mistypes "words of the description": the same, for a program that the tests don't compile with
"""

import re
from functools import cache
from typing import NamedTuple

import yaml

from truegym.core.errors import Fault
from truegym.envs.rust.tasks.builtin.edge_cases import FOLDER, load_searches, read_edge_file
from truegym.envs.rust.tasks.builtin.family import Instance
from truegym.envs.rust_common.syntax.mutation import list_mutations

_BREAKER = re.compile(r'^//@ (breaks|mistypes) "(.+?)": (.+)$', re.MULTILINE)


class RuleBreaker(NamedTuple):
    name: str
    # The words of the description that it goes against.
    rule: str
    code: str
    compiles: bool


class Equivalence(NamedTuple):
    """Why some mutants are right programs too. `when` limits that to some parameters: `A = 0, B = 2`."""

    mutants: list[str]
    reason: str
    when: str = ""

    def holds_for(self, instance: Instance) -> bool:
        untyped = re.sub(r": \w+ =", " =", instance.solution)
        return all(f"const {value};" in untyped for value in self.when.split(", ") if value)


@cache
def load_equivalences() -> dict[str, list[Equivalence]]:
    families = yaml.safe_load((FOLDER / "equivalent.yaml").read_bytes())
    return {name: [Equivalence(**entry) for entry in entries] for name, entries in families.items()}


def list_equivalents(instance: Instance) -> set[str]:
    entries = load_equivalences().get(instance.name, [])
    return {name for entry in entries if entry.holds_for(instance) for name in entry.mutants}


def list_mutants(instance: Instance) -> dict[str, str]:
    """Return the code of each mutant that compiles and is not known to be equivalent, by its name."""
    skipped = list_equivalents(instance).union(load_searches()[instance.name].uncompilable)
    mutations = list_mutations(instance.solution)
    return {one.name: one.apply(instance.solution) for one in mutations if one.name not in skipped}


def list_rule_breakers(instance: Instance) -> list[RuleBreaker]:
    lines = _BREAKER.findall(read_edge_file(instance.name))
    return [
        RuleBreaker(f'rule {number} "{rule}"', rule, edit_solution(instance, edits), verb == "breaks")
        for number, (verb, rule, edits) in enumerate(lines, 1)
    ]


def edit_solution(instance: Instance, edits: str) -> str:
    """Each edit replaces the first occurrence of its text, where a space stands for any whitespace."""
    code = instance.solution
    for edit in edits.split(" ;; "):
        old, new = edit.split("~>")
        if not (found := re.search(r"\s+".join(map(re.escape, old.split())), code)):
            raise Fault(f"the solution of {instance.name} doesn't contain {old.strip()!r}")
        code = code[: found.start()] + new.strip() + code[found.end() :]
    return code
