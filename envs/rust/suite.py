"""Turn a file of `#[test]` functions into checks that the harness can run, and the cases that judge them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from truegym.core.errors import BadInput
from truegym.envs.rust import shields
from truegym.envs.rust.assertions import Assertion, Mode, rewrite
from truegym.envs.rust.compiler import HARNESS
from truegym.envs.rust.execution import Outcome
from truegym.envs.rust.literals import literal
from truegym.envs.rust.outline import Item, declared, functions, imports, items
from truegym.envs.rust.problem import ending
from truegym.envs.rust.tokens import Edit, Tokens, edited, levels, parse, texts, words

_STANDARD_MACROS = frozenset(
    {"assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq", "debug_assert_ne", "matches"}
    | {"panic", "unreachable", "unimplemented", "todo", "vec", "concat", "stringify", "thread_local"}
    | {"format", "format_args", "print", "println", "eprint", "eprintln", "write", "writeln", "dbg"}
)
# What `todo!()` and `unimplemented!()` say.
_UNWRITTEN = ("not yet implemented", "not implemented")
_KNOWN_ROOT = re.compile(r"std|core|alloc|crate|self|super|str|char|bool|clippy|rustfmt|[iuf](\d+|size)")
_KEYWORDS = {"use", "in", "as", "let", "mut", "return", "impl", "dyn", "for", "if", "else", "match"}


@dataclass(frozen=True, slots=True)
class AssertionCase:
    """One `#[test]` function."""

    name: str
    example: bool
    line: str
    # Every assertion in the file, by number: a test may reach those of the helpers.
    assertions: Mapping[int, Assertion]
    own: tuple[Assertion, ...]
    # The assertions that it can't end without reaching.
    required: frozenset[int]
    # None, or the text that its panic must contain.
    should_panic: str | None

    @property
    def constant(self) -> object | None:
        values = {a.expected if a.relation == "==" or a.tolerance else None for a in self.own}
        return values.pop() if len(values) == 1 and self.should_panic is None else None

    def failed_assertions(self, outcome: Outcome) -> Iterator[tuple[int, str]]:
        for report in outcome.reports:
            if report.kind == "twins" and self._tests_inequality():
                continue
            assertion = self.assertions.get(report.assertion)
            if failure := assertion.failure(report) if assertion else "it reported a value out of turn":
                yield report.assertion, failure

    def _tests_inequality(self) -> bool:
        """If so, an `eq` that always agrees fails there, and one that ignores order can be believed."""
        return any(a.relation == "!=" and a.mode != Mode.SPLIT for a in self.assertions.values())

    def failure(self, outcome: Outcome) -> str | None:
        for _, failure in self.failed_assertions(outcome):
            return failure
        if self.should_panic is not None and outcome.ran:
            if outcome.ending == "returned":
                return "it should have panicked"
            if not self.should_panic and outcome.message.startswith(_UNWRITTEN):
                return ending(outcome)
            matches = self.should_panic in outcome.message
            return (
                None if matches else f"its panic should mention {self.should_panic!r}, but {ending(outcome)}"
            )
        reached = {report.assertion for report in outcome.reports}
        return None if outcome.ending == "returned" and self.required <= reached else ending(outcome)


@dataclass(frozen=True, slots=True)
class Suite:
    source: str
    cases: tuple[AssertionCase, ...]
    assertions: Mapping[int, Assertion]
    crate_names: tuple[str, ...]


@dataclass
class _Survey:
    """The tests and helpers found in a file, and the edits that make its tests callable."""

    prelude: str
    tests: list[tuple[str, Item]] = field(default_factory=list)
    helpers: list[Item] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)

    def visit(self, found: list[Item], path: str, main_is_the_test: bool) -> None:
        for item in found:
            condition = item.attribute("cfg")
            names = words(condition.inside[1:]) if condition else []
            # Cargo's features are off, as in a plain `cargo test`.
            if item.kind == "crate" or names[:1] == ["feature"] or names == ["not", "test"]:
                self.edits.append((item.start, item.end, ""))
            elif item.kind == "mod" and item.body:
                self._expose(item)
                self.edits.append((item.body.end - 1, item.body.end - 1, self.prelude))
                self.visit(item.members, f"{path}{item.name}::", False)
            elif item.body and (item.attribute("test") or (main_is_the_test and item.name == "main")):
                self._expose(item)
                self.tests.append((path + item.name, item))
            else:
                self.helpers += functions([item])
                if condition and names == ["test"]:
                    self.edits.append((condition.start, condition.end, "[cfg(all())]"))

    def _expose(self, item: Item) -> None:
        self.edits.append((item.start, item.tokens[0].start, "" if item.public else "pub "))


def build(source: str, context: str, strongest: Mode, caps: Mapping[int, Mode]) -> Suite:
    """`context` is the task's other code, which tells its own modules and names from foreign ones."""
    tokens = parse(source)
    _refuse_generated_tests(tokens)
    others = parse(context)
    known = declared(tokens) | declared(others) | {name for name, _ in imports(others)}
    mentioned = set(words(tokens))
    survey = _Survey(f"\n{shields.standard_names(tokens, others)}\n")
    survey.visit(items(tokens), "", main_is_the_test=not re.search(r"#\s*\[\s*test\s*\]", source))
    if not survey.tests:
        raise BadInput("tests: there is no #[test] function")
    qualified = sorted(_qualified_macros(tokens, known))
    # A split assertion doesn't panic, so none is split where a panic may be what the test waits for.
    catches = "catch_unwind" in mentioned
    awaited = catches or "should_panic" in mentioned
    by_function: dict[int, list[Assertion]] = {}
    edits = [*survey.edits, *qualified]
    helpers = {item.start for item in survey.helpers}
    for item in [*survey.helpers, *(item for _, item in survey.tests)]:
        assert item.body
        waits = awaited if item.start in helpers else bool(item.attribute("should_panic"))
        waits = waits or (catches and "catch_unwind" in words(item.tokens))
        mode = min(strongest, Mode.GUARDED) if waits else strongest
        by_function[item.start], rewritten = rewrite(source, item.body.inside, mode, caps, qualified)
        edits += rewritten
    assertions = {assertion.number: assertion for found in by_function.values() for assertion in found}
    cases = [
        _case(path, index, item, by_function[item.start], assertions)
        for index, (path, item) in enumerate(survey.tests)
    ]
    # The file's own inner attributes and inner doc comments have to stay first in their module.
    tests = f"pub mod file {{ {edited(source, edits)}\nuse crate::*; {survey.prelude} }}"
    return Suite(f"{tests}\n{_dispatch(survey)}", tuple(cases), assertions, _foreign_roots(tokens, known))


def _case(
    path: str, index: int, test: Item, own: list[Assertion], assertions: Mapping[int, Assertion]
) -> AssertionCase:
    assert test.body
    statements = set() if "return" in words(test.tokens) else {item.start for item in items(test.body.inside)}
    required = {a.number for a in own if a.mode == Mode.SPLIT and a.number in statements}
    should_panic = None
    if attribute := test.attribute("should_panic"):
        strings = [token for level in levels(attribute.inside) for token in level if token.kind == "string"]
        message = literal(strings[:1])
        should_panic = message.content if message else ""
    name = re.sub(r"^tests?::", "", path)
    return AssertionCase(name, False, str(index), assertions, tuple(own), frozenset(required), should_panic)


def _dispatch(survey: _Survey) -> str:
    arms = "".join(
        f"{index} => ::{HARNESS}::Returned::check(file::{path}()),\n"
        if "->" in texts(item.tokens)
        else f"{index} => file::{path}(),\n"
        for index, (path, item) in enumerate(survey.tests)
    )
    number = f"<u64 as ::{HARNESS}::Argument>::read(line)"
    return f"fn case(line: &mut ::{HARNESS}::Input) {{ match {number} {{\n{arms}_ => {{}} }} }}"


def _refuse_generated_tests(tokens: Tokens) -> None:
    for level in levels(tokens):
        for index, token in enumerate(level):
            if token.kind == "group" and "!" in texts(level[max(0, index - 2) : index]):
                inner = (t for inside in levels(token.inside) for t in inside if t.text == "[")
                if any(texts(group.inside) == ["test"] for group in inner):
                    raise BadInput("tests: a macro makes #[test] functions here; write them out")


def _qualified_macros(tokens: Tokens, known: set[str]) -> Iterator[Edit]:
    """Edits that name each standard macro by a path that the submission can't redefine."""
    for level in levels(tokens):
        for index, token in enumerate(level[:-2]):
            is_call = level[index + 1].text == "!" and level[index + 2].kind == "group"
            if (
                is_call
                and token.text in _STANDARD_MACROS - known
                and (not index or level[index - 1].text != "::")
            ):
                yield token.start, token.end, f" ::{HARNESS}::real::{token.text}"


def _foreign_roots(tokens: Tokens, known: set[str]) -> tuple[str, ...]:
    """The crates that the tests name. In a Cargo project that is the submission's own."""
    known = known | {name for name, _ in imports(tokens)} | _KEYWORDS
    roots, used = set(), set()
    for level in levels(tokens):
        spelt = ["", *texts(level), "", ""]
        for index, token in enumerate(level, 1):
            if token.kind == "word" and token.text[0].islower() and not _KNOWN_ROOT.fullmatch(token.text):
                if spelt[index - 1] == "use":
                    used.add(token.text)
                elif (
                    spelt[index + 1] == "::"
                    and spelt[index + 2] != "<"
                    and spelt[index - 1] not in ("::", ".", "$")
                ):
                    roots.add(token.text)
    # `use raindrops::raindrops` imports a name that is also the crate's.
    aliases = {b.text for level in levels(tokens) for a, b in pairwise(level) if a.text == "as"}
    return tuple(sorted((roots - known) | (used - aliases - declared(tokens))))
