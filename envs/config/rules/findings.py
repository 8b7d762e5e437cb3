"""What a rule reports, and the helpers that all rules share."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

from truegym.core.text import clip
from truegym.envs.config.yaml_text.paths import Path

OF_STRUCTURE = ("unknown-key", "missing", "type", "duplicate-key")
"""The rules that a file breaks when its entries are in the wrong places."""


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that is wrong. Only `path` and `message` are ever shown to an agent."""

    path: Path
    rule: str
    message: str
    # The wrong word, and the words that would be right in its place.
    subject: str = ""
    options: Collection[str] = ()
    # Other places where a change may settle it.
    related: tuple[Path, ...] = ()
    # Whether what is at `path` is itself too much, so that removing it is a fix.
    extra: bool = False
    from_schema: bool = False
    # The places to which aliases and merge keys carry the mistake.
    copies: tuple[Path, ...] = ()

    @property
    def key(self) -> tuple[str, Path, str]:
        return self.rule, self.path, self.subject


@dataclass(frozen=True, slots=True)
class Reference:
    """A use of a name that is declared elsewhere in the file. The name is in the value or key at `path`."""

    path: Path
    noun: str
    name: str
    declared: Collection[str]
    # Where it would be declared, if declaring it is a way out.
    home: Path | None = None


def dangling(references: Iterable[Reference]) -> Iterator[Finding]:
    for use in references:
        if use.name not in use.declared:
            message = f"there is no {use.noun} {quoted(use.name)}"
            related = (use.home,) if use.home else ()
            yield Finding(use.path, "reference", message, use.name, use.declared, related)


def cycle(edges: Mapping[str, Mapping[str, Path]], noun: str) -> Iterator[Finding]:
    """`edges[a][b]` is where `a` says that it waits for `b`."""
    try:
        TopologicalSorter(edges).prepare()
    except CycleError as error:
        ring = error.args[1][::-1]
        first, *others = (edges[a][b] for a, b in pairwise(ring))
        message = f"{noun} wait for each other in a circle: {clip(' -> '.join(ring), 160)}"
        yield Finding(first, "cycle", message, related=tuple(others), extra=True)


def excluded(path: Path, by: Path, message: str) -> Finding:
    """A setting that another rules out. Either may change, and one may go."""
    return Finding(path, "conflict", message, related=(by,), extra=True)


def repeats(entries: Iterable[tuple[Any, Path]], noun: str) -> Iterator[Finding]:
    """Values that must be unique, each with its place."""
    first: dict[str | int, Path] = {}
    for value, path in entries:
        if isinstance(value, str | int) and first.setdefault(value, path) != path:
            yield Finding(
                path, "repeat", f"the {noun} {quoted(value)} is used twice", related=(first[value],)
            )


def quoted(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    return json.dumps(clip(value, 60) if isinstance(value, str) else value, ensure_ascii=False)


# Rules run on files that fail their schema, so they reach into values through these.
def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def mappings(parent: dict[str, Any], key: str, path: Path) -> list[tuple[Path, dict[str, Any]]]:
    """The mappings in the list or mapping under `key`, each with its path."""
    value = parent.get(key)
    if not value:
        return []
    children = value.items() if isinstance(value, dict) else enumerate(items(value))
    return [((*path, key, at), child) for at, child in children if isinstance(child, dict)]


def names(parent: dict[str, Any], key: str, path: Path) -> list[tuple[Path, str]]:
    """Names given as one string, a list, or a mapping's keys, each with its path."""
    value = parent.get(key)
    if isinstance(value, str):
        return [((*path, key), value)]
    if isinstance(value, dict):
        return [((*path, key, name), name) for name in value]
    return [((*path, key, at), name) for at, name in enumerate(items(value)) if isinstance(name, str)]


def is_number(value: Any) -> bool:
    return type(value) in (int, float)
