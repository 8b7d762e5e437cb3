"""Find where nodes and entries begin and end in the text."""

import re

from truegym.envs.config.yaml_text.document import Branch, Node

_PROPERTIES = re.compile(r"(?:[&!][^\s,\[\]{}]*[ \t]*)*")
_LINE_END = re.compile(r"[\r\n]|\Z")
_BLANKS_AND_COMMENTS = re.compile(r"(?:\s+|#[^\r\n]*)*")


def detect_newline(text: str) -> str:
    """The line end that the file uses."""
    first = find_line_end(text, 0)
    return "\r\n" if text.startswith("\r\n", first) else text[first : first + 1] or "\n"


def find_line_start(text: str, position: int) -> int:
    feed = text.rfind("\n", 0, position)
    return max(feed, text.rfind("\r", feed + 1, position)) + 1


def find_line_end(text: str, position: int) -> int:
    found = _LINE_END.search(text, position)
    return found.start() if found else len(text)


def find_next_line(text: str, position: int) -> int:
    stop = find_line_end(text, position)
    return min(len(text), stop + (2 if text.startswith("\r\n", stop) else 1))


def find_column(text: str, position: int) -> int:
    return position - find_line_start(text, position)


def is_first_on_line(text: str, position: int) -> bool:
    return not text[find_line_start(text, position) : position].strip()


def find_next_token(text: str, position: int) -> int:
    found = _BLANKS_AND_COMMENTS.match(text, position)
    return found.end() if found else position


def is_flow(node: Node) -> bool:
    return isinstance(node, Branch) and bool(getattr(node.opening, "flow_style", False))


def is_block(node: Node) -> bool:
    return isinstance(node, Branch) and not is_flow(node)


def is_text_block(node: Node) -> bool:
    return getattr(node, "style", None) in ("|", ">")


def find_start(text: str, node: Node) -> int:
    """Where the node's own text starts, past its anchor and tag."""
    event = node.opening if isinstance(node, Branch) else node
    position = int(node.start_mark.index)
    # An alias has an `anchor` too, but no `tag`.
    if hasattr(event, "tag") and (event.anchor or event.tag) and (found := _PROPERTIES.match(text, position)):
        return min(found.end(), int(event.end_mark.index))
    return position


def find_end(text: str, node: Node) -> int:
    """The position after the node's last character. A block's end mark would include later comments."""
    while is_block(node):
        node = node.children[-1]
    stop = int((node.closing if isinstance(node, Branch) else node).end_mark.index)
    if is_text_block(node):
        return find_line_end(text, len(text[:stop].rstrip()))
    return stop


def find_entry_start(text: str, parent: Branch, position: int) -> int:
    """Where the key or the dash of the child at `position` starts."""
    if parent.is_mapping or is_flow(parent):
        return int(parent.children[position - parent.is_mapping].start_mark.index)
    after = find_end(text, parent.children[position - 1]) if position else find_start(text, parent)
    return find_next_token(text, after)


def find_indent(text: str, parent: Branch) -> int:
    """The column of a block's keys or dashes."""
    return find_column(text, find_entry_start(text, parent, int(parent.is_mapping)))


def find_entry_lines(text: str, parent: Branch, position: int) -> tuple[int, int]:
    """The whole lines that an entry of a block is written on."""
    first = find_line_start(text, find_entry_start(text, parent, position))
    return first, find_next_line(text, find_end(text, parent.children[position]))
