"""Have every submission linted alike, whatever it tells the linter or puts out of its sight."""

import re
from collections.abc import Iterator

from truegym.envs.rust.tokens import Edit, Tokens, edited, levels, texts, words

# No warning is shorter than about this, so moving code into a macro never saves one.
TOKENS_A_WARNING = 5
# `allow` needs no removing: the compiler is told to ignore it.
_STEERING = {"deny", "forbid", "warn", "clippy", "automatically_derived"}


def without_steering(code: str, tokens: Tokens) -> str:
    """`code` with blanks for the attributes that switch lints on or off. Nothing else moves."""

    def blanks(level: Tokens) -> Iterator[Edit]:
        for index, token in enumerate(level):
            if token.text != "[" or not index or level[index - 1].text not in ("#", "!"):
                continue
            opener = level[max(0, index - 1 - (level[index - 1].text == "!"))]
            names = [name.removeprefix("r#") for name in words(token.inside)]
            if opener.text == "#" and _STEERING.intersection(
                names if names[:1] == ["cfg_attr"] else names[:1]
            ):
                yield opener.start, token.end, re.sub(r"[^\n]", " ", code[opener.start : token.end])

    return edited(code, (edit for level in levels(tokens) for edit in blanks(level))) if "#" in code else code


def unread(tokens: Tokens) -> int:
    """The warnings that the code's macros count as. Clippy skips what a macro expands to."""
    count, waiting = 0, [tokens]
    while waiting:
        level = waiting.pop()
        for index, token in enumerate(level):
            if token.inside and "macro_rules" in texts(level[max(0, index - 4) : index]):
                count += sum(map(len, levels(token.inside)))
            elif token.inside:
                waiting.append(token.inside)
    return -(-count // TOKENS_A_WARNING)
