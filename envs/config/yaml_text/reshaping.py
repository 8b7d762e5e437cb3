"""Changes to how an entry is written, which no value can express: its key, its raw text, its indentation."""

import re

from truegym.core.errors import Refusal
from truegym.envs.config.yaml_text import spans, writing
from truegym.envs.config.yaml_text.document import Branch, Document
from truegym.envs.config.yaml_text.paths import Path


def entry(document: Document, path: Path) -> tuple[Branch, int]:
    """The parent of what is written at `path`, and its position there."""
    trail = document.trail(path)
    if len(trail) < len(path) or len(path) < 2:
        raise Refusal("it is not written at that place")
    return trail[-1]


def own_lines(document: Document, path: Path) -> tuple[int, int]:
    """The span of an entry that shares its lines with no other."""
    parent, position = entry(document, path)
    text = document.text
    if spans.is_flow(parent) or not spans.starts_line(text, spans.entry_start(text, parent, position)):
        raise Refusal("it shares a line")
    return spans.entry_lines(text, parent, position)


def spliced(document: Document, start: int, end: int, new: str) -> Document:
    return document.reread(document.text[:start] + new + document.text[end:])


def rewritten(document: Document, path: Path, raw: str) -> Document:
    """Put these very characters in a value's place."""
    parent, position = entry(document, path)
    node = parent.children[position]
    return spliced(document, spans.start(document.text, node), spans.end(document.text, node), raw)


def renamed(document: Document, path: Path, name: str) -> Document:
    parent, position = entry(document, path)
    key = parent.children[position - 1]
    written = name if name.isalpha() and not key.style else writing.scalar(name, key.style)
    return spliced(document, spans.start(document.text, key), key.end_mark.index, written)


def shifted_text(lines: str, columns: int) -> str:
    if columns > 0:
        return re.sub(r"(?:^|(?<=[\r\n]))(?=[^\r\n])", " " * columns, lines)
    return re.sub(rf"(?:^|(?<=[\r\n])) {{0,{-columns}}}", "", lines)


def shifted(document: Document, path: Path, columns: int) -> Document:
    """Indent an entry, with all that is under it, by that many more columns."""
    start, end = own_lines(document, path)
    return spliced(document, start, end, shifted_text(document.text[start:end], columns))


def indentation(document: Document, path: Path) -> int:
    """The column of the keys or dashes under `path`."""
    node = document.node(path)
    if node is None or not spans.is_block(node):
        raise Refusal("it is not a block")
    return spans.indentation(document.text, node)


def joined_item(document: Document, item: Path) -> Document:
    """Take a list item's dash away, so that its keys go on the item before it."""
    parent, position = entry(document, item)
    if not spans.is_block(parent) or not spans.is_block(parent.children[position]):
        raise Refusal("it has no dash")
    dash = spans.entry_start(document.text, parent, position)
    return spliced(document, dash, dash + 1, " ")


def split_item(document: Document, item: Path, position: int) -> Document:
    """Start a new list item at the key whose value is at `position` in `item`."""
    text, node = document.text, document.node(item)
    if node is None or not spans.is_block(node) or position < 3:
        raise Refusal("it is not a later key of a block")
    dash = spans.line_start(text, spans.entry_start(text, node, position)) + indentation(document, item[:-1])
    return spliced(document, dash, dash + 1, "-")
