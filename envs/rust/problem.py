"""A problem as the grader sees it, whether it was generated or brought by a user."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from truegym.core.text import clip
from truegym.envs.rust.compiler import Checks, Compiled, compile_with
from truegym.envs.rust.execution import Deadline, Outcome, run_cases
from truegym.envs.rust.submission import Submission, assemble
from truegym.envs.rust.tokens import parse, words

SHOWN_CHARACTERS = 300


class Case(Protocol):
    """One test. It holds the expected values, and never enters the sandbox: only `line` does."""

    @property
    def name(self) -> str: ...

    @property
    def example(self) -> bool: ...

    @property
    def line(self) -> str: ...

    @property
    def constant(self) -> object | None:
        """The one value that passes this test wherever it is returned, if there is such a value."""

    def failure(self, outcome: Outcome) -> str | None:
        """What went wrong, in full, or None if it passed."""


@dataclass(frozen=True, slots=True)
class GeneratedCase:
    """Arguments, and the reference's answer to them, both as `{:?}` prints them."""

    name: str
    example: bool
    line: str
    call: str
    constant: str

    def failure(self, outcome: Outcome) -> str | None:
        if outcome.answer == self.constant:
            return None
        got = ending(outcome) if outcome.answer is None else f"gave {clip(outcome.answer, SHOWN_CHARACTERS)}"
        return f"{self.call} should give {self.constant}, but {got}"


def ending(outcome: Outcome) -> str:
    """How a case that gave no answer ended."""
    if outcome.ending == "panicked":
        return f"it panicked: {clip(outcome.message, SHOWN_CHARACTERS)}"
    return outcome.message or "it returned without an answer"


@dataclass(frozen=True, slots=True)
class Yardstick:
    """The CPU time to compare with: on a large case of its own, or else on all the tests."""

    seconds: float
    large: Case | None = None


@dataclass(frozen=True, eq=False)
class Problem:
    description: str
    header: str
    checks: Checks
    # Examples come first, so that no hidden input has been seen when one of them prints.
    cases: tuple[Case, ...]
    deadline: Deadline
    solution: str | None = None
    # Measured only once a submission passes. None where there is nothing to compare with.
    yardstick: Callable[[], Yardstick | None] = lambda: None
    baseline_ms: float | None = None
    # Lints that the task's own solution has, and that a submission is therefore forgiven.
    forgiven_lints: int = 0
    # Right but for one mistake, which the cases are known to catch.
    near_miss: str | None = None

    @cached_property
    def called(self) -> frozenset[str]:
        return frozenset(words(parse(self.checks.source)))

    def run(self, code: str) -> tuple[Submission, Compiled, list[Outcome]]:
        """Compile `code` and run every case. There are no outcomes if it doesn't compile."""
        submission = assemble(code, self.header, self.called)
        compiled = compile_with(submission, self.checks)
        if compiled.library is None:
            return submission, compiled, []
        lines = [case.line for case in self.cases]
        return submission, compiled, run_cases(compiled.library, lines, self.deadline)
