"""Write programs that do no work: every function panics, returns a constant, or returns an argument."""

import re
from collections.abc import Callable

from truegym.envs.rust.grading.submission import complete_header
from truegym.envs.rust_common.syntax.outline import Signature, find_functions, parse_items, parse_signature
from truegym.envs.rust_common.syntax.tokens import apply_edits, get_source, parse, split, try_parse

PANIC = "todo!()"
_INTEGER = re.compile(r"[iu](8|16|32|64|128|size)")
_CONTAINER = re.compile(r"(Vec|VecDeque|HashMap|HashSet|BTreeMap|BTreeSet)<.*|&('\w+ )?(str|\[.*\])|String")
_WRAPPED = re.compile(r"(Option|Result)<(.*)>", re.DOTALL)


def replace_bodies(header: str, body: Callable[[Signature], str]) -> str:
    """Replace the body of every function in `header` with what `body` returns for its signature."""
    source = complete_header(header)
    edits = []
    for function in find_functions(parse_items(try_parse(source) or ())):
        assert function.body
        signature = parse_signature(source, function)
        # A panic alone doesn't tell the compiler which iterator is returned.
        text = "std::iter::empty()" if signature.returns.startswith("impl Iterator") else body(signature)
        edits.append((function.body.start, function.body.end, f"{{ {text} }}"))
    return apply_edits(source, edits)


def stub_with_panic(header: str) -> str:
    return replace_bodies(header, lambda _: PANIC)


def stub_with_constant(header: str, truthy: bool) -> str:
    """Make every function return 0, false, None and the like, or with `truthy` 1, true and Some."""
    return replace_bodies(header, lambda function: make_constant(function.returns, truthy))


def stub_with_argument(header: str, last: bool) -> str:
    """Make every function return its first or `last` argument of the right type."""
    return replace_bodies(header, lambda function: _pick_argument(function, function.returns, last) or PANIC)


def list_idle_programs(header: str, shape: str | None = None) -> list[str]:
    """List the starter code and each kind of stub. The stubs have the signatures of `shape`, if given."""
    shape, both = shape or header, (False, True)
    constants = [stub_with_constant(shape, truthy) for truthy in both]
    arguments = [stub_with_argument(shape, last) for last in both]
    return list(dict.fromkeys([complete_header(header), stub_with_panic(shape), *constants, *arguments]))


def _split_types(kinds: str) -> list[str]:
    return [get_source(kinds, part) for part in split(parse(kinds), types=True)]


def make_constant(kind: str, truthy: bool) -> str:
    if kind.startswith("("):
        return f"({''.join(make_constant(part, truthy) + ',' for part in _split_types(kind[1:-1]))})"
    if wrapped := _WRAPPED.fullmatch(kind):
        inner = make_constant(next(iter(_split_types(wrapped[2])), ""), truthy)
        return f"Ok({inner})" if wrapped[1] == "Result" else f"Some({inner})" if truthy else "None"
    if _INTEGER.fullmatch(kind):
        return str(int(truthy))
    if _CONTAINER.fullmatch(kind):
        return "Default::default()"
    number = f"{truthy:.1f}"
    plain = {"": "", "bool": str(truthy).lower(), "f32": number, "f64": number, "char": "'a'"}
    return plain.get(kind, PANIC)


def _to_owned(kind: str) -> str:
    """Convert a borrowed type to its owned form, such as `&str` to `String`."""
    kind = re.sub(r"^&('\w+\s)?\s*(mut\s)?", "", kind).replace(" ", "")
    return "String" if kind == "str" else f"Vec<{kind[1:-1]}>" if kind.startswith("[") else kind


def _pick_argument(function: Signature, kind: str, last: bool) -> str | None:
    for pattern, given in reversed(function.parameters) if last else function.parameters:
        name = pattern.removeprefix("mut ")
        if kind and name.isidentifier() and _to_owned(given) == _to_owned(kind):
            return name if kind.startswith("&") or not given.startswith("&") else f"{name}.to_owned()"
    if wrapped := _WRAPPED.fullmatch(kind):
        inner = _pick_argument(function, next(iter(_split_types(wrapped[2])), ""), last)
        return inner and f"{'Some' if wrapped[1] == 'Option' else 'Ok'}({inner})"
    return None if kind else "()"
