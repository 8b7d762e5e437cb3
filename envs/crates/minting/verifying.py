"""Verify a task with real builds, by the same code that grades an agent."""

from truegym.envs.crates.build.crate import Files
from truegym.envs.crates.build.rustc import BuildFailed
from truegym.envs.crates.build.suite import check, run_suite
from truegym.envs.crates.grading.grade import grade, run_tests
from truegym.envs.crates.source.test_code import get_leaf, index_tests, restore_tests
from truegym.envs.crates.tasks.task import Recipe, build_task, write_visible


def find_flaw(recipe: Recipe) -> str | None:
    """Return why the task is unsound, or None. Each reason completes "dropped because …"."""
    task, crate = build_task(recipe), recipe.crate
    solution = write_visible(recipe, recipe.repair)
    broken = run_suite(crate, restore_tests(crate, task.start, task.original), "grader")
    failed = {get_leaf(name) for name in broken.outcomes.keys() - broken.passed}
    if recipe.form == "migrate":
        if not broken.errors and not failed:
            return "the unfinished migration passes"
    elif broken.errors or broken.stopped:
        return "the broken crate doesn't build, or hangs"
    elif failed.isdisjoint(recipe.hidden):
        return "the broken crate fails no hidden test"
    if not grade(task, solution).success:
        return "the repair doesn't pass"
    return _find_flaw_in_hiding(recipe, solution)


def _find_flaw_in_hiding(recipe: Recipe, solution: Files) -> str | None:
    """Removing tests changes no other code, so the original's programs can run the visible ones."""
    crate, hidden = recipe.crate, set(recipe.hidden)
    try:
        check(crate, solution)
    except BuildFailed:
        return "the visible tests don't build without the hidden ones"
    visible = [test for test in crate.tests if get_leaf(test) not in hidden]
    if not run_suite(crate, crate.files, "minter", visible).passed.issuperset(visible):
        return "the visible tests don't pass without the hidden ones"
    # The same for all tasks of a crate, and so built once: what is left when all is hidden that can be.
    bare = recipe.model_copy(update={"hidden": tuple(index_tests(crate)), "given": ()})
    left = run_tests(crate, write_visible(bare, ()), "agent")
    if left.errors or left.stopped:
        left = run_suite(crate, solution, "agent")
    return None if hidden.isdisjoint(map(get_leaf, left.outcomes)) else "a hidden test can still be seen"
