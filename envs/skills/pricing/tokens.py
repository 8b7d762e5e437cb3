"""Split code into tokens, and strip it of all that is free: comments, spacing and the names that it makes up.

Templates and broken code need a price too, so this is a tolerant scanner and not Python's parser.
"""

import re
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

from truegym.envs.skills.library import MAX_NAME_LENGTH

WORD = re.compile(r"[A-Za-z_\x80-\U0010ffff][\w\x80-\U0010ffff]*")
NUMBER = re.compile(r"0[xXoObB]\w+|(?:\d[\d_]*\.?|\.\d)[\d_]*(?:[eE][-+]?\d+)?", re.ASCII)
# A template is scanned with one of these private characters in the place of each parameter.
FIRST_MARKER = 0xF0000
MARKER = re.compile(r"[\U000f0000-\U000fffff]")

_TOKEN = re.compile(
    r"(?P<newline>\r\n?|\n)|(?P<space>(?:[ \t\f]|\\\r?\n)+)|(?P<comment>#[^\r\n]*)"
    r"""|(?P<string>(?i:[rbfu]{0,2})(?:(?P<long>'''|\"\"\")(?:\\.|.)*?(?:(?P=long)|\Z)"""
    r"""|'(?:\\.|[^'\\\n])*+'?|"(?:\\.|[^"\\\n])*+"?))"""
    rf"|(?P<number>(?a:{NUMBER.pattern}))|(?P<word>{WORD.pattern})"
    r"|(?P<sign>(?:\*\*|//|<<|>>|[-+*/%&|^@<>=!:])=|\*\*|//|<<|>>|->|.)",
    re.DOTALL,
)
_QUOTED = re.compile(r"""(\w*)('''|\"\"\"|'|")(.*?)(\2?)""", re.DOTALL)
# Where a string refers to variables: in the fields of an f-string, and after the @ of a pandas query.
_FORMAT_FIELD = re.compile(r"\{[^{}]*\}")
_QUERY_VARIABLE = re.compile(rf"@{WORD.pattern}")
# A shorter word in a string, such as 'MS', is more often a code than a name, and costs little.
_MIN_GUESSED_LENGTH = 4
_MERGE_SUFFIXES = ("_x", "_y")
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")


class Token(NamedTuple):
    kind: str
    text: str
    follows_space: bool = False
    in_brackets: bool = False


class Line(NamedTuple):
    """A statement, however many lines of text it takes."""

    indent: int
    tokens: Sequence[Token]


class Stripped(NamedTuple):
    lines: Sequence[Line]
    # The lines of the comments and docstrings that were removed.
    comments: Sequence[str]
    # Each name that the code made up, with the one that replaced it.
    names: Mapping[str, str]

    @property
    def code(self) -> str:
        depths = {indent: depth for depth, indent in enumerate(sorted({line.indent for line in self.lines}))}
        return "\n".join(
            "    " * depths[indent] + "".join(" " * t.follows_space + t.text for t in tokens).lstrip(" ")
            for indent, tokens in self.lines
        )


def strip(code: str, known: Container[str], guesses: bool) -> Stripped:
    """Remove comments and spare spacing, and number the made-up names. A `known` word is never one.

    pandas has too many ways of naming a column to list, so `guesses` takes every other word for a name.
    """
    lines, comments = _scan(code)
    variables, labels = (
        {name for name in names if name not in known and _is_replaceable(name)}
        for names in _find_names(lines, guesses)
    )
    words = dict.fromkeys(word for line in lines for t in line.tokens for word in WORD.findall(t.text))
    fresh = (name for number in count(1) if (name := f"name{number}") not in words and name not in known)
    names = {word: next(fresh) for word in words if word in variables or word in labels}
    if guesses:
        joined = _rename_suffixed(words, names, known)
        names, labels = names | joined, labels | set(joined)
    if names:
        lines = [Line(indent, list(_rename(tokens, names, labels))) for indent, tokens in lines]
    return Stripped(lines, comments, names)


def split_string(literal: str) -> tuple[str, str, str]:
    """Return a string literal's prefix with its opening quote, its text, and its closing quote."""
    parts = _QUOTED.fullmatch(literal)
    return (parts[1] + parts[2], parts[3], parts[4]) if parts else ("", literal, "")


def _scan(code: str) -> tuple[list[Line], list[str]]:
    lines: list[Line] = []
    comments: list[str] = []
    tokens: list[Token] = []
    indent, depth, space = 0, 0, ""
    for match in _TOKEN.finditer(code):
        kind, text = match.lastgroup or "", match[0]
        if kind == "comment":
            comments.append(text)
        elif kind == "space" or (kind == "newline" and depth):
            space = text
        elif kind == "newline":
            tokens, space = [], ""
        else:
            if not tokens:
                indent = len(space.expandtabs())
                lines.append(Line(indent, tokens))
            tokens.append(Token(kind, text, bool(space), depth > 0))
            depth, space = max(0, depth + (text in _OPENERS) - (text in _CLOSERS)), ""
    # A string on the last line is the answer.
    comments += [
        text for line in lines[:-1] if _is_docstring(line) for text in line.tokens[0].text.split("\n")
    ]
    return [line for line in lines[:-1] if not _is_docstring(line)] + lines[-1:], comments


def _is_docstring(line: Line) -> bool:
    return (
        len(line.tokens) == 1 and line.tokens[0].kind == "string" and not _is_formatted(line.tokens[0].text)
    )


def _is_formatted(literal: str) -> bool:
    return "f" in split_string(literal)[0].lower()


def _is_replaceable(name: str) -> bool:
    """One letter has nothing to hide, Python gives `__name__` a meaning, and a parameter may be any word."""
    return len(name.encode(errors="surrogatepass")) > 1 and name[:2] != "__" and not MARKER.search(name)


def _find_names(lines: Sequence[Line], guesses: bool) -> tuple[set[str], set[str]]:
    """Return the variables, and the labels: new columns and attributes, which strings may name too."""
    roles: dict[str, set[str]] = {role: set() for role in ("import", "keyword", "label", "use", "variable")}
    for line in lines:
        for role, word in _list_roles(line.tokens):
            roles[role].add(word)
    # `gap=…` or `{'gap': …}` makes a column if the code reads `gap` elsewhere.
    labels = roles["label"] | (roles["keyword"] & roles["use"])
    if guesses:
        others = (roles["keyword"] | roles["use"]).difference(_MERGE_SUFFIXES)
        labels |= {word for word in others if len(word) >= _MIN_GUESSED_LENGTH or word[0] == "_"}
    return roles["variable"] - roles["import"], labels - roles["import"]


def _rename_suffixed(
    words: Collection[str], names: Mapping[str, str], known: Container[str]
) -> dict[str, str]:
    """A merge makes `pay_parent` of `pay` and `_parent`, so its new name must be made of theirs."""
    joined = {}
    for word in words:
        for at in range(1, min(len(word), MAX_NAME_LENGTH)):
            if word[at] != "_" or word in known:
                continue
            stem, suffix = word[:at], word[at:]
            is_column = stem in names or stem in known or MARKER.fullmatch(stem)
            if is_column and (suffix in names or suffix in _MERGE_SUFFIXES):
                joined[word] = names.get(stem, stem) + names.get(suffix, suffix)
    return joined


def _list_roles(tokens: Sequence[Token]) -> Iterator[tuple[str, str]]:
    texts, is_import = ["", "", *(token.text for token in tokens), "", ""], False
    for at, (kind, text, _, in_brackets) in enumerate(tokens):
        before, after = texts[at : at + 2], texts[at + 3 : at + 5]
        if before[1] in ("", ";") or text == "import":
            is_import = text in ("import", "from")
        if kind == "string":
            body = split_string(text)[1]
            role = _find_string_role(before, after) if WORD.fullmatch(body) else "use"
            yield from ((role, word) for word in WORD.findall(body))
        elif kind != "word":
            continue
        elif is_import and before[1] != "as":
            yield "import", text
        elif before[1] == ".":
            yield ("label" if after[0] == "=" else "use"), text
        elif before[1] == "def" or (in_brackets and after[0] == "="):
            yield "keyword", text
            if before[1] == "def":
                yield "variable", text
        else:
            yield "variable", text


def _find_string_role(before: Sequence[str], after: Sequence[str]) -> str:
    """Tell from its two neighbours on each side whether a string of one word names a new column."""
    is_name = (before[0].endswith("name") and before[1] == "=") or before[0] in ("rename", "to_frame")
    if is_name or list(after) == ["]", "="]:
        return "label"
    return "keyword" if ":" in (before[1], after[0]) else "use"


def _rename(tokens: Sequence[Token], names: Mapping[str, str], labels: Collection[str]) -> Iterator[Token]:
    def rename_label(word: re.Match[str]) -> str:
        return names.get(word[0], word[0]) if word[0] in labels else word[0]

    def rename_all(part: re.Match[str]) -> str:
        return WORD.sub(lambda word: names.get(word[0], word[0]), part[0])

    for before, token in zip(chain([Token("", "")], tokens), tokens, strict=False):
        text = token.text
        if token.kind == "string":
            opening, body, closing = split_string(text)
            body = _QUERY_VARIABLE.sub(rename_all, WORD.sub(rename_label, body))
            text = opening + (_FORMAT_FIELD.sub(rename_all, body) if _is_formatted(text) else body) + closing
        elif token.kind == "word" and (before.text != "." or text in labels):
            text = names.get(text, text)
        yield token._replace(text=text)
