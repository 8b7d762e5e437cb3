"""Find the objects in a file, and the pods and containers that they describe."""

from typing import Any, NamedTuple

from truegym.envs.config.kinds.kubernetes.schema import is_built_in
from truegym.envs.config.yaml_text.paths import Path, as_dict, find_dicts, get

LONG_RUNNING = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController")
POD_TEMPLATES: dict[str, Path] = {
    "Pod": (),
    "Job": ("spec", "template"),
    "CronJob": ("spec", "jobTemplate", "spec", "template"),
    **dict.fromkeys(LONG_RUNNING, ("spec", "template")),
}


class Manifest(NamedTuple):
    """One object of the file. `pod` is empty unless it describes pods."""

    path: Path
    root: dict[str, Any]
    kind: str
    is_built_in: bool
    pod_path: Path
    pod: dict[str, Any]
    containers: list[tuple[Path, dict[str, Any]]]

    @property
    def name(self) -> Any:
        return as_dict(self.root.get("metadata")).get("name")

    @property
    def pod_labels(self) -> dict[str, Any]:
        return as_dict(get(self.root, (*self.pod_path[len(self.path) : -1], "metadata", "labels")))


def find_manifests(data: list[Any]) -> list[Manifest]:
    found = []
    for number, root in enumerate(data):
        if isinstance(root, dict):
            is_list = str(root.get("kind")).endswith("List") and "items" in root
            listed = find_dicts(root, "items", (number,)) if is_list else [((number,), root)]
            found += [_read_manifest(path, item) for path, item in listed]
    return found


def _read_manifest(path: Path, root: dict[str, Any]) -> Manifest:
    kind, built_in = str(root.get("kind")), is_built_in(str(root.get("apiVersion")))
    inner = (*POD_TEMPLATES.get(kind, ()), "spec")
    pod = as_dict(get(root, inner)) if built_in and kind in POD_TEMPLATES else {}
    pod_path = (*path, *inner)
    containers = find_dicts(pod, "initContainers", pod_path) + find_dicts(pod, "containers", pod_path)
    return Manifest(path, root, kind, built_in, pod_path, pod, containers)


def find_named_ports(containers: list[tuple[Path, dict[str, Any]]]) -> dict[str, Any]:
    """The number of each named port."""
    ports = (port for at, container in containers for _, port in find_dicts(container, "ports", at))
    return {port["name"]: port.get("containerPort") for port in ports if isinstance(port.get("name"), str)}
