"""Mistakes after which the file no longer parses. They hide every other fault."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from truegym.core.errors import Refusal
from truegym.envs.config.faults.slips import Family, Slip, Survey
from truegym.envs.config.yaml_text import reshaping, spans
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path


def _retyped_line(document: Document, path: Path, pattern: str, replacement: str) -> Document:
    start, _ = reshaping.own_lines(document, path)
    end = spans.line_end(document.text, start)
    line, count = re.subn(pattern, replacement, document.text[start:end], count=1)
    if not count:
        raise Refusal("the line has no such part")
    return reshaping.spliced(document, start, end, line)


def _on_a_line(pattern: str, replacement: str, fits: Callable[[Survey, Path, Any], bool]) -> Family:
    def family(file: Survey) -> Iterator[Slip]:
        for path, value in file.keyed():
            if fits(file, path, value):
                make = partial(_retyped_line, path=path, pattern=pattern, replacement=replacement)
                yield Slip(path, make, is_around=True)

    return family


def _is_inner_scalar(file: Survey, path: Path, value: Any) -> bool:
    return isinstance(value, str | int | float) and path[-1] != next(iter(file.at(path[:-1])))


def _has_quotes(file: Survey, path: Path, value: Any) -> bool:
    return isinstance(value, str) and getattr(file.document.node(path), "style", None) in ('"', "'")


def _needs_quotes(file: Survey, path: Path, value: Any) -> bool:
    return _has_quotes(file, path, value) and (": " in value or value.startswith(("*", "@", "%")))


FAMILIES: dict[str, Family] = {
    "tab-for-spaces": _on_a_line(r"^ +", "\t", lambda file, path, value: len(path) > 2),
    "one-space-too-many": _on_a_line(r"^", " ", _is_inner_scalar),
    "one-space-too-few": _on_a_line(r"^ ", "", _is_inner_scalar),
    "missing-colon": _on_a_line(r":(?=\s|$)", "", lambda file, path, value: value is not None),
    "no-space-after-colon": _on_a_line(r": +", ":", _is_inner_scalar),
    "equals-for-colon": _on_a_line(r": +", "=", _is_inner_scalar),
    "unclosed-quote": _on_a_line(r"""["']$""", "", _has_quotes),
    "missing-quotes": _on_a_line(r""": (["'])([^"'\\]*)\1$""", r": \2", _needs_quotes),
    "unclosed-bracket": _on_a_line(
        r" ?\]$", "", lambda file, path, value: spans.is_flow(file.document.node(path))
    ),
}
