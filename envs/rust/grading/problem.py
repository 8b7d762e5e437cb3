"""A problem as the grader sees it, whether it was generated or brought by a user."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from truegym.core.tasks.ids import make_rng
from truegym.core.text import clip
from truegym.envs.rust.build.compiler import Checks, Compiled, Submission
from truegym.envs.rust.build.execution import Outcome, Timeout, run_cases
from truegym.envs.rust.grading.name_pinning import find_trait_methods
from truegym.envs.rust.grading.requirements import Requirement, Shortcut, compile_with_probes
from truegym.envs.rust.grading.submission import assemble
from truegym.envs.rust_common.syntax.tokens import parse

MAX_SHOWN_CHARACTERS = 300
# A shorter time for all the tests says more about the machine than about the code.
MIN_BASELINE_S = 0.02
# rustc's errors for a type that it can't infer.
_INFERENCE_ERRORS = ("E0282", "E0283", "E0284", "E0790")


@dataclass(frozen=True, slots=True)
class Case(ABC):
    """One test. Only its `line` of input enters the sandbox, and never its expected values."""

    name: str
    example: bool
    line: str
    # The value that passes this test if every call returns it, or None if there is no such value.
    constant: object

    @abstractmethod
    def explain_failure(self, outcome: Outcome) -> str | None:
        """Say in full what went wrong, or return None if the test passed."""


@dataclass(frozen=True, slots=True)
class GeneratedCase(Case):
    """`line` holds the arguments and `constant` the reference's answer, both as `{:?}` prints them."""

    constant: str
    call: str

    def explain_failure(self, outcome: Outcome) -> str | None:
        if (answer := outcome.answer) == self.constant:
            return None
        got = describe_ending(outcome) if answer is None else f"gave {clip(answer, MAX_SHOWN_CHARACTERS)}"
        return f"{self.call} should give {self.constant}, but {got}"


def describe_ending(outcome: Outcome) -> str:
    if outcome.ending == "panicked":
        return f"it panicked: {clip(outcome.message, MAX_SHOWN_CHARACTERS)}"
    return outcome.message or "it returned without an answer"


@dataclass(frozen=True, slots=True)
class TimeBaseline:
    """The CPU time that efficiency is measured against: on the `large` case, or else on all the tests."""

    seconds: float
    large: Case | None = None


@dataclass(frozen=True)
class Trial:
    """The result of compiling and running one submission. It has no outcomes if it didn't compile."""

    submission: Submission
    compiled: Compiled
    cases: tuple[Case, ...]
    outcomes: tuple[Outcome, ...] = ()
    # The compiler's error for each requirement whose probe doesn't compile with the submission.
    probe_errors: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def failures(self) -> list[str | None]:
        if not self.outcomes:
            return ["not run"] * len(self.cases)
        return [case.explain_failure(ran) for case, ran in zip(self.cases, self.outcomes, strict=True)]

    @property
    def hidden_passed(self) -> int:
        """The examples' answers can be copied, so only hidden cases count for progress."""
        return sum(not (case.example or error) for case, error in zip(self.cases, self.failures, strict=True))

    @property
    def seconds(self) -> float:
        return sum(outcome.seconds for outcome in self.outcomes)


@dataclass(frozen=True, eq=False, slots=True, weakref_slot=True)
class Problem:
    """A problem's size is measured once, when it is cached, so it must not keep anything computed later."""

    description: str
    header: str
    checks: Checks
    # Every name that occurs in the checks.
    test_names: frozenset[str]
    # Examples come first, so that the code has seen no hidden input yet when an example's output is shown.
    cases: tuple[Case, ...]
    timeout: Timeout
    solution: str | None = None
    # Called only once a submission passes. It returns None if there is nothing to compare with.
    time_baseline: Callable[[], TimeBaseline | None] = lambda: None
    baseline_ms: float | None = None
    # The number of lints in the task's own solution. A submission may have as many without a penalty.
    forgiven_lints: int = 0
    # The solution with one bug that the cases are known to catch.
    near_miss: str | None = None
    # The methods that the tests call on types that the task doesn't define.
    standard_methods: frozenset[str] = frozenset()
    # The same tests with their expected values compiled in, for code whose types can't be inferred otherwise.
    fallback: "Callable[[], Problem] | None" = None
    # Whether the starter code already passes every test.
    starts_solved: bool = False
    # What the compiler says about starter code that doesn't compile.
    starter_errors: str = ""
    # How the code must work. `run` leaves these to the grader.
    requirements: tuple[Requirement, ...] = ()
    # The description's words on the size of the large input. Without any, being too slow on it is no failure.
    stated_size: str = ""
    # Programs that pass every case but ignore a requirement or the stated size.
    shortcuts: tuple[Shortcut, ...] = ()

    def compile(self, code: str) -> Trial:
        submission = assemble(code, self.header, self.test_names)
        if method := self._find_shadowed_method(submission):
            error = f"error: a trait here could replace the standard method `{method}`; choose another name"
            return Trial(submission, Compiled(None, error), self.cases)
        compiled, probe_errors = compile_with_probes(submission, self.checks, self.requirements)
        ambiguous = [error.line > 0 and error.code in _INFERENCE_ERRORS for error in compiled.errors]
        if self.fallback and ambiguous and all(ambiguous):
            return self.fallback().compile(code)
        return Trial(submission, compiled, self.cases, probe_errors=probe_errors)

    def run(self, code: str) -> Trial:
        """Compile `code` and, if that works, run every case."""
        trial = self.compile(code)
        if trial.compiled.library is None:
            return trial
        # The order depends on the code. Otherwise a call counter could replay an earlier attempt's feedback.
        shown = sum(case.example for case in trial.cases)
        hidden = range(shown, len(trial.cases))
        order = [*range(shown), *make_rng(code).sample(hidden, len(hidden))]
        lines = [trial.cases[index].line for index in order]
        outcomes = dict(zip(order, run_cases(trial.compiled.library, lines, self.timeout), strict=True))
        return replace(trial, outcomes=tuple(outcomes[index] for index in sorted(order)))

    def _find_shadowed_method(self, submission: Submission) -> str | None:
        if not (self.standard_methods and submission.balanced and "trait" in submission.code):
            return None
        return min(self.standard_methods & find_trait_methods(parse(submission.code)), default=None)
