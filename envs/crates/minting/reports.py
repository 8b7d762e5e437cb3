"""Write a bug report, with the observed and the expected behaviour, from the way in which a test fails."""

import re
from textwrap import dedent

from truegym.core.text import clip, escape_surrogates
from truegym.envs.crates.build.crate import Crate, Files
from truegym.envs.crates.source.items import read_outline
from truegym.envs.crates.source.test_code import get_leaf, index_tests
from truegym.envs.rust_common.syntax.tokens import Tokens, list_words, split, to_texts, try_parse, walk

_PANIC = re.compile(r"panicked at ([^\n]+?):(\d+):(\d+):\n?(.*)", re.DOTALL)
_SIDES = re.compile(r"assertion `left == right` failed.*?\n +left: (.*?)(?:\n +right: (.*))?$", re.DOTALL)
_OPERATORS = frozenset("+-*/%|^.")
_MAX_VALUE_CHARACTERS, _MAX_CHECK_CHARACTERS, _MAX_CHECK_LINES = 160, 400, 80


def write_report(crate: Crate, files: Files, test: str, message: str) -> str:
    """`files` are those that the test was built from, and `message` is what it printed."""
    definitions = index_tests(crate).get(get_leaf(test), [])
    where = f", in `{definitions[0].path}`," if len(definitions) == 1 else ""
    lines = [f"The test `{test}`{where} reproduces it."]
    if not (panic := _PANIC.search(message)):
        no_panic = "did not panic" in message
        said = ("no panic.", "a panic.") if no_panic else (f"the error {_quote(message)}.", "no error.")
    elif check := _find_check(crate, files, panic[1], int(panic[2]), int(panic[3])):
        lines.append(f"```rust\n{clip(check, _MAX_CHECK_CHARACTERS)}\n```")
        said = _describe_check(check, panic[4].strip())
    else:
        said = (f"a panic: {_quote(panic[4])}.", "the test runs to its end.")
    return escape_surrogates("\n".join([*lines, f"Observed: {said[0]}", f"Expected: {said[1]}"]))


def list_reported_tests(description: str) -> set[str]:
    return set(re.findall(r"^The test `([^`]+)`.* reproduces it\.$", description, re.MULTILINE))


def _quote(text: str) -> str:
    return f"`{clip(' '.join(text.strip().splitlines()), _MAX_VALUE_CHARACTERS)}`"


def _find_check(crate: Crate, files: Files, path: str, line: int, column: int) -> str:
    """Return the assertion in test code that starts at this place, or ""."""
    lines = files.get(path, "").split("\n")
    if line > len(lines) or not re.match(r"assert(_eq|_ne)?!", lines[line - 1][column - 1 :]):
        return ""
    rest = "\n".join(lines[line - 1 : line + _MAX_CHECK_LINES])[column - 1 :]
    ends = (closer.end() for closer in re.finditer(r"\)", rest))
    check = next((rest[:end] for end in ends if try_parse(rest[:end])), "")
    # An assertion of the library's own would give the bug's place away.
    if path in crate.sources:
        source = crate.files[path]
        if not any(check in root.item.get_source(source) for root in read_outline(source).list_test_roots()):
            return ""
    first, _, others = check.partition("\n")
    indent = len(lines[line - 1]) - len(lines[line - 1].lstrip())
    return dedent(f"{' ' * indent}{first}\n{others}").strip()


def _describe_check(check: str, message: str) -> tuple[str, str]:
    if not (sides := _SIDES.match(message)):
        detail = "" if message.startswith("assertion failed") else f" ({_quote(message)})"
        return f"the assertion fails{detail}.", "it holds."
    left, right = _trim_shared_start(sides[1], sides[2] or "…")
    arguments = split((try_parse(check) or ())[-1].inside)
    # Some crates put the expected value first.
    match [_is_constant(argument) for argument in arguments[:2]]:
        case [False, True]:
            return f"{_quote(left)}.", f"{_quote(right)}."
        case [True, False]:
            return f"{_quote(right)}.", f"{_quote(left)}."
    return f"the left side is {_quote(left)}, and the right side is {_quote(right)}.", "they are equal."


def _trim_shared_start(left: str, right: str) -> tuple[str, str]:
    """Keep the first difference within what a report shows."""
    shared = next((at for at, pair in enumerate(zip(left, right, strict=False)) if pair[0] != pair[1]), 0)
    cut = shared - _MAX_VALUE_CHARACTERS // 2
    return (f"…{left[cut:]}", f"…{right[cut:]}") if cut > 0 else (left, right)


def _is_constant(argument: Tokens) -> bool:
    names = {word for word in list_words(argument) if not word[0].isupper()}
    fields = {
        name
        for level in walk(argument)
        for name, after in zip(to_texts(level), to_texts(level[1:]), strict=False)
        if after == ":"
    }
    # An operator or a method on one of the crate's types may run the very code that has the bug.
    has_types = any(
        word[0].isupper() and word not in ("Some", "None", "Ok", "Err") for word in list_words(argument)
    )
    computes = any(text in _OPERATORS for level in walk(argument) for text in to_texts(level[1:]))
    return names - fields <= {"vec", "true", "false", "to_string", "to_owned"} and not (
        has_types and computes
    )
