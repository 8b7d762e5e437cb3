"""A problem as the grader sees it, whether it was generated or brought by a user."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from truegym.core.tasks.ids import hashed_random
from truegym.core.text import clip
from truegym.envs.rust.compiler import Checks, Compiled, compile_with
from truegym.envs.rust.execution import Deadline, Outcome, run_cases
from truegym.envs.rust.shields import trait_methods
from truegym.envs.rust.submission import Submission, assemble
from truegym.envs.rust.tokens import parse, words

SHOWN_CHARACTERS = 300
# rustc's errors for a type that it can't infer.
_AMBIGUOUS = ("E0282", "E0283", "E0284", "E0790")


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


@dataclass(frozen=True)
class Trial:
    """What became of one submission. There are no outcomes if it didn't compile."""

    submission: Submission
    compiled: Compiled
    cases: tuple[Case, ...]
    outcomes: tuple[Outcome, ...] = ()

    @cached_property
    def failures(self) -> list[str | None]:
        if not self.outcomes:
            return ["not run"] * len(self.cases)
        return [case.failure(outcome) for case, outcome in zip(self.cases, self.outcomes, strict=True)]

    @property
    def hidden_passed(self) -> int:
        """Shown answers can be copied, so only hidden ones count for progress."""
        return sum(
            not case.example and not failure for case, failure in zip(self.cases, self.failures, strict=True)
        )

    @property
    def seconds(self) -> float:
        return sum(outcome.seconds for outcome in self.outcomes)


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
    # The methods that the tests call on types that are not the task's.
    standard_methods: frozenset[str] = frozenset()
    # The same tests with their expected values compiled in, for code whose types only those can settle.
    in_place: "Callable[[], Problem] | None" = None

    @cached_property
    def called(self) -> frozenset[str]:
        return frozenset(words(parse(self.checks.source + self.checks.return_types)))

    def compile(self, code: str) -> Trial:
        """A trial that has no outcomes yet."""
        submission = assemble(code, self.header, self.called)
        if method := self._replaced_method(submission):
            said = f"error: a trait here could replace the standard method `{method}`; choose another name"
            return Trial(submission, Compiled(None, said), self.cases)
        compiled = compile_with(submission, self.checks)
        ambiguous = [error.line > 0 and error.code in _AMBIGUOUS for error in compiled.errors]
        if self.in_place and ambiguous and all(ambiguous):
            return self.in_place().compile(code)
        return Trial(submission, compiled, self.cases)

    def run(self, code: str) -> Trial:
        """Compile `code` and, if that works, run every case."""
        trial = self.compile(code)
        if trial.compiled.library is None:
            return trial
        # In an order of this code's own, or a counter could play back what an earlier attempt was told.
        shown = sum(case.example for case in trial.cases)
        hidden = range(shown, len(trial.cases))
        order = [*range(shown), *hashed_random(code).sample(hidden, len(hidden))]
        lines = [trial.cases[index].line for index in order]
        outcomes = dict(zip(order, run_cases(trial.compiled.library, lines, self.deadline), strict=True))
        return replace(trial, outcomes=tuple(outcomes[index] for index in sorted(order)))

    def _replaced_method(self, submission: Submission) -> str | None:
        if not (self.standard_methods and submission.balanced and "trait" in submission.code):
            return None
        return min(self.standard_methods & trait_methods(parse(submission.code)), default=None)
