"""The user's own problems, with assertions or a file of `#[test]` functions for tests."""

import hashlib
import re
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from truegym.core.errors import BadInput
from truegym.core.task_files import TaskObject
from truegym.core.validation import validated
from truegym.envs.rust import suite
from truegym.envs.rust.assertions import Mode
from truegym.envs.rust.compiler import HARNESS, Checks, Compiled
from truegym.envs.rust.execution import Deadline, Outcome
from truegym.envs.rust.memo import Memo
from truegym.envs.rust.outline import items, signature
from truegym.envs.rust.problem import Problem, Yardstick
from truegym.envs.rust.submission import assemble, closed
from truegym.envs.rust.suite import AssertionCase, Suite
from truegym.envs.rust.tasks import LEAST_SECONDS_ON_TESTS
from truegym.envs.rust.tokens import Unbalanced, parse, words

DEADLINE = Deadline(cpu_seconds=5, wall_seconds=30)
MAX_TESTS = 1000
MAX_CHARACTERS = 256 * 1024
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
_PLAIN_TYPE = re.compile(r"[iuf](\d+|size)|bool|char|String|Vec|Option")
_PROBLEMS: Memo[Problem] = Memo(256)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    @field_validator("*")
    @classmethod
    def _with_plain_line_ends(cls, value: Any) -> Any:
        return value.removeprefix("\ufeff").replace("\r\n", "\n") if isinstance(value, str) else value


class OwnTest(_Strict):
    name: str | None = Field(default=None, max_length=200)
    test_assertion: str = Field(pattern=r"\S", max_length=MAX_CHARACTERS)
    # Says only that the starter code doesn't compile against this test. A submission must pass it.
    should_compile: bool = True
    example: bool = False


class _Task(_Strict):
    id: str | int | None = None
    title: str | None = Field(default=None, max_length=500)
    description: str = Field(pattern=r"\S", max_length=MAX_CHARACTERS)
    header_section: str | None = Field(default=None, max_length=MAX_CHARACTERS)
    solution: str | None = Field(default=None, max_length=MAX_CHARACTERS)
    performance_baseline_ms: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    edition: Literal[2021, 2024, "2021", "2024"] = 2021
    allow_unsafe: bool = False


class _TaskWithList(_Task):
    tests: list[OwnTest] = Field(min_length=1, max_length=MAX_TESTS)


class _TaskWithFile(_Task):
    tests: str = Field(max_length=MAX_CHARACTERS)


OwnTask = _TaskWithList | _TaskWithFile


def checked(given: TaskObject, what: str = "task") -> OwnTask:
    """The task, if it has the right fields. Nothing is compiled."""
    if isinstance(given.get("tests"), str):
        return validated(_TaskWithFile, given, what)
    return validated(_TaskWithList, given, what)


def problem(given: TaskObject) -> Problem:
    task = checked(given)
    return _PROBLEMS.get(hashlib.blake2b(repr(task).encode()).digest(), lambda: _calibrated(task))


def starts_solved(problem: Problem) -> bool:
    return bool(problem.header.strip()) and _passes(problem, problem.run(closed(problem.header))[2])


def _passes(problem: Problem, outcomes: list[Outcome]) -> bool:
    return bool(outcomes) and not any(
        map(lambda case, outcome: case.failure(outcome), problem.cases, outcomes)
    )


def _calibrated(task: OwnTask) -> Problem:
    """The strongest reading of the tests that the task's own solution passes."""
    source, context = _test_file(task), _context(task)
    # Without a solution to try, a type with its own idea of equality has to be taken at its word.
    own_equality = re.search(r"\bimpl\b[^{]*\bPartialEq\b", context + source)
    strongest = Mode.PLAIN if own_equality and not task.solution else Mode.SPLIT
    caps: dict[int, Mode] = {}
    for attempt in range(_CALIBRATIONS + 1):
        tests = suite.build(source, context, strongest, caps)
        found = _problem(task, tests)
        if not task.solution:
            return found
        _, compiled, outcomes = found.run(task.solution)
        if _passes(found, outcomes):
            seconds = max(sum(outcome.seconds for outcome in outcomes), LEAST_SECONDS_ON_TESTS)
            yardstick = found.yardstick() or Yardstick(seconds)
            return replace(found, yardstick=lambda: yardstick, forgiven_lints=len(compiled.warnings))  # noqa: B023
        if strongest == Mode.PLAIN:
            break
        blamed = _blamed(found, compiled, outcomes)
        caps |= {number: Mode(max(0, tests.assertions[number].mode - 1)) for number in blamed}
        if not blamed or attempt == _CALIBRATIONS - 1:
            strongest = Mode.PLAIN
    failures = (
        f"{c.name}: {c.failure(o)}" for c, o in zip(found.cases, outcomes, strict=False) if c.failure(o)
    )
    raise BadInput(f"solution: it doesn't pass the task's own tests: {next(failures, compiled.output)}")


def _blamed(problem: Problem, compiled: Compiled, outcomes: list[Outcome]) -> set[int]:
    """The rewritten assertions that a right solution fails, or that don't compile with it."""
    blamed = set()
    for case, outcome in zip(problem.cases, outcomes, strict=False):
        assert isinstance(case, AssertionCase)
        blamed.update(number for number, _ in case.failed_assertions(outcome) if number in case.assertions)
    lines = problem.checks.source.split("\n")
    starts = [(at, re.match(rf"::{HARNESS}::\w+!?\((\d+),", line)) for at, line in enumerate(lines, 1)]
    numbers = [(at, int(found[1])) for at, found in starts if found]
    for line in compiled.faulty_lines:
        if line > 0 and numbers:
            # A type that can't be inferred is reported at its `let`, which comes before the assertion.
            blamed.add(next((number for at, number in numbers if at >= line), numbers[-1][1]))
    return blamed


def _test_file(task: OwnTask) -> str:
    if isinstance(task.tests, str):
        # MultiPL-E's tests begin by closing the function that the model was to write.
        source = re.sub(r"\A\s*\}", "", task.tests)
        _balanced(source, "tests")
        return source
    for index, test in enumerate(task.tests):
        _balanced(test.test_assertion, f"tests.{index}.test_assertion")
    source = "".join(
        f"#[test] fn t{n}() {{\n{test.test_assertion}\n; }}\n" for n, test in enumerate(task.tests)
    )
    if len(source) > 2 * MAX_CHARACTERS:
        raise BadInput(f"tests: together they are longer than {2 * MAX_CHARACTERS:,} characters")
    return source


def _balanced(source: str, place: str) -> None:
    try:
        parse(source)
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


def _problem(task: OwnTask, tests: Suite) -> Problem:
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
    source = tests.source + _pinned_return_types(task, tests)
    baseline = task.performance_baseline_ms
    return Problem(
        description="\n\n".join(filter(None, parts)),
        header=task.header_section or "",
        checks=Checks(source, str(task.edition), task.allow_unsafe, tests.crate_names, debug_assertions=True),
        cases=tuple(sorted(cases, key=lambda case: not case.example)),
        deadline=DEADLINE,
        solution=task.solution,
        yardstick=lambda: Yardstick(baseline / 1000) if baseline else None,
        baseline_ms=baseline,
    )


def _pinned_return_types(task: OwnTask, tests: Suite) -> str:
    """Holds functions to the header's plain return types, where a test computes with what they return.

    Otherwise a type with operators of its own could pass `(f(x) - 2.0).abs() < 1e-9` for any `x`.
    """
    if (
        not task.solution
        and not isinstance(task.tests, str)
        and not all(t.should_compile for t in task.tests)
    ):
        return ""
    context, called = _context(task), set(words(parse(tests.source)))
    signatures: dict[str, set[tuple[int, str]]] = {}
    for item in items(parse(context)):
        if item.kind == "fn" and item.body and item.name in called:
            found = signature(context, item)
            returns = "" if found.generic else "".join(found.returns.split())
            signatures.setdefault(item.name, set()).add((len(found.parameters), returns))
    pins = [
        f"let _: fn({', '.join('_' * arity)}) -> {returns} = super::{name};"
        for name, ((arity, returns), *others) in signatures.items()
        if returns and not others and re.search(rf"\bfn\s+{name}\b", task.header_section or "")
        if "&" not in returns and all(map(_PLAIN_TYPE.fullmatch, words(parse(returns))))
    ]
    return f"\nconst _: () = {{ {' '.join(pins)} }};" if pins else ""
