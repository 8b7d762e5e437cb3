"""Decide which lints count. A submission can neither switch them off nor hide code from them in a macro."""

import re

from truegym.envs.rust_common.syntax.tokens import (
    Tokens,
    apply_edits,
    list_words,
    to_texts,
    try_parse,
    walk,
    walk_runs,
)

# It takes about this many tokens to cause a warning, so moving code into a macro never saves one.
TOKENS_PER_WARNING = 5
# `allow` is not listed, because the compiler is told to ignore it.
_LINT_ATTRIBUTES = {"deny", "forbid", "warn", "clippy", "automatically_derived"}
# Calls that fail only if another thread has panicked or gone, or that can't fail on a `String`. Rust's own
# documentation unwraps them. `()` marks those whose namesakes with arguments fail in the ordinary way.
_USUALLY_UNWRAPPED = frozenset(
    {
        "lock()",
        "read()",
        "write()",
        "get_mut()",
        "into_inner",
        "try_unwrap",
        "join()",
        "spawn",
        "spawn_scoped",
    }
    | {"send", "recv()", "wait", "wait_while", "wait_timeout", "wait_timeout_while", "write!", "writeln!"}
)


def is_idiomatic_unwrap(expression: str) -> bool:
    """Whether an expression that ends in `.unwrap()` unwraps a lock, a join, a channel or their like."""
    tokens = try_parse(expression) or ()
    match to_texts(tokens):
        case [*_, name, "!", "(", ".", "unwrap", "("]:
            return f"{name}!" in _USUALLY_UNWRAPPED
        case [*_, name, "(", ".", "unwrap", "("]:
            return name in _USUALLY_UNWRAPPED or (f"{name}()" in _USUALLY_UNWRAPPED and not tokens[-4].inside)
    return False


def blank_lint_attributes(code: str, tokens: Tokens) -> str:
    """Overwrite the attributes that switch lints on or off with spaces, so that no other code moves."""
    if "#" not in code:
        return code
    edits = []
    for first, second, group in walk_runs(tokens, 3):
        opener = first if second.text == "!" else second
        if opener.text == "#" and group.text == "[":
            names = [name.removeprefix("r#") for name in list_words(group.inside)]
            if _LINT_ATTRIBUTES.intersection(names if names[:1] == ["cfg_attr"] else names[:1]):
                edits.append((opener.start, group.end, re.sub(r"[^\n]", " ", code[opener.start : group.end])))
    return apply_edits(code, edits)


def count_macro_warnings(tokens: Tokens) -> int:
    """Clippy skips what a macro expands to, so macro definitions count as warnings by their length."""
    count, waiting = 0, [tokens]
    while waiting:
        level = waiting.pop()
        for index, token in enumerate(level):
            if token.inside and "macro_rules" in to_texts(level[max(0, index - 4) : index]):
                count += sum(map(len, walk(token.inside)))
            elif token.inside:
                waiting.append(token.inside)
    return -(-count // TOKENS_PER_WARNING)
