"""Bugs after which the file no longer parses. They hide every other bug, and apply to every kind."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from truegym.core.errors import Refusal
from truegym.envs.config.kinds.mutate import FileIndex, Injector, Mutation
from truegym.envs.config.yaml_text import reshaping, spans
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path


def _edit_line(pattern: str, replacement: str, fits: Callable[[FileIndex, Path, Any], bool]) -> Injector:
    """Make an injector that applies a substitution to the first line of an entry that `fits`."""

    def apply(path: Path, document: Document) -> Document:
        start, _ = reshaping.find_own_lines(document, path)
        end = spans.find_line_end(document.text, start)
        line, count = re.subn(pattern, replacement, document.text[start:end], count=1)
        if not count:
            raise Refusal("the line does not match the pattern")
        return reshaping.splice(document, start, end, line)

    def inject(file: FileIndex) -> Iterator[Mutation]:
        for path, value in file.find_keyed():
            if fits(file, path, value):
                yield Mutation(path, partial(apply, path), is_around=True)

    return inject


def _is_inner_scalar(file: FileIndex, path: Path, value: Any) -> bool:
    return isinstance(value, str | int | float) and path[-1] != next(iter(file.get(*path[:-1])))


def _has_quotes(file: FileIndex, path: Path, value: Any) -> bool:
    return isinstance(value, str) and getattr(file.document.find_node(path), "style", None) in ('"', "'")


def _needs_quotes(file: FileIndex, path: Path, value: Any) -> bool:
    return _has_quotes(file, path, value) and (": " in value or value.startswith(("*", "@", "%")))


SYNTAX_BUGS: dict[str, Injector] = {
    "tab-for-spaces": _edit_line(r"^ +", "\t", lambda file, path, value: len(path) > 2),
    "one-space-too-many": _edit_line(r"^", " ", _is_inner_scalar),
    "one-space-too-few": _edit_line(r"^ ", "", _is_inner_scalar),
    "missing-colon": _edit_line(r":(?=\s|$)", "", lambda file, path, value: value is not None),
    "no-space-after-colon": _edit_line(r": +", ":", _is_inner_scalar),
    "equals-for-colon": _edit_line(r": +", "=", _is_inner_scalar),
    "unclosed-quote": _edit_line(r"""["']$""", "", _has_quotes),
    "missing-quotes": _edit_line(r""": (["'])([^"'\\]*)\1$""", r": \2", _needs_quotes),
    "unclosed-bracket": _edit_line(
        r" ?\]$", "", lambda file, at, _: spans.is_flow(file.document.find_node(at))
    ),
}
