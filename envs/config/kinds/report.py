"""Build the findings that many checks report. Calls read as `report.missing_key(path, "image")`."""

from collections.abc import Collection, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

from truegym.core.text import clip
from truegym.envs.config.kinds import findings
from truegym.envs.config.kinds.findings import UNKNOWN_NAME, Category, Finding, Reference, quote
from truegym.envs.config.yaml_text.paths import Path, find_names

_TYPE_NAMES = {
    "string": "a string",
    "integer": "an integer",
    "number": "a number",
    "boolean": "a boolean",
    "array": "a list",
    "object": "a mapping",
}


def wrong_type(path: Path, value: Any, types: Iterable[str]) -> Finding:
    allowed = [name for name in _TYPE_NAMES if name in types]
    wanted = " or ".join(_TYPE_NAMES[name] for name in allowed) or "empty"
    if value is None:
        message = f"is empty, and must be {wanted}"
    elif isinstance(value, dict | list):
        message = f"must be {wanted}, not {quote(value)}"
    else:
        found = {str: "string", bool: "boolean"}.get(type(value), "number")
        message = f"must be {wanted}, not the {found} {quote(value)}"
    return Finding(path, findings.WRONG_TYPE, message, options=allowed, from_schema=True)


def wrong_choice(path: Path, value: Any, choices: Iterable[str]) -> Finding:
    message = f"{quote(value)} is not one of the accepted values"
    return Finding(path, findings.WRONG_CHOICE, message, str(value), frozenset(choices), from_schema=True)


def unknown_key(path: Path, unused: Iterable[str]) -> Finding:
    key = str(path[-1])
    message = f"unknown key {quote(key)}"
    return Finding(path, findings.UNKNOWN_KEY, message, key, frozenset(unused), extra=True, from_schema=True)


def missing_key(path: Path, *keys: str, from_schema: bool = False) -> Finding:
    """The mapping at `path` needs one of the keys."""
    message, related = f"needs {' or '.join(keys)}", tuple((*path, key) for key in keys)
    return Finding(path, findings.MISSING_KEY, message, keys[0], related=related, from_schema=from_schema)


def malformed(path: Path, message: str) -> Finding:
    return Finding(path, findings.MALFORMED, message)


def conflict(path: Path, message: str, *others: Path, extra: bool = False) -> Finding:
    """A setting contradicts the `others`, and any of them may change. With `extra`, one may be deleted."""
    return Finding(path, findings.CONFLICT, message, related=others, extra=extra)


def excluded(path: Path, by: Path, message: str) -> Finding:
    """A setting is ruled out by another."""
    return conflict(path, message, by, extra=True)


def exclusive_keys(path: Path, keys: Collection[str], from_schema: bool = False) -> Finding:
    """The mapping at `path` may have only one of the keys."""
    names = " and ".join(keys)
    message = f"{names} cannot be used together" if keys else "mixes forms that exclude each other"
    related = tuple((*path, key) for key in keys)
    return Finding(path, findings.CONFLICT, message, related=related, from_schema=from_schema)


def unknown_names(references: Iterable[Reference], category: Category = UNKNOWN_NAME) -> Iterator[Finding]:
    for use in references:
        if use.name not in use.declared:
            message, related = f"there is no {use.noun} {quote(use.name)}", (use.home,) if use.home else ()
            yield Finding(use.path, category, message, use.name, use.declared, related)


def cycle(members: list[tuple[Path, dict[str, Any]]], key: str, noun: str) -> Iterator[Finding]:
    """Services or jobs that wait for each other. Each lists under `key` the ones that it waits for."""
    waits = {
        str(path[-1]): {name: place for place, name in find_names(member, key, path)}
        for path, member in members
    }
    try:
        TopologicalSorter(waits).prepare()
    except CycleError as error:
        ring = error.args[1][::-1]
        first, *others = (waits[a][b] for a, b in pairwise(ring))
        message = f"{noun} wait for each other in a circle: {clip(' -> '.join(ring), 160)}"
        yield Finding(first, findings.CYCLE, message, related=tuple(others), extra=True)


def repeated_values(items: list[tuple[Path, dict[str, Any]]], key: str, noun: str) -> Iterator[Finding]:
    """Each of the mappings must have a different value under `key`."""
    return repeats(((item.get(key), (*path, key)) for path, item in items), noun)


def repeats(entries: Iterable[tuple[Any, Path]], noun: str) -> Iterator[Finding]:
    """Each entry is a value that must be unique, with its path."""
    first: dict[str | int, Path] = {}
    for value, path in entries:
        if isinstance(value, str | int) and first.setdefault(value, path) != path:
            message = f"the {noun} {quote(value)} is used twice"
            yield Finding(path, findings.USED_TWICE, message, related=(first[value],))
