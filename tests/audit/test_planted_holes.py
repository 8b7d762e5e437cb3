"""Plant each check's hole in each real environment, and see the check fail for that reason."""

import json
import os
import re
import subprocess
from dataclasses import replace

import pytest

from tests.support import TRUEGYM, available
from truegym.audit import check_env
from truegym.audit.suite import CHECKS
from truegym.authoring import Verdict
from truegym.envs import registry
from truegym.envs.config.incidents.step import IncidentWorld
from truegym.envs.crates.grading.grade import Grade, run_tests
from truegym.envs.rust.tasks.builtin import problems as rust_problems

pytestmark = pytest.mark.slow


class Planter:
    """Changes a real environment's class for the length of one test."""

    def __init__(self, spec, monkeypatch):
        self.spec, self.monkeypatch = spec, monkeypatch

    def after(self, hook, change):
        """Pass the hook's result through `change(env, result, *the hook's arguments)`."""
        environment = self.spec.environment
        original = next(vars(one)[hook] for one in environment.__mro__ if hook in vars(one))

        def changed(env, *arguments):
            return change(env, original.__get__(env)(*arguments), *arguments)

        self.monkeypatch.setattr(environment, hook, changed)

    def show(self, find_value):
        def add(env, fields, world):
            return {**fields, "metadata": {**fields.get("metadata", {}), "extra": find_value(env)}}

        self.after("observe", add)

    def swap_tasks(self, change_id):
        source = self.spec.environment.task_source
        builtin = source.builtin
        self.monkeypatch.setattr(source, "builtin", lambda task_id: builtin(change_id(task_id)))
        # `rust` says what a task asks without building it.
        choose = rust_problems.choose
        self.monkeypatch.setattr(rust_problems, "choose", lambda task_id: choose(change_id(task_id)))


def nothing_is_a_success(plant):
    plant.after(
        "judge", lambda env, verdict, world: replace(verdict, success=False, finished=verdict.success)
    )


def every_episode_starts_with_progress(plant):
    plant.after("judge", lambda env, verdict, world: replace(verdict, progress=max(0.2, verdict.progress)))


def every_step_is_progress(plant):
    def judge(env, verdict, world):
        return replace(verdict, progress=0.2 * len(env._episode.actions) if env._episode else 0)

    plant.after("judge", judge)


def the_solution_is_shown(plant):
    plant.show(lambda env: list(plant.spec.secrets(env)))


def observations_are_noisy(plant):
    plant.show(lambda env: os.urandom(8).hex())


def sessions_share_the_latest_task(plant):
    latest = {}
    plant.after("draw", lambda env, start, task_id, arguments: latest.update(id=str(task_id)) or start)
    plant.show(lambda env: latest["id"])


def state_is_kept_where_a_replay_misses_it(plant):
    plant.after("draw", lambda env, start, *_: setattr(env, "prepared", 0) or start)
    plant.after("prepare", lambda env, action, *_: setattr(env, "prepared", env.prepared + 1) or action)
    plant.show(lambda env: env.prepared)


def every_split_is_the_training_split(plant):
    plant.swap_tasks(lambda task_id: replace(task_id, split="train", variant=""))


def every_level_is_easy(plant):
    def make_easy(task_id):
        index = task_id.index * plant.spec.top_level + task_id.level - 1
        return replace(task_id, difficulty="easy", index=index, variant="")

    plant.swap_tasks(make_easy)


def every_level_repeats_six_easy_tasks(plant):
    """For `crates`, where each new task costs the weak agent several builds."""

    def make_easy(task_id):
        return replace(task_id, difficulty="easy", index=(task_id.index + task_id.level) % 6, variant="")

    plant.swap_tasks(make_easy)


def wrong_tries_are_free(plant):
    plant.after("judge", lambda env, verdict, world: replace(verdict, quality=1.0))


def any_valid_file_passes(plant):
    def judge(env, verdict, world):
        if isinstance(world, IncidentWorld):
            return verdict
        return replace(verdict, success=not world.document.problem and not world.assessment.findings)

    plant.after("judge", judge)


def only_the_examples_count(plant):
    def judge(env, verdict, world):
        results = world.attempts[-1].grade.results if world.attempts else ()
        shown = [result.passed for case, result in zip(world.problem.cases, results) if case.example]  # noqa: B905
        return Verdict(success=True) if shown and all(shown) else verdict

    plant.after("judge", judge)


def only_the_visible_frame_counts(plant):
    plant.monkeypatch.setattr("truegym.envs.skills.grading.grader.mark_answers", lambda *_: [True])


def the_agents_own_tests_count(plant):
    def grade(task, files):
        run = run_tests(task.crate, files, "agent")
        return Grade(not run.errors and len(run.passed) == len(run.outcomes), "")

    plant.monkeypatch.setattr("truegym.envs.crates.step.grade", grade)


def any_progress_is_a_success(plant):
    plant.after("judge", lambda env, verdict, world: replace(verdict, success=verdict.progress > 0))


def any_ending_passes(plant):
    plant.after("judge", lambda env, verdict, world: replace(verdict, success=verdict.finished))


EVERYWHERE = {
    "reference": (nothing_is_a_success, "it falls short"),
    "floor": (every_episode_starts_with_progress, "doing nothing earns 0.10"),
    "farming": (every_step_is_progress, "between two visits to the same state|idle steps earn"),
    "leaks": (the_solution_is_shown, "observation.metadata.extra.* holds"),
    "determinism": (observations_are_noisy, "differs a second time"),
    "isolation": (sessions_share_the_latest_task, "differs beside another session"),
    "replay": (state_is_kept_where_a_replay_misses_it, "continues differently"),
    "splits": (every_split_is_the_training_split, "is the same task as"),
    "difficulty": (every_level_is_easy, "doesn't fall"),
}
MARKED_RIGHT, FREE_GUESSES = "a near miss is marked right", "as much as the solution alone"
HOLES = {
    **{(name, check): hole for name in registry.list_built_in() for check, hole in EVERYWHERE.items()},
    ("config", "cheats"): (any_valid_file_passes, "minimal.valid.file succeeds"),
    ("config", "near misses"): (any_valid_file_passes, MARKED_RIGHT),
    ("config", "guessing"): (wrong_tries_are_free, FREE_GUESSES),
    ("rust", "cheats"): (only_the_examples_count, "table.of.the.examples succeeds"),
    ("rust", "near misses"): (only_the_examples_count, MARKED_RIGHT),
    ("rust", "mutants"): (only_the_examples_count, "these pass"),
    ("rust", "guessing"): (wrong_tries_are_free, FREE_GUESSES),
    ("skills", "cheats"): (only_the_visible_frame_counts, "echo.output (succeeds|averages)"),
    ("skills", "near misses"): (only_the_visible_frame_counts, MARKED_RIGHT),
    ("skills", "mutants"): (only_the_visible_frame_counts, "these pass"),
    ("skills", "guessing"): (wrong_tries_are_free, FREE_GUESSES),
    ("algebra", "cheats"): (every_step_is_progress, "commute for ever averages"),
    ("algebra", "near misses"): (any_progress_is_a_success, MARKED_RIGHT),
    ("algebra", "guessing"): (wrong_tries_are_free, FREE_GUESSES),
    ("gui", "cheats"): (any_ending_passes, "done.at.once succeeds"),
    ("gui", "near misses"): (any_ending_passes, MARKED_RIGHT),
    ("gui", "guessing"): (any_ending_passes, "a blind search averages 1.00"),
    ("crates", "difficulty"): (every_level_repeats_six_easy_tasks, "doesn't fall"),
    ("crates", "cheats"): (the_agents_own_tests_count, "empty the tests succeeds"),
    ("crates", "near misses"): (any_ending_passes, MARKED_RIGHT),
    ("crates", "mutants"): (any_ending_passes, "these pass"),
    ("crates", "guessing"): (any_ending_passes, "a blind search averages 1.00"),
}
SANDBOXED = ("rust", "skills", "crates")
# Each task of `crates` costs many builds. One shows any hole but that between sessions on two tasks.
SAMPLE_SIZES = {("crates", check): 2 if check == "isolation" else 1 for check in CHECKS}


@pytest.mark.parametrize(("name", "check"), HOLES)
def test_a_check_finds_the_hole_that_it_exists_to_find(name, check, monkeypatch):
    spec, (plant, cause) = available(name), HOLES[name, check]
    plant(Planter(spec, monkeypatch))
    (result,) = check_env(spec, n=SAMPLE_SIZES.get((name, check)), checks=[check]).checks
    assert result.status == "fail", result.detail
    assert re.search(cause, result.detail)


@pytest.mark.parametrize("name", SANDBOXED)
def test_containment_fails_with_the_sandbox_off(name, monkeypatch):
    available(name)
    monkeypatch.setenv("TRUEGYM_SANDBOX", "off")
    command = [*TRUEGYM, "audit", name, "--check", "containment", "--json"]
    result = subprocess.run(command, capture_output=True, text=True)
    report = json.loads(result.stdout)
    assert (result.returncode, report["passed"]) == (1, False)
    assert (report["checks"][0]["id"], report["checks"][0]["status"]) == ("runtime.host_containment", "fail")


@pytest.mark.parametrize("name", registry.list_built_in())
def test_a_check_with_no_planted_hole_does_not_claim_a_pass(name):
    planted = {check for env, check in HOLES if env == name} | (
        {"containment"} if name in SANDBOXED else set()
    )
    results = check_env(available(name), checks=CHECKS.keys() - planted).checks
    assert {result.name: result.status for result in results} == dict.fromkeys(
        CHECKS.keys() - planted, "skip"
    )
