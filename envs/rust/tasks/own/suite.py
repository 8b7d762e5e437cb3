"""Turn a file of `#[test]` functions into checks that the harness can run, and the cases that judge them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from truegym.core.errors import BadInput
from truegym.envs.rust.build.compiler import HARNESS, Checks
from truegym.envs.rust.build.execution import Outcome
from truegym.envs.rust.grading.name_pinning import pin_standard_names, qualify_macros
from truegym.envs.rust.grading.problem import Case, describe_ending
from truegym.envs.rust.tasks.own.assertions import Assertion, Mode, rewrite
from truegym.envs.rust_common.syntax.literals import parse_literal
from truegym.envs.rust_common.syntax.outline import (
    Item,
    find_declared,
    find_functions,
    find_imports,
    parse_items,
)
from truegym.envs.rust_common.syntax.tokens import (
    Edit,
    Tokens,
    apply_edits,
    list_words,
    parse,
    to_texts,
    walk,
    walk_runs,
)

# The panic messages of `todo!()` and `unimplemented!()`.
_UNWRITTEN = ("not yet implemented", "not implemented")
_KNOWN_ROOT = re.compile(r"std|core|alloc|crate|self|super|str|char|bool|clippy|rustfmt|[iuf](\d+|size)")
_KEYWORDS = {"use", "in", "as", "let", "mut", "return", "impl", "dyn", "for", "if", "else", "match"}


@dataclass(frozen=True, slots=True)
class AssertionCase(Case):
    """One `#[test]` function."""

    # Every assertion in the file, by number, because a test may reach those in helper functions.
    assertions: Mapping[int, Assertion]
    own: tuple[Assertion, ...]
    # The numbers of the assertions that the test must reach before it returns.
    required: tuple[int, ...]
    # The text that its panic must contain, or None if it must not panic.
    should_panic: str | None

    def find_failed_assertions(self, outcome: Outcome) -> Iterator[tuple[int, str]]:
        for report in outcome.reports:
            if report.kind == "same_type" and self._has_inequality_test():
                continue
            assertion = self.assertions.get(report.assertion)
            if failure := assertion.explain_failure(report) if assertion else "it reported a stray value":
                yield report.assertion, failure

    def _has_inequality_test(self) -> bool:
        """Such a test catches an `eq` that is always true, so an `eq` that ignores order can be trusted."""
        return any(a.relation == "!=" and a.mode != Mode.SPLIT for a in self.assertions.values())

    def explain_failure(self, outcome: Outcome) -> str | None:
        for _, failure in self.find_failed_assertions(outcome):
            return failure
        if self.should_panic is not None and outcome.ran:
            if outcome.ending == "returned":
                return "it should have panicked"
            if not self.should_panic and outcome.message.startswith(_UNWRITTEN):
                return describe_ending(outcome)
            if self.should_panic in outcome.message:
                return None
            return f"its panic should mention {self.should_panic!r}, but {describe_ending(outcome)}"
        reached = {report.assertion for report in outcome.reports}
        passed = outcome.ending == "returned" and reached.issuperset(self.required)
        return None if passed else describe_ending(outcome)


@dataclass
class _Survey:
    """The tests and helpers found in a file, and the edits that make its tests callable."""

    prelude: str
    tests: list[tuple[str, Item]] = field(default_factory=list)
    helpers: list[Item] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)

    def visit(self, found: list[Item], path: str, main_is_test: bool) -> None:
        for item in found:
            condition = item.find_attribute("cfg")
            names = list_words(condition.inside[1:]) if condition else []
            # Cargo's features are off, as in a plain `cargo test`.
            if item.kind == "crate" or names[:1] == ["feature"] or names == ["not", "test"]:
                self.edits.append((item.start, item.end, ""))
            elif item.kind == "mod" and item.body:
                self._expose(item)
                self.edits.append((item.body.end - 1, item.body.end - 1, self.prelude))
                self.visit(item.members, f"{path}{item.name}::", False)
            elif item.body and (item.find_attribute("test") or (main_is_test and item.name == "main")):
                self._expose(item)
                self.tests.append((path + item.name, item))
            else:
                self.helpers += find_functions([item])
                if condition and names == ["test"]:
                    self.edits.append((condition.start, condition.end, "[cfg(all())]"))

    def _expose(self, item: Item) -> None:
        self.edits.append((item.start, item.tokens[0].start, "" if item.is_public else "pub "))


def build_suite(
    source: str, context: str, strictest: Mode, caps: Mapping[int, Mode]
) -> tuple[Checks, list[AssertionCase]]:
    """`context` is the task's other code. It tells the task's own modules and names from other crates'."""
    tokens = parse(source)
    _refuse_generated_tests(tokens)
    others = parse(context)
    known = find_declared(tokens) | find_declared(others) | {name for name, _ in find_imports(others)}
    mentioned = set(list_words(tokens))
    survey = _Survey(f"\n{pin_standard_names(tokens, others)}\n")
    survey.visit(parse_items(tokens), "", main_is_test=not re.search(r"#\s*\[\s*test\s*\]", source))
    if not survey.tests:
        raise BadInput("tests: there is no #[test] function")
    qualified = sorted(qualify_macros(tokens, known))
    # A split assertion never panics, so none is split where the test may be expecting a panic.
    catches = "catch_unwind" in mentioned
    any_expects = catches or "should_panic" in mentioned
    by_function: dict[int, list[Assertion]] = {}
    edits = [*survey.edits, *qualified]
    helpers = {item.start for item in survey.helpers}
    for item in [*survey.helpers, *(item for _, item in survey.tests)]:
        assert item.body
        expects_panic = any_expects if item.start in helpers else bool(item.find_attribute("should_panic"))
        expects_panic = expects_panic or (catches and "catch_unwind" in list_words(item.tokens))
        mode = min(strictest, Mode.GUARDED) if expects_panic else strictest
        by_function[item.start], rewritten = rewrite(source, item.body.inside, mode, caps, qualified)
        edits += rewritten
    assertions = {assertion.number: assertion for found in by_function.values() for assertion in found}
    cases = [
        _build_case(path, index, item, by_function[item.start], assertions)
        for index, (path, item) in enumerate(survey.tests)
    ]
    # The file's own inner attributes and inner doc comments have to stay first in their module.
    tests = f"pub mod file {{ {apply_edits(source, edits)}\nuse crate::*; {survey.prelude} }}"
    return Checks(f"{tests}\n{_write_dispatch(survey)}", crate_names=_find_crate_names(tokens, known)), cases


def _build_case(
    path: str, index: int, test: Item, own: list[Assertion], assertions: Mapping[int, Assertion]
) -> AssertionCase:
    assert test.body
    words = set(list_words(test.tokens))
    # A test that may return early need not reach any assertion.
    statements = {item.start for item in parse_items(test.body.inside) if "return" not in words}
    required = tuple(a.number for a in own if a.mode == Mode.SPLIT and a.number in statements)
    should_panic = None
    if attribute := test.find_attribute("should_panic"):
        strings = [token for level in walk(attribute.inside) for token in level if token.kind == "string"]
        message = parse_literal(strings[:1])
        should_panic = message.content if message else ""
    values = {a.expected if a.relation == "==" or a.tolerance else None for a in own}
    constant = values.pop() if len(values) == 1 and should_panic is None else None
    name = re.sub(r"^tests?::", "", path)
    return AssertionCase(name, False, str(index), constant, assertions, tuple(own), required, should_panic)


def _write_dispatch(survey: _Survey) -> str:
    arms = "".join(
        f"{index} => ::{HARNESS}::Returned::check(file::{path}()),\n"
        if "->" in to_texts(item.tokens)
        else f"{index} => file::{path}(),\n"
        for index, (path, item) in enumerate(survey.tests)
    )
    number = f"<u64 as ::{HARNESS}::Argument>::read(line)"
    return f"fn case(line: &mut ::{HARNESS}::Input) {{ match {number} {{\n{arms}_ => {{}} }} }}"


def _refuse_generated_tests(tokens: Tokens) -> None:
    for *before, body in walk_runs(tokens, 3):
        if body.inside and "!" in to_texts(before):
            inner = (token for level in walk(body.inside) for token in level if token.text == "[")
            if any(to_texts(group.inside) == ["test"] for group in inner):
                raise BadInput("tests: a macro makes #[test] functions, which can't be read; write them out")


def _find_crate_names(tokens: Tokens, known: set[str]) -> tuple[str, ...]:
    """Find the crates that the tests name. In a Cargo project, tests import the solution as a crate."""
    known = known | {name for name, _ in find_imports(tokens)} | _KEYWORDS
    roots, used = set(), set()
    for before, name, after, second in walk_runs(tokens, 4):
        if name.kind == "word" and name.text[0].islower() and not _KNOWN_ROOT.fullmatch(name.text):
            if before.text == "use":
                used.add(name.text)
            elif after.text == "::" and second.text != "<" and before.text not in ("::", ".", "$"):
                roots.add(name.text)
    # `use raindrops::raindrops` imports a name that is also the crate's.
    aliases = {name.text for keyword, name in walk_runs(tokens, 2) if keyword.text == "as"}
    return tuple(sorted((roots - known) | (used - aliases - find_declared(tokens))))
