"""The `compose` kind."""

import re
from typing import Any

from truegym.envs.config.kinds.compose import bugs, checks, values
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.yaml_text.paths import Path, to_text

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
    check = staticmethod(checks.check_file)
    find_references = staticmethod(checks.find_references)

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
