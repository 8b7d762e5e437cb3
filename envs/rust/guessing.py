"""Write programs from the observation alone, without understanding the problem: lookups and blind edits."""

import re
from collections.abc import Iterable

from truegym.envs.rust.grading import stubs
from truegym.envs.rust_common.syntax.mutation import list_slips
from truegym.envs.rust_common.syntax.outline import Signature
from truegym.envs.rust_common.syntax.tokens import get_source, split, try_parse

_EXAMPLE = re.compile(r"^\w+(\(.*\)) gives (.+)$", re.MULTILINE)
# What a beginner tries on code that doesn't compile: each a pattern and its replacement.
_COMPILE_FIXES = (
    (r"\blet (?!mut )(?=[a-z_]\w*[ :])", "let mut "),
    (r"(\(|, )(?=[a-z_]\w*: [^&])", r"\1mut "),
    (r"\.(iter|last|get)\(", r".\1_mut("),
    (r"&str\b", "&'a str"),
    (r"Box<(?=[A-Z])", "Box<dyn "),
    (r"\.push_str\(", ".push("),
    (r"\.or\(", ".unwrap_or("),
)


def as_rust(shown: str) -> str:
    """Convert what `{:?}` printed to an expression. This works only for the common types."""
    return re.sub(r'"(?:[^"\\]|\\.)*"|\[', lambda m: "vec![" if m[0] == "[" else f"{m[0]}.into()", shown)


def read_examples(description: str) -> list[tuple[str, str]]:
    """List the arguments and the answer of each example, as source text."""
    return [(arguments, as_rust(answer)) for arguments, answer in _EXAMPLE.findall(description)]


def write_lookup(header: str, known: Iterable[tuple[str, str]], fallback: str = stubs.PANIC) -> str:
    """Make every function give the known answer to known arguments, and `fallback` to any others."""
    arms = "".join(f"{_write_key(arguments)} => {answer}, " for arguments, answer in known)

    def write_body(function: Signature) -> str:
        names = [pattern.removeprefix("mut ") for pattern, kind in function.parameters if kind]
        shown = "|".join(f"{{{name}:?}}" for name in names)
        return f'match format!("{shown}").as_str() {{ {arms}_ => {fallback} }}'

    return stubs.replace_bodies(header, write_body)


def _write_key(arguments: str) -> str:
    if not (tokens := try_parse(arguments)):
        return '""'
    parts = split(tokens[0].inside)
    shown = "|".join(re.sub(r"vec!|&|\.to_string\(\)", "", get_source(arguments, part)) for part in parts)
    return f'r####"{shown}"####'


def list_repairs(code: str, compiles: bool) -> list[str]:
    """List the one-word changes that a beginner would try, wherever they fit."""
    if compiles:
        return [slip.apply(code) for slip in list_slips(code)] if try_parse(code) else []
    places = ((found, new) for pattern, new in _COMPILE_FIXES for found in re.finditer(pattern, code))
    return [code[: found.start()] + found.expand(new) + code[found.end() :] for found, new in places]
