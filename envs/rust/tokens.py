"""Rust source as trees of tokens: enough to find items and assertions, and never fooled by a string."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

Kind = Literal["word", "number", "string", "char", "lifetime", "sign", "group"]
# A replacement for the source between two offsets.
Edit = tuple[int, int, str]

_TOKEN = re.compile(
    r"""(?:\s+|//[^\n]*)*+(?:
      (?P<comment>/\*)
    | (?P<raw>[bc]?r\#*+")
    | (?P<string>[bc]?"(?:[^"\\]|\\.)*+")
    | (?P<char>b?'(?:[^'\\]|\\u\{[^}']*+\}|\\x..|\\.)')
    | (?P<lifetime>'\w+)
    | (?P<number>0[xob]\w+|[0-9][0-9_]*+(?:\.(?![.\w])|\.[0-9][0-9_]*+)?(?:[eE][+-]?[0-9_]+)?\w*)
    | (?P<word>(?:r\#)?\w+)
    | (?P<open>[(\[{])
    | (?P<close>[)\]}])
    | (?P<sign>::|->|=>|[=!<>]=|&&|\|\||\.\.=?|[^"])
    | (?P<unclosed>")
    | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DEEPEST = 200


class Token(NamedTuple):
    """A token, or a bracketed group, whose `text` is its opening bracket."""

    kind: Kind
    text: str
    start: int
    end: int
    inside: tuple["Token", ...] = ()


Tokens = Sequence[Token]


class Unbalanced(ValueError):
    """The source can't be split into trees. `missing` holds the closing brackets that would mend it."""

    def __init__(self, reason: str, source: str, offset: int, missing: str = "") -> None:
        line = source.count("\n", 0, offset) + 1
        super().__init__(f"line {line}: {reason}")
        self.missing = missing


def parse(source: str) -> tuple[Token, ...]:
    """The trees of `source`, without its comments."""
    level: list[Token] = []
    outer: list[tuple[list[Token], str, int]] = []
    position = 0
    while (match := _TOKEN.match(source, position)) and (kind := match.lastgroup):
        start, position = match.span(kind)
        text = match[kind]
        if kind == "open":
            if len(outer) == _DEEPEST:
                raise Unbalanced(f"brackets are nested more than {_DEEPEST} deep", source, start)
            outer.append((level, text, start))
            level = []
        elif kind == "close":
            if not outer or _CLOSERS[outer[-1][1]] != text:
                raise Unbalanced(f"`{text}` closes nothing", source, start)
            inside = tuple(level)
            level, opener, start = outer.pop()
            level.append(Token("group", opener, start, position, inside))
        elif kind == "comment":
            position = _end_of_comment(source, start)
        elif kind in ("raw", "unclosed"):
            closer = '"' + "#" * text.count("#")
            if kind == "unclosed" or (found := source.find(closer, position)) < 0:
                raise Unbalanced("a string is never closed", source, start)
            position = found + len(closer)
            level.append(Token("string", source[start:position], start, position))
        else:
            level.append(Token(kind, text, start, position))  # type: ignore[arg-type]
    if outer:
        missing = "".join(_CLOSERS[opener] for _, opener, _ in reversed(outer))
        raise Unbalanced(f"`{outer[-1][1]}` is never closed", source, outer[-1][2], missing)
    return tuple(level)


def _end_of_comment(source: str, start: int) -> int:
    depth = 0
    for edge in _COMMENT_EDGE.finditer(source, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    raise Unbalanced("a comment is never closed", source, start)


def levels(tokens: Tokens) -> Iterator[Tokens]:
    """`tokens`, and the inside of every group within them."""
    waiting = [tokens]
    while waiting:
        yield (level := waiting.pop())
        waiting.extend(token.inside for token in reversed(level) if token.inside)


def words(tokens: Tokens) -> list[str]:
    """Every identifier and keyword, at any depth."""
    return [token.text for level in levels(tokens) for token in level if token.kind == "word"]


def texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]


def spelling(source: str, tokens: Tokens) -> str:
    """The source that `tokens` cover."""
    return source[tokens[0].start : tokens[-1].end] if tokens else ""


def outside_generics(tokens: Tokens, types: bool = False) -> Iterator[tuple[int, Token]]:
    """The tokens that no `<…>` holds. In an expression only `::<` opens one; among types any `<` does."""
    depth = 0
    for index, token in enumerate(tokens):
        if token.text == "<" and (types or depth or not index or tokens[index - 1].text == "::"):
            depth += 1
        elif depth:
            depth -= token.text == ">"
        else:
            yield index, token


def split(tokens: Tokens, separator: str = ",", types: bool = False) -> list[Tokens]:
    """The stretches between separators. One at the very end starts no further stretch."""
    cuts = [index for index, token in outside_generics(tokens, types) if token.text == separator]
    parts = [tokens[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]
    return parts if parts[-1] else parts[:-1]


def edited(source: str, edits: Iterable[Edit]) -> str:
    """`source` with the edits made. One that starts inside an earlier one is dropped."""
    pieces, position = [], 0
    for start, end, text in sorted(edits, key=lambda edit: (edit[0], edit[0] != edit[1], -edit[1])):
        if start >= position:
            pieces += [source[position:start], text]
            position = end
    return "".join(pieces) + source[position:]
