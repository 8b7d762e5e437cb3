"""Where nodes and entries begin and end in the text."""

import re

from truegym.envs.config.yaml_text.document import Branch, Node

_PROPERTIES = re.compile(r"(?:[&!][^\s,\[\]{}]*[ \t]*)*")
_LINE_END = re.compile(r"[\r\n]|\Z")
_BLANKS_AND_COMMENTS = re.compile(r"(?:\s+|#[^\r\n]*)*")


def newline(text: str) -> str:
    """The line end that the file uses."""
    first = line_end(text, 0)
    return "\r\n" if text.startswith("\r\n", first) else text[first : first + 1] or "\n"


def line_start(text: str, position: int) -> int:
    feed = text.rfind("\n", 0, position)
    return max(feed, text.rfind("\r", feed + 1, position)) + 1


def line_end(text: str, position: int) -> int:
    found = _LINE_END.search(text, position)
    return found.start() if found else len(text)


def next_line(text: str, position: int) -> int:
    stop = line_end(text, position)
    return min(len(text), stop + (2 if text.startswith("\r\n", stop) else 1))


def column(text: str, position: int) -> int:
    return position - line_start(text, position)


def starts_line(text: str, position: int) -> bool:
    return not text[line_start(text, position) : position].strip()


def next_token(text: str, position: int) -> int:
    found = _BLANKS_AND_COMMENTS.match(text, position)
    return found.end() if found else position


def is_flow(node: Node) -> bool:
    return isinstance(node, Branch) and bool(getattr(node.opening, "flow_style", False))


def is_block(node: Node) -> bool:
    return isinstance(node, Branch) and not is_flow(node)


def start(text: str, node: Node) -> int:
    """Where the node's own text starts, past its anchor and tag."""
    event = node.opening if isinstance(node, Branch) else node
    position = int(node.start_mark.index)
    # An alias has an `anchor` too, but no `tag`.
    if hasattr(event, "tag") and (event.anchor or event.tag) and (found := _PROPERTIES.match(text, position)):
        return min(found.end(), int(event.end_mark.index))
    return position


def end(text: str, node: Node) -> int:
    """Just past the node's last character. A block's own end mark lies beyond the comments that follow it."""
    while is_block(node):
        node = node.children[-1]
    stop = int((node.closing if isinstance(node, Branch) else node).end_mark.index)
    if getattr(node, "style", None) in ("|", ">"):
        return line_end(text, len(text[:stop].rstrip()))
    return stop


def entry_start(text: str, parent: Branch, position: int) -> int:
    """Where the key, or the dash, of the child at `position` is."""
    if parent.is_mapping or is_flow(parent):
        return int(parent.children[position - parent.is_mapping].start_mark.index)
    return next_token(text, end(text, parent.children[position - 1]) if position else start(text, parent))


def indentation(text: str, parent: Branch) -> int:
    """The column of a block's keys or dashes."""
    return column(text, entry_start(text, parent, int(parent.is_mapping)))


def entry_lines(text: str, parent: Branch, position: int) -> tuple[int, int]:
    """The whole lines that an entry of a block is written on."""
    first = line_start(text, entry_start(text, parent, position))
    return first, next_line(text, end(text, parent.children[position]))
