"""Test how a submission works: its threads, links, borrowing and so on. Each requirement has a probe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from truegym.core.errors import Fault
from truegym.envs.rust.build.compiler import HARNESS, Checks, Compiled, Submission, compile_with
from truegym.envs.rust.build.execution import Timeout, run_cases
from truegym.envs.rust.models import TestResult

TIMEOUT = Timeout(cpu_seconds=2, wall_seconds=5)


@dataclass(frozen=True, slots=True)
class Requirement:
    name: str
    # What the problem asks for, in a sentence for code that doesn't do it.
    demand: str
    # The body of a module that defines `fn probe_NAME() -> bool`.
    source: str


@dataclass(frozen=True, slots=True)
class Shortcut:
    """A program with the right answers to the cases, which must still fail the test named `failed_test`."""

    name: str
    failed_test: str
    code: str


def compile_with_probes(
    submission: Submission, checks: Checks, requirements: Sequence[Requirement]
) -> tuple[Compiled, dict[str, str]]:
    """Also return the error of each probe that doesn't compile. Such a probe is left out, and fails alone."""
    errors: dict[str, str] = {}
    while True:
        source, arms = checks.source, ""
        owners: dict[int, str] = {}
        for number, requirement in enumerate(requirements):
            if (name := requirement.name) not in errors:
                first = source.count("\n") + 2
                source += f"\nmod {name} {{ {requirement.source} }}"
                owners |= dict.fromkeys(range(first, source.count("\n") + 2), name)
                arms += f"{number} => {name}::probe_{name}, "
        if arms:
            source += f"\n::{HARNESS}::probes!({arms});"
        compiled = compile_with(submission, replace(checks, source=source))
        found = {owners[error.line]: error.text for error in compiled.errors[::-1] if error.line in owners}
        if not found:
            return compiled, errors
        errors |= found


def run_probes(
    library: bytes, requirements: Sequence[Requirement], errors: Mapping[str, str]
) -> list[TestResult]:
    """`errors` is what `compile_with_probes` returned. The results show nothing that the code printed."""
    results = []
    for number, requirement in enumerate(requirements):
        if error := errors.get(requirement.name):
            results.append(_fail(requirement, f". Its test doesn't compile: {error}", ran=False))
            continue
        # Each gets a new process, because a probe may leave threads behind.
        (outcome,) = run_cases(library, [f"!{number}"], TIMEOUT)
        if outcome.answer == "None":
            raise Fault("the Rust test runner can't watch allocations and threads; it needs glibc")
        if outcome.answer == "Some(true)":
            results.append(TestResult(name=_get_title(requirement), passed=True, ran=True))
        else:
            detail = "" if outcome.ran else f" ({outcome.message})"
            results.append(_fail(requirement, detail, outcome.ran))
    return results


def _get_title(requirement: Requirement) -> str:
    return f"requirement: {requirement.name.replace('_', ' ')}"


def _fail(requirement: Requirement, detail: str, ran: bool) -> TestResult:
    return TestResult(name=_get_title(requirement), passed=False, ran=ran, error=requirement.demand + detail)
