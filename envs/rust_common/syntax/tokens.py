"""Parse Rust source into token trees, which is enough to find its items and assertions."""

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
_MAX_DEPTH = 200


class Token(NamedTuple):
    """A token, or a bracketed group, whose `text` is its opening bracket."""

    kind: Kind
    text: str
    start: int
    end: int
    inside: tuple["Token", ...] = ()


Tokens = Sequence[Token]
_BLANK = Token("sign", "", 0, 0)


class Unbalanced(ValueError):
    """A bracket, string or comment is unmatched. `missing` holds any closing brackets that would fix it."""

    def __init__(self, reason: str, source: str, offset: int, missing: str = "") -> None:
        line = source.count("\n", 0, offset) + 1
        super().__init__(f"line {line}: {reason}")
        self.missing = missing


def parse(source: str) -> tuple[Token, ...]:
    """Return the token trees of `source`, without its comments."""
    level: list[Token] = []
    outer: list[tuple[list[Token], str, int]] = []
    position = 0
    while (match := _TOKEN.match(source, position)) and (kind := match.lastgroup):
        start, position = match.span(kind)
        text = match[kind]
        if kind == "open":
            if len(outer) == _MAX_DEPTH:
                raise Unbalanced(f"brackets are nested more than {_MAX_DEPTH} deep", source, start)
            outer.append((level, text, start))
            level = []
        elif kind == "close":
            if not outer or _CLOSERS[outer[-1][1]] != text:
                raise Unbalanced(f"`{text}` closes nothing", source, start)
            inside = tuple(level)
            level, opener, start = outer.pop()
            level.append(Token("group", opener, start, position, inside))
        elif kind == "comment":
            position = _find_comment_end(source, start)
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


def try_parse(source: str) -> tuple[Token, ...] | None:
    """Like `parse`, but return None if the source is unbalanced."""
    try:
        return parse(source)
    except Unbalanced:
        return None


def _find_comment_end(source: str, start: int) -> int:
    depth = 0
    for edge in _COMMENT_EDGE.finditer(source, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    raise Unbalanced("a comment is never closed", source, start)


def walk(tokens: Tokens) -> Iterator[Tokens]:
    """Yield `tokens`, then the inside of every group within them."""
    waiting = [tokens]
    while waiting:
        yield (level := waiting.pop())
        waiting.extend(token.inside for token in reversed(level) if token.inside)


def walk_runs(tokens: Tokens, length: int) -> Iterator[Tokens]:
    """Yield every run of `length` adjacent tokens, at any depth. Blank tokens pad both ends of a group."""
    for level in walk(tokens):
        padded = (_BLANK, _BLANK, *level, _BLANK, _BLANK)
        yield from zip(*(padded[offset:] for offset in range(length)), strict=False)


def list_words(tokens: Tokens) -> list[str]:
    """List every identifier and keyword, at any depth."""
    return [token.text for level in walk(tokens) for token in level if token.kind == "word"]


def to_texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]


def get_source(source: str, tokens: Tokens) -> str:
    return source[tokens[0].start : tokens[-1].end] if tokens else ""


def skip_generics(tokens: Tokens, types: bool = False) -> Iterator[tuple[int, Token]]:
    """Enumerate the tokens outside `<…>`. In an expression only `::<` opens one; in `types` any `<` does."""
    depth = 0
    for index, token in enumerate(tokens):
        if token.text == "<" and (types or depth or not index or tokens[index - 1].text == "::"):
            depth += 1
        elif depth:
            depth -= token.text == ">"
        else:
            yield index, token


def split(tokens: Tokens, separator: str = ",", types: bool = False) -> list[Tokens]:
    """Split at each separator. A trailing separator adds no empty part."""
    cuts = [index for index, token in skip_generics(tokens, types) if token.text == separator]
    parts = [tokens[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]
    return parts if parts[-1] else parts[:-1]


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    """An edit that starts inside an earlier one is dropped."""
    pieces, position = [], 0
    for start, end, text in sorted(edits, key=lambda edit: (edit[0], edit[0] != edit[1], -edit[1])):
        if start >= position:
            pieces += [source[position:start], text]
            position = end
    return "".join(pieces) + source[position:]
