"""Merge Compose files as Compose does, remembering where each setting is written.

The documents of the file that is checked keep their numbers. Those of a base or an override file get the next
ones, so their paths lead nowhere in the file, and `Project.localize` removes them from a finding.
"""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from truegym.envs.config.kinds.findings import Finding
from truegym.envs.config.yaml_text.document import Branch, Document
from truegym.envs.config.yaml_text.editing import copy_with
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_dict, as_list, get, is_within, show, walk

_SECTIONS = ("services", "networks", "volumes", "secrets", "configs", "models")
_TAGS = ("!reset", "!override")
# Beyond these limits a service's settings count as unknown, so that a huge file is still checked quickly.
_MAX_PARTS = 32
_MAX_TAGS = 500

Part = tuple[Path, dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Layer:
    """One YAML document. Its paths have no document number."""

    root: dict[str, Any]
    # Where a tag discards what earlier layers set, and where nothing takes its place.
    cleared: tuple[Path, ...] = ()
    removed: tuple[Path, ...] = ()


def read_layers(document: Document) -> tuple[Layer, ...]:
    tags = _find_tags(document) if any(tag in document.text for tag in _TAGS) else {}
    layers = []
    for number, root in enumerate(document.data):
        own = {path[1:]: tag for path, tag in tags.items() if path[0] == number and len(path) > 1}
        removed = tuple(path for path, tag in own.items() if tag == "!reset" and not get(root, path))
        layers.append(Layer(_without(as_dict(root), removed), tuple(own), removed))
    return tuple(layers)


def overrides_another_file(document: Document) -> bool:
    """Whether the file has a `!reset` or an `!override` with nothing to apply to, and can't run alone."""
    layers = read_layers(document)[:1]
    has_tag = any(
        get(layer.root, (*path[:2], "extends")) is ABSENT and path[0] in _SECTIONS
        for layer in layers
        for path in layer.cleared
    )
    services = as_dict(layers[0].root.get("services")).values() if has_tag else ()
    return any(as_dict(one).keys().isdisjoint(("image", "build", "provider", "extends")) for one in services)


def _find_tags(document: Document) -> dict[Path, str]:
    tags: dict[Path, str] = {}
    branches: list[tuple[Path, Branch]] = [((), document.outline)]
    for path, branch in branches:
        children = branch.children
        pairs = zip(branch.keys, children[1::2], strict=True) if branch.is_mapping else enumerate(children)
        for key, node in pairs:
            if isinstance(node, Branch):
                branches.append(((*path, key), node))
            tag = getattr(getattr(node, "opening", node), "tag", None)
            if tag in _TAGS and isinstance(key, str) and len(tags) < _MAX_TAGS:
                tags[(*path, key)] = tag
    keys = {path[-1] for path in tags}
    for path, _ in walk(document.data) if document.aliased else ():
        if path[-1] in keys and len(tags) < _MAX_TAGS and (tag := tags.get(document.find_source(path))):
            tags[path] = tag
    return tags


def _without(value: dict[str, Any], paths: Sequence[Path]) -> dict[str, Any]:
    for path in paths:
        if get(value, path) is not ABSENT:
            value = copy_with(value, path, ABSENT)
    return value


@dataclass(slots=True)
class Entry:
    """A service or a declaration, as the mappings that make it up. A later one wins."""

    name: str
    # Where a new setting would be written.
    path: Path
    parts: list[Part] = field(default_factory=list)
    # Whether a file that we don't have may give it more settings.
    is_open: bool = False
    extends: tuple[Path, str] | None = None

    def find(self, *keys: str | int) -> tuple[Path, Any]:
        """The place and value of a setting. If there is none, where it would be, and ABSENT."""
        for path, part in reversed(self.parts):
            if keys[0] in part and (value := get(part, keys)) is not ABSENT and value is not None:
                return (*path, *keys), value
        return (*self.path, *keys), ABSENT

    def get(self, *keys: str | int) -> Any:
        return self.find(*keys)[1]

    def find_items(self, *keys: str) -> Iterator[tuple[Path, Any]]:
        """The items of a list, to which each part adds. One string is a list of one."""
        for path, part in self.parts:
            if isinstance(value := get(part, keys), str):
                yield (*path, *keys), value
            yield from (((*path, *keys, at), item) for at, item in enumerate(as_list(value)) if item)

    def add(self, path: Path, part: dict[str, Any]) -> None:
        self.parts = [(at, _drop_replaced(earlier, part)) for at, earlier in self.parts[-_MAX_PARTS:]]
        self.is_open |= len(self.parts) == _MAX_PARTS
        self.parts.append((path, part))

    def clear(self, paths: Sequence[Path]) -> None:
        self.parts = [(at, _without(part, paths)) for at, part in self.parts]


def find_mount_point(volume: Any) -> str | None:
    target = volume.split(":")[":" in volume] if isinstance(volume, str) else as_dict(volume).get("target")
    is_known = isinstance(target, str) and target.startswith("/") and "$" not in str(volume)
    return posixpath.normpath(str(target)) if is_known else None


def _drop_replaced(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """A later scalar replaces an earlier one, and a later mount replaces the one at its mount point."""
    kept = {k: v for k, v in earlier.items() if not (isinstance(v, str) and isinstance(later.get(k), str))}
    kept |= {"tmpfs": earlier["tmpfs"]} if "tmpfs" in earlier else {}
    if taken := set(map(find_mount_point, as_list(later.get("volumes")))) - {None}:
        kept["volumes"] = [None if find_mount_point(v) in taken else v for v in as_list(kept.get("volumes"))]
    return kept


class Project:
    def __init__(
        self, document: Document, before: Sequence[Layer], after: Sequence[Layer], is_partial: bool
    ) -> None:
        """A partial project is merged with a file that we don't have."""
        self.data, self.layers, self.is_partial = document.data, read_layers(document), is_partial
        self.sections: dict[str, dict[str, Entry]] = {section: {} for section in _SECTIONS}
        self.services = self.sections["services"]
        self.base_services = {name for layer in before for name in as_dict(layer.root.get("services"))}
        # Whether every name that is used must be declared.
        self.is_whole = not is_partial
        count = len(self.layers)
        numbered = (
            *enumerate(before, count),
            *enumerate(self.layers),
            *enumerate(after, count + len(before)),
        )
        for number, layer in numbered:
            self.is_whole &= "include" not in layer.root
            self._merge(number, layer)

    def _merge(self, number: int, layer: Layer) -> None:
        for path in layer.cleared:
            entries = self.sections.get(str(path[0]), {})
            if len(path) == 1:
                entries.clear()
            elif len(path) == 2:
                entries.pop(str(path[1]), None)
            elif entry := entries.get(str(path[1])):
                entry.clear([path[2:]])
        for section, entries in self.sections.items():
            for name, value in as_dict(layer.root.get(section)).items():
                path = (number, section, name)
                entry = entries.setdefault(name, Entry(name, path, is_open=self.is_partial))
                entry.path = path if self.is_own(path) else entry.path
                if isinstance(value, dict) and section == "services" and "extends" in value:
                    extended = _extend(layer, number, name, ())
                    entry.is_open, entry.extends = entry.is_open or extended.is_open, extended.extends
                    for part in extended.parts:
                        entry.add(*part)
                elif isinstance(value, dict):
                    entry.add(path, value)

    def is_own(self, path: Path) -> bool:
        return int(path[0]) < len(self.data)

    def find_home(self, path: Path) -> Path:
        """Where this file would override a setting of another. A list is overridden as a whole."""
        keys = takewhile(lambda key: isinstance(key, str), path[1:])
        return path if self.is_own(path) else (len(self.data) - 1, *keys)

    def is_removed(self, path: Path) -> bool:
        return any(is_within(path[1:], removed) for removed in self.layers[int(path[0])].removed)

    def is_inherited(self, path: Path) -> bool:
        """Whether another file or an extended service gives this setting, or may."""
        entry = self.sections.get(str(path[1]), {}).get(str(path[2])) if len(path) > 2 else None
        if entry is None:
            return len(path) == 2 and bool(self.sections.get(str(path[1])))
        keys = path[3:]
        if any(isinstance(key, int) for key in keys):
            return False
        is_condition = keys[:1] == ("depends_on",) and keys[2:] in ((), ("condition",))
        if is_condition and any((name,) == keys[1:2] for _, name in entry.find_items("depends_on")):
            return True
        return entry.is_open or (entry.get(*keys) is not ABSENT if keys else bool(entry.parts))

    def localize(self, finding: Finding) -> Finding | None:
        """The finding as an error of this file, or None if this file has no part in it."""
        if all(map(self.is_own, (finding.path, *finding.related))):
            return finding
        moved = replace(finding, related=tuple(map(self.find_home, finding.related)))
        if self.is_own(finding.path):
            return moved
        written = (at for at in finding.related if self.is_own(at) and get(self.data, at) is not ABSENT)
        if (path := next(written, None)) is None:
            return None
        message = f"with this, {show(finding.path, [])} in the other file is wrong: {finding.message}"
        return replace(moved, path=path, message=message)


def _extend(layer: Layer, number: int, name: str, seen: tuple[str, ...]) -> Entry:
    """A service with the ones that it extends. Compose looks for those in the same document."""
    path, service = (number, "services", name), get(layer.root, ("services", name))
    entry, base = Entry(name, path), as_dict(service).get("extends")
    place = (*path, "extends", "service") if isinstance(base, dict) else (*path, "extends")
    if isinstance(base, dict) and "file" not in base:
        base = base.get("service")
    if isinstance(base, str) and base not in seen and len(seen) < _MAX_PARTS:
        entry = replace(_extend(layer, number, base, (*seen, name)), name=name, path=path)
        entry.clear([at[2:] for at in layer.cleared if at[:2] == path[1:] and len(at) > 2])
    else:
        entry.is_open = base is not None or not isinstance(service, dict)
    entry.extends = (place, base) if isinstance(base, str) else None
    entry.add(path, as_dict(service))
    return entry
