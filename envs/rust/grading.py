"""Grade one submission: its tests, its lints and its speed."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from truegym.core.text import clip
from truegym.envs.rust import stubs
from truegym.envs.rust.execution import Deadline, Outcome, run_cases
from truegym.envs.rust.memo import Memo
from truegym.envs.rust.models import TestResult
from truegym.envs.rust.problem import SHOWN_CHARACTERS, Case, Problem, Trial
from truegym.envs.rust.submission import assemble, unfenced

LINT_COST = 0.1
# Up to so many times the yardstick earns so much efficiency. The steps are wide, so that noise
# moves no honest score.
EFFICIENCY_STEPS = ((4, 1.0), (8, 2 / 3), (16, 1 / 3))
_TIMINGS = 3


@dataclass(frozen=True, slots=True)
class Grade:
    # Without its fence.
    code: str
    compiled: bool
    output: str
    results: tuple[TestResult, ...]
    progress: float = 0.0
    elegance: float = 0.0
    # Measured only when every test passes.
    efficiency: float = 0.0
    rustc_warnings: int = 0
    seconds: float = 0.0

    @property
    def success(self) -> bool:
        return all(result.passed for result in self.results)

    @property
    def correctness(self) -> float:
        return sum(result.passed for result in self.results) / len(self.results)

    @property
    def coverage(self) -> float:
        return sum(result.ran for result in self.results) / len(self.results)


_GRADES: Memo[Grade] = Memo(32 << 20, lambda grade: len(grade.code) + 1000 * len(grade.results) + 4000)


def grade(problem: Problem, code: str) -> Grade:
    """Cached by content, since a group of rollouts repeats submissions."""
    return _GRADES.get((problem, hashlib.blake2b(code.encode()).digest()), lambda: _grade(problem, code))


def _grade(problem: Problem, code: str) -> Grade:
    trial = problem.run(code)
    compiled = trial.compiled
    if compiled.library is None:
        unrun = (TestResult(name=case.name, passed=False, ran=False, error="not run") for case in trial.cases)
        return Grade(unfenced(code), False, compiled.output, tuple(unrun))
    lines = trial.submission.code.count("\n") + 1
    success = not any(trial.failures)
    lints = max(0, len(compiled.warnings) - problem.forgiven_lints)
    return Grade(
        unfenced(code),
        compiled=True,
        output=compiled.output,
        results=tuple(
            _result(*each, lines) for each in zip(trial.cases, trial.outcomes, trial.failures, strict=True)
        ),
        progress=1.0 if success else _progress(problem, trial),
        elegance=max(0.0, 1 - LINT_COST * lints),
        efficiency=_efficiency(problem, trial, compiled.library) if success else 0.0,
        rustc_warnings=sum(not warning.code.startswith("clippy::") for warning in compiled.warnings),
        seconds=trial.seconds,
    )


def _result(case: Case, outcome: Outcome, error: str | None, own_lines: int) -> TestResult:
    own_panic = outcome.ending == "panicked" and 0 < outcome.panic_line <= own_lines
    if error and case.example:
        printed = outcome.printed.strip() if outcome.ran else ""
        if own_panic:
            error = error.replace("it panicked", f"it panicked at line {outcome.panic_line}", 1)
        error += f"\nIt printed: {clip(printed, SHOWN_CHARACTERS)}" if printed else ""
    elif error:
        # Nothing that the code chose is shown: a panic's message or its line could spell the hidden input.
        error = outcome.message if not outcome.ran else "panicked" if own_panic else "wrong answer"
    return TestResult(name=case.name, passed=error is None, ran=outcome.ran, error=error)


def _progress(problem: Problem, trial: Trial) -> float:
    """The share of the hidden cases passed, beyond what takes no work."""
    constants = [case.constant for case in problem.cases if not case.example]
    free = max((times for value, times in Counter(constants).items() if value is not None), default=0)
    passed = trial.hidden_passed
    if passed > free:
        # Where the task has no signatures that fit its tests, the submission's own are used.
        shapes = (problem.solution, problem.header, trial.submission.code)
        idle = (_passed_idly(problem, shape) for shape in shapes if shape)
        free = max(free, next((count for count in idle if count is not None), passed))
    return (passed - free) / (len(constants) - free) if passed > free else 0.0


@lru_cache(maxsize=256)
def _passed_idly(problem: Problem, shape: str) -> int | None:
    """The most hidden cases that the starter code or a stub of `shape` passes. None if no stub compiles."""
    code = assemble(shape, problem.header, problem.called).code
    if problem.compile(stubs.panicking(code)).compiled.library is None:
        return None
    return max(problem.run(program).hidden_passed for program in stubs.idle_programs(problem.header, code))


def _efficiency(problem: Problem, trial: Trial, library: bytes) -> float:
    yardstick = problem.yardstick()
    if yardstick is None:
        return 1.0
    full, slowest = (yardstick.seconds * EFFICIENCY_STEPS[end][0] for end in (0, -1))
    cases = [yardstick.large] if yardstick.large else trial.cases
    # Reading a large input and printing its answer take time too, which the clock leaves out.
    deadline = Deadline(2 * slowest + 0.25, 60) if yardstick.large else problem.deadline
    times = [] if yardstick.large else [trial.seconds]
    # Noise only ever adds time, so a result that could be noise is measured again and the best counts.
    while not times or (len(times) < _TIMINGS and full < min(times) < 2 * slowest):
        outcomes = run_cases(library, [case.line for case in cases], deadline)
        if any(case.failure(outcome) for case, outcome in zip(cases, outcomes, strict=True)):
            return 0.0
        times.append(sum(outcome.seconds for outcome in outcomes))
    return next(
        (worth for factor, worth in EFFICIENCY_STEPS if min(times) <= factor * yardstick.seconds), 0.0
    )
