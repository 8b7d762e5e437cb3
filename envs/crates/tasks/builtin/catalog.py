"""The built-in tasks: our own crates, each with a stored survey from which tasks are composed."""

import os
from functools import cache
from pathlib import Path
from typing import Any, Literal

from truegym.core.errors import Fault
from truegym.core.tasks.ids import Split, TaskId
from truegym.envs.crates.build.crate import Crate, Files, Record, pack_files
from truegym.envs.crates.build.suite import hash_files
from truegym.envs.crates.tasks.composing import Material, compose
from truegym.envs.crates.tasks.survey import Survey
from truegym.envs.crates.tasks.task import FORMS, Recipe, Task, build_task
from truegym.envs.crates.tasks.unreported import UNREPORTED_BUGS, compose_with_unreported

DATA = Path(__file__).parent / "data"
# Released ids depend on these lists and their order.
CRATES: dict[Split, tuple[str, ...]] = {
    "train": ("gridcalc", "recur", "textmerge"),
    "validation": ("matchbook",),
    "test": ("versolve", "boxflow"),
    "demo": ("textmerge",),
}
_MAX_DRAWS = 200


class StoredSurvey(Record):
    """The file `NAME.json`, beside the crate's folder."""

    format_version: Literal[1] = 1
    # Of the folder, as it was when it was surveyed.
    digest: str
    # The `Crate` without its files, and the files that minting added to them or changed.
    crate: dict[str, Any]
    more_files: dict[str, str]
    survey: Survey


def read_folder(name: str) -> Files:
    paths = [
        DATA / name / "Cargo.toml",
        *(DATA / name).glob("src/**/*.rs"),
        *(DATA / name).glob("tests/**/*.rs"),
    ]
    return {os.path.relpath(path, DATA / name): path.read_text(encoding="utf-8") for path in paths}


@cache
def load_crate(name: str) -> tuple[Crate, Survey]:
    path, files = DATA / f"{name}.json", read_folder(name)
    stored = StoredSurvey.model_validate_json(path.read_bytes()) if path.exists() else None
    if not stored or stored.digest != hash_files(files).hex():
        raise Fault(
            f"the built-in crate {name} has no survey of its present files; run scripts/survey-crates"
        )
    package = {**stored.crate["package"], "archive": pack_files({**files, **stored.more_files})}
    return Crate.model_validate({**stored.crate, "package": package}), stored.survey


def choose_form(task_id: TaskId) -> str:
    forms = ("repair",) if task_id.level in UNREPORTED_BUGS else FORMS
    return task_id.variant or task_id.random("form").choice(forms)


def choose_recipe(task_id: TaskId) -> Recipe:
    form, rng = next(form for form in FORMS if form == choose_form(task_id)), task_id.random()
    for _ in range(_MAX_DRAWS):
        material = Material(
            *load_crate(rng.choice(CRATES[task_id.split])), task_id.split, has_complete_docs=True
        )
        if task_id.level in UNREPORTED_BUGS:
            recipe = compose_with_unreported(material, task_id.level, rng)
        else:
            recipe = compose(material, form, task_id.level, rng)
        if recipe:
            return recipe
    raise Fault(f"no crate of the split has enough sites for {task_id}")


def generate(task_id: TaskId) -> Task:
    return build_task(choose_recipe(task_id))
