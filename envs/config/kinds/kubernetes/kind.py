"""The `kubernetes` kind."""

import base64
import re
from collections.abc import Iterator
from typing import Any

from truegym.envs.config.kinds.findings import Finding
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.kinds.kubernetes import bugs, checks, schema, values
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.dialects import KUBECTL
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, get


class Kubernetes(Kind):
    name = "kubernetes"
    title = "Kubernetes manifest"
    purpose = "deploys part of {project} to a cluster"
    dialect = staticmethod(KUBECTL)
    value_types = values.VALUE_TYPES
    injectors = bugs.BUGS
    stated_injectors = bugs.STATED_BUGS
    has_indentless_lists = True
    minimal_text = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: empty\n"
    check = staticmethod(checks.check_file)
    find_references = staticmethod(checks.find_references)
    load_schema = staticmethod(schema.load_schema)

    def is_match(self, keys: set[str], top_keys: set[str]) -> bool:
        usual = top_keys & {"apiVersion", "kind", "metadata", "spec"}
        return len(usual) >= 2 or {"apiVersion", "kind"} <= keys

    def repair_value(self, document: Document, finding: Finding) -> Iterator[Document]:
        yield from super().repair_value(document, finding)
        # A Secret's values must be base64, whatever their keys.
        if finding.path[1:-1] == ("data",) and isinstance(plain := get(document.data, finding.path), str):
            yield editing.set_value(document, finding.path, base64.b64encode(plain.encode()).decode())

    def vary_value(self, path: Path, value: Any) -> Iterator[tuple[str, Any, bool]]:
        if path[-1] == "memory" and re.fullmatch(r"\d+Mi", str(value)):
            yield "a correct size in powers of ten", value[:-1], False
            yield "a size in bytes", int(value[:-2]) * 2**20, True
