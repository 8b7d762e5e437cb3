"""The highest levels: a repair task whose library also has bugs that no report or visible test shows.

Only the docs tell such a bug from the intended behaviour, so these levels are for the built-in crates.
"""

from collections.abc import Iterator
from itertools import islice
from random import Random

from truegym.envs.crates.tasks.composing import Material, compose
from truegym.envs.crates.tasks.survey import Function, Mutant
from truegym.envs.crates.tasks.task import Change, Recipe

# The least and the most unreported bugs of each level. The task gives this range, and not the number.
UNREPORTED_BUGS = {13: (4, 8), 14: (10, 20), 15: (20, 35), 16: (30, 50)}
# The reported bugs are those of this level.
REPORTED_LEVEL = 4
_STEPS_PER_BUG = 2
_MAX_PER_FUNCTION, _MAX_DROPPED_LINES = 3, 2


def compose_with_unreported(material: Material, level: int, rng: Random) -> Recipe | None:
    """Return None if this draw finds too few sites."""
    if not (recipe := compose(material, "repair", REPORTED_LEVEL, rng)):
        return None
    survey, (least, most) = material.survey, UNREPORTED_BUGS[level]
    bugs = [(function, mutant) for function in survey.functions for mutant in function.mutants]
    reported = [
        (function, mutant) for function, mutant in bugs if _as_change(function, mutant) in recipe.damage
    ]
    shown = {mutant.symptom.test for _, mutant in reported if mutant.symptom}
    pool = [
        (function, mutant)
        for function, mutant in bugs
        if function.is_specified
        and mutant.failing <= survey.hideable - shown
        and _leaves_no_trace(material.crate.files[function.path], mutant)
    ]
    # A bug that few tests catch shows only in rare cases.
    pool.sort(key=lambda bug: min(len(bug[1].failing), 4) + 3 * rng.random())
    count = rng.randint(least, most)
    chosen = list(islice(_spread(material, pool, reported), count))
    if len(chosen) < count:
        return None
    hidden = {survey.tests[test] for _, mutant in chosen for test in mutant.failing}
    _, _, reports = recipe.description.partition("\n\n")
    intro = (
        f"Repair the crate `{material.crate.package.name}`. Its library has one bug for each report below, "
        f"and between {least} and {most} more that no one has reported and no visible test shows. "
        "Each of those makes a function depart from its documentation, which is right. "
        "A function may have several."
    )
    changes = {
        "level": level,
        "description": f"{intro}\n\n{reports}",
        "max_steps": recipe.max_steps + _STEPS_PER_BUG * most,
        "damage": tuple(sorted([*recipe.damage, *(_as_change(*bug) for bug in chosen)])),
        "hidden": tuple(sorted(hidden.union(recipe.hidden))),
    }
    return recipe.model_copy(update=changes)


_Bug = tuple[Function, Mutant]


def _as_change(function: Function, mutant: Mutant) -> Change:
    return Change(function.path, *mutant.edit)


def _leaves_no_trace(source: str, mutant: Mutant) -> bool:
    """Whether the changed code still looks natural, and needs no lost text to put right."""
    start, end, text = mutant.edit
    old, before, after = source[start:end], source[:start].rstrip(), source[end:].lstrip()
    if mutant.is_text or '"' in old or old.strip().count("\n") > _MAX_DROPPED_LINES:
        return False
    if text in ("true", "false"):
        return old in ("true", "false")
    is_empty_block = before.endswith("{") and after.startswith("}")
    is_bare_value = old.lstrip().startswith(".") and after.startswith(";")
    return bool(text) or not (is_empty_block or is_bare_value)


def _spread(material: Material, pool: list[_Bug], taken: list[_Bug]) -> Iterator[_Bug]:
    """Yield bugs that are a few lines apart, so that one doesn't undo another."""
    taken = list(taken)
    for function, mutant in pool:
        source = material.crate.files[function.path]
        neighbours = [other.edit for owner, other in taken if owner is function]
        gaps = [source[min(end, mutant.edit[1]) : max(start, mutant.edit[0])] for start, end, _ in neighbours]
        if len(gaps) < _MAX_PER_FUNCTION and all("\n" in gap for gap in gaps):
            taken.append((function, mutant))
            yield function, mutant
