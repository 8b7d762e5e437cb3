"""Format Chromium's accessibility tree as short indented text, in the style of an ARIA snapshot."""

import json
from collections.abc import Iterator, Sequence

from truegym.envs.gui.browser.devtools import Json

MAX_CHARACTERS = 200_000
_SKIPPED_ROLES = {"InlineTextBox", "LineBreak", "ListMarker"}
_WRAPPER_ROLES = {"generic", "none", "LabelText", "MenuListPopup", "RootWebArea", "rowgroup"}
_STATES = ("checked", "disabled", "expanded", "focused", "level", "pressed", "selected")


def format_tree(frames: Sequence[Sequence[Json]]) -> str:
    """`frames` holds each frame's nodes, its root first."""
    text = "\n".join(line for nodes in frames if nodes for line in _format_frame(nodes))
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "\n- (cut here)"


def _format_frame(nodes: Sequence[Json]) -> Iterator[str]:
    by_id = {node["nodeId"]: node for node in nodes}
    # Each entry has a node, its depth, and the text that its nearest printed ancestor already shows.
    stack = [(nodes[0], 0, "")]
    while stack:
        node, depth, shown = stack.pop()
        role, name, value = (_get_field(node, field) for field in ("role", "name", "value"))
        if role in _SKIPPED_ROLES:
            continue
        if role == "StaticText":
            if name and name not in shown:
                yield f"{'  ' * depth}- text: {name}"
            continue
        if not node.get("ignored") and (role not in _WRAPPER_ROLES or (name and role == "generic")):
            label = f" {json.dumps(name, ensure_ascii=False)}" if name else ""
            yield f"{'  ' * depth}- {role}{label}{_format_states(node)}{f': {value}' if value else ''}"
            depth, shown = depth + 1, f"{name}\n{value}"
        children = [by_id[child] for child in node.get("childIds", ()) if child in by_id]
        stack.extend((child, depth, shown) for child in reversed(children))


def _get_field(node: Json, field: str) -> str:
    return " ".join(str(node.get(field, {}).get("value", "")).split())


def _format_states(node: Json) -> str:
    values = {entry["name"]: str(entry["value"].get("value")).lower() for entry in node.get("properties", ())}
    return "".join(
        f" [{state}]" if values[state] == "true" else f" [{state}={values[state]}]"
        for state in _STATES
        if values.get(state, "false") != "false"
    )
