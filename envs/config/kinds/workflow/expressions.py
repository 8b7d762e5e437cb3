"""Parse GitHub's `${{ … }}` expressions, far enough to find syntax errors and the names that they use."""

import re
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"\s*(?:(?P<string>'(?:[^']|'')*')|(?P<number>-?(?:0x[0-9a-fA-F]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?))"
    r"|(?P<name>[A-Za-z_][\w-]*)|(?P<operator>==|!=|<=|>=|&&|\|\||[<>])|(?P<sign>}}|[!()\[\].,*]))"
)
_LITERALS = ("true", "false", "null", "nan", "infinity")
_CLOSERS = {"(": ")", "[": "]"}
_MAX_CACHED_LENGTH = 400
_HINTS = {'"': "strings in an expression take single quotes", "=": "a single = is not an operator"}


class Expressions(NamedTuple):
    # Each dotted name, such as ("steps", "build", "outputs", "tag").
    chains: tuple[tuple[str, ...], ...] = ()
    functions: tuple[str, ...] = ()
    problem: str | None = None


def parse(text: str, bare: bool = False) -> Expressions:
    """Parse the expressions in `text`. A condition is `bare`: it is an expression even without the braces."""
    if bare and "${{" not in text:
        text = f"${{{{ {text} }}}}"
    return _parse(text) if len(text) <= _MAX_CACHED_LENGTH else _parse.__wrapped__(text)


@lru_cache(maxsize=2048)
def _parse(text: str) -> Expressions:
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
        if problem := _check_tokens(tokens, chains, functions):
            return Expressions(problem=problem)
    return Expressions(tuple(map(tuple, chains)), tuple(functions))


def _check_tokens(tokens: list[tuple[str, str]], chains: list[list[str]], functions: list[str]) -> str | None:
    """Check that values and operators alternate and brackets match, collecting names on the way."""
    wants_value, brackets, chain = True, [], None
    texts = ["", *(text for _, text in tokens), ""]
    for (sort, text), before, after in zip(tokens, texts, texts[2:], strict=False):
        if before == ".":
            if sort != "name" and text != "*":
                return "a name must follow a dot in an expression"
            if chain is not None:
                chain.append(text)
            wants_value = False
        elif wants_value and sort == "name" and after == "(":
            functions.append(text)
        elif wants_value and sort in ("name", "string", "number"):
            chain = [text] if sort == "name" and text.lower() not in _LITERALS else None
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
        elif not wants_value and (sort == "operator" or text == "." or (text == "," and brackets)):
            wants_value = True
        else:
            return f"an expression has an unexpected {text[:40]!r}"
    return "an expression is incomplete" if wants_value or brackets else None
