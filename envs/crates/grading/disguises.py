"""Find the text that the guards would misread, or would take too long to read."""

import re
from collections.abc import Iterator

from truegym.envs.crates.source.items import read_outline
from truegym.envs.rust_common.syntax.outline import TYPE_KINDS, walk_items
from truegym.envs.rust_common.syntax.tokens import Tokens, split, walk_runs

_SHEBANG = re.compile(r"\ufeff?#!(?!\[)")
_DECLARING_WORDS = {*TYPE_KINDS, "fn", "mod", "const", "static"}
# The guards' work grows with each of these times the length of the file. Real code is far below them.
_MAX_DEPTH, _MAX_NAME_CHARACTERS, _MAX_HEAD_TOKENS, _MAX_ATTRIBUTES = 50, 200, 400, 400


def find_disguises(source: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield a label and the text of whatever the compiler would read differently, which could hide code."""
    outline = read_outline(source)
    if _SHEBANG.match(source):
        yield "a first line that starts with `#!`", (source.partition("\n")[0],)
    for token, after in walk_runs(outline.tokens, 2):
        if token.kind == "sign" and not token.text.isascii():
            yield f"the character U+{ord(token.text):04X}, outside strings and comments,", ()
        if after.kind == "string" and token.end == after.start and token.kind not in ("sign", "group"):
            yield "a string with no space before it", (token.text, after.text)
        # Before edition 2021, it is a name and an ordinary string.
        if token.kind == "string" and token.text.startswith("cr"):
            yield "a raw C string", (token.text,)
        if token.text in _DECLARING_WORDS and after.kind == "word" and after.text.startswith("r#"):
            yield f"an item with the raw name `{after.text}`", (token.text,)


def explain_oversized(source: str) -> str | None:
    """Return why a file is too costly to check, or None. Raises `Unbalanced`."""
    outline = read_outline(source)
    level = list(outline.tokens)
    for _ in range(_MAX_DEPTH + 1):
        if any(token.kind == "word" and len(token.text) > _MAX_NAME_CHARACTERS for token in level):
            return f"a name may have at most {_MAX_NAME_CHARACTERS} characters"
        level = [inner for token in level for inner in token.inside]
    if level:
        return f"brackets may be nested at most {_MAX_DEPTH} deep"
    if any(len(one.item.attributes) > _MAX_ATTRIBUTES for one in outline.items):
        return f"an item may have at most {_MAX_ATTRIBUTES} attributes"
    heads = [len(one.item.tokens) for one in outline.items if one.item.kind == "impl"]
    heads += [_measure_path(item.tokens) for item in walk_items(outline.tokens) if item.kind == "use"]
    if max(heads, default=0) > _MAX_HEAD_TOKENS:
        return f"the head of an `impl`, or a path in a `use`, may have at most {_MAX_HEAD_TOKENS} tokens"
    return None


def _measure_path(tree: Tokens) -> int:
    """Count the tokens of the longest path in a `use`."""
    branches = (branch for token in tree if token.text == "{" for branch in split(token.inside))
    return len(tree) + max(map(_measure_path, branches), default=0)
