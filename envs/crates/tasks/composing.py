"""Compose a task of any form and level from a crate's survey, for the built-in splits and for minting."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from random import Random

from truegym.core.tasks.ids import Split
from truegym.envs.crates.build.crate import Crate
from truegym.envs.crates.source.test_code import get_leaf, list_expecting_panics
from truegym.envs.crates.tasks.fairness import find_telling_tests
from truegym.envs.crates.tasks.levels import LEVELS
from truegym.envs.crates.tasks.survey import (
    Function,
    Migration,
    Mutant,
    Survey,
    Symptom,
    Tests,
    are_compatible,
)
from truegym.envs.crates.tasks.task import Change, Form, Recipe

_BASE_STEPS, _MAX_STEPS = 30, 200
_STEPS_PER_BUG, _STEPS_PER_BODY, _STEPS_PER_USE = 4, 2, 2
# Of the tests that a task needs neither shown nor hidden.
_HIDDEN_SHARE = 0.5
_MAX_MUTANTS = 6
_MAX_EASY_LINES = 12


@dataclass(frozen=True)
class Material:
    crate: Crate
    survey: Survey
    split: Split
    # Whether the docs were written to settle all that the tests ask. No user's crate is taken to be so.
    has_complete_docs: bool = False


@dataclass(frozen=True, kw_only=True)
class _Draft:
    description: str
    steps: int
    shown: Tests = frozenset()
    hidden: Tests = frozenset()
    given: Sequence[Change] = ()
    damage: Sequence[Change] = ()
    repair: Sequence[Change] = ()
    pinned: Sequence[str] = ()
    functions: Sequence[Function] = ()


def compose(material: Material, form: Form, level: int, rng: Random) -> Recipe | None:
    """Return None if this draw finds too few sites. Another may find enough."""
    crate, survey = material.crate, material.survey
    if not (draft := _DRAFTERS[form](material, level, rng)):
        return None
    free = sorted(survey.hideable - draft.shown - draft.hidden)
    hidden = draft.hidden.union(rng.sample(free, int(_HIDDEN_SHARE * len(free)) or len(free)))
    # Tests that fail in the original would only mislead.
    misleading = {get_leaf(test) for test in crate.skipped_tests} - set(survey.tests)
    mutants = [Change(one.path, *mutant.edit) for one in draft.functions for mutant in one.mutants]
    return Recipe(
        form=form,
        level=level,
        split=material.split,
        description=draft.description,
        max_steps=min(_MAX_STEPS, _BASE_STEPS + draft.steps),
        given=tuple(draft.given),
        damage=tuple(sorted(draft.damage)),
        repair=tuple(draft.repair),
        hidden=tuple(sorted({survey.tests[index] for index in hidden} | misleading)),
        pinned=tuple(draft.pinned),
        mutants=tuple(rng.sample(mutants, min(len(mutants), _MAX_MUTANTS))),
        crate=crate,
    )


def _name(material: Material) -> str:
    return f"the crate `{material.crate.package.name}`"


def _count_lines(material: Material, function: Function) -> int:
    return material.crate.files[function.path].count("\n", *function.body) + 1


@dataclass(frozen=True)
class _Bug:
    function: Function
    mutant: Mutant
    symptom: Symptom

    def can_join(self, other: "_Bug") -> bool:
        """Each report must be about one bug, so that it says what happens with all of them in place."""
        is_apart = (
            self.symptom.test not in other.mutant.failing and other.symptom.test not in self.mutant.failing
        )
        return is_apart and self.function is not other.function


def _draft_repair(material: Material, number: int, rng: Random) -> _Draft | None:
    level = LEVELS[number]
    pool = [
        _Bug(function, mutant, mutant.symptom)
        for function in material.survey.functions
        for mutant in function.mutants
        if mutant.symptom
        and (number > 1 or (mutant.edit[2] and _count_lines(material, function) <= _MAX_EASY_LINES))
    ]
    bugs: list[_Bug] = []
    per_file: Counter[str] = Counter()

    def rank(bug: _Bug) -> float:
        # A bug that breaks many tests leaves few for the others to show in.
        breadth = len(bug.mutant.failing) * level.bugs / len(material.survey.tests)
        shortfall = max(0, level.distance - bug.symptom.distance)
        return per_file[bug.function.path] + shortfall / 2 + 2 * breadth + 3 * rng.random()

    while len(bugs) < level.bugs:
        if not pool:
            return None
        bugs.append(chosen := min(pool, key=rank))
        per_file[chosen.function.path] += 1
        pool = [bug for bug in pool if bug.can_join(chosen)]
    hints = {
        "function": "The cause is in `{0.title}`, in `{0.path}`.",
        "file": "The cause is in `{0.path}`.",
        "": "",
    }
    reports = [
        f"# Report {position}\n\n{bug.symptom.report}\n{hints[level.hint].format(bug.function)}".strip()
        for position, bug in enumerate(bugs, 1)
    ]
    count = "one bug" if len(bugs) == 1 else f"{len(bugs)} bugs, one for each report"
    shown = frozenset(bug.symptom.test for bug in bugs)
    return _Draft(
        description="\n\n".join([f"Repair {_name(material)}. Its library has {count}.", *reports]),
        steps=_STEPS_PER_BUG * len(bugs),
        shown=shown,
        hidden=_unite(bug.mutant.failing for bug in bugs) & material.survey.hideable - shown,
        damage=[Change(bug.function.path, *bug.mutant.edit) for bug in bugs],
        functions=[bug.function for bug in bugs],
    )


def _draft_implement(material: Material, number: int, rng: Random) -> _Draft | None:
    level, survey = LEVELS[number], material.survey
    pool = [function for function in survey.functions if function.is_specified]
    if level.whole_files:
        groups = [list(group) for _, group in groupby(pool, lambda function: function.path)]
    else:
        groups = [[function] for function in pool if function.mutants]
    rng.shuffle(groups)
    chosen: list[Function] = []
    while len(chosen) < level.bodies:
        if not groups:
            return None
        chosen += groups.pop()
    chosen.sort(key=lambda function: (function.path, function.body))
    mutants = [mutant for function in chosen for mutant in function.mutants]
    # Whatever a hidden test can tell from the original, a shown test can tell too. Complete docs stand in
    # for that, except for exact texts.
    trusts_docs = material.has_complete_docs and level.whole_files
    needs = [mutant.failing for mutant in mutants if mutant.is_text or not trusts_docs]
    needs += [function.covering for function in chosen]
    shown = _cover([need for need in needs if need <= survey.hideable], rng)
    # `todo!()` passes these, so the survey can't tell whose panic they demand.
    panicking = list_expecting_panics(material.crate)
    shown |= {index for index, test in enumerate(survey.tests) if test in panicking}
    if not material.has_complete_docs:
        shown |= find_telling_tests(material.crate, survey, chosen)
    if not _unite(mutant.failing for mutant in mutants) & survey.hideable - shown:
        return None
    lines = [
        f"- `{path}`: {', '.join(f'`{function.title}`' for function in group)}"
        for path, group in groupby(chosen, lambda function: function.path)
    ]
    intro = (
        f"Complete {_name(material)}. In place of a body, each function below has `todo!()`. "
        "Write it so that it does what its documentation and the tests say."
    )
    return _Draft(
        description=f"{intro}\n\n" + "\n".join(lines),
        steps=_STEPS_PER_BODY * len(chosen),
        shown=shown,
        hidden=_unite(function.covering for function in chosen) & survey.hideable - shown,
        damage=[_write_stub(material.crate, function) for function in chosen],
        functions=chosen,
    )


def _write_stub(crate: Crate, function: Function) -> Change:
    source, (start, end) = crate.files[function.path], function.body
    last_line = source[source.rfind("\n", 0, end) + 1 : end]
    indent = last_line[: len(last_line) - len(last_line.lstrip())]
    return Change(function.path, start, end, f"{{\n{indent}    todo!()\n{indent}}}")


def _cover(needs: list[Tests], rng: Random) -> Tests:
    """Choose few tests, so that each of the `needs` has one."""
    chosen = set()
    while needs:
        counts = Counter(test for need in needs for test in need)
        chosen.add(best := max(sorted(counts), key=lambda test: counts[test] * (1 + rng.random())))
        needs = [need for need in needs if best not in need]
    return frozenset(chosen)


def _unite(sets: Iterable[Tests]) -> Tests:
    return frozenset[int]().union(*sets)


def _draft_migrate(material: Material, number: int, rng: Random) -> _Draft | None:
    pool = [
        one for one in material.survey.migrations if number > 2 or (one.kind == "rename") == (number == 1)
    ]
    # Higher levels lean towards what is used in more places.
    pool.sort(key=lambda one: rng.random() / min(one.uses, number))
    chosen: list[Migration] = []
    for one in pool:
        fits = all(are_compatible(one, other) for other in chosen) if chosen else not one.is_silent
        if fits and len(chosen) < LEVELS[number].changes:
            chosen.append(one)
    steps = _STEPS_PER_USE * sum(one.uses + 1 for one in chosen)
    if len(chosen) < LEVELS[number].changes or steps > 2 * _MAX_STEPS:
        return None
    chosen.sort(key=lambda one: one.names)
    intro = (
        f"Finish a migration of {_name(material)}. The declarations below have changed, and the tests have "
        "been updated, but the rest of the library has not. Keep the new declarations, and make the crate "
        "build and behave as before."
    )
    return _Draft(
        description=f"{intro}\n\n" + "\n".join(f"- {one.description}" for one in chosen),
        steps=steps,
        given=[change for one in chosen for change in one.given],
        repair=[change for one in chosen for change in one.repair],
        pinned=[name for one in chosen for name in one.names],
    )


_DRAFTERS: dict[Form, Callable[[Material, int, Random], _Draft | None]] = {
    "repair": _draft_repair,
    "implement": _draft_implement,
    "migrate": _draft_migrate,
}
