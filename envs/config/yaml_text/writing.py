"""Write values as YAML text that every dialect reads back the same."""

import json
import re
from typing import Any

from truegym.envs.config.yaml_text.dialects import KUBECTL, PYYAML

_NEEDS_ESCAPE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_NOT_PLAIN = re.compile(
    r"""^[\s,\[\]{}#&*!|>'"%@`]|^[-?:](\s|$)|:(\s|$)|\s#|\s$|^(---|\.\.\.|<<$|=$|\d{4}-\d\d?-\d)"""
)
_LONG_NUMBER = re.compile(r"[-+\d_.:eE]{19,}")
_NOT_PLAIN_IN_FLOW = re.compile(r"[,\[\]{}?:]")


class _Inline(str):
    """Text to be written in quotes even if it has several lines."""


def forbid_blocks(value: Any) -> Any:
    """An equal value in which no text is written as a `|` block."""
    if isinstance(value, dict):
        return {key: forbid_blocks(item) for key, item in value.items()}
    if isinstance(value, list):
        return [forbid_blocks(item) for item in value]
    return _Inline(value) if isinstance(value, str) else value


def to_scalar(value: Any, style: str | None = None, in_flow: bool = False) -> str:
    """`style` is the quote mark to keep, if the value can be written in it."""
    if isinstance(value, float):
        # PyYAML reads an exponent as a number only after a dot.
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))
    if not isinstance(value, str):
        return json.dumps(value)
    if style != '"' and not _NEEDS_ESCAPE.search(value):
        if style == "'":
            return "'" + value.replace("'", "''") + "'"
        unsafe = _NOT_PLAIN.search(value) or (in_flow and _NOT_PLAIN_IN_FLOW.search(value))
        if not unsafe and _is_read_as_text(value):
            return value
    quoted = json.dumps(value, ensure_ascii=False)
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def _is_read_as_text(raw: str) -> bool:
    return not _LONG_NUMBER.fullmatch(raw) and isinstance(KUBECTL(raw), str) and isinstance(PYYAML(raw), str)


def to_flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{to_flow(key)}: {to_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(to_flow, value)) + "]"
    return to_scalar(value, in_flow=True)


def is_block(value: Any) -> bool:
    """Whether the value is written on lines of its own."""
    return isinstance(value, dict | list) and bool(value)


def to_block(value: Any) -> list[str]:
    """The lines of a value, without indentation."""
    if not is_block(value):
        return to_literal(value) or [to_flow(value) if isinstance(value, dict | list) else to_scalar(value)]
    lines: list[str] = []
    for key, item in value.items() if isinstance(value, dict) else ((None, item) for item in value):
        first, *rest = to_block(item)
        if key is None:
            lines += [f"- {first}", *indent(rest, 2)]
        elif is_block(item):
            lines += [f"{to_scalar(key)}:", *indent([first, *rest], 2)]
        else:
            lines += [f"{to_scalar(key)}:" + ("" if item is None else f" {first}"), *indent(rest, 2)]
    return lines


def to_literal(value: Any) -> list[str]:
    """Write text of several lines as a `|` block. Returns no lines if a block can't hold it exactly."""
    if type(value) is not str or "\n" not in value or value[0].isspace():
        return []
    body = value.removesuffix("\n")
    if body[-1].isspace() or _NEEDS_ESCAPE.search(body.replace("\n", "")):
        return []
    return ["|" if value.endswith("\n") else "|-", *body.split("\n")]


def indent(lines: list[str], width: int) -> list[str]:
    return [" " * width + line if line else line for line in lines]
