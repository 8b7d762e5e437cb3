"""The `compose` kind."""

import re
from collections.abc import Iterator
from typing import Any

from truegym.envs.config.kinds.compose import bugs, checks, references, values
from truegym.envs.config.kinds.compose.project import read_layers
from truegym.envs.config.kinds.findings import Finding, Reference
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, as_dict, find_dicts, to_text

_BARE_VARIABLE = re.compile(r"(?<!\$)\$([A-Za-z_]\w*)")


class Compose(Kind):
    name = "compose"
    title = "Docker Compose file"
    purpose = "runs the services of {project} on one host"
    value_types = values.VALUE_TYPES
    injectors = bugs.BUGS
    stated_injectors = bugs.STATED_BUGS
    member_sections = ("services", "jobs")
    wait_key = "depends_on"
    bare_sections = ("volumes", "networks")
    default_unit = "s"
    minimal_text = "services: {}\n"

    def __init__(self, base: str | None = None, override: str | None = None) -> None:
        """Compose merges the file over `base`, and `override` over it. An empty one is unknown."""
        others = [None if text is None else read_layers(self.read(text)) for text in (base, override)]
        self.before, self.after = (layers or () for layers in others)
        self.is_partial, self.inherits = () in others, base is not None

    def check(self, document: Document) -> Iterator[Finding]:
        return checks.check_file(document, self.before, self.after, self.is_partial)

    def find_references(self, data: list[Any]) -> Iterator[Reference]:
        if len(data) != 1 or "include" in as_dict(data[0]) or self.is_partial:
            return
        declared: dict[str, dict[str, Any]] = {}
        for root in (as_dict(data[0]), *(layer.root for layer in self.before + self.after)):
            for section, entries in root.items():
                declared[section] = declared.get(section, {}) | as_dict(entries)
        for path, service in find_dicts(as_dict(data[0]), "services", (0,)):
            yield from references.find_references(path, service, declared)

    def is_match(self, keys: set[str], top_keys: set[str]) -> bool:
        only_includes = "include" in top_keys and top_keys <= {"include", "name", "networks", "volumes"}
        return "services" in top_keys or only_includes

    def is_weak_match(self, keys: set[str]) -> bool:
        return "image" in keys and bool(keys & {"ports", "environment", "volumes", "depends_on"})

    def is_choice(self, data: list[Any], path: Path, word: str) -> bool:
        # The schema does not list the restart policies.
        return path[-1] == "restart" or super().is_choice(data, path, word)

    def normalize_scalar(self, value: Any) -> Any:
        """`$NAME` means the same as `${NAME}`."""
        return _BARE_VARIABLE.sub(r"${\1}", value) if isinstance(value, str) else to_text(value)

    def find_homes(self, data: list[Any], path: Path) -> list[Path]:
        # In a service, `name` far more often stands for `container_name` than for the project's name.
        return [home for home in super().find_homes(data, path) if path[-1] != "name" or len(home) > 1]
