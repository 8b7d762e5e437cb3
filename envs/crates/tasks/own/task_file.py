"""Read and write task files. A line is a task. A crate's first line holds it, and later ones its digest."""

import json
from functools import lru_cache
from pathlib import Path

from truegym.core.errors import BadInput
from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.core.tasks.files import TASK_FORMAT_VERSION, TaskObject, TaskOrigin, read_json_objects
from truegym.core.tasks.ids import hash_task
from truegym.core.tasks.loading import TaskFormat
from truegym.core.validation import validate
from truegym.envs.crates.build.crate import Crate
from truegym.envs.crates.source.items import read_outline
from truegym.envs.crates.tasks.task import Recipe, Task, build_task
from truegym.envs.rust_common.syntax.tokens import Unbalanced


def write_line(recipe: Recipe, with_crate: bool) -> str:
    row = {"format_version": TASK_FORMAT_VERSION, **recipe.model_dump(mode="json", exclude_defaults=True)}
    return json.dumps(row if with_crate else {**row, "crate": hash_task(row["crate"])}) + "\n"


def read_task(task: TaskObject) -> Task:
    recipe = _read_recipe(task)
    built = build_task(recipe)
    for files in (built.start, built.original):
        for path in recipe.crate.sources:
            try:
                read_outline(files[path])
            except Unbalanced as error:
                raise BadInput(f"task: {path}, {error}") from None
    return built


def _read_recipe(task: TaskObject) -> Recipe:
    if isinstance(crate := task.get("crate"), str):
        raise BadInput("task: its crate is on another line of its file; read the file with `load_tasks`")
    recipe = validate(Recipe, {**task, "crate": _read_crate(crate)} if crate else task, "task")
    for path, start, end, _ in (*recipe.given, *recipe.damage, *recipe.repair, *recipe.mutants):
        if not path.endswith(".rs") or not 0 <= start <= end <= len(recipe.crate.files.get(path, "")) > 0:
            raise BadInput(f"task: a change to {path!r:.80} lies outside the crate's Rust files")
    return recipe


def _measure(crate: Crate) -> int:
    return sum(map(len, crate.files.values())) + sum(
        len(one.archive) for one in (crate.package, *crate.dependencies)
    )


# A file has many tasks of each crate, and they share one unpacked copy.
@cache_by_bytes(128 * MIB, size=_measure, key=hash_task)
def _read_crate(stored: object) -> Crate:
    crate = validate(Crate, stored, "task: crate")
    for path in (crate.package.library_path, *crate.sources, *crate.test_targets.values()):
        if path not in crate.files:
            raise BadInput(f"task: the crate's archive lacks {path}")
    if not crate.tests or not crate.sources:
        raise BadInput("task: the crate lists no tests, or no sources")
    return crate


@lru_cache(maxsize=1)
def _index_crates(file: Path, encoding: str | None, version: tuple[int, int]) -> dict[str, TaskObject]:
    crates = (row.get("crate") for _, row in read_json_objects(file, encoding))
    return {hash_task(crate): crate for crate in crates if isinstance(crate, dict)}


def _check(task: TaskObject, origin: TaskOrigin) -> TaskObject:
    if isinstance(digest := task.get("crate"), str):
        status = origin.file.stat()
        crates = _index_crates(origin.file, origin.encoding, (status.st_mtime_ns, status.st_size))
        if digest not in crates:
            raise BadInput(
                f"crate: no line of this file holds the crate {digest!r:.40}; keep each crate's first task"
            )
        task = {**task, "crate": crates[digest]}
    _read_recipe(task)
    return task


TASK_FORMAT = TaskFormat(model=Recipe, check=_check, family_key="form")
