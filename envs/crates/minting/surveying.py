"""Survey a crate: its functions with their mutants, and the migrations that build and pass."""

import re
from collections.abc import Collection
from random import Random

from truegym.core.tasks.ids import make_rng
from truegym.envs.crates.build.crate import Crate
from truegym.envs.crates.build.rustc import BuildFailed
from truegym.envs.crates.build.suite import run_suite
from truegym.envs.crates.minting.functions import Budget, survey_functions
from truegym.envs.crates.minting.migrations import list_migrations
from truegym.envs.crates.minting.uses import find_uses
from truegym.envs.crates.source.test_code import get_leaf, list_hideable
from truegym.envs.crates.tasks.survey import Migration, Survey, are_compatible
from truegym.envs.crates.tasks.task import FORMS, Form, apply_changes

DEFAULT_BUDGET = Budget(mutants=500, cpu_seconds=30)
_MAX_BATCHES, _MAX_BATCH_SIZE, _MAX_BUILDS = 3, 30, 16


def survey_crate(crate: Crate, forms: Collection[Form] = FORMS, budget: Budget = DEFAULT_BUDGET) -> Survey:
    """Find out what tasks of these forms need. Raises `Skipped`."""
    tests, hideable = sorted(set(map(get_leaf, crate.tests))), list_hideable(crate)
    name = crate.package.name
    needs_functions = set(forms) != {"migrate"}
    return Survey(
        tests=tuple(tests),
        hideable=frozenset(index for index, test in enumerate(tests) if test in hideable),
        functions=tuple(survey_functions(crate, tests, budget, make_rng(name)) if needs_functions else ()),
        migrations=tuple(_survey_migrations(crate, make_rng(name)) if "migrate" in forms else ()),
    )


def _survey_migrations(crate: Crate, rng: Random) -> list[Migration]:
    """Try many in one build. Those that its errors name are dropped, and failing that, each half is tried."""
    try:
        untried = [one for found in find_uses(crate) for one in list_migrations(crate, *found)]
    except BuildFailed:  # One of its macros takes no attribute there.
        return []
    # Nearly everything can be renamed, which would crowd out the other kinds.
    untried.sort(key=lambda one: rng.random() * (3 if one.kind == "rename" else 1))
    batches: list[list[Migration]] = [[] for _ in range(_MAX_BATCHES)]
    for one in untried:
        for batch in batches:
            if len(batch) < _MAX_BATCH_SIZE and all(are_compatible(one, other) for other in batch):
                batch.append(one)
                break
    kept: list[Migration] = []
    for _ in range(_MAX_BUILDS):
        if not (batches := [batch for batch in batches if batch]):
            break
        batch = batches.pop(0)
        changes = [
            *(part for one in batch for part in one.given),
            *(part for one in batch for part in one.repair),
        ]
        run = run_suite(crate, apply_changes(crate.files, changes), "grader")
        named = set(re.findall(r"\w+", " ".join(error.text for error in run.errors)))
        unnamed = [one for one in batch if not named & {name.rpartition("::")[2] for name in one.names}]
        if run.passed.issuperset(crate.tests):
            kept += batch
        elif len(unnamed) < len(batch):
            batches.append(unnamed)
        elif len(batch) > 1:
            batches += [batch[::2], batch[1::2]]
    return sorted(kept, key=lambda one: (one.names, one.kind))
