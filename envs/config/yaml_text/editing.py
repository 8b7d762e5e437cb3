"""Edit values by splicing the text, so that comments, order, quoting, anchors and line ends are kept."""

import re
from itertools import islice
from typing import Any

from truegym.core.errors import Refusal
from truegym.core.text import clip
from truegym.envs.config.yaml_text import spans, writing
from truegym.envs.config.yaml_text.document import Branch, Document, Patch
from truegym.envs.config.yaml_text.paths import ABSENT, Path, diff, get, is_identical, is_within, show

_MAX_SEPARATE_EDITS = 6
_MAX_LENGTH_TO_SPLIT_EDIT = 64 * 1024


def set_value(document: Document, path: Path, value: Any) -> Document:
    """Set the value, creating missing parents. A key that was written twice is left written once."""
    if path in document.duplicates:
        document = _remove_duplicates(document, path)
    old = get(document.data, path)
    if is_identical(old, value) and document.get_spelling(path) in (None, old, writing.to_flow(value)):
        return document
    is_alike = writing.is_block(old) and type(old) is type(value)
    if is_alike and (edited_in_parts := _set_parts(document, path, value)):
        return edited_in_parts
    if patch := _make_patch(document, path, value):
        return document.apply_patch(path, patch, copy_with(document.data, path, value))
    document = _remove_tag(document, path)
    # A `|` block would swallow a comment that is indented below it, so the second try uses quotes.
    for form in (value, writing.forbid_blocks(value)):
        edited = document.reread(_write_value(document, path, form))
        if not edited.problem and is_identical(get(edited.data, path), value):
            return edited
    raise _explain_failure(document, path, edited)


def delete(document: Document, path: Path) -> Document:
    """Remove the entry at `path`, which must exist. If a key is written twice, remove the second."""
    trail = document.trace(path)
    if len(trail) < len(path):
        parent = get(document.data, path[:-1])
        if not isinstance(document.find_node(path[:-1]), Branch):
            return set_value(document, path[:-1], copy_with(parent, path[-1:], ABSENT))
        raise Refusal(f"{show(path, document.data)} is merged in by <<: delete it at its anchor")
    if len(path) == 1:
        raise Refusal("delete removes a key or a list item; to remove a whole document use replace_text")
    parent, position = trail[-1]
    if len(parent.children) == 1 + parent.is_mapping and not spans.is_flow(parent):
        text = _replace(document.text, *trail[-2], {} if parent.is_mapping else [])
    else:
        text = _remove(document.text, parent, position)
    edited = document.reread(text)
    if edited.problem:
        raise _explain_failure(document, path, edited)
    return edited


def replace_text(document: Document, old: str, new: str) -> Document:
    return document.reread(swap_text(document.text, old, new))


def swap_text(text: str, old: str, new: str) -> str:
    if not old and text:
        raise Refusal("replace_text needs `old`, the text to replace")
    # Models write \n, whichever line ends the file uses.
    line_end = spans.detect_newline(text)
    if line_end != "\n" and not old.endswith("\r"):
        new = re.sub(r"\r\n|\n", line_end, new)
        if old not in text or old.startswith("\n"):
            old = re.sub(r"\r\n|\n", line_end, old)
    first = text.find(old)
    if first < 0:
        raise Refusal(f"the file does not contain {clip(old, 80)!r}; spaces and line breaks must match")
    if text.find(old, first + 1) >= 0:
        raise Refusal(f"{clip(old, 80)!r} occurs more than once: include more of the text around it")
    return (text[:first] + new + text[first + len(old) :]).lstrip("\ufeff")


def _make_patch(document: Document, path: Path, value: Any) -> Patch | None:
    """Return a patch if a scalar replaces a scalar, and that can't change how anything else is parsed."""
    trail = document.outline.trace(path)
    if document.aliased or len(trail) < max(2, len(path)) or isinstance(value, dict | list) or "<<" in path:
        return None
    parent, position = trail[-1]
    node, text = parent.children[position], document.parsed_text or document.text
    if isinstance(node, Branch) or node.tag or node.anchor or spans.is_text_block(node):
        return None
    start, end = node.start_mark.index, node.end_mark.index
    stands_alone = start < end and text[start - 1] in " [" and text[end : end + 1] in " \r\n,]}"
    if not stands_alone or node.start_mark.line != node.end_mark.line or writing.to_literal(value):
        return None
    written = writing.to_scalar(value, node.style, spans.is_flow(parent))
    return Patch(start, end, written, value if isinstance(value, str) else written)


def _remove_tag(document: Document, path: Path) -> Document:
    """Remove the tag that says how to read the old value. Compose's !override is about the key, and stays."""
    node = document.find_node(path)
    if node is None or getattr(getattr(node, "opening", node), "tag", None) in (None, "!override"):
        return document
    text = document.text
    start, end = node.start_mark.index, spans.find_start(text, node)
    edited = document.reread(text[:start] + re.sub(r"!\S*[ \t]*", "", text[start:end]) + text[end:])
    return document if edited.problem else edited


def _explain_failure(document: Document, path: Path, edited: Document) -> Refusal:
    why = edited.problem.message if edited.problem else "it would not read back as that value"
    return Refusal(f"{show(path, document.data)} cannot be changed this way ({why}); use replace_text")


def _remove_duplicates(document: Document, path: Path) -> Document:
    text = document.text
    if len(trail := document.trace(path)) == len(path):
        parent = trail[-1][0]
        for position in reversed(parent.find_positions(path[-1])[1:]):
            text = _remove(text, parent, position)
    edited = document.reread(text)
    return document if edited.problem else edited


def _set_parts(document: Document, path: Path, value: Any) -> Document | None:
    """Change only what differs inside a mapping or list, which keeps the comments within it."""
    if not isinstance(document.outline.find(path), Branch) or len(document.text) > _MAX_LENGTH_TO_SPLIT_EDIT:
        return None
    changed = list(islice(diff(get(document.data, path), value), _MAX_SEPARATE_EDITS + 1))
    if changed == [()] or len(changed) > _MAX_SEPARATE_EDITS:
        return None
    try:
        for inner in sorted(changed, key=lambda inner: get(value, inner) is ABSENT):
            part = get(value, inner)
            place = (*path, *inner)
            document = delete(document, place) if part is ABSENT else set_value(document, place, part)
    except Refusal:
        return None
    repeated = any(is_within(place, path) for place in document.duplicates)
    return document if is_identical(get(document.data, path), value) and not repeated else None


def _write_value(document: Document, path: Path, value: Any) -> str:
    text, trail = document.text, document.trace(path)
    if not trail:
        whole = copy_with(document.data, path, value, document, ())[-1]
        line_end = spans.detect_newline(text)
        lead = line_end if text and not text.endswith(("\n", "\r")) else ""
        lines = ["---"] * bool(document.data) + writing.to_block(whole)
        return text + lead + line_end.join(lines) + line_end
    parent, position = trail[-1]
    reached, rest = path[: len(trail)], path[len(trail) :]
    # Below an alias or a merge key this writes a changed copy, so other uses of the anchor are unaffected.
    changed = copy_with(get(document.data, reached), rest, value, document, reached)
    node = parent.children[position]
    if rest and isinstance(node, Branch) and node.children:
        return _append(text, node, {rest[0]: changed[rest[0]]} if node.is_mapping else changed[-1:])
    return _replace(text, parent, position, changed)


def copy_with(old: Any, path: Path, value: Any, document: Document | None = None, at: Path = ()) -> Any:
    """A copy of `old` with `value` at `path`."""
    if not path:
        return value
    key = path[0]
    if old is ABSENT or old is None:
        old = [] if isinstance(key, int) else {}
    if not isinstance(old, dict | list):
        where = show(at, document.data if document else [])
        raise Refusal(f"{where} is a single value, with nothing inside it: set {where} itself")
    inner = copy_with(get(old, (key,)), path[1:], value, document, (*at, key))
    if isinstance(old, dict):
        return {k: v for k, v in old.items() if k != key} if inner is ABSENT else old | {key: inner}
    if not isinstance(key, int) or key > len(old):
        where = show(at, document.data if document else [])
        raise Refusal(f"{where} has {len(old)} items: index {key} is past its end ({len(old)} appends)")
    return [*old[:key], *([] if inner is ABSENT else [inner]), *old[key + 1 :]]


def _join_lines(text: str, lines: list[str], width: int) -> str:
    line_end = spans.detect_newline(text)
    return "".join(line_end + line for line in writing.indent(lines, width))


def _replace(text: str, parent: Branch, position: int, value: Any) -> str:
    node = parent.children[position]
    start, end = spans.find_start(text, node), spans.find_end(text, node)
    in_flow = spans.is_flow(parent)
    style = getattr(node, "style", None)
    stays_inline = in_flow or (spans.is_flow(node) and (node.children or not writing.is_block(value)))
    if parent.closing is None and not stays_inline:  # a whole document
        first, *rest = writing.to_block(value)
        return text[:start] + first + _join_lines(text, rest, 0) + text[end:]
    if not stays_inline and (writing.is_block(value) or writing.to_literal(value)):
        return _replace_with_block(text, parent, position, value)
    is_scalar = not isinstance(value, dict | list)
    written = writing.to_scalar(value, style, in_flow) if is_scalar else writing.to_flow(value)
    if spans.is_block(node) and parent.is_mapping and start == node.start_mark.index:
        colon = text.index(":", parent.children[position - 1].end_mark.index) + 1
        return f"{text[:colon]} {written}{text[colon:start].rstrip()}{text[end:]}"
    gap = " " if text[start - 1 : start] not in " \t\r\n[,{" else ""
    return text[:start] + gap + written + text[end:]


def _replace_with_block(text: str, parent: Branch, position: int, value: Any) -> str:
    node = parent.children[position]
    start, end = spans.find_start(text, node), spans.find_end(text, node)
    width = spans.find_indent(text, parent) + 2
    lines = writing.to_block(value)
    has_properties = start != node.start_mark.index
    line_end = spans.find_line_end(text, end)
    comment = text[end:line_end].rstrip()
    if writing.is_block(value) and (parent.is_mapping or has_properties):
        if spans.is_block(node) and (isinstance(value, list) or node.is_mapping):
            width = spans.find_indent(text, node)
        head = text[:start].rstrip()
        return head + comment + _join_lines(text, lines, width) + text[line_end:]
    if parent.is_mapping and not has_properties:
        start = text.index(":", parent.children[position - 1].end_mark.index) + 1
    elif not has_properties:
        start = spans.find_entry_start(text, parent, position) + 1
    after = text[line_end:] or spans.detect_newline(text)
    return f"{text[:start].rstrip()} {lines[0]}{comment}{_join_lines(text, lines[1:], width)}{after}"


def _append(text: str, parent: Branch, entry: dict[str | int, Any] | list[Any]) -> str:
    end = spans.find_end(text, parent.children[-1])
    if spans.is_flow(parent):
        return f"{text[:end]}, {writing.to_flow(entry)[1:-1]}{text[end:]}"
    end = spans.find_line_end(text, end)
    added = _join_lines(text, writing.to_block(entry), spans.find_indent(text, parent))
    return text[:end] + added + (text[end:] or spans.detect_newline(text))


def _remove(text: str, parent: Branch, position: int) -> str:
    start = spans.find_entry_start(text, parent, position)
    end = spans.find_end(text, parent.children[position])
    if spans.is_flow(parent):
        after = spans.find_next_token(text, end)
        if text[after] == ",":
            return text[:start] + text[end:after].lstrip(" ") + text[after + 1 :].lstrip(" ")
        before = text[:start].rstrip(" ")
        return (before.removesuffix(",") if before.endswith(",") else text[:start]) + text[end:]
    if spans.is_first_on_line(text, start):
        first, last = spans.find_entry_lines(text, parent, position)
        return text[:first] + text[last:]
    # This is the first key of a list item, so the next key moves up beside the dash.
    return text[:start] + text[spans.find_next_line(text, end) :].lstrip(" ")
