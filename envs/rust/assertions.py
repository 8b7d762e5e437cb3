"""Rewrite assertions so that the grader decides them, with the expected values left out of the program."""

import operator
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum

from truegym.core.text import clip
from truegym.envs.rust.compiler import HARNESS
from truegym.envs.rust.execution import Report
from truegym.envs.rust.literals import Value, as_f32, is_standard, literal, printed
from truegym.envs.rust.problem import SHOWN_CHARACTERS
from truegym.envs.rust.tokens import (
    Edit,
    Token,
    Tokens,
    edited,
    levels,
    outside_generics,
    spelling,
    split,
    texts,
    words,
)

_RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MACROS = {"assert": None, "assert_eq": "==", "assert_ne": "!="}
_CHAIN_SIGNS = {".", "::", "?"}
_EPSILONS = {"f32": 2.0**-23, "f64": 2.0**-52}


class Mode(IntEnum):
    """How an assertion is decided, from the weakest way to the strongest."""

    # By the standard macro.
    PLAIN = 0
    # By `==` in place; the grader then checks that both sides print alike.
    GUARDED = 1
    # By the grader, from the value that the program reports.
    SPLIT = 2


@dataclass(frozen=True, slots=True)
class Assertion:
    # Where it starts in the tests' source.
    number: int
    mode: Mode
    # As written.
    subject: str
    relation: str = "=="
    expected_text: str = ""
    expected: Value | None = None
    # If given, it is the distance from `expected` that must stand in the relation, to this.
    tolerance: Value | None = None

    @property
    def may_name_the_type(self) -> bool:
        """Whether it is split, and its expected value may be what tells the compiler the subject's type."""
        return self.relation == "==" and self.expected is not None and self.expected.kind != "bool"

    def failure(self, report: Report) -> str | None:
        if report.kind != "value":
            left, right = (clip(side, SHOWN_CHARACTERS) for side in (report.first, report.second))
            alike = printed(report.first) == printed(report.second)
            return None if alike else f"{self.subject} is {left}, which is not {right}"
        if self.expected and self._holds(printed(report.second), self.expected, "f32" in report.first):
            return None
        wanted = self.expected_text if self.relation == "==" else f"{self.relation} {self.expected_text}"
        if self.tolerance:
            wanted = f"within {self.tolerance.content:g} of {self.expected_text}"
        return f"{self.subject} should be {wanted}, but is {clip(report.second, SHOWN_CHARACTERS)}"

    def _holds(self, actual: Value, expected: Value, single_precision: bool) -> bool:
        if single_precision:
            actual, expected = as_f32(actual), as_f32(expected)
        if self.tolerance:
            if actual.kind != expected.kind:
                return False
            sides = Value(actual.kind, abs(actual.content - expected.content)), self.tolerance
            actual, expected = map(as_f32, sides) if single_precision else sides
        if self.relation not in _MIRRORED:
            return bool(_RELATIONS[self.relation](actual, expected))
        if actual == Value("text", "inf") or actual == Value("text", "-inf"):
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
    source: str, body: Tokens, strongest: Mode, caps: Mapping[int, Mode], qualified: list[Edit]
) -> tuple[list[Assertion], list[Edit]]:
    """The assertions of one function, none stronger than its cap, and the edits that rewrite them.

    `qualified` holds the whole file's edits of macro names, sorted.
    """
    calls = list(_calls(body))
    named = _named_literals(body, calls)
    assertions, edits = [], []
    kept: set[str] = set()
    for call in calls:
        cap = min(strongest, caps.get(call.start, strongest))
        found = _split(source, call, named) if cap == Mode.SPLIT else None
        if found:
            assertion, subject = found
            text = f"::{HARNESS}::value({call.start}, &({_written(source, subject, qualified)}))"
        else:
            kept.update(words([*call.left, *call.right]))
            guarded = cap >= Mode.GUARDED and call.relation == "==" and bool(call.right)
            assertion = Assertion(call.start, Mode(guarded), spelling(source, call.left), call.relation)
            sides = ", ".join(_written(source, side, qualified) for side in (call.left, call.right))
            text = f"::{HARNESS}::compare!({call.start}, {sides})"
        assertions.append(assertion)
        if assertion.mode != Mode.PLAIN:
            edits.append((call.start, call.end, f"\n{text}"))
    edits += [(let[0].start, let[-1].end, "") for name, (let, _) in named.items() if name not in kept]
    return assertions, edits


def _written(source: str, tokens: Tokens, edits: list[Edit]) -> str:
    if not tokens:
        return ""
    start, end = tokens[0].start, tokens[-1].end
    within = edits[bisect_left(edits, (start,)) : bisect_left(edits, (end,))]
    return edited(source[start:end], [(a - start, b - start, text) for a, b, text in within])


def _calls(tokens: Tokens) -> Iterator[_Call]:
    """The assertions in order, but for those in another's arguments or in a macro's."""
    for index, token in enumerate(tokens):
        before = texts(tokens[max(0, index - 3) : index])
        if token.kind != "group" or before[:1] == ["macro_rules"]:
            continue
        if before[-1:] != ["!"] or index < 2 or tokens[index - 2].kind != "word":
            yield from _calls(token.inside)
        elif before[-2] in _MACROS and before[0] != "::" and (call := _call(tokens[index - 2], token)):
            yield call


def _call(macro: Token, group: Token) -> _Call | None:
    arguments = split(group.inside)
    if relation := _MACROS[macro.text]:
        sides = arguments[:2]
        return _Call(macro.start, group.end, sides[0], relation, sides[1], True) if sides[1:] else None
    if not arguments or not (condition := arguments[0]):
        return None
    signs = [(index, token.text) for index, token in outside_generics(condition) if token.kind == "sign"]
    relations = [(index, sign) for index, sign in signs if sign in (*_RELATIONS, "&&", "||", "|")]
    if len(relations) == 1 and relations[0][1] in _RELATIONS:
        index, relation = relations[0]
        call = _Call(macro.start, group.end, condition[:index], relation, condition[index + 1 :], False)
        return _as_distance(call) or call
    return _Call(macro.start, group.end, condition, "==", (), False)


def _as_distance(call: _Call) -> _Call | None:
    """`(a - b).abs() < 1e-9` as a comparison of `a` with `b`."""
    match texts(call.right):
        case [*_, "f32" | "f64" as kind, "::", "EPSILON"] if len(call.right) <= 5 and _is_chain(call.right):
            tolerance: Value | None = Value("float", _EPSILONS[kind])
        case _:
            tolerance = literal(call.right)
    if texts(call.left) != ["(", ".", "abs", "("] or call.relation not in ("<", "<="):
        return None
    difference = call.left[0].inside
    minus = next((index for index, token in enumerate(difference) if index and token.text == "-"), 0)
    left, right = difference[:minus], difference[minus + 1 :]
    plain = all(side and (_is_chain(side) or literal(side)) for side in (left, right))
    if plain and tolerance and tolerance.kind in ("int", "float"):
        return replace(call, left=left, right=right, tolerance=tolerance)
    return None


def _is_chain(tokens: Tokens) -> bool:
    """Whether it is only calls, fields and paths, with no operator."""
    return all(token.kind != "sign" or token.text in _CHAIN_SIGNS for _, token in outside_generics(tokens))


def _name(side: Tokens) -> str | None:
    """The variable that `side` is, or borrows."""
    match texts(side):
        case [name] | ["&", name] if side[-1].kind == "word":
            return name
    return None


def _named_literals(body: Tokens, calls: list[_Call]) -> dict[str, tuple[Tokens, Tokens]]:
    """Each `let expected = literal;` that only assertions use: the statement, and the literal."""
    uses = Counter(words(body))
    sides = Counter(_name(side) for call in calls for side in (call.left, call.right))
    found = {}
    for level in levels(body):
        start = None
        for index, token in enumerate(level):
            if token.text == "let":
                start = index
            elif token.text == ";" and start is not None:
                let, start = level[start : index + 1], None
                name, signs = let[1].text, texts(let)
                value = let[signs.index("=") + 1 : -1] if "=" in signs else ()
                if uses[name] - 1 == sides[name] > 0 and literal(value):
                    found[name] = (let, value)
    # Where two of them meet, one has to stay in the program.
    staying = {_name(call.left) for call in calls if _is_data(call.right, found)}
    staying |= {_name(call.right) for call in calls if literal(call.left)}
    return {name: let for name, let in found.items() if name not in staying}


def _is_data(side: Tokens, named: Mapping[str, object]) -> bool:
    return _name(side) in named or literal(side) is not None


def _split(
    source: str, call: _Call, named: Mapping[str, tuple[Tokens, Tokens]]
) -> tuple[Assertion, Tokens] | None:
    """The assertion as a subject to report and a value to keep, if it can be had so."""
    if not call.right:
        negated = call.left[0].text == "!"
        subject = call.left[negated:]
        if not subject or not _is_chain(subject):
            return None
        truth = Value("bool", not negated)
        return Assertion(
            call.start, Mode.SPLIT, spelling(source, subject), "==", str(not negated).lower(), truth
        ), subject
    mirrored = call.relation if call.tolerance else _MIRRORED.get(call.relation, call.relation)
    for subject, relation, other in (
        (call.left, call.relation, call.right),
        (call.right, mirrored, call.left),
    ):
        other = named[name][1] if (name := _name(other) or "") in named else other
        value = literal(other)
        if value is None or not subject or not (call.printable or is_standard(value)):
            continue
        if relation not in _MIRRORED or value.kind in ("int", "float"):
            spelt = spelling(source, subject), relation, spelling(source, other)
            return Assertion(call.start, Mode.SPLIT, *spelt, value, call.tolerance), subject
    return None
