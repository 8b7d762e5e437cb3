"""Run the visible tests for an agent, and all the tests on what it submits."""

from dataclasses import dataclass

from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.envs.crates.build.crate import Crate, Files
from truegym.envs.crates.build.suite import Audience, SuiteRun, hash_files, run_suite
from truegym.envs.crates.grading.guards import list_violations
from truegym.envs.crates.source.test_code import is_library, restore_tests
from truegym.envs.crates.tasks.task import Task


@dataclass(frozen=True, slots=True)
class Grade:
    success: bool
    summary: str


# The rollouts of a group, and replays, often come to the same files.
@cache_by_bytes(32 * MIB, key=lambda crate, files, audience: (crate.digest, hash_files(files), audience))
def run_tests(crate: Crate, files: Files, audience: Audience) -> SuiteRun:
    return run_suite(crate, files, audience)


def grade(task: Task, files: Files) -> Grade:
    if all(text == task.start.get(path) for path, text in files.items() if is_library(task.crate, path)):
        return Grade(False, "The library is unchanged.")
    if violations := list_violations(task, files):
        return Grade(False, f"It breaks the rules: {'; '.join(violations)}.")
    return judge_library(task, files)


def judge_library(task: Task, files: Files) -> Grade:
    """Run all the original's tests on the library in `files`. The summary gives no hidden test away."""
    run, tests = (
        run_tests(task.crate, restore_tests(task.crate, files, task.original), "grader"),
        task.crate.tests,
    )
    if run.errors:
        return Grade(False, "It doesn't build with all the tests in place.")
    passed = len(run.passed.intersection(tests))
    # Any failure counts, also under a name that we don't know: code can print a pass, but not take one back.
    success = passed == len(tests) and len(run.passed) == len(run.outcomes)
    if passed == len(tests) and not success:
        return Grade(False, "A test program failed, although a pass was printed for every test.")
    return Grade(success, f"{passed} of {len(tests)} tests pass, the hidden ones included.")
