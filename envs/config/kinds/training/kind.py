"""The `training` kind."""

from collections.abc import Iterator
from typing import Any

from truegym.envs.config.kinds.findings import Finding
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.kinds.training import bugs, checks, values
from truegym.envs.config.yaml_text.dialects import PYYAML
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, as_dict


class Training(Kind):
    name = "training"
    title = "training configuration"
    purpose = "fine-tunes a model for {project} with Transformers and TRL"
    dialect = staticmethod(PYYAML)
    value_types = values.VALUE_TYPES
    injectors = bugs.BUGS
    stated_injectors = bugs.STATED_BUGS
    minimal_text = "seed: 1\n"
    placeholder = "auto"

    def __init__(self, uses_defaults: bool = False) -> None:
        """Which bugs are injected depends on the checks, so tasks with injected bugs leave this off."""
        self.uses_defaults = uses_defaults

    def check(self, document: Document) -> Iterator[Finding]:
        return checks.check_file(document, self.uses_defaults)

    def is_match(self, keys: set[str], top_keys: set[str]) -> bool:
        known = keys & self.value_types.keys()
        return len(known) >= 2 or bool(known & {"learning_rate", "model_name_or_path"})

    def load_schema(self, root: Any) -> None:
        """No schema is published."""

    def is_known_key(self, data: list[Any], path: Path) -> bool:
        return len(path) <= 3 and path[-1] in self.value_types

    def is_choice(self, data: list[Any], path: Path, word: str) -> bool:
        return path[-1] in values.GROUPS and word in values.GROUPS[str(path[-1])].choices

    def normalize_scalar(self, value: Any) -> None:
        """A Python program distinguishes `"3"` from 3, so no two scalars mean the same."""

    def is_unchecked(self, value: Any) -> bool:
        return bool(as_dict(value))
