"""The four kinds of file, how to tell them apart, and the judge that runs a kind's rules."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from truegym.envs.config.rules import (
    compose,
    kubernetes,
    kubernetes_schema,
    training,
    workflow,
    workflow_names,
)
from truegym.envs.config.rules.findings import Finding, Reference, items, mapping, quoted
from truegym.envs.config.rules.schemas import Schema, Shape
from truegym.envs.config.yaml_text import dialects
from truegym.envs.config.yaml_text.document import Document, parse
from truegym.envs.config.yaml_text.paths import Path, get

MOST_FINDINGS = 1000
_MOST_SIBLINGS = 200
_KEY = re.compile(r"""(?:^|[\r{,])[ \t-]*["']?([A-Za-z_][\w-]{0,60})["']?[ \t]*:""", re.MULTILINE)
_TOP_KEY = re.compile(r"""(?:^|\r)["']?([A-Za-z_][\w-]{0,60})["']?[ \t]*:""", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    title: str
    dialect: dialects.Dialect
    check: Callable[[Document], Iterable[Finding]]
    references: Callable[[list[Any]], Iterable[Reference]]
    schema: Callable[[Any], Schema | None]

    def read(self, text: str) -> Document:
        return parse(text, self.dialect)

    def findings(self, document: Document) -> list[Finding]:
        """Everything wrong with a document that parses."""
        found = [
            Finding(path, "duplicate-key", f"the key {quoted(path[-1])} is given twice", from_schema=True)
            for path in document.duplicates[:MOST_FINDINGS]
        ]
        found += islice(self.check(document), MOST_FINDINGS)
        unique = list({finding.key: finding for finding in found}.values())
        return _at_their_anchors(document, unique) if document.aliased else unique

    def shape(self, data: list[Any], path: Path) -> Shape:
        """What the schema allows at `path`; nothing in particular, where there is no schema."""
        schema = self.schema(data[int(path[0])]) if path and int(path[0]) < len(data) else None
        return schema.shape(path[1:]) if schema else Shape()

    def homes(self, data: list[Any], path: Path) -> list[Path]:
        """The mappings near a key that lack it, and whose schema names it."""
        key = path[-1]
        return [
            home
            for home in _lacking(data, path)
            # A service's `name` is a slip for container_name far more often than it is the project's.
            if key in self.shape(data, home).keys
            and not (self is COMPOSE and key == "name" and len(home) == 1)
        ]

    def sections(self, data: list[Any], path: Path) -> list[Path]:
        """The mappings near an entry that hold such things under any name, as `services` and `jobs` do."""
        value = get(data, path)
        homes = (home for home in _lacking(data, path) if not self.shape(data, home).keys)
        return [home for home in homes if self.fits(data, (*home, path[-1]), value)]

    def fits(self, data: list[Any], place: Path, value: Any) -> bool:
        """Whether `value` is a mapping, most of whose keys the schema names at `place`."""
        keys = mapping(value).keys()
        return 2 * len(keys & self.shape(data, place).keys) > len(keys)


def _at_their_anchors(document: Document, findings: list[Finding]) -> list[Finding]:
    """A mistake inside an anchor is found again at each alias. It is one, and is where it is written."""
    merged: dict[object, Finding] = {}
    for finding in findings:
        source, related = document.source(finding.path), tuple(map(document.source, finding.related))
        # A clash with something outside the anchor is a mistake of the place that uses it.
        is_inside = finding.rule == "reference" or (
            source not in related and not set(related) & set(finding.related)
        )
        if source == finding.path or not is_inside:
            merged.setdefault(finding.key, finding)
        else:
            moved = replace(finding, path=source, related=related)
            first = merged.get(moved.key, moved)
            merged[moved.key] = replace(first, copies=(*first.copies, finding.path))
    return list(merged.values())


def _lacking(data: list[Any], path: Path) -> list[Path]:
    """Of a key's ancestors, its siblings and their last items, the mappings and blanks that lack it."""
    key = path[-1]
    near = [path[:depth] for depth in range(len(path) - 2, max(0, len(path) - 5), -1)]
    for sibling, value in islice(mapping(get(data, path[:-1])).items(), _MOST_SIBLINGS):
        if sibling != key:
            near.append((*path[:-1], sibling, *([len(value) - 1] if items(value) else [])))
    return [
        home
        for home in near
        if (there := get(data, home)) is None or (isinstance(there, dict) and key not in there)
    ]


COMPOSE = Kind(
    "compose",
    "Docker Compose file",
    dialects.CORE,
    compose.check,
    compose.references,
    lambda _: compose.schema(),
)
KUBERNETES = Kind(
    "kubernetes",
    "Kubernetes manifest",
    dialects.KUBECTL,
    kubernetes.check,
    kubernetes.references,
    kubernetes_schema.schema,
)
WORKFLOW = Kind(
    "workflow",
    "GitHub Actions workflow",
    dialects.CORE,
    workflow.check,
    workflow_names.references,
    lambda _: workflow.schema(),
)
TRAINING = Kind(
    "training", "training configuration", dialects.PYYAML, training.check, lambda _: (), lambda _: None
)
KINDS = {kind.name: kind for kind in (COMPOSE, KUBERNETES, WORKFLOW, TRAINING)}


def detect(text: str) -> Kind | None:
    """By the keys in the text, so that it works on a file that does not parse."""
    keys = set(_KEY.findall(text))
    top = set(_TOP_KEY.findall(text)) or keys
    if len(top & {"apiVersion", "kind", "metadata", "spec"}) >= 2 or {"apiVersion", "kind"} <= keys:
        return KUBERNETES
    if {"on", "jobs"} <= top or (top & {"on", "jobs"} and "runs-on" in keys):
        return WORKFLOW
    if "services" in top or ("include" in top and top <= {"include", "name", "networks", "volumes"}):
        return COMPOSE
    settings = keys & training.known().keys()
    if len(settings) >= 2 or settings & {"learning_rate", "model_name_or_path"}:
        return TRAINING
    if "runs-on" in keys:
        return WORKFLOW
    return COMPOSE if "image" in keys and keys & {"ports", "environment", "volumes", "depends_on"} else None
