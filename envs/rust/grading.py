"""Grade one submission: its tests, its lints and its speed."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from truegym.core.text import clip
from truegym.envs.rust.execution import Deadline, Outcome, run_cases
from truegym.envs.rust.memo import Memo
from truegym.envs.rust.models import TestResult
from truegym.envs.rust.problem import SHOWN_CHARACTERS, Case, Problem
from truegym.envs.rust.stubs import idle_programs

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
    submission, compiled, outcomes = problem.run(code)
    if compiled.library is None:
        unrun = [
            TestResult(name=case.name, passed=False, ran=False, error="not run") for case in problem.cases
        ]
        return Grade(submission.code, False, compiled.output, tuple(unrun))
    lines = submission.code.count("\n") + 1
    results = tuple(_result(*pair, lines) for pair in zip(problem.cases, outcomes, strict=True))
    success = all(result.passed for result in results)
    seconds = sum(outcome.seconds for outcome in outcomes)
    lints = max(0, len(compiled.warnings) - problem.forgiven_lints)
    return Grade(
        submission.code,
        compiled=True,
        output=compiled.output,
        results=results,
        progress=1.0 if success else _progress(problem, [result.passed for result in results]),
        elegance=max(0.0, 1 - LINT_COST * lints),
        efficiency=_efficiency(problem, compiled.library, seconds) if success else 0.0,
        rustc_warnings=sum(not warning.code.startswith("clippy::") for warning in compiled.warnings),
        seconds=seconds,
    )


def _result(case: Case, outcome: Outcome, own_lines: int) -> TestResult:
    error = case.failure(outcome)
    place = f" at line {outcome.panic_line}" if 0 < outcome.panic_line <= own_lines else ""
    if error and case.example:
        printed = outcome.printed.strip() if outcome.ran else ""
        error = error.replace("it panicked", f"it panicked{place}", 1)
        error += f"\nIt printed: {clip(printed, SHOWN_CHARACTERS)}" if printed else ""
    elif error and not outcome.ran:
        error = outcome.message
    elif error:
        # Nothing that the code wrote is shown: a panic's message could carry the hidden input.
        error = f"panicked{place}" if outcome.ending == "panicked" and place else "wrong answer"
    return TestResult(name=case.name, passed=error is None, ran=outcome.ran, error=error)


def _counted(problem: Problem) -> list[bool]:
    """Which cases count for progress. Shown answers can be copied, so only hidden ones do."""
    return [not case.example for case in problem.cases]


def _progress(problem: Problem, passed: list[bool]) -> float:
    """The share of the hidden cases passed, beyond what takes no work."""
    counted = _counted(problem)
    count = sum(map(min, passed, counted))
    constants = Counter(case.constant for case in problem.cases if not case.example)
    free = max((times for value, times in constants.items() if value is not None), default=0)
    if count > free:
        free = max(free, _passed_idly(problem))
    return (count - free) / (sum(counted) - free) if count > free else 0.0


@lru_cache(maxsize=1024)
def _passed_idly(problem: Problem) -> int:
    def passed(program: str) -> int:
        outcomes = zip(problem.cases, problem.run(program)[2], strict=False)
        return sum(not case.example and case.failure(outcome) is None for case, outcome in outcomes)

    return max(map(passed, idle_programs(problem.header)))


def _efficiency(problem: Problem, library: bytes, seconds_on_tests: float) -> float:
    yardstick = problem.yardstick()
    if yardstick is None:
        return 1.0
    full, slowest = (yardstick.seconds * EFFICIENCY_STEPS[end][0] for end in (0, -1))
    cases = [yardstick.large] if yardstick.large else problem.cases
    # Reading a large input and printing its answer take time too, which the clock leaves out.
    deadline = Deadline(2 * slowest + 0.25, 60) if yardstick.large else problem.deadline
    times = [] if yardstick.large else [seconds_on_tests]
    # Noise only ever adds time, so a result that could be noise is measured again and the best counts.
    while not times or (len(times) < _TIMINGS and full < min(times) < 2 * slowest):
        outcomes = run_cases(library, [case.line for case in cases], deadline)
        if any(case.failure(outcome) for case, outcome in zip(cases, outcomes, strict=True)):
            return 0.0
        times.append(sum(outcome.seconds for outcome in outcomes))
    return next(
        (worth for factor, worth in EFFICIENCY_STEPS if min(times) <= factor * yardstick.seconds), 0.0
    )
