"""Rewrite assertions so that the grader decides them, and the program holds no expected values."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from operator import eq, ge, gt, le, lt, ne

from truegym.core.text import clip
from truegym.envs.rust.build.compiler import HARNESS
from truegym.envs.rust.build.execution import Report
from truegym.envs.rust.grading.problem import MAX_SHOWN_CHARACTERS
from truegym.envs.rust_common.syntax.literals import Value, as_f32, is_standard, parse_debug, parse_literal
from truegym.envs.rust_common.syntax.tokens import (
    Edit,
    Token,
    Tokens,
    apply_edits,
    get_source,
    list_words,
    skip_generics,
    split,
    to_texts,
    walk,
)

_RELATIONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MACROS = {"assert": None, "assert_eq": "==", "assert_ne": "!="}
_CHAIN_SIGNS = {".", "::", "?"}
_EPSILONS = {"f32": 2.0**-23, "f64": 2.0**-52}


class Mode(IntEnum):
    """How an assertion is decided, from the weakest check to the strictest."""

    # By the standard macro.
    PLAIN = 0
    # By `==` in the program. The grader then checks that both sides print the same.
    GUARDED = 1
    # By the grader, from the value that the program reports.
    SPLIT = 2


@dataclass(frozen=True, slots=True)
class Assertion:
    # Its offset in the tests' source.
    number: int
    mode: Mode
    # The source of the expression that is tested.
    subject: str
    relation: str = "=="
    expected_text: str = ""
    expected: Value | None = None
    # If given, the assertion is `|subject - expected| RELATION tolerance`.
    tolerance: Value | None = None

    @property
    def may_decide_type(self) -> bool:
        """Whether the compiler might need the omitted expected value to infer the subject's type."""
        return self.relation == "==" and self.expected is not None and self.expected.kind != "bool"

    def explain_failure(self, report: Report) -> str | None:
        first, second = (clip(side, MAX_SHOWN_CHARACTERS) for side in (report.first, report.second))
        value = parse_debug(report.second)
        if report.kind != "value":
            alike = parse_debug(report.first) == value
            return None if alike else f"{self.subject} is {first}, which is not {second}"
        if self.expected and self._is_satisfied(value, self.expected, "f32" in report.first):
            return None
        wanted = self.expected_text if self.relation == "==" else f"{self.relation} {self.expected_text}"
        if self.tolerance:
            wanted = f"within {self.tolerance.content:g} of {self.expected_text}"
        return f"{self.subject} should be {wanted}, but is {second}"

    def _is_satisfied(self, actual: Value, expected: Value, single_precision: bool) -> bool:
        if single_precision:
            actual, expected = as_f32(actual), as_f32(expected)
        if self.tolerance:
            if actual.kind != expected.kind:
                return False
            sides = Value(actual.kind, abs(actual.content - expected.content)), self.tolerance
            actual, expected = map(as_f32, sides) if single_precision else sides
        if self.relation not in _MIRRORED:
            return bool(_RELATIONS[self.relation](actual, expected))
        if actual in (Value("text", "inf"), Value("text", "-inf")):
            actual = Value("float", float(actual.content))
        return actual.kind == expected.kind and _RELATIONS[self.relation](actual.content, expected.content)


@dataclass(frozen=True, slots=True)
class _Call:
    """One call of an assertion macro, as `left RELATION right`. A bare condition has no `right`."""

    start: int
    end: int
    left: Tokens
    relation: str
    right: Tokens
    # Whether both sides are known to implement `Debug`.
    printable: bool
    # For `(left - right).abs() RELATION tolerance`.
    tolerance: Value | None = None


def rewrite(
    source: str, body: Tokens, strictest: Mode, caps: Mapping[int, Mode], qualified: list[Edit]
) -> tuple[list[Assertion], list[Edit]]:
    """Return one function's assertions, none stricter than its cap, and the edits that rewrite them.

    `qualified` holds the sorted edits that qualify macro names in the whole file.
    """
    calls = list(_find_calls(body))
    named = _find_named_literals(body, calls)
    assertions, edits = [], []
    kept: set[str] = set()
    for call in calls:
        cap = min(strictest, caps.get(call.start, strictest))
        found = _split_assertion(source, call, named) if cap == Mode.SPLIT else None
        if found:
            assertion, subject = found
            text = f"::{HARNESS}::report_value({call.start}, &({_quote(source, subject, qualified)}))"
        else:
            kept.update(list_words([*call.left, *call.right]))
            guarded = cap >= Mode.GUARDED and call.relation == "==" and bool(call.right)
            assertion = Assertion(call.start, Mode(guarded), get_source(source, call.left), call.relation)
            sides = ", ".join(_quote(source, side, qualified) for side in (call.left, call.right))
            text = f"::{HARNESS}::compare!({call.start}, {sides})"
        assertions.append(assertion)
        if assertion.mode != Mode.PLAIN:
            edits.append((call.start, call.end, f"\n{text}"))
    edits += [(let[0].start, let[-1].end, "") for name, (let, _) in named.items() if name not in kept]
    return assertions, edits


def _quote(source: str, tokens: Tokens, edits: list[Edit]) -> str:
    """Return the source of `tokens`, with the edits that fall inside it."""
    if not tokens:
        return ""
    start, end = tokens[0].start, tokens[-1].end
    within = edits[bisect_left(edits, (start,)) : bisect_left(edits, (end,))]
    return apply_edits(source[start:end], [(a - start, b - start, text) for a, b, text in within])


def _find_calls(tokens: Tokens) -> Iterator[_Call]:
    """Yield the assertions in order, except those inside a macro's arguments or definition."""
    for index, token in enumerate(tokens):
        before = to_texts(tokens[max(0, index - 3) : index])
        if token.kind != "group" or before[:1] == ["macro_rules"]:
            continue
        if before[-1:] != ["!"] or index < 2 or tokens[index - 2].kind != "word":
            yield from _find_calls(token.inside)
        elif before[-2] in _MACROS and before[0] != "::" and (call := _parse_call(tokens[index - 2], token)):
            yield call


def _parse_call(macro: Token, group: Token) -> _Call | None:
    arguments = split(group.inside)
    if relation := _MACROS[macro.text]:
        sides = arguments[:2]
        return _Call(macro.start, group.end, sides[0], relation, sides[1], True) if sides[1:] else None
    if not arguments or not (condition := arguments[0]):
        return None
    signs = [(index, token.text) for index, token in skip_generics(condition) if token.kind == "sign"]
    relations = [(index, sign) for index, sign in signs if sign in (*_RELATIONS, "&&", "||", "|")]
    if len(relations) == 1 and relations[0][1] in _RELATIONS:
        index, relation = relations[0]
        call = _Call(macro.start, group.end, condition[:index], relation, condition[index + 1 :], False)
        return _as_distance(call) or call
    return _Call(macro.start, group.end, condition, "==", (), False)


def _as_distance(call: _Call) -> _Call | None:
    """Convert `(a - b).abs() < 1e-9` to a comparison of `a` with `b`."""
    match to_texts(call.right):
        case [*_, "f32" | "f64" as kind, "::", "EPSILON"] if len(call.right) <= 5 and _is_chain(call.right):
            tolerance: Value | None = Value("float", _EPSILONS[kind])
        case _:
            tolerance = parse_literal(call.right)
    if to_texts(call.left) != ["(", ".", "abs", "("] or call.relation not in ("<", "<="):
        return None
    difference = call.left[0].inside
    minus = next((index for index, token in enumerate(difference) if index and token.text == "-"), 0)
    left, right = difference[:minus], difference[minus + 1 :]
    plain = all(side and (_is_chain(side) or parse_literal(side)) for side in (left, right))
    if plain and tolerance and tolerance.kind in ("int", "float"):
        return replace(call, left=left, right=right, tolerance=tolerance)
    return None


def _is_chain(tokens: Tokens) -> bool:
    """Whether the expression has only calls, fields and paths, and no operator."""
    return all(token.kind != "sign" or token.text in _CHAIN_SIGNS for _, token in skip_generics(tokens))


def _get_variable(side: Tokens) -> str | None:
    """Return the variable's name if `side` is a variable or a reference to one."""
    match to_texts(side):
        case [name] | ["&", name] if side[-1].kind == "word":
            return name
    return None


def _find_named_literals(body: Tokens, calls: list[_Call]) -> dict[str, tuple[Tokens, Tokens]]:
    """Find the statement and the literal of each `let name = literal;` that only assertions use."""
    uses = Counter(list_words(body))
    sides = Counter(_get_variable(side) for call in calls for side in (call.left, call.right))
    found = {}
    for level in walk(body):
        start = None
        for index, token in enumerate(level):
            if token.text == "let":
                start = index
            elif token.text == ";" and start is not None:
                let, start = level[start : index + 1], None
                name, signs = let[1].text, to_texts(let)
                value = let[signs.index("=") + 1 : -1] if "=" in signs else ()
                if uses[name] - 1 == sides[name] > 0 and parse_literal(value):
                    found[name] = (let, value)
    # Where an assertion compares two literals, one of them has to stay in the program.
    staying = {_get_variable(call.left) for call in calls if _is_data(call.right, found)}
    staying |= {_get_variable(call.right) for call in calls if parse_literal(call.left)}
    return {name: let for name, let in found.items() if name not in staying}


def _is_data(side: Tokens, named: Mapping[str, object]) -> bool:
    return _get_variable(side) in named or parse_literal(side) is not None


def _split_assertion(
    source: str, call: _Call, named: Mapping[str, tuple[Tokens, Tokens]]
) -> tuple[Assertion, Tokens] | None:
    """Split an assertion, if possible, into an expression to report and a literal to keep outside."""
    if not call.right:
        negated = call.left[0].text == "!"
        subject = call.left[negated:]
        if not subject or not _is_chain(subject):
            return None
        truth, text = Value("bool", not negated), str(not negated).lower()
        return Assertion(call.start, Mode.SPLIT, get_source(source, subject), "==", text, truth), subject
    mirrored = call.relation if call.tolerance else _MIRRORED.get(call.relation, call.relation)
    readings = (call.left, call.relation, call.right), (call.right, mirrored, call.left)
    for subject, relation, other in readings:
        other = named[name][1] if (name := _get_variable(other) or "") in named else other
        value = parse_literal(other)
        if value is None or not subject or not (call.printable or is_standard(value)):
            continue
        if relation not in _MIRRORED or value.kind in ("int", "float"):
            texts = get_source(source, subject), relation, get_source(source, other)
            return Assertion(call.start, Mode.SPLIT, *texts, value, call.tolerance), subject
    return None
