"""GitHub's `${{ … }}` expressions: whether they parse, and which names they use."""

import re
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"\s*(?:(?P<string>'(?:[^']|'')*')|(?P<number>-?(?:0x[0-9a-fA-F]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?))"
    r"|(?P<name>[A-Za-z_][\w-]*)|(?P<operator>==|!=|<=|>=|&&|\|\||[<>])|(?P<sign>}}|[!()\[\].,*]))"
)
_LITERALS = ("true", "false", "null", "nan", "infinity")
_CLOSERS = {"(": ")", "[": "]"}
_LONGEST_CACHED = 400
_HINTS = {'"': "strings in an expression take single quotes", "=": "a single = is not an operator"}


class Expressions(NamedTuple):
    # Each dotted name, such as ("steps", "build", "outputs", "tag").
    chains: tuple[tuple[str, ...], ...] = ()
    functions: tuple[str, ...] = ()
    problem: str | None = None


def read(text: str, bare: bool = False) -> Expressions:
    """The expressions in `text`. A condition is `bare`: it is one even without the braces."""
    if bare and "${{" not in text:
        text = f"${{{{ {text} }}}}"
    return _read(text) if len(text) <= _LONGEST_CACHED else _read.__wrapped__(text)


@lru_cache(maxsize=2048)
def _read(text: str) -> Expressions:
    chains: list[list[str]] = []
    functions: list[str] = []
    position = 0
    while (opening := text.find("${{", position)) >= 0:
        tokens, position = [], opening + 3
        while (token := _TOKEN.match(text, position)) and token["sign"] != "}}":
            tokens.append((str(token.lastgroup), token[0].strip()))
            position = token.end()
        if token is None:
            stray = text[position:].lstrip()[:1]
            unclosed = stray in ("", "}") or "}}" not in text[position:].partition("${{")[0]
            hint = _HINTS.get(stray, f"an expression cannot contain {stray!r}")
            return Expressions(problem="an expression is not closed" if unclosed else hint)
        if problem := _follow(tokens, chains, functions):
            return Expressions(problem=problem)
    return Expressions(tuple(map(tuple, chains)), tuple(functions))


def _follow(tokens: list[tuple[str, str]], chains: list[list[str]], functions: list[str]) -> str | None:
    """Check that values and operators alternate and brackets match, collecting names on the way."""
    wants_value, brackets, chain = True, [], None
    texts = ["", *(text for _, text in tokens), ""]
    for (kind, text), before, after in zip(tokens, texts, texts[2:], strict=False):
        if before == ".":
            if kind != "name" and text != "*":
                return "a name must follow a dot in an expression"
            if chain is not None:
                chain.append(text)
            wants_value = False
        elif wants_value and kind == "name" and after == "(":
            functions.append(text)
        elif wants_value and kind in ("name", "string", "number"):
            chain = [text] if kind == "name" and text.lower() not in _LITERALS else None
            chains += [] if chain is None else [chain]
            wants_value = False
        elif wants_value and text == "!":
            continue
        elif text == ("(" if wants_value else "["):
            brackets.append(_CLOSERS[text])
            wants_value, chain = True, None
        elif brackets and text == brackets[-1] and (not wants_value or before == "("):
            brackets.pop()
            wants_value, chain = False, None
        elif not wants_value and (kind == "operator" or text == "." or (text == "," and brackets)):
            wants_value = True
        else:
            return f"an expression has an unexpected {text[:40]!r}"
    return "an expression is incomplete" if wants_value or brackets else None
