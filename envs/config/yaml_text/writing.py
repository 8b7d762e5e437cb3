"""Values as YAML text that every dialect reads back the same."""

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


def without_blocks(value: Any) -> Any:
    """An equal value in which no text is written as a `|` block."""
    if isinstance(value, dict):
        return {key: without_blocks(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_blocks(item) for item in value]
    return _Inline(value) if isinstance(value, str) else value


def scalar(value: Any, style: str | None = None, in_flow: bool = False) -> str:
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
        if (
            not unsafe
            and not _LONG_NUMBER.fullmatch(value)
            and isinstance(KUBECTL(value), str)
            and isinstance(PYYAML(value), str)
        ):
            return value
    quoted = json.dumps(value, ensure_ascii=False)
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    return scalar(value, in_flow=True)


def is_block(value: Any) -> bool:
    """Whether the value is written on lines of its own."""
    return isinstance(value, dict | list) and bool(value)


def block(value: Any) -> list[str]:
    """The lines of a value, without indentation."""
    if not is_block(value):
        return literal(value) or [flow(value) if isinstance(value, dict | list) else scalar(value)]
    lines: list[str] = []
    for key, item in value.items() if isinstance(value, dict) else ((None, item) for item in value):
        first, *rest = block(item)
        if key is None:
            lines += [f"- {first}", *indented(rest, 2)]
        elif is_block(item):
            lines += [f"{scalar(key)}:", *indented([first, *rest], 2)]
        else:
            lines += [f"{scalar(key)}:" if item is None else f"{scalar(key)}: {first}", *indented(rest, 2)]
    return lines


def literal(value: Any) -> list[str]:
    """Text of several lines as a `|` block, if it fits one."""
    if type(value) is not str or "\n" not in value or value[0].isspace():
        return []
    body = value.removesuffix("\n")
    if body[-1].isspace() or _NEEDS_ESCAPE.search(body.replace("\n", "")):
        return []
    return ["|" if value.endswith("\n") else "|-", *body.split("\n")]


def indented(lines: list[str], width: int) -> list[str]:
    return [" " * width + line if line else line for line in lines]
