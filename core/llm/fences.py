"""Markdown code fences as models write them: at any indent, cut off, or closed on the code's last line."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# The bound on a fence's length keeps the search linear.
_FENCED = re.compile(
    r"^[ \t]*+(?P<fence>`{3,99}+|~{3,99}+)[ \t]*+(?P<language>[\w+#-]*+)[^`\n]*+\n"
    r"(?P<code>.*?)(?:^[ \t]*+(?P=fence)|(?P=fence)\s*+\Z|\Z)",
    re.MULTILINE | re.DOTALL,
)


class Block(NamedTuple):
    """`language` is in lower case, "" for a fence that names none, and None for prose."""

    language: str | None
    text: str


def split_blocks(text: str) -> Iterator[Block]:
    """Prose and fenced code in turn, starting and ending with prose, which may be empty."""
    text, position = text.replace("\r\n", "\n"), 0
    for found in _FENCED.finditer(text):
        yield Block(None, text[position : found.start()])
        yield Block(found["language"].lower(), found["code"].removesuffix("\n"))
        position = found.end()
    yield Block(None, text[position:])


def unwrap(text: str, languages: Iterable[str]) -> str | None:
    """The code, if `text` starts and ends with a fence. The code may start on the opening fence's line."""
    found = re.fullmatch(rf"```(?:(?:{'|'.join(languages)})\b)?(.*)```", text.strip(), re.DOTALL)
    return found[1] if found else None
