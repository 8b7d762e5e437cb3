"""Read a file's API objects, and refuse those that the API server would."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from truegym.core.text import clip
from truegym.envs.config.incidents.incident import Rejected
from truegym.envs.config.kinds.kubernetes.checks import check_file
from truegym.envs.config.kinds.kubernetes.manifests import find_manifests
from truegym.envs.config.yaml_text.document import Document

# Part of a manifest that has passed its schema.
Body = dict[str, Any]

KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml")
CLUSTER_SCOPED = frozenset({"Namespace", "Node", "ClusterRole", "ClusterRoleBinding"})


class Invalid(Exception):
    """What is wrong with the object being read. `ApiObject.reading` adds which object that is."""


@dataclass(frozen=True, slots=True)
class ApiObject:
    file: str
    # A custom resource's kind is followed by its group, so that it can't pass for a built-in one.
    kind: str
    # Empty if the kind has none.
    namespace: str
    name: str
    body: Body

    @property
    def key(self) -> tuple[str, str, str]:
        return self.kind, self.namespace, self.name

    @property
    def labels(self) -> dict[str, str]:
        return dict(self.body["metadata"].get("labels", {}))

    @property
    def spec(self) -> Body:
        return dict(self.body.get("spec", {}))

    def reject(self, why: str) -> Rejected:
        return Rejected(f"{self.file}: {clip(self.kind, 60)} {clip(self.name, 60)}: {clip(why, 300)}")

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except Invalid as error:
            raise self.reject(str(error)) from None


def read_objects(file: str, document: Document, is_trusted: bool = False) -> list[ApiObject]:
    """With `is_trusted`, the file is our generator's, and the time to validate it is saved."""
    if not all(isinstance(root, dict) for root in document.data):
        raise Rejected(f"{file}: each document must be an object with apiVersion, kind and metadata")
    # In a file of that name, the kind may be left out.
    default_kind = "Kustomization" if file.endswith(KUSTOMIZATIONS) else None
    if any(root.get("kind", default_kind) == "Kustomization" for root in document.data):
        raise Rejected(f"{file}: a Kustomization is not applied; give the manifests that it builds instead")
    objects = []
    for manifest in find_manifests(document.data):
        body = manifest.root
        if not is_trusted:
            body = _drop_nulls(file, body)
            _validate(file, document, manifest.path, body)
        metadata = body.get("metadata")
        if not isinstance(metadata, dict) or not metadata.get("name"):
            raise Rejected(f"{file} (line {_find_line(document, manifest.path)}): needs metadata.name")
        kind = manifest.kind if manifest.is_built_in else f"{manifest.kind}.{body['apiVersion']}"
        namespace = "" if kind in CLUSTER_SCOPED else str(metadata.get("namespace") or "default")
        objects.append(ApiObject(file, kind, namespace, str(metadata["name"]), body))
    return objects


def _drop_nulls(file: str, value: Any) -> Any:
    """To the API server, a field that is null is absent."""
    if isinstance(value, dict):
        return {key: _drop_nulls(file, item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        if None in value:
            raise Rejected(f"{file}: a list has an empty item")
        return [_drop_nulls(file, item) for item in value]
    return value


def _validate(file: str, document: Document, path: tuple[str | int, ...], body: Body) -> None:
    # Each object alone: a link to another that leads nowhere is accepted, and is what incidents are made of.
    for finding in check_file(replace(document, data=[body])):
        line, field = _find_line(document, (*path, *finding.path[1:])), ".".join(map(str, finding.path[1:]))
        raise Rejected(f"{file} (line {line}): {clip(field, 120) or 'the object'}: {finding.message}")


def _find_line(document: Document, path: tuple[str | int, ...]) -> int:
    """A project's documents may lack their nodes."""
    return document.reread(document.text).find_line(path)
