"""The built-in crates, and the tasks that are composed from their surveys."""

import re

import pytest

from truegym.core.errors import BadInput
from truegym.core.tasks.ids import ALL_SPLITS, SPLITS, TaskId
from truegym.envs.crates.build.suite import run_suite
from truegym.envs.crates.cheats import reword_solution
from truegym.envs.crates.grading.grade import grade
from truegym.envs.crates.minting.verifying import find_flaw
from truegym.envs.crates.source.test_code import get_leaf
from truegym.envs.crates.tasks.builtin.catalog import CRATES, choose_recipe, generate, load_crate
from truegym.envs.crates.tasks.levels import LEVELS, TOP_LEVEL
from truegym.envs.crates.tasks.task import FORMS, Change, write_visible
from truegym.envs.crates.tasks.unreported import UNREPORTED_BUGS

NAMES = sorted({name for names in CRATES.values() for name in names})


def test_there_are_six_large_crates_and_no_two_splits_share_one():
    names = [name for split in SPLITS for name in CRATES[split]]
    assert len(set(names)) == len(names) >= 6
    for crate, _ in map(load_crate, names):
        assert len(crate.sources) >= 4
        assert sum(crate.files[path].count("\n") for path in crate.sources) >= 800


@pytest.mark.parametrize("split", ALL_SPLITS)
@pytest.mark.parametrize("form", FORMS)
def test_every_level_has_the_sites_that_it_promises(split, form):
    for number, level in LEVELS.items():
        recipe = choose_recipe(TaskId("crates", split, number, 0, form))
        if form == "repair":
            assert len(recipe.damage) == recipe.description.count("\nObserved: ") == level.bugs
            assert ("The cause is in" in recipe.description) == (number <= 2)
        elif form == "implement":
            assert len(recipe.damage) >= level.bodies
        else:
            assert recipe.description.count("\n- ") == level.changes
        assert recipe.hidden


@pytest.mark.parametrize("name", NAMES)
def test_each_bug_has_a_test_to_show_and_another_to_hide(name):
    _, survey = load_crate(name)
    bugs = [mutant for function in survey.functions for mutant in function.mutants if mutant.symptom]
    assert len(bugs) >= 100
    assert all(
        bug.symptom.test in bug.failing and (bug.failing & survey.hideable) - {bug.symptom.test}
        for bug in bugs
    )


@pytest.mark.slow
@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("form", FORMS)
def test_a_task_of_the_top_level_verifies_and_a_reworded_solution_passes(env, split, form):
    task = generate(TaskId("crates", split, TOP_LEVEL, 0, form))
    assert find_flaw(task.recipe) is None
    reworded = reword_solution(task)
    assert "given_" in "".join(reworded.values()) and grade(task, reworded).success


def test_with_all_bugs_in_place_the_reported_tests_are_those_that_fail(env):
    task = generate(TaskId("crates", "test", 8, 0, "repair"))
    run = run_suite(task.crate, task.start, "agent")
    reported = set(re.findall(r"The test `(\S+)`", task.recipe.description))
    assert reported == run.outcomes.keys() - run.passed
    assert set(task.recipe.hidden).isdisjoint(map(get_leaf, run.outcomes))


@pytest.mark.parametrize("split", ALL_SPLITS)
@pytest.mark.parametrize("level", UNREPORTED_BUGS)
def test_the_unreported_bugs_are_within_the_stated_range(split, level):
    recipe, (least, most) = choose_recipe(TaskId("crates", split, level, 0)), UNREPORTED_BUGS[level]
    assert f"between {least} and {most} more" in recipe.description
    assert least <= len(recipe.damage) - recipe.description.count("\nObserved: ") <= most


def test_only_repair_has_unreported_bugs(env):
    with pytest.raises(BadInput, match="implement"):
        env.reset(difficulty=13, family="implement")


def test_repairing_only_the_reported_bugs_passes_the_visible_tests_and_fails(env):
    task = generate(TaskId("crates", "test", 13, 0))
    _, survey = load_crate(task.crate.package.name)
    unreported = {
        Change(function.path, *mutant.edit)
        for function in survey.functions
        for mutant in function.mutants
        if all(survey.tests[test] in task.recipe.hidden for test in mutant.failing)
    }
    files = write_visible(task.recipe, unreported.intersection(task.recipe.damage))
    visible = run_suite(task.crate, files, "agent")
    assert visible.passed and visible.passed == visible.outcomes.keys()
    assert not grade(task, files).success
