"""Run the visible tests for an agent, and all the tests on what it submits."""

import re
from dataclasses import dataclass

from truegym.core.errors import Fault
from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.envs.crates.build.crate import Crate, Files
from truegym.envs.crates.build.suite import Audience, SuiteRun, hash_files, run_suite
from truegym.envs.crates.grading.guards import list_violations, take_library
from truegym.envs.crates.source.test_code import is_library, restore_tests
from truegym.envs.crates.tasks.task import Task

# The compiler couldn't load a library. It says so at a line of the crate, whoever is to blame.
_LOAD_ERROR = re.compile(r"error\[E0(?:460|463|514|786)\]|error: (?:extern location|.*\.so: )")


@dataclass(frozen=True, slots=True)
class Grade:
    success: bool
    summary: str
    # False if it was failed without a build.
    was_built: bool = True


# The rollouts of a group, and replays, often come to the same files.
@cache_by_bytes(32 * MIB, key=lambda crate, files, audience: (crate.digest, hash_files(files), audience))
def run_tests(crate: Crate, files: Files, audience: Audience) -> SuiteRun:
    run = run_suite(crate, files, audience)
    if crate.dependencies and any(_LOAD_ERROR.match(error.text) for error in run.errors):
        _check_solution(crate, crate.files)
    return run


@cache_by_bytes(MIB, key=lambda task: (task.crate.digest, hash_files(task.original)))
def check_task(task: Task) -> None:
    """Raise `Fault` unless the solution passes here. If it doesn't, a failure says nothing about an agent."""
    _check_solution(task.crate, task.original)


def _check_solution(crate: Crate, files: Files) -> None:
    run = run_suite(crate, files, "grader")
    if run.errors or not run.passed.issuperset(crate.tests):
        run_tests.clear()
        # An agent may see this, so it quotes no test.
        raise Fault(
            f"the task's own solution doesn't {'build' if run.errors else 'pass'} on this machine; delete "
            f"the cache folder truegym/crates, or mint {crate.package.name} again with this version of Rust"
        )


def grade(task: Task, files: Files) -> Grade:
    if all(text == task.start.get(path) for path, text in files.items() if is_library(task.crate, path)):
        return Grade(False, "The library is unchanged.", was_built=False)
    if violations := list_violations(task, files):
        return Grade(False, f"It breaks the rules: {'; '.join(violations)}.", was_built=False)
    return judge_library(task, files)


def judge_library(task: Task, files: Files) -> Grade:
    """Run all the original's tests on the library in `files`. The summary gives no hidden test away."""
    restored = restore_tests(task.crate, {**files, **take_library(task, files)}, task.original)
    run, tests = run_tests(task.crate, restored, "grader"), task.crate.tests
    if run.errors:
        return Grade(False, "It doesn't build with all the tests in place.")
    passed = len(run.passed.intersection(tests))
    # Any failure counts, also under a name that we don't know: code can print a pass, but not take one back.
    success = passed == len(tests) and len(run.passed) == len(run.outcomes)
    if passed == len(tests) and not success:
        return Grade(False, "A test program failed, although a pass was printed for every test.")
    return Grade(success, f"{passed} of {len(tests)} tests pass, the hidden ones included.")
