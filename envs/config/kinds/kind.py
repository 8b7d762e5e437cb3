"""The base class of a kind of file: everything that the rest of the environment may ask of one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from truegym.envs.config.kinds.findings import DUPLICATE_KEY, Finding, Reference, quote
from truegym.envs.config.kinds.mutate import Injector
from truegym.envs.config.kinds.schema import Schema, Shape, load_published
from truegym.envs.config.kinds.values import ANY_VALUE, ValueType
from truegym.envs.config.yaml_text.dialects import CORE, Dialect
from truegym.envs.config.yaml_text.document import Document, parse
from truegym.envs.config.yaml_text.paths import Path, as_dict, as_list, get, to_text

_MAX_FINDINGS = 1000
_MAX_SIBLINGS = 200
_VARIABLE = re.compile(r"\$\{\{[^}]{0,999}\}\}|\$\{\w+:?-(?P<default>[^}$]*)\}|\$\{[^}$]*\}|\$\w+")


class Kind(ABC):
    """A subclass lives in `kinds/NAME/kind.py`, beside the `template.yaml.j2` that generates valid files."""

    name: str
    # A generated task's description starts "This {title} {purpose}."
    title: str
    purpose: str
    dialect: Dialect = staticmethod(CORE)
    value_types: Mapping[str, ValueType]
    # The bugs that can be injected. Generated tasks depend on their order.
    injectors: Mapping[str, Injector]
    # Those among them that erase what the author meant, so that the task has to state it.
    stated_injectors: Mapping[str, Injector]
    # Whether some generated files put a list's dashes in the column of its key.
    has_indentless_lists = False
    # The top-level sections that hold services or jobs, main one first, and how one waits for another.
    member_sections: tuple[str, ...] = ()
    wait_key = ""
    # The top-level sections in which a name with no value is a complete declaration.
    bare_sections: tuple[str, ...] = ()
    # The unit that a bare number most likely lost, where text is required.
    default_unit = ""
    # Whether the file is merged over another, so that a setting that it leaves out may not get its default.
    inherits = False
    # For the cheats: the smallest valid file, and a value that the tool fills in later.
    minimal_text: str
    placeholder = "${VALUE}"

    @abstractmethod
    def is_match(self, keys: set[str], top_keys: set[str]) -> bool:
        """Whether a file with these keys is clearly of this kind."""

    @abstractmethod
    def check(self, document: Document) -> Iterable[Finding]:
        """Run the schema and this kind's own checks."""

    def is_weak_match(self, keys: set[str]) -> bool:
        """Whether a file with these keys is probably of this kind, given that no kind clearly matches."""
        return False

    def find_references(self, data: list[Any]) -> Iterable[Reference]:
        return ()

    def load_schema(self, root: Any) -> Schema | None:
        """The schema for one YAML document of a file. By default it is the package's schema.json."""
        return load_published(self.name)

    def is_known_key(self, data: list[Any], path: Path) -> bool:
        """Whether a misspelling of this key would be reported. Keys that select the schema don't count."""
        return path[-1] in self.find_shape(data, path[:-1]).keys and path[-1] not in ("apiVersion", "kind")

    def is_choice(self, data: list[Any], path: Path, word: str) -> bool:
        """Whether `word` is one of a fixed set of words that are accepted at `path`."""
        return word in self.find_shape(data, path).choices

    def normalize_scalar(self, value: Any) -> Any:
        """Two scalars with the same normal form mean the same under any key. None matches nothing."""
        return to_text(value)

    def is_unchecked(self, value: Any) -> bool:
        """Whether the checks skip such a value, so that passing them does not make it a fix."""
        return False

    def fill_placeholders(self, text: str) -> str | None:
        """The text with plain words where its tool fills in values. None if the checks can follow those."""
        filled = _VARIABLE.sub(lambda found: found["default"] or "word", text)
        return "word" if filled in ("auto", "???") else filled.replace("$", "word")

    def is_other_fix(self, path: Path, bad: Any, intended: list[Any], value: Any) -> bool:
        """Whether `value` is a fair reading of the `bad` one, although it is not what the author meant."""
        return self.get_value_type(path).is_other_fix(path, bad, intended, value)

    def repair_value(self, document: Document, finding: Finding) -> Iterator[Document]:
        """Yield the candidate fixes for a value that is malformed or out of range."""
        if repair := self.get_value_type(finding.path).repair:
            yield from repair(self, document, finding)

    def vary_value(self, path: Path, value: Any) -> Iterable[tuple[str, Any, bool]]:
        """For the audit: changes to a correct value, each as a name, a new value and whether it must pass."""
        return ()

    def find_homes(self, data: list[Any], path: Path) -> list[Path]:
        """The mappings near a misplaced key that lack it, and whose schema names it."""
        return [home for home in _find_nearby(data, path) if path[-1] in self.find_shape(data, home).keys]

    # The remaining methods are the same for every kind.

    def read(self, text: str) -> Document:
        return parse(text, self.dialect)

    def find_errors(self, document: Document) -> list[Finding]:
        """Everything that is wrong with a document that parses."""
        found = [
            Finding(path, DUPLICATE_KEY, f"the key {quote(path[-1])} is given twice", from_schema=True)
            for path in document.duplicates[:_MAX_FINDINGS]
        ]
        found += islice(self.check(document), _MAX_FINDINGS)
        unique = list({finding.key: finding for finding in found}.values())
        return _move_to_anchors(document, unique) if document.aliased else unique

    def get_value_type(self, path: Path) -> ValueType:
        is_item = isinstance(path[-1], int) and len(path) > 1
        return self.value_types.get(f"{path[-2]}.*" if is_item else str(path[-1]), ANY_VALUE)

    def find_shape(self, data: list[Any], path: Path) -> Shape:
        """What the schema allows at `path`. The shape is empty where there is no schema."""
        schema = self.load_schema(data[int(path[0])]) if path and int(path[0]) < len(data) else None
        return schema.find_shape(path[1:]) if schema else Shape()

    def find_sections(self, data: list[Any], path: Path) -> list[Path]:
        """The mappings near a misplaced entry that hold such entries under any name, as `services` does."""
        value = get(data, path)
        homes = (home for home in _find_nearby(data, path) if not self.find_shape(data, home).keys)
        return [home for home in homes if self.can_hold(data, (*home, path[-1]), value)]

    def can_hold(self, data: list[Any], place: Path, value: Any) -> bool:
        """Whether `value` is a mapping, and the schema names most of its keys at `place`."""
        keys = as_dict(value).keys()
        return 2 * len(keys & self.find_shape(data, place).keys) > len(keys)


def _move_to_anchors(document: Document, findings: list[Finding]) -> list[Finding]:
    """An error inside an anchor is found again at each alias. Report it once, where it is written."""
    merged: dict[object, Finding] = {}
    for finding in findings:
        source = document.find_source(finding.path)
        related = tuple(map(document.find_source, finding.related))
        # A conflict with something outside the anchor belongs to the place that uses the anchor.
        is_inside = source not in related and not set(related) & set(finding.related)
        if source == finding.path or not (is_inside or finding.category.is_reference):
            merged.setdefault(finding.key, finding)
        else:
            moved = replace(finding, path=source, related=related)
            first = merged.get(moved.key, moved)
            merged[moved.key] = replace(first, copies=(*first.copies, finding.path))
    return list(merged.values())


def _find_nearby(data: list[Any], path: Path) -> list[Path]:
    """Among a key's ancestors, its siblings and their last items: the places that could take the key."""
    key = path[-1]
    near = [path[:depth] for depth in range(len(path) - 2, max(0, len(path) - 5), -1)]
    for sibling, value in islice(as_dict(get(data, path[:-1])).items(), _MAX_SIBLINGS):
        if sibling != key:
            near.append((*path[:-1], sibling, *([len(value) - 1] if as_list(value) else [])))
    values = ((home, get(data, home)) for home in near)
    return [home for home, value in values if value is None or (isinstance(value, dict) and key not in value)]
