"""Change how an entry is written, which setting a value can't do: its key, raw text or indentation."""

import re
from collections.abc import Callable

from truegym.core.errors import Refusal
from truegym.envs.config.yaml_text import editing, spans, writing
from truegym.envs.config.yaml_text.document import Branch, Document
from truegym.envs.config.yaml_text.paths import Path, get


def find_entry(document: Document, path: Path) -> tuple[Branch, int]:
    """The parent of what is written at `path`, and its position there."""
    trail = document.trace(path)
    if len(trail) < len(path) or len(path) < 2:
        raise Refusal("it is not written at that place")
    return trail[-1]


def find_own_lines(document: Document, path: Path) -> tuple[int, int]:
    """The span of an entry that shares its lines with no other."""
    parent, position = find_entry(document, path)
    text = document.text
    start = spans.find_entry_start(text, parent, position)
    if spans.is_flow(parent) or not spans.is_first_on_line(text, start):
        raise Refusal("it shares a line")
    return spans.find_entry_lines(text, parent, position)


def splice(document: Document, start: int, end: int, new: str) -> Document:
    return document.reread(document.text[:start] + new + document.text[end:])


def rewrite(document: Document, path: Path, raw: str) -> Document:
    """Replace a value's text with `raw`, without quoting it."""
    parent, position = find_entry(document, path)
    node = parent.children[position]
    return splice(document, spans.find_start(document.text, node), spans.find_end(document.text, node), raw)


def rename(document: Document, path: Path, name: str) -> Document:
    parent, position = find_entry(document, path)
    key = parent.children[position - 1]
    written = name if name.isalpha() and not key.style else writing.to_scalar(name, key.style)
    return splice(document, spans.find_start(document.text, key), key.end_mark.index, written)


def retype(document: Document, path: Path, change: Callable[[str], str]) -> Document:
    """Apply `change` to a string. A text block is changed in place, which keeps its folding."""
    wanted = change(str(get(document.data, path)))
    node = document.find_node(path)
    if node is not None and spans.is_text_block(node):
        start, end = node.start_mark.index, node.end_mark.index
        edited = splice(document, start, end, change(document.text[start:end]))
        if get(edited.data, path) == wanted:
            return edited
    return editing.set_value(document, path, wanted)


def respell(document: Document, path: Path, old: str, new: str) -> Document:
    """Change one word of the key or the value at `path`, and nothing else about how it is written."""
    value = get(document.data, path)
    if path[-1] == old and not (isinstance(value, str) and old in value):
        return rename(document, path, new)
    return retype(document, path, lambda text: replace_word(text, old, new))


def replace_word(text: str, old: str, new: str) -> str:
    """Replace the first whole-word match of `old`. If the text has `${{ }}` parts, look only in those."""
    word = re.compile(rf"(?<![\w-]){re.escape(old)}(?![\w-])")
    parts = [found.span() for found in re.finditer(r"\$\{\{.{0,1000}?\}\}", text, re.DOTALL)]
    for start, end in parts or [(0, len(text))]:
        if found := word.search(text, start, end):
            return text[: found.start()] + new + text[found.end() :]
    return text


def shift_text(lines: str, columns: int) -> str:
    if columns > 0:
        return re.sub(r"(?:^|(?<=[\r\n]))(?=[^\r\n])", " " * columns, lines)
    return re.sub(rf"(?:^|(?<=[\r\n])) {{0,{-columns}}}", "", lines)


def shift(document: Document, path: Path, columns: int) -> Document:
    """Indent an entry, with all that is under it, by that many more columns."""
    start, end = find_own_lines(document, path)
    return splice(document, start, end, shift_text(document.text[start:end], columns))


def find_indent(document: Document, path: Path) -> int:
    """The column of the keys or dashes under `path`."""
    node = document.find_node(path)
    if node is None or not spans.is_block(node):
        raise Refusal("it is not a block")
    return spans.find_indent(document.text, node)


def join_item(document: Document, item: Path) -> Document:
    """Remove a list item's dash, so that its keys join the item before it."""
    parent, position = find_entry(document, item)
    if not spans.is_block(parent) or not spans.is_block(parent.children[position]):
        raise Refusal("it has no dash")
    dash = spans.find_entry_start(document.text, parent, position)
    return splice(document, dash, dash + 1, " ")


def split_item(document: Document, item: Path, position: int) -> Document:
    """Start a new list item at the key whose value is at `position` in `item`."""
    text, node = document.text, document.find_node(item)
    if node is None or not spans.is_block(node) or position < 3:
        raise Refusal("it is not a later key of a block")
    line_start = spans.find_line_start(text, spans.find_entry_start(text, node, position))
    dash = line_start + find_indent(document, item[:-1])
    return splice(document, dash, dash + 1, "-")
