"""Build a problem from a user's task. Each test gets the strictest check that a right answer passes."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from truegym.core.errors import BadInput
from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.core.tasks.files import TaskObject
from truegym.envs.rust.build.compiler import HARNESS, hash_arguments
from truegym.envs.rust.build.execution import Timeout
from truegym.envs.rust.grading import name_pinning, stubs
from truegym.envs.rust.grading.problem import MIN_BASELINE_S, Problem, TimeBaseline, Trial
from truegym.envs.rust.grading.submission import assemble, complete_header, is_only_signatures
from truegym.envs.rust.tasks.own.assertions import Assertion, Mode
from truegym.envs.rust.tasks.own.schema import MAX_CHARACTERS, MAX_TESTS, Comparison, OwnTask, parse_task
from truegym.envs.rust.tasks.own.suite import AssertionCase, build_suite
from truegym.envs.rust_common.syntax.literals import is_standard
from truegym.envs.rust_common.syntax.tokens import Tokens, Unbalanced, list_words, parse, to_texts, try_parse

TIMEOUT = Timeout(cpu_seconds=5, wall_seconds=30)
SOLUTION_TIMEOUT = Timeout(cpu_seconds=30, wall_seconds=180)
# If the task's solution is slow, a test's timeout grows to about this many times what the solution needs.
_TIMEOUT_MARGIN = 4
_MAX_CALIBRATIONS = 4
_COMMON_CRATES = re.compile("rand|regex|md5|itertools|serde|serde_json|num|chrono|time|tokio")


@dataclass(frozen=True, slots=True)
class _Strictness:
    strictest: Mode = Mode.SPLIT
    # Weaker modes for single assertions, by number.
    caps: Mapping[int, Mode] = field(default_factory=dict)
    pins_return_types: bool = True


def build_problem(given: TaskObject) -> Problem:
    task = parse_task(given)
    strictness = _to_strictness(task, task.comparison or _guess_comparison(task))
    problem, strictness = (_calibrate if task.solution else _fit_to_header)(task, strictness)
    if caps := {a.number: Mode.GUARDED for a in _get_assertions(problem).values() if a.may_decide_type}:
        weaker = replace(strictness, caps={**strictness.caps, **caps})
        # As JSON, a task with many tests takes far less memory.
        serialized = json.dumps(given)
        problem = replace(problem, fallback=lambda: _build_fallback(serialized, weaker))
    if not problem.header.strip():
        return problem
    starter = problem.run(complete_header(problem.header))
    errors = starter.compiled.output if _is_broken(task, starter) else ""
    return replace(problem, starts_solved=not any(starter.failures), starter_errors=errors)


def _is_broken(task: OwnTask, starter: Trial) -> bool:
    """Signatures with no code yet often don't compile with the tests, which is no news to the model."""
    if starter.compiled.library is not None:
        return False
    is_declared = not isinstance(task.tests, str) and not all(test.should_compile for test in task.tests)
    return is_declared or not is_only_signatures(task.header_section or "")


@cache_by_bytes(16 * MIB, key=hash_arguments)
def _build_fallback(serialized: str, strictness: _Strictness) -> Problem:
    return _build(parse_task(json.loads(serialized)), strictness)


def _guess_comparison(task: OwnTask) -> Comparison:
    """The default for a version-1 task that states no `comparison`. Stored tasks' scores depend on it."""
    if task.solution:
        return "strict"
    code = f"{_join_context(task)}\n{_write_test_file(task)}"
    if re.search(r"\bPartialEq\s*<", code + task.description):
        return "plain"
    is_custom = re.search(r"\b(PartialEq|Debug)\s+for\b", code) or "PartialEq" in task.description
    return "custom_types" if is_custom else "strict"


def _to_strictness(task: OwnTask, comparison: Comparison) -> _Strictness:
    if comparison != "custom_types":
        return _Strictness(Mode.PLAIN if comparison == "plain" else Mode.SPLIT)
    found = _get_assertions(_build(task, _Strictness())).values()
    custom = [a.number for a in found if not (a.expected and is_standard(a.expected))]
    return _Strictness(caps=dict.fromkeys(custom, Mode.PLAIN))


def _get_assertions(problem: Problem) -> Mapping[int, Assertion]:
    assert isinstance(problem.cases[0], AssertionCase)
    return problem.cases[0].assertions


def _fit_to_header(task: OwnTask, strictness: _Strictness) -> tuple[Problem, _Strictness]:
    """If the tests don't compile with the header, fixing it is the task, so no return type is pinned."""
    plain = _build(task, _Strictness(Mode.PLAIN))
    if plain.checks.return_types and not plain.compile(stubs.stub_with_panic(plain.header)).compiled.library:
        strictness = replace(strictness, pins_return_types=False)
    return _build(task, strictness), strictness


def _calibrate(task: OwnTask, strictness: _Strictness) -> tuple[Problem, _Strictness]:
    """Weaken the checks until the task's solution passes them."""
    weakest = _Strictness(Mode.PLAIN, pins_return_types=False)
    for attempts_left in range(_MAX_CALIBRATIONS, -1, -1):
        problem = _build(task, strictness)
        trial = replace(problem, timeout=SOLUTION_TIMEOUT).run(task.solution or "")
        if not any(trial.failures):
            return _apply_measurements(problem, trial), strictness
        hangs = any(outcome.ending in ("cpu", "wall", "total") for outcome in trial.outcomes)
        if hangs or (strictness.strictest == Mode.PLAIN and not strictness.pins_return_types):
            break
        strictness = _weaken(strictness, problem, trial) if attempts_left > 1 else weakest
    per_case = zip(trial.cases, trial.failures, strict=True)
    errors = (f"{case.name}: {error}" for case, error in per_case if error)
    cause = next(errors) if trial.outcomes else trial.compiled.output
    raise BadInput(f"solution: it doesn't pass the task's own tests: {cause}")


def _apply_measurements(problem: Problem, solved: Trial) -> Problem:
    """Take the timeout, the time baseline and the forgiven lints from a run of the task's solution."""
    baseline = problem.time_baseline() or TimeBaseline(max(solved.seconds, MIN_BASELINE_S))
    slowest = max(*(outcome.seconds for outcome in solved.outcomes), solved.seconds / _TIMEOUT_MARGIN)
    factor = max(1, round(_TIMEOUT_MARGIN * slowest / TIMEOUT.cpu_seconds))
    timeout, lints = Timeout(*(factor * seconds for seconds in TIMEOUT)), len(solved.compiled.warnings)
    return replace(problem, timeout=timeout, time_baseline=lambda: baseline, forgiven_lints=lints)


def _weaken(strictness: _Strictness, problem: Problem, trial: Trial) -> _Strictness:
    """Go one step weaker on each check that the solution fails or doesn't compile with."""
    lines = problem.checks.source.split("\n")
    error_lines = [error.line for error in trial.compiled.errors if error.line > 0]
    if len(lines) + 1 in error_lines:
        return replace(strictness, pins_return_types=False)
    assertions, blamed = _get_assertions(problem), set[int]()
    for case, outcome in zip(trial.cases, trial.outcomes, strict=False):
        assert isinstance(case, AssertionCase)
        blamed.update(number for number, _ in case.find_failed_assertions(outcome) if number in assertions)
    starts = [(at, re.match(rf"::{HARNESS}::\w+!?\((\d+),", line)) for at, line in enumerate(lines, 1)]
    if numbers := [(at, int(found[1])) for at, found in starts if found]:
        # A type that can't be inferred is reported at its `let`, which comes before the assertion.
        blamed.update(next((n for at, n in numbers if at >= line), numbers[-1][1]) for line in error_lines)
    if not blamed:
        return _Strictness(Mode.PLAIN, pins_return_types=strictness.strictest != Mode.PLAIN)
    weaker = {number: Mode(max(0, assertions[number].mode - 1)) for number in blamed}
    return replace(strictness, caps={**strictness.caps, **weaker})


def _write_test_file(task: OwnTask) -> str:
    if isinstance(task.tests, str):
        # MultiPL-E's tests begin by closing the function that the model was to write.
        source = re.sub(r"\A\s*\}", "", task.tests)
        _parse_field(source, "tests")
        return source
    source = ""
    for index, test in enumerate(task.tests):
        ended = to_texts(_parse_field(test.test_assertion, f"tests.{index}.test_assertion")[-1:]) == [";"]
        source += f"#[test] fn t{index}() {{\n{test.test_assertion}\n{';' * (not ended)} }}\n"
    if len(source) > 2 * MAX_CHARACTERS:
        raise BadInput(f"tests: together they are longer than {2 * MAX_CHARACTERS:,} characters")
    return source


def _parse_field(source: str, name: str) -> Tokens:
    try:
        return parse(source)
    except Unbalanced as error:
        raise BadInput(f"task: {name}: {error}") from None


def _join_context(task: OwnTask) -> str:
    """Join the header and the solution, where they parse. Starter code may be broken on purpose."""
    header = task.header_section or ""
    sources = complete_header(header), assemble(task.solution or "", header).code
    return "\n".join(source for source in sources if try_parse(source) is not None)


def _build(task: OwnTask, strictness: _Strictness) -> Problem:
    test_file, context, header = _write_test_file(task), _join_context(task), task.header_section or ""
    checks, cases = build_suite(test_file, context, strictness.strictest, strictness.caps)
    if crate := next(filter(_COMMON_CRATES.fullmatch, checks.crate_names), None):
        raise BadInput(f"tests: they use the crate `{crate}`, and only the standard library is available")
    if len(cases) > MAX_TESTS:
        raise BadInput(f"tests: there are {len(cases):,}; the limit is {MAX_TESTS:,}")
    tests, baseline_ms = parse(test_file), task.performance_baseline_ms
    if not isinstance(task.tests, str):
        cases = [
            replace(case, name=test.name or f"test {number}", example=test.example)
            for number, (case, test) in enumerate(zip(cases, task.tests, strict=True), 1)
        ]
    pins = name_pinning.pin_return_types(context, header, tests) if strictness.pins_return_types else ""
    checks = replace(checks, edition=str(task.edition), allow_unsafe=task.allow_unsafe)
    return Problem(
        description=_write_description(task),
        header=header,
        checks=replace(checks, debug_assertions=True, return_types=pins),
        test_names=frozenset(list_words(parse(checks.source + pins))),
        cases=tuple(sorted(cases, key=lambda case: not case.example)),
        timeout=TIMEOUT,
        solution=task.solution,
        time_baseline=lambda: TimeBaseline(baseline_ms / 1000) if baseline_ms else None,
        baseline_ms=baseline_ms,
        standard_methods=_find_standard_methods(task, tests, parse(context)),
    )


def _write_description(task: OwnTask) -> str:
    listed = [] if isinstance(task.tests, str) else task.tests
    examples = "\n".join(test.test_assertion.strip() for test in listed if test.example)
    parts = [
        task.title and f"# {task.title}",
        task.description.strip(),
        examples and f"Examples:\n\n```rust\n{examples}\n```",
        "`unsafe` is allowed." * task.allow_unsafe,
        "The edition is 2024." * (str(task.edition) == "2024"),
    ]
    return "\n\n".join(filter(None, parts))


def _find_standard_methods(task: OwnTask, tests: Tokens, context: Tokens) -> frozenset[str]:
    """Without a solution, a method that the description names may be one that the task defines."""
    own = name_pinning.find_function_names(context) | name_pinning.find_trait_methods(context)
    own.update(() if task.solution else re.findall(r"\w+", task.description))
    return frozenset(name_pinning.find_called_methods(tests) - own)
