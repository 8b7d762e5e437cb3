"""Make a problem of the user's task, reading its tests as strictly as a right answer can bear."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from truegym.core.errors import BadInput
from truegym.core.tasks.files import TaskObject
from truegym.envs.rust import shields, stubs, suite
from truegym.envs.rust.assertions import Assertion, Mode
from truegym.envs.rust.compiler import HARNESS, Checks
from truegym.envs.rust.execution import Deadline
from truegym.envs.rust.literals import is_standard
from truegym.envs.rust.memo import Memo
from truegym.envs.rust.own_form import MAX_CHARACTERS, MAX_TESTS, OwnTask, checked
from truegym.envs.rust.problem import Problem, Trial, Yardstick
from truegym.envs.rust.submission import assemble, closed
from truegym.envs.rust.suite import AssertionCase
from truegym.envs.rust.tasks import LEAST_SECONDS_ON_TESTS
from truegym.envs.rust.tokens import Tokens, Unbalanced, parse, texts, words

DEADLINE = Deadline(cpu_seconds=5, wall_seconds=30)
# A task's own solution may be slow. A test then has some times as long as the solution needs.
SOLUTION_DEADLINE = Deadline(cpu_seconds=30, wall_seconds=180)
_ROOM = 4
_CALIBRATIONS = 4
_COMMON_CRATES = {
    "rand",
    "regex",
    "md5",
    "itertools",
    "serde",
    "serde_json",
    "num",
    "chrono",
    "time",
    "tokio",
}
_PROBLEMS: Memo[Problem] = Memo(256)


@dataclass(frozen=True)
class _Reading:
    """How strictly the tests are read."""

    strongest: Mode = Mode.SPLIT
    # Weaker modes for single assertions, by number.
    caps: Mapping[int, Mode] = field(default_factory=dict)
    holds_return_types: bool = True


def problem(given: TaskObject) -> Problem:
    task = checked(given)
    make = _tried_on_its_solution if task.solution else _without_a_solution
    return _PROBLEMS.get(hashlib.blake2b(repr(task).encode()).digest(), lambda: make(task))


def starts_solved(problem: Problem) -> bool:
    return bool(problem.header.strip()) and not any(problem.run(closed(problem.header)).failures)


def _assertions(problem: Problem) -> Mapping[int, Assertion]:
    assert isinstance(problem.cases[0], AssertionCase)
    return problem.cases[0].assertions


def _without_a_solution(task: OwnTask) -> Problem:
    """With nothing to try, a type that compares or prints in its own way is taken at its word."""
    reading, code = _Reading(), f"{_context(task)}\n{_test_file(task)}"
    if re.search(r"\bPartialEq\s*<", code + task.description):
        reading = _Reading(Mode.PLAIN)
    elif re.search(r"\b(PartialEq|Debug)\s+for\b", code) or "PartialEq" in task.description:
        found = _assertions(_problem(task, reading)).items()
        caps = {number: Mode.PLAIN for number, a in found if not (a.expected and is_standard(a.expected))}
        reading = _Reading(caps=caps)
    # A signature that the tests as written don't compile against is itself the thing to mend.
    written = _problem(task, _Reading(Mode.PLAIN))
    if written.checks.return_types:
        fits = written.compile(stubs.panicking(written.header)).compiled.library is not None
        reading = replace(reading, holds_return_types=fits)
    return _with_fallback(task, reading)


def _tried_on_its_solution(task: OwnTask) -> Problem:
    reading = _Reading()
    for attempts_left in range(_CALIBRATIONS, -1, -1):
        found = replace(_problem(task, reading), deadline=SOLUTION_DEADLINE)
        trial = found.run(task.solution or "")
        if not any(trial.failures):
            return _measured(_with_fallback(task, reading), trial)
        hangs = any(outcome.ending in ("cpu", "wall", "total") for outcome in trial.outcomes)
        if (reading.strongest == Mode.PLAIN and not reading.holds_return_types) or hangs:
            break
        reading = _weakened(reading, found, trial) if attempts_left > 1 else _Reading(Mode.PLAIN, {}, False)
    failures = (
        f"{case.name}: {failure}"
        for case, failure in zip(trial.cases, trial.failures, strict=True)
        if failure
    )
    cause = next(failures) if trial.outcomes else trial.compiled.output
    raise BadInput(f"solution: it doesn't pass the task's own tests: {cause}")


def _measured(problem: Problem, solved: Trial) -> Problem:
    yardstick = problem.yardstick() or Yardstick(max(solved.seconds, LEAST_SECONDS_ON_TESTS))
    slowest = max(*(outcome.seconds for outcome in solved.outcomes), solved.seconds / _ROOM)
    factor = max(1, round(_ROOM * slowest / DEADLINE.cpu_seconds))
    return replace(
        problem,
        deadline=Deadline(*(factor * seconds for seconds in DEADLINE)),
        yardstick=lambda: yardstick,
        forgiven_lints=len(solved.compiled.warnings),
    )


def _weakened(reading: _Reading, problem: Problem, trial: Trial) -> _Reading:
    """A step down for whatever a right solution fails, or doesn't compile with."""
    lines = problem.checks.source.split("\n")
    faulty = [error.line for error in trial.compiled.errors if error.line > 0]
    if len(lines) + 1 in faulty:
        return replace(reading, holds_return_types=False)
    assertions, blamed = _assertions(problem), set[int]()
    for case, outcome in zip(trial.cases, trial.outcomes, strict=False):
        assert isinstance(case, AssertionCase)
        blamed.update(number for number, _ in case.failed_assertions(outcome) if number in assertions)
    starts = [(at, re.match(rf"::{HARNESS}::\w+!?\((\d+),", line)) for at, line in enumerate(lines, 1)]
    if numbers := [(at, int(found[1])) for at, found in starts if found]:
        # A type that can't be inferred is reported at its `let`, which comes before the assertion.
        blamed.update(next((n for at, n in numbers if at >= line), numbers[-1][1]) for line in faulty)
    if not blamed:
        return _Reading(Mode.PLAIN, {}, holds_return_types=reading.strongest != Mode.PLAIN)
    weaker = {number: Mode(max(0, assertions[number].mode - 1)) for number in blamed}
    return replace(reading, caps={**reading.caps, **weaker})


def _with_fallback(task: OwnTask, reading: _Reading) -> Problem:
    found = _problem(task, reading)
    caps = {number: Mode.GUARDED for number, a in _assertions(found).items() if a.may_name_the_type}
    in_place = replace(reading, caps={**reading.caps, **caps})
    return replace(found, in_place=cache(lambda: _problem(task, in_place))) if caps else found


def _test_file(task: OwnTask) -> str:
    if isinstance(task.tests, str):
        # MultiPL-E's tests begin by closing the function that the model was to write.
        source = re.sub(r"\A\s*\}", "", task.tests)
        _balanced(source, "tests")
        return source
    source = ""
    for index, test in enumerate(task.tests):
        ended = texts(_balanced(test.test_assertion, f"tests.{index}.test_assertion")[-1:]) == [";"]
        source += f"#[test] fn t{index}() {{\n{test.test_assertion}\n{';' * (not ended)} }}\n"
    if len(source) > 2 * MAX_CHARACTERS:
        raise BadInput(f"tests: together they are longer than {2 * MAX_CHARACTERS:,} characters")
    return source


def _balanced(source: str, place: str) -> Tokens:
    try:
        return parse(source)
    except Unbalanced as error:
        raise BadInput(f"task: {place}: {error}") from None


def _context(task: OwnTask) -> str:
    """The header and the solution, as far as they can be read: starter code may be broken on purpose."""
    header = task.header_section or ""
    readable = []
    for source in (closed(header), assemble(task.solution or "", header, frozenset()).code):
        try:
            parse(source)
        except Unbalanced:
            continue
        readable.append(source)
    return "\n".join(readable)


def _problem(task: OwnTask, reading: _Reading) -> Problem:
    written, context = _test_file(task), _context(task)
    tests = suite.build(written, context, reading.strongest, reading.caps)
    foreign = [name for name in tests.crate_names if name in _COMMON_CRATES]
    if foreign:
        raise BadInput(
            f"tests: they use the crate `{foreign[0]}`, and only the standard library is available"
        )
    if len(tests.cases) > MAX_TESTS:
        raise BadInput(f"tests: there are {len(tests.cases):,}; the limit is {MAX_TESTS:,}")
    cases, parts = list(tests.cases), [f"# {task.title}" if task.title else "", task.description.strip()]
    if not isinstance(task.tests, str):
        cases = [
            replace(case, name=test.name or f"test {number}", example=test.example)
            for number, (case, test) in enumerate(zip(cases, task.tests, strict=True), 1)
        ]
        if shown := "\n".join(test.test_assertion.strip() for test in task.tests if test.example):
            parts.append(f"Examples:\n\n```rust\n{shown}\n```")
    parts += [
        "`unsafe` is allowed." * task.allow_unsafe,
        "The edition is 2024." * (str(task.edition) == "2024"),
    ]
    header = task.header_section or ""
    checks = Checks(
        tests.source, str(task.edition), task.allow_unsafe, tests.crate_names, debug_assertions=True
    )
    if reading.holds_return_types:
        checks = replace(
            checks, return_types=shields.return_types(context, header, set(words(parse(written))))
        )
    baseline = task.performance_baseline_ms
    return Problem(
        description="\n\n".join(filter(None, parts)),
        header=header,
        checks=checks,
        cases=tuple(sorted(cases, key=lambda case: not case.example)),
        deadline=DEADLINE,
        solution=task.solution,
        yardstick=lambda: Yardstick(baseline / 1000) if baseline else None,
        baseline_ms=baseline,
        standard_methods=_standard_methods(task, parse(written), parse(context)),
    )


def _standard_methods(task: OwnTask, tests: Tokens, context: Tokens) -> frozenset[str]:
    """Without a solution, a method that the description names may be the task's own."""
    own = shields.function_names(context) | shields.trait_methods(context)
    own.update(() if task.solution else re.findall(r"\w+", task.description))
    return frozenset(shields.called_methods(tests) - own)
