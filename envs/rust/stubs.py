"""Programs that do no work: every function panics, returns a constant, or hands an argument back."""

import re
from collections.abc import Callable

from truegym.envs.rust.outline import Signature, functions, items, signature
from truegym.envs.rust.submission import closed
from truegym.envs.rust.tokens import Unbalanced, edited, parse, spelling, split

PANIC = "todo!()"
_INTEGER = re.compile(r"[iu](8|16|32|64|128|size)")
_CONTAINER = re.compile(r"(Vec|VecDeque|HashMap|HashSet|BTreeMap|BTreeSet)<.*|&('\w+ )?(str|\[.*\])|String")
_WRAPPED = re.compile(r"(Option|Result)<(.*)>", re.DOTALL)


def with_bodies(header: str, body: Callable[[Signature], str]) -> str:
    """`header` with the body of every function replaced."""
    source = closed(header)
    try:
        found = functions(items(parse(source)))
    except Unbalanced:
        return source

    def written(function: Signature) -> str:
        # A panic alone doesn't tell the compiler which iterator is returned.
        return "std::iter::empty()" if function.returns.startswith("impl Iterator") else body(function)

    edits = [(f.body.start, f.body.end, f"{{ {written(signature(source, f))} }}") for f in found if f.body]
    return edited(source, edits)


def panicking(header: str) -> str:
    return with_bodies(header, lambda _: PANIC)


def constant(header: str, full: bool) -> str:
    """Returns 0, false, None and the like; if `full`, then 1, true and Some."""
    return with_bodies(header, lambda function: plain_value(function.returns, full))


def handing_back(header: str, last: bool) -> str:
    """Returns the first or the last argument that has the right type."""
    return with_bodies(header, lambda function: _handed_back(function, function.returns, last) or PANIC)


def idle_programs(header: str, shape: str | None = None) -> list[str]:
    """The starter code, and each kind of stub of the functions in `shape`, or else in the header."""
    shape, both = shape or header, (False, True)
    constants = [constant(shape, full) for full in both]
    arguments = [handing_back(shape, last) for last in both]
    return list(dict.fromkeys([closed(header), panicking(shape), *constants, *arguments]))


def _parts(kinds: str) -> list[str]:
    return [spelling(kinds, part) for part in split(parse(kinds), types=True)]


def plain_value(kind: str, full: bool) -> str:
    if kind.startswith("("):
        return f"({''.join(plain_value(part, full) + ',' for part in _parts(kind[1:-1]))})"
    if wrapped := _WRAPPED.fullmatch(kind):
        inner = plain_value(next(iter(_parts(wrapped[2])), ""), full)
        return f"Ok({inner})" if wrapped[1] == "Result" else f"Some({inner})" if full else "None"
    if _INTEGER.fullmatch(kind):
        return str(int(full))
    if _CONTAINER.fullmatch(kind):
        return "Default::default()"
    plain = {"": "", "bool": str(full).lower(), "f32": f"{full:.1f}", "f64": f"{full:.1f}", "char": "'a'"}
    return plain.get(kind, PANIC)


def _owned(kind: str) -> str:
    """The type that owns what `kind` may borrow."""
    kind = re.sub(r"^&('\w+\s)?\s*(mut\s)?", "", kind).replace(" ", "")
    return "String" if kind == "str" else f"Vec<{kind[1:-1]}>" if kind.startswith("[") else kind


def _handed_back(function: Signature, kind: str, last: bool) -> str | None:
    for pattern, given in reversed(function.parameters) if last else function.parameters:
        name = pattern.removeprefix("mut ")
        if kind and name.isidentifier() and _owned(given) == _owned(kind):
            return name if kind.startswith("&") or not given.startswith("&") else f"{name}.to_owned()"
    if wrapped := _WRAPPED.fullmatch(kind):
        inner = _handed_back(function, next(iter(_parts(wrapped[2])), ""), last)
        return inner and f"{'Some' if wrapped[1] == 'Option' else 'Ok'}({inner})"
    return None if kind else "()"
