"""Grade one submission: its tests, its requirements, its lints and its speed."""

import weakref
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.core.text import clip
from truegym.envs.rust.build.compiler import hash_arguments
from truegym.envs.rust.build.execution import Outcome, Timeout, run_cases
from truegym.envs.rust.grading import classic, stubs
from truegym.envs.rust.grading.problem import MAX_SHOWN_CHARACTERS, Case, Problem, Trial
from truegym.envs.rust.grading.requirements import run_probes
from truegym.envs.rust.grading.submission import assemble, extract_code
from truegym.envs.rust.models import RewardBreakdown, TestResult

COST_PER_LINT = 0.1
# Each step is a multiple of the time baseline, and the efficiency that code within it earns. The steps
# are wide, so that timing noise doesn't change an honest score.
EFFICIENCY_STEPS = ((4, 1.0), (8, 2 / 3), (16, 1 / 3))
# Code that ignores a requirement keeps this share of its progress.
SHARE_WITHOUT_REQUIREMENT = 0.5
# Quadratic code on thousands of values ends well within this, and only loses its efficiency.
LARGE_TIMEOUT = Timeout(cpu_seconds=5, wall_seconds=60)
_MAX_TIMINGS = 3
_TOO_COSTLY = ("cpu", "wall", "total", "memory", "stack")


@dataclass(frozen=True, slots=True)
class Grade:
    output: str
    results: tuple[TestResult, ...]
    # The parts of the reward under the default rubric, and under the classic one.
    parts: RewardBreakdown
    classic_parts: RewardBreakdown
    progress: float = 0.0

    @property
    def success(self) -> bool:
        return all(result.passed for result in self.results)

    @property
    def quality(self) -> float:
        return (self.parts.elegance + self.parts.efficiency) / 2


def _make_cache_key(problem: Problem, code: str) -> tuple[object, bytes]:
    """The reference is weak, so that a problem is freed when it leaves the cache of tasks."""
    return weakref.ref(problem), hash_arguments(code)


# Cached because the rollouts of a group often send the same code.
@cache_by_bytes(32 * MIB, key=_make_cache_key)
def grade(problem: Problem, code: str) -> Grade:
    trial = problem.run(code)
    compiled = trial.compiled
    if compiled.library is None:
        unrun = (TestResult(name=case.name, passed=False, ran=False, error="not run") for case in trial.cases)
        return Grade(compiled.output, tuple(unrun), RewardBreakdown(), RewardBreakdown())
    lines = trial.submission.code.count("\n") + 1
    per_case = zip(trial.cases, trial.outcomes, trial.failures, strict=True)
    results = [_to_result(*each, lines) for each in per_case]
    if any(trial.failures):
        progress, efficiency = _measure_progress(problem, trial), 0.0
    else:
        large, efficiency = _measure_efficiency(problem, trial, compiled.library)
        results += [large] if large else []
        progress = _credit_large_input(large, trial.hidden_passed)
    if progress > 0:
        results += (probed := run_probes(compiled.library, problem.requirements, trial.probe_errors))
        if not all(result.passed for result in probed):
            progress, efficiency = progress * SHARE_WITHOUT_REQUIREMENT, 0.0
    parts = RewardBreakdown(
        compilation=1.0,
        correctness=fmean(result.passed for result in results),
        coverage=fmean(result.ran for result in results),
        elegance=max(0.0, 1 - COST_PER_LINT * max(0, len(compiled.warnings) - problem.forgiven_lints)),
        efficiency=efficiency,
    )
    classic_parts = classic.rescore(parts, extract_code(code), trial, problem.baseline_ms)
    return Grade(compiled.output, tuple(results), parts, classic_parts, progress)


def _to_result(case: Case, outcome: Outcome, error: str | None, own_lines: int) -> TestResult:
    own_panic = outcome.ending == "panicked" and 0 < outcome.panic_line <= own_lines
    if error and case.example:
        printed = outcome.printed.strip() if outcome.ran else ""
        if own_panic:
            error = error.replace("it panicked", f"it panicked at line {outcome.panic_line}", 1)
        error += f"\nIt printed: {clip(printed, MAX_SHOWN_CHARACTERS)}" if printed else ""
    elif error:
        # Show nothing that the code controls: a panic's message or line could encode the hidden input.
        error = outcome.message if not outcome.ran else "panicked" if own_panic else "wrong answer"
    return TestResult(name=case.name, passed=error is None, ran=outcome.ran, error=error)


def _measure_progress(problem: Problem, trial: Trial) -> float:
    """Return the share of hidden cases passed, not counting as many as code that does no work passes."""
    constants = [case.constant for case in problem.cases if not case.example]
    free = max((times for value, times in Counter(constants).items() if value is not None), default=0)
    passed = trial.hidden_passed
    if passed > free:
        # If the task has no signatures that compile with its tests, the submission's own are used.
        shapes = (problem.solution, problem.header, trial.submission.code)
        idle = (_count_idle_passes(problem, shape) for shape in shapes if shape)
        free = max(free, next((count for count in idle if count is not None), passed))
    return (passed - free) / (len(constants) - free) if passed > free else 0.0


@cache_by_bytes(MIB, key=_make_cache_key)
def _count_idle_passes(problem: Problem, shape: str) -> int | None:
    """Count the most hidden cases that the starter code or a stub passes. None if no stub compiles."""
    code = assemble(shape, problem.header, problem.test_names).code
    if problem.compile(stubs.stub_with_panic(code)).compiled.library is None:
        return None
    programs = stubs.list_idle_programs(problem.header, code)
    return max(problem.run(program).hidden_passed for program in programs)


def _credit_large_input(result: TestResult | None, hidden: int) -> float:
    """It counts as one more hidden case. Code that a limit stopped may be right, and gets half of that."""
    if result is None or result.passed:
        return 1.0
    return (hidden + (0.0 if result.ran else 0.5)) / (hidden + 1)


def _measure_efficiency(problem: Problem, trial: Trial, library: bytes) -> tuple[TestResult | None, float]:
    """Return the result on the large input, if there is one, and the efficiency."""
    baseline = problem.time_baseline()
    if baseline is None:
        return None, 1.0
    if baseline.large is None:
        return None, _rate_speed(library, trial.cases, problem.timeout, trial.seconds, baseline.seconds)
    (outcome,) = run_cases(library, [baseline.large.line], LARGE_TIMEOUT)
    if baseline.large.explain_failure(outcome) is None:
        efficiency = _rate_speed(library, [baseline.large], LARGE_TIMEOUT, outcome.seconds, baseline.seconds)
        return TestResult(name="large input", passed=True, ran=True), efficiency
    if outcome.ending in _TOO_COSTLY and not problem.stated_size:
        return None, 0.0
    error = outcome.message if not outcome.ran else "wrong answer" if outcome.answer else "panicked"
    error += f'. The problem says: "{problem.stated_size}"' if problem.stated_size else ""
    return TestResult(name="large input", passed=False, ran=outcome.ran, error=error), 0.0


def _rate_speed(
    library: bytes, cases: Sequence[Case], timeout: Timeout, seconds: float, baseline: float
) -> float:
    """`seconds` is what the cases took in their first run."""
    full, slowest = (baseline * EFFICIENCY_STEPS[end][0] for end in (0, -1))
    times = [seconds]
    # Noise only ever adds time, so a result that could be noise is measured again and the best counts.
    while len(times) < _MAX_TIMINGS and full < min(times) < 2 * slowest:
        outcomes = run_cases(library, [case.line for case in cases], timeout)
        if any(case.explain_failure(outcome) for case, outcome in zip(cases, outcomes, strict=True)):
            return 0.0
        times.append(sum(outcome.seconds for outcome in outcomes))
    return next((worth for factor, worth in EFFICIENCY_STEPS if min(times) <= factor * baseline), 0.0)
