"""Every mutant and rule breaker of every `rust` family, under every setting of its parameters.

`python -m benchmarks rust_mutants` measures how many fail, on draws that the search never saw.
`python -m benchmarks.rust_mutants [FAMILY…]` searches for inputs that kill them, and stores what it finds.
"""

import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.harness import Figure
from benchmarks.rust_batch import Batch, build_batches, list_programs
from truegym.core.tasks.ids import make_rng
from truegym.envs.rust.grading.grade import grade
from truegym.envs.rust.grading.problem import Problem
from truegym.envs.rust.tasks.builtin import problems
from truegym.envs.rust.tasks.builtin.edge_cases import EDGE_CASES, SEARCH_FILE, Search, load_searches
from truegym.envs.rust.tasks.builtin.family import Instance, load_families
from truegym.envs.rust.tasks.builtin.wrong_programs import list_equivalents, list_mutants, list_rule_breakers
from truegym.envs.rust_common.syntax.mutation import list_mutations

SEARCHED_SEEDS = 1500
SHORTEST_INPUTS = 3
DRAWS_PER_SETTING = 3
CROSS_CHECKS_PER_FAMILY = 3
# A task has at least so many of its first inputs among its cases, whichever others reveal the known bug.
CERTAIN_INPUTS = 32


class Grading(NamedTuple):
    instance: Instance
    draw: int
    name: str
    # The first kind of test that it fails, in the order: "ordinary", "fresh", "stored", "other". Or "".
    killer: str


def find_extremes(lines: list[str]) -> list[int]:
    """Return the indices of the shortest few that differ in more than their numbers, and of the longest.

    Wrong programs that nobody foresaw often fail on these, so no draw should lack them.
    """
    shapes = {re.sub(r"\d+", "0", line): index for index, line in reversed(list(enumerate(lines)))}
    ranked = [shapes[shape] for shape in sorted(shapes, key=lambda shape: (len(shape), shape))]
    return sorted({*ranked[:SHORTEST_INPUTS], ranked[-1]})


def search(batches: list[Batch]) -> tuple[Search, dict[str, list[Instance]]]:
    """Also return the programs that no input kills, although they aren't listed as equivalent."""
    extremes = find_extremes(batches[0].generate("edge", range(SEARCHED_SEEDS)))
    killers, killable = list(extremes), []
    survivors = defaultdict(list)
    for batch in batches:
        seeds = [*killers, *range(SEARCHED_SEEDS)]
        lines = batch.generate("edge", seeds)
        found = batch.find_killers(list(batch.programs), lines)
        if mislisted := found.keys() & list_equivalents(batch.instance):
            raise RuntimeError(f"{batch.instance.name}: {mislisted} can be killed, so are not equivalent")
        for name in batch.programs.keys() - found.keys() - list_equivalents(batch.instance):
            survivors[name].append(batch.instance)
        killable.append(list(found))
        # The inputs that took longest to find tend to kill the easy mutants too, so they are tried first.
        new = {name: index for name, index in found.items() if index >= len(killers)}
        order = sorted(set(new.values()), reverse=True)
        needed = batch.find_killers(list(new), [lines[index] for index in order]).values()
        killers += sorted({seeds[order[index]] for index in needed})
    # An input that a later setting needed may also do the work of earlier ones.
    killers, kept = extremes + killers[len(extremes) :][::-1], set(extremes)
    for batch, names in zip(batches, killable, strict=True):
        kept |= {killers[at] for at in batch.find_killers(names, batch.generate("edge", killers)).values()}
    killers = sorted(kept)
    mutations = list_mutations(batches[0].instance.solution)
    return Search(killers, [one.name for one in mutations if one.name not in batches[0].programs]), survivors


def store_searches(names: Iterable[str], folder: Path) -> None:
    searches = load_searches()
    for name in names:
        batches = build_batches(load_families()[name], folder)
        searches[name], survivors = search(batches)
        for program, instances in sorted(survivors.items()):
            print(f"{name}: {program} survives under {len(instances)} of {len(batches)} settings", flush=True)
        found = {family: one._asdict() for family, one in sorted(searches.items())}
        rows = (f'  "{family}": {json.dumps(one, ensure_ascii=False)}' for family, one in found.items())
        SEARCH_FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


def open_draw(instance: Instance, draw: int) -> Random:
    return make_rng("unsearched", instance.description, draw)


@lru_cache(maxsize=DRAWS_PER_SETTING)
def draw_problem(instance: Instance, draw: int) -> Problem:
    return problems.generate(instance, "write", open_draw(instance, draw))


def passes_grader(instance: Instance, draw: int, name: str) -> bool:
    problem, code = draw_problem(instance, draw), list_programs(instance)[name]
    trial = problem.run(code)
    if not trial.outcomes:
        raise RuntimeError(f"{instance.name}: {name} doesn't compile:\n{trial.compiled.output}")
    # Grading a failed program would also measure its progress, which takes several more compiles.
    return not any(trial.failures) and grade(problem, code).success


def grade_in_batch(batch: Batch, draw: int) -> Iterator[Grading]:
    instance = batch.instance
    seeds, edge_seeds = problems.draw_seeds(instance.name, open_draw(instance, draw))
    lines = batch.generate("input", seeds[:CERTAIN_INPUTS]) + batch.generate("edge", edge_seeds)
    stored = len(load_searches()[instance.name].killers)
    kinds = ["ordinary"] * CERTAIN_INPUTS + ["fresh"] * (EDGE_CASES - stored) + ["stored"] * stored
    names = [*list_mutants(instance), *(one.name for one in list_rule_breakers(instance) if one.compiles)]
    found = batch.find_killers(names, lines)
    for name in names:
        yield Grading(instance, draw, name, kinds[found[name]] if name in found else "")


def grade_family(batches: list[Batch]) -> Iterator[Grading]:
    """A program that passes the cases goes to the real grader, for the large input and the requirements."""
    for batch in batches:
        # Neither of those differs between draws.
        fails_other_tests: set[str] = set()
        for draw in range(DRAWS_PER_SETTING):
            for one in grade_in_batch(batch, draw):
                if not one.killer and (one.name in fails_other_tests or not passes_grader(*one[:3])):
                    fails_other_tests.add(one.name)
                    yield one._replace(killer="other")
                else:
                    yield one


def summarize(label: str, gradings: list[Grading], target: float) -> Iterator[Figure]:
    counts, total = Counter(one.killer for one in gradings), len(gradings)
    programs = len({(one.instance.name, one.name) for one in gradings})
    survivors = sorted({f"{one.instance.name} {one.name}" for one in gradings if not one.killer})
    detail = f"{total} gradings of {programs} programs; survivors: {'; '.join(survivors) or 'none'}"
    yield Figure(f"{label}, share that fails", 1 - counts[""] / total, detail, at_least=target)
    missed = counts[""] + counts["stored"]
    yield Figure(f"{label}, without the stored inputs", 1 - missed / total, f"{missed} pass")
    missed += counts["fresh"]
    yield Figure(f"{label}, with {CERTAIN_INPUTS} ordinary inputs only", 1 - missed / total, f"{missed} pass")


def measure() -> Iterator[Figure]:
    gradings: list[Grading] = []
    disagreements, checked = [], 0
    with tempfile.TemporaryDirectory() as folder:
        for name, family in load_families().items():
            batches = build_batches(family, Path(folder))
            gradings += (found := list(grade_family(batches)))
            rng = make_rng("cross-check", name)
            instance = rng.choice(batches).instance
            killed = [one.name for one in found if one[:2] == (instance, 0) and one.killer]
            sample = dict.fromkeys(rng.sample(killed, CROSS_CHECKS_PER_FAMILY), False)
            if equivalents := sorted(list_equivalents(instance)):
                sample[rng.choice(equivalents)] = True
            checked += len(sample)
            wrong = (program for program in sample if passes_grader(instance, 0, program) != sample[program])
            disagreements += [f"{name} {program}" for program in wrong]
    yield from summarize("mutants", [one for one in gradings if not one.name.startswith("rule")], 0.99)
    yield from summarize("rule breakers", [one for one in gradings if one.name.startswith("rule")], 1)
    instances = {one.instance for one in gradings}
    equivalents = {(instance.name, name) for instance in instances for name in list_equivalents(instance)}
    yield Figure("mutants that are equivalent under some setting", len(equivalents))
    yield Figure("mutants that don't compile", sum(len(one.uncompilable) for one in load_searches().values()))
    detail = f"of {checked} sampled gradings {'; '.join(disagreements)}"
    yield Figure("disagreements with the real grader", len(disagreements), detail, at_most=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        store_searches(sys.argv[1:] or load_families(), Path(scratch))
