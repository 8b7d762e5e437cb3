"""Verify a task with real builds, by the same code that grades an agent."""

from truegym.envs.crates.build.suite import run_suite
from truegym.envs.crates.grading.grade import grade
from truegym.envs.crates.source.test_code import get_leaf, restore_tests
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
    visible = run_suite(crate, solution, "agent")
    if visible.errors or len(visible.passed) < len(visible.outcomes):
        return "the visible tests don't pass without the hidden ones"
    if not set(recipe.hidden).isdisjoint(map(get_leaf, visible.outcomes)):
        return "a hidden test can still be seen"
    return None
