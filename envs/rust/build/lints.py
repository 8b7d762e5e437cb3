"""Stop a submission from changing which lints apply, or from hiding code from them in a macro."""

import re

from truegym.envs.rust.syntax.tokens import Tokens, apply_edits, list_words, to_texts, walk, walk_runs

# It takes about this many tokens to cause a warning, so moving code into a macro never saves one.
TOKENS_PER_WARNING = 5
# `allow` is not listed, because the compiler is told to ignore it.
_LINT_ATTRIBUTES = {"deny", "forbid", "warn", "clippy", "automatically_derived"}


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
