"""Markdown code fences as models write them: indented, cut off, or closed on the code's last line."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Block(NamedTuple):
    """`language` is in lower case, "" for a fence that names none, and None for prose."""

    language: str | None
    text: str


def split_blocks(text: str, max_indent: int | None = None) -> Iterator[Block]:
    """Prose and fenced code in turn, starting and ending with prose, which may be empty.

    With `max_indent`, a fence counts only after at most that many spaces, and never after a tab.
    Without it, a fence with text after it, such as ```text inside a string, doesn't close the block.
    """
    indent = r"[ \t]*+" if max_indent is None else f" {{0,{max_indent}}}"
    line_end = r"[`~]*+[^\S\n]*+$" if max_indent is None else ""
    # The bound on a fence's length keeps the search linear.
    opening = r"(?P<fence>`{3,9}+|~{3,9}+)[ \t]*+(?P<language>[\w+#-]*+)[^`\n]*+\n"
    pattern = rf"^{indent}{opening}(?P<code>.*?)(?:^{indent}(?P=fence){line_end}|(?P=fence)\s*+\Z|\Z)"
    text, position = text.replace("\r\n", "\n"), 0
    for found in re.finditer(pattern, text, re.MULTILINE | re.DOTALL):
        yield Block(None, text[position : found.start()])
        yield Block(found["language"].lower(), found["code"].removesuffix("\n"))
        position = found.end()
    yield Block(None, text[position:])


def unwrap(text: str, languages: Iterable[str]) -> str | None:
    """The code, if `text` starts and ends with a fence. The code may start on the opening fence's line."""
    found = re.fullmatch(rf"```(?:(?:{'|'.join(languages)})\b)?(.*)```", text.strip(), re.DOTALL)
    return found[1] if found else None
