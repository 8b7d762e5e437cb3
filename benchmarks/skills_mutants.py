"""How often the frames of a `skills` question catch wrong programs, and whether right ones still pass.

Every mutant, rule-breaking program and right program of every pattern is graded on `--seeds` questions, from
a random stream that the search for edge tables doesn't use. Programs run in this process. A sample of the
gradings, and every survivor, is repeated in the real grader.
"""

import argparse
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.__main__ import line
from benchmarks.harness import Figure
from truegym.core.tasks.ids import make_rng
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.skills.grading.grader import grade
from truegym.envs.skills.tasks.builtin.catalog import Pattern, load_catalog
from truegym.envs.skills.tasks.builtin.checks import list_mutants, load_checks, load_equivalents
from truegym.envs.skills.tasks.builtin.drafts import gives_answer
from truegym.envs.skills.tasks.builtin.mutation import mutate
from truegym.envs.skills.tasks.builtin.posing import RANDOM_FRAMES, pose_question
from truegym.envs.skills.tasks.questions import Question
from truegym.envs.skills.templates import fill

SEEDS = 20
CROSS_CHECKS_PER_GROUP = 100


@dataclass(frozen=True)
class _Grading:
    name: str
    code: str
    question: Question
    # The first frame with a wrong answer, where 0 is the visible one. None if the program passes.
    failed_at: int | None


def _list_programs(pattern: Pattern) -> dict[str, dict[str, str]]:
    """Return each group's templates by name."""
    checks, equivalents = load_checks()[pattern.name], load_equivalents()[pattern.name]
    every_mutant = mutate(pattern.template, pattern.numbers)
    return {
        "mutants": {mutant.name: mutant.template for mutant in list_mutants(pattern.name)},
        "wrong": {code: code for code in (*checks.wrong_programs, *pattern.near_misses.values())},
        "right": {code: code for code in (*checks.right, *pattern.also_right)},
        "equivalent": {mutant.name: mutant.template for mutant in every_mutant if mutant.name in equivalents},
    }


def _pose(pattern: Pattern, seed: int) -> Question:
    """A pattern appears in chains of its own difficulty and of the next."""
    rng, rank = make_rng("mutant sweep", pattern.name, seed), DIFFICULTIES.index(pattern.level)
    return pose_question(rng, pattern, load_catalog().levels[rng.choice(DIFFICULTIES[rank : rank + 2])])


def _grade_all(seeds: int) -> dict[str, list[_Grading]]:
    gradings = defaultdict(list)
    for pattern in load_catalog().patterns.values():
        groups = _list_programs(pattern)
        for question in (_pose(pattern, seed) for seed in range(seeds)):
            for group, templates in groups.items():
                for name, template in templates.items():
                    code = fill(template, question.call.params)
                    marks = (gives_answer(code, case, question.ordered) for case in question.cases)
                    failed_at = next((at for at, is_right in enumerate(marks) if not is_right), None)
                    gradings[group].append(_Grading(f"{pattern.name}: {name}", code, question, failed_at))
    return gradings


def _describe(gradings: list[_Grading], exceptions: list[_Grading]) -> str:
    programs, counts = {grading.name for grading in gradings}, Counter(each.name for each in exceptions)
    total = f"{len(gradings) - len(exceptions)} of {len(gradings)} gradings of {len(programs)} programs"
    return total + "".join(f"\n      not {count} times: {name!r}" for name, count in counts.most_common())


def _measure_failures(title: str, gradings: list[_Grading], at_least: float) -> Iterator[Figure]:
    survivors = [grading for grading in gradings if grading.failed_at is None]
    yield Figure(
        f"{title}: % that fail",
        100 - 100 * len(survivors) / len(gradings),
        _describe(gradings, survivors),
        at_least,
    )
    early = sum(g.failed_at is not None and g.failed_at <= RANDOM_FRAMES for g in gradings)
    yield Figure(f"{title}: % that fail without the edge frames", 100 * early / len(gradings))
    subtle = sum(grading.failed_at != 0 for grading in gradings)
    name = f"{title}: % that fail, of those right on the visible frame"
    yield Figure(name, 100 - 100 * len(survivors) / subtle, f"{subtle} gradings")


def _measure_passes(title: str, gradings: list[_Grading]) -> Figure:
    failures = [grading for grading in gradings if grading.failed_at is not None]
    share = 100 - 100 * len(failures) / len(gradings)
    return Figure(f"{title}: % that pass", share, _describe(gradings, failures), at_least=100)


def _cross_check(gradings: dict[str, list[_Grading]]) -> Figure:
    """Leave out those that fail on the visible frame, where the two ways can hardly differ."""
    rng = make_rng("mutant cross-check")
    sample = [grading for grading in gradings["mutants"] + gradings["wrong"] if grading.failed_at is None]
    for group in gradings.values():
        subtle = [grading for grading in group if grading.failed_at != 0]
        sample += rng.sample(subtle, min(len(subtle), CROSS_CHECKS_PER_GROUP))
    differing = [g for g in sample if grade(g.code, g.question).correct != (g.failed_at is None)]
    return Figure(
        "verdicts that differ in the real grader", len(differing), _describe(sample, differing), at_most=0
    )


def measure(seeds: int = SEEDS) -> Iterator[Figure]:
    with warnings.catch_warnings(action="ignore"):
        gradings = _grade_all(seeds)
    yield from _measure_failures("non-equivalent mutants", gradings["mutants"], at_least=99)
    yield from _measure_failures("programs that break a rule", gradings["wrong"], at_least=100)
    yield _measure_passes("right programs", gradings["right"])
    yield _measure_passes("equivalent mutants", gradings["equivalent"])
    yield _cross_check(gradings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--seeds", type=int, default=SEEDS)
    print(*map(line, measure(parser.parse_args().seeds)), sep="\n")
