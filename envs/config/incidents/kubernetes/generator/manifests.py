"""Build manifests as plain values, find them again, and write them as compact YAML."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

from truegym.envs.config.incidents.kubernetes.model.access import RBAC_GROUP
from truegym.envs.config.incidents.kubernetes.model.cluster import NAMESPACE_NAME
from truegym.envs.config.incidents.kubernetes.model.objects import Body
from truegym.envs.config.incidents.kubernetes.model.selectors import Condition
from truegym.envs.config.yaml_text.writing import to_scalar

_VERSIONS = {
    "Deployment": "apps/v1",
    "NetworkPolicy": "networking.k8s.io/v1",
    **dict.fromkeys(("Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding"), f"{RBAC_GROUP}/v1"),
}
_MAX_FLOW_LENGTH = 150


def make(
    kind: str, name: str, namespace: str = "", labels: Mapping[str, str] | None = None, **fields: Any
) -> Body:
    metadata = {"name": name, "namespace": namespace, "labels": dict(labels or {})}
    metadata = {key: value for key, value in metadata.items() if value}
    return {"apiVersion": _VERSIONS.get(kind, "v1"), "kind": kind, "metadata": metadata, **fields}


def make_policy(name: str, namespace: str, pods: Body, **rules: list[Body]) -> Body:
    """`rules` has `ingress`, `egress` or both. With an empty list, the policy only isolates."""
    spec = {"podSelector": pods, "policyTypes": [direction.title() for direction in rules]}
    return make("NetworkPolicy", name, namespace, spec=spec | {key: one for key, one in rules.items() if one})


def match(**labels: str) -> Body:
    return {"matchLabels": labels}


def match_namespace(name: str) -> Body:
    return {"matchLabels": {NAMESPACE_NAME: name}}


def make_expression(condition: Condition) -> Body:
    return {"key": condition.key, "operator": condition.operator, "values": list(condition.values)}


def make_selector(conditions: Sequence[Condition]) -> Body:
    exact = {key: values[0] for key, operator, values in conditions if operator == "In" and len(values) == 1}
    others = [make_expression(condition) for condition in conditions if condition.key not in exact]
    return {key: part for key, part in (("matchLabels", exact), ("matchExpressions", others)) if part}


@dataclass(slots=True)
class Files:
    """The manifests of a project, by file."""

    manifests: dict[str, list[Body]] = field(default_factory=dict)

    def add(self, file: str, *manifests: Body) -> None:
        self.manifests.setdefault(file, []).extend(manifests)

    def copy(self) -> Self:
        return type(self)(json.loads(json.dumps(self.manifests)))

    def list_kind(self, *kinds: str) -> Iterator[Body]:
        return (one for manifests in self.manifests.values() for one in manifests if one["kind"] in kinds)

    def find(self, kind: str, name: str, namespace: str | None = None) -> Body:
        named = (one for one in self.list_kind(kind) if one["metadata"]["name"] == name)
        return next(one for one in named if namespace in (None, one["metadata"].get("namespace")))

    def find_template(self, app: str) -> Body:
        template: Body = self.find("Deployment", app)["spec"]["template"]
        return template

    def find_pod(self, app: str) -> Body:
        pod: Body = self.find_template(app)["spec"]
        return pod

    def find_container(self, app: str) -> Body:
        container: Body = self.find_pod(app)["containers"][0]
        return container

    def write(self) -> dict[str, str]:
        return {file: write(manifests) for file, manifests in self.manifests.items() if manifests}


def write(manifests: Sequence[Body]) -> str:
    """Whatever fits on a line is written in flow style, which takes far fewer tokens."""
    documents = (_write_entries(manifest, "", {}) for manifest in manifests)
    return "---\n".join("\n".join(lines) + "\n" for lines in documents)


@lru_cache(maxsize=4096, typed=True)
def _write_scalar(value: Any) -> str:
    return to_scalar(value, in_flow=True)


def _write_flow(value: Any, known: dict[int, str]) -> str:
    if not isinstance(value, dict | list):
        return _write_scalar(value)
    if id(value) not in known:
        if isinstance(value, dict):
            entries = [f"{_write_scalar(key)}: {_write_flow(item, known)}" for key, item in value.items()]
            known[id(value)] = f"{{{', '.join(entries)}}}"
        else:
            known[id(value)] = f"[{', '.join([_write_flow(item, known) for item in value])}]"
    return known[id(value)]


def _fits_on_a_line(value: Any, known: dict[int, str]) -> bool:
    return not isinstance(value, dict | list) or len(_write_flow(value, known)) <= _MAX_FLOW_LENGTH


def _write_entries(value: Any, indent: str, known: dict[int, str]) -> list[str]:
    lines = []
    if isinstance(value, dict):
        for key, item in value.items():
            if _fits_on_a_line(item, known):
                lines.append(f"{indent}{_write_scalar(key)}: {_write_flow(item, known)}")
            else:
                inner = indent if isinstance(item, list) else f"{indent}  "
                lines += [f"{indent}{_write_scalar(key)}:", *_write_entries(item, inner, known)]
        return lines
    for item in value:
        if _fits_on_a_line(item, known):
            lines.append(f"{indent}- {_write_flow(item, known)}")
        else:
            first, *rest = _write_entries(item, f"{indent}  ", known)
            lines += [f"{indent}- {first.lstrip()}", *rest]
    return lines
