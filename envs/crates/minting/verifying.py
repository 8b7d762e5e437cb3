"""Verify a task with real builds, by the same code that grades an agent."""

from truegym.envs.crates.build.crate import UNIT_TARGET, Files
from truegym.envs.crates.build.rustc import BuildFailed
from truegym.envs.crates.build.suite import check, run_suite
from truegym.envs.crates.grading.grade import grade, run_tests
from truegym.envs.crates.minting.reports import list_reported_tests
from truegym.envs.crates.source.test_code import get_leaf, index_tests, restore_tests
from truegym.envs.crates.tasks.task import Change, Recipe, Task, apply_changes, build_task, write_visible


def find_flaw(recipe: Recipe) -> str | None:
    """Return why the task is unsound, or None. Each reason completes "dropped because …"."""
    task = build_task(recipe)
    solution, is_migration = task.write_solution(), recipe.form == "migrate"
    if flaw := _find_flaw_in_migration(task) if is_migration else _find_flaw_in_damage(recipe):
        return flaw
    if not grade(task, solution).success:
        return "the repair doesn't pass"
    return _find_flaw_in_hiding(task, solution if is_migration else task.start)


def _find_flaw_in_migration(task: Task) -> str | None:
    run = run_suite(task.crate, restore_tests(task.crate, task.start, task.original), "grader")
    return None if run.errors or len(run.passed) < len(run.outcomes) else "the unfinished migration passes"


def _find_flaw_in_damage(recipe: Recipe) -> str | None:
    """One hidden test that fails is enough, so the unit tests go first: they need only one build."""
    crate, hidden = recipe.crate, set(recipe.hidden)
    files = apply_changes(crate.files, [_keep_line_count(crate.files, change) for change in recipe.damage])
    unit_tests = {test for test in crate.tests if test.startswith(f"{UNIT_TARGET}::")}
    # One bug can mask another. A single bug's report was written from its own run.
    reported = list_reported_tests(recipe.description) if len(recipe.damage) > 1 else set()
    is_caught = False
    for tests in (unit_tests, set(crate.tests) - unit_tests):
        if (is_caught or hidden.isdisjoint(map(get_leaf, tests))) and reported.isdisjoint(tests):
            continue
        run = run_suite(crate, files, "broken", tests)
        if run.errors or run.stopped:
            return "the broken crate doesn't build, or hangs"
        if reported & run.passed:
            return "one bug hides another from the test in its report"
        is_caught |= not hidden.isdisjoint(map(get_leaf, run.outcomes.keys() - run.passed))
    return None if is_caught else "the broken crate fails no hidden test"


def _keep_line_count(files: Files, change: Change) -> Change:
    """Code that moves to another line is compiled again, because its panics name the line."""
    lost = files[change.path].count("\n", change.start, change.end) - change.text.count("\n")
    return change._replace(text=change.text + "\n" * lost)


def _find_flaw_in_hiding(task: Task, visible_files: Files) -> str | None:
    """Removing tests changes no other code, so the original's programs can run the visible ones."""
    crate, hidden = task.crate, set(task.recipe.hidden)
    visible = {test for test in crate.tests if get_leaf(test) not in hidden}
    try:
        check(crate, visible_files, only={*crate.tests, *crate.skipped_tests} - visible)
    except BuildFailed:
        return "the visible tests don't build without the hidden ones"
    if not run_suite(crate, crate.files, "original", visible).passed.issuperset(visible):
        return "the visible tests don't pass without the hidden ones"
    # The same for all tasks of a crate, and so built once: what is left when all is hidden that can be.
    bare = task.recipe.model_copy(update={"hidden": tuple(index_tests(crate)), "given": ()})
    left = run_tests(crate, write_visible(bare, ()), "agent")
    if left.errors or left.stopped:
        left = run_suite(crate, task.write_solution(), "agent")
    return None if hidden.isdisjoint(map(get_leaf, left.outcomes)) else "a hidden test can still be seen"
