"""The world of a `crates` episode, and the functions that advance, judge and show it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from truegym.core.errors import Refusal
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.core.text import escape_surrogates
from truegym.envs.crates import workspace
from truegym.envs.crates.build.crate import Files
from truegym.envs.crates.grading.feedback import describe_run
from truegym.envs.crates.grading.grade import Grade, check_task, grade, run_tests
from truegym.envs.crates.grading.guards import find_new_include, list_violations
from truegym.envs.crates.models import CratesAction, Operation
from truegym.envs.crates.tasks.task import Task


@dataclass(frozen=True, slots=True)
class World:
    task: Task
    files: Files
    output: str = ""
    # None until the crate is submitted.
    grade: Grade | None = None


def start(task: Task) -> Start[World]:
    return Start(World(task, task.start), task.recipe.max_steps)


def advance(world: World, action: CratesAction) -> World:
    return _OPERATIONS[action.operation](world, action)


def _view(world: World, action: CratesAction) -> World:
    return replace(
        world, output=workspace.view(world.files, workspace.normalise(action.path), action.line or 1)
    )


def _search(world: World, action: CratesAction) -> World:
    return replace(
        world, output=workspace.search(world.files, workspace.normalise(action.path), action.pattern)
    )


def _edit(world: World, action: CratesAction) -> World:
    if action.new is None:
        raise Refusal('edit needs `new`; to delete `old`, send "new": ""')
    path = workspace.normalise(action.path)
    files, output = workspace.edit(world.task.crate, world.files, path, action.old, action.new, action.line)
    return replace(world, files=files, output=output)


def _test(world: World, action: CratesAction) -> World:
    if path := find_new_include(world.task, world.files):
        raise Refusal(
            f"{path}: `include_str!` and `include_bytes!` may not be added or changed, even in a test"
        )
    run = run_tests(world.task.crate, world.files, "agent")
    output = describe_run(run, action.pattern)
    # An unclosed bracket would be reported twice.
    if not run.errors and (violations := list_violations(world.task, world.files)):
        output += f"\n\nThis can't be submitted: {'; '.join(violations)}."
    return replace(world, output=output)


def _submit(world: World, action: CratesAction) -> World:
    if violations := list_violations(world.task, world.files):
        raise Refusal(f"this can't be submitted: {'; '.join(violations)}")
    return conclude(world)


_OPERATIONS: dict[Operation, Callable[[World, CratesAction], World]] = {
    "view": _view,
    "search": _search,
    "edit": _edit,
    "test": _test,
    "submit": _submit,
}


def refused(world: World) -> World:
    return replace(world, output="")


def conclude(world: World) -> World:
    result = world.grade or grade(world.task, world.files)
    if result.was_built and not result.success:
        check_task(world.task)
    return replace(world, output=f"Submitted. {result.summary}", grade=result)


def judge(world: World) -> Verdict:
    """There is no partial credit: a stub or a table of the visible cases would pass some hidden tests."""
    return Verdict(success=world.grade.success, finished=True) if world.grade else Verdict()


def observe(world: World) -> dict[str, Any]:
    files, start = world.files, world.task.start
    return {
        "description": world.task.recipe.description,
        "files": {path: workspace.count_lines(files[path]) for path in sorted(files) if path.endswith(".rs")},
        "changed_files": sorted(path for path, text in files.items() if text != start.get(path)),
        "output": escape_surrogates(world.output),
    }
