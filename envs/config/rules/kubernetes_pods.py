"""The objects of a file, and the rules for the pods that they describe."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from truegym.envs.config.rules import units
from truegym.envs.config.rules.findings import (
    Finding,
    Reference,
    excluded,
    mapping,
    mappings,
    quoted,
    repeats,
)
from truegym.envs.config.rules.kubernetes_schema import is_built_in
from truegym.envs.config.rules.schemas import missing, wrong_type
from truegym.envs.config.yaml_text.paths import Path, get

_LONG_RUNNING = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController")
_TEMPLATES: dict[str, Path] = {
    "Pod": (),
    "Job": ("spec", "template"),
    "CronJob": ("spec", "jobTemplate", "spec", "template"),
    **dict.fromkeys(_LONG_RUNNING, ("spec", "template")),
}
_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_HANDLERS = ("httpGet", "tcpSocket", "exec", "grpc")
_BYTE_RESOURCES = ("memory", "storage", "ephemeral-storage")
_FIELD_PATHS = (
    *("metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName"),
    *("status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs", "spec.host"),
)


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
        return mapping(self.root.get("metadata")).get("name")

    @property
    def pod_labels(self) -> dict[str, Any]:
        return mapping(get(self.root, (*self.pod_path[len(self.path) : -1], "metadata", "labels")))


def manifests(data: list[Any]) -> list[Manifest]:
    found = []
    for number, root in enumerate(data):
        if isinstance(root, dict):
            is_list = str(root.get("kind")).endswith("List") and "items" in root
            listed = mappings(root, "items", (number,)) if is_list else [((number,), root)]
            found += [_manifest(path, item) for path, item in listed]
    return found


def _manifest(path: Path, root: dict[str, Any]) -> Manifest:
    kind, built_in = str(root.get("kind")), is_built_in(str(root.get("apiVersion")))
    inner = (*_TEMPLATES.get(kind, ()), "spec")
    pod = mapping(get(root, inner)) if built_in and kind in _TEMPLATES else {}
    pod_path = (*path, *inner)
    containers = mappings(pod, "initContainers", pod_path) + mappings(pod, "containers", pod_path)
    return Manifest(path, root, kind, built_in, pod_path, pod, containers)


def check(manifest: Manifest) -> Iterator[Finding]:
    path, pod = manifest.pod_path, manifest.pod
    if manifest.kind in _TEMPLATES and not pod:
        yield missing(path, "containers")
    if not pod:
        return
    yield from _restart_policy(manifest)
    yield from repeats(((c.get("name"), (*at, "name")) for at, c in manifest.containers), "container name")
    volumes = mappings(pod, "volumes", path)
    yield from repeats(((volume.get("name"), (*at, "name")) for at, volume in volumes), "volume name")
    for at, volume in volumes:
        sources = [key for key, source in volume.items() if isinstance(source, dict)]
        if len(sources) > 1:
            message = f"{sources[0]} and {sources[1]} cannot be used together"
            yield Finding(at, "conflict", message, related=tuple((*at, key) for key in sources))
    for at, toleration in mappings(pod, "tolerations", path):
        if toleration.get("operator") == "Exists" and toleration.get("value"):
            yield excluded((*at, "value"), (*at, "operator"), "cannot be given with the operator Exists")
    if pod.get("dnsPolicy") == "None" and not pod.get("dnsConfig"):
        yield missing(path, "dnsConfig")
    if manifest.kind in _LONG_RUNNING and pod.get("activeDeadlineSeconds") is not None:
        message = f"the pods of a {manifest.kind} cannot have a deadline"
        yield Finding((*path, "activeDeadlineSeconds"), "conflict", message, extra=True)
    for at, container in manifest.containers:
        yield from _container(at, container)
        yield from _resources((*at, "resources"), mapping(container.get("resources")))
        for key in _PROBES:
            if isinstance(probe := container.get(key), dict):
                yield from _probe((*at, key), probe)


def _restart_policy(manifest: Manifest) -> Iterator[Finding]:
    policy, place = manifest.pod.get("restartPolicy"), (*manifest.pod_path, "restartPolicy")
    is_job = manifest.kind in ("Job", "CronJob")
    if is_job and not policy:
        yield missing(manifest.pod_path, "restartPolicy")
    elif policy in (("Always",) if is_job else ("Never", "OnFailure") if manifest.kind != "Pod" else ()):
        message = f"the pods of a {manifest.kind} cannot have the policy {quoted(policy)}"
        allowed = ("OnFailure", "Never") if is_job else ("Always",)
        yield Finding(place, "restart-policy", message, str(policy), allowed, extra=not is_job)


def _container(path: Path, container: dict[str, Any]) -> Iterator[Finding]:
    image = container.get("image")
    if not image:
        yield missing(path, "image")
    elif units.is_bad_image(image):
        yield Finding((*path, "image"), "image", f"{quoted(image)} is not a valid image reference")
    for key, field, noun in (("ports", "name", "port name"), ("volumeMounts", "mountPath", "mount path")):
        if len(listed := mappings(container, key, path)) > 1:
            yield from repeats(((entry.get(field) or None, (*at, field)) for at, entry in listed), noun)
    security = mapping(container.get("securityContext"))
    if security.get("privileged") is True and security.get("allowPrivilegeEscalation") is False:
        at = (*path, "securityContext")
        yield excluded(
            (*at, "allowPrivilegeEscalation"), (*at, "privileged"), "cannot be off when privileged"
        )
    for at, variable in mappings(container, "env", path):
        if not isinstance(source := variable.get("valueFrom"), dict):
            continue
        if variable.get("value"):
            yield excluded((*at, "value"), (*at, "valueFrom"), "cannot be used together with valueFrom")
        field = get(source, ("fieldRef", "fieldPath"))
        if isinstance(field, str) and field not in _FIELD_PATHS and not field.endswith("']"):
            place, message = (
                (*at, "valueFrom", "fieldRef", "fieldPath"),
                f"a pod has no field {quoted(field)}",
            )
            yield Finding(place, "choice", message, field, _FIELD_PATHS)


def _resources(path: Path, resources: dict[str, Any]) -> Iterator[Finding]:
    requests, limits = mapping(resources.get("requests")), mapping(resources.get("limits"))
    for section, amounts in (("requests", requests), ("limits", limits)):
        for name, value in amounts.items():
            if name in ("cpu", "memory", "ephemeral-storage") or "/" in name or name.startswith("hugepages-"):
                yield from amount((*path, section, name), value)
                if "/" in name and (units.quantity(value) or 0) % 1:
                    yield Finding((*path, section, name), "form", "devices come in whole numbers")
                elif "/" in name and name not in limits:
                    yield missing((*path, "limits"), name)
            else:
                known = {"cpu", "memory", "ephemeral-storage"} - amounts.keys()
                yield Finding(
                    (*path, section, name), "unknown-key", f"unknown resource {quoted(name)}", name, known
                )
    for name, value in requests.items():
        request, limit = units.quantity(value), units.quantity(limits.get(name))
        if (
            request
            and limit
            and request > limit
            and not (name in _BYTE_RESOURCES and str(limits[name])[-1] == "m")
        ):
            related = ((*path, "limits", name),)
            yield Finding(
                (*path, "requests", name), "conflict", "the request is above its limit", related=related
            )


def amount(path: Path, value: Any) -> Iterator[Finding]:
    """Quantities that parse, and that nobody means."""
    if (isinstance(value, str) and value.startswith("-")) or (type(value) in (int, float) and value < 0):
        yield Finding(path, "minimum", f"{quoted(value)} is negative")
    elif not isinstance(value, str):
        return
    elif path[-1] in _BYTE_RESOURCES and re.fullmatch(r"[\d.]{1,6}m", value):
        yield Finding(path, "form", f"{quoted(value)} is in thousandths of a byte")
    elif path[-1] == "cpu" and re.fullmatch(r"[\d.]+[KMG]i?", value):
        yield Finding(path, "form", f"{quoted(value)} has a unit of memory, not of CPU")


def _probe(path: Path, probe: dict[str, Any]) -> Iterator[Finding]:
    handlers = [key for key in _HANDLERS if probe.get(key) is not None]
    if not handlers:
        yield missing(path, *_HANDLERS)
    elif len(handlers) > 1:
        message = f"{' and '.join(handlers)} cannot be used together"
        yield Finding(path, "conflict", message, related=tuple((*path, key) for key in handlers))
    for key in handlers:
        yield from quoted_port((*path, key, "port"), mapping(probe[key]).get("port"))
    if path[-1] != "readinessProbe" and type(needed := probe.get("successThreshold")) is int and needed > 1:
        yield Finding(
            (*path, "successThreshold"), "maximum", f"{needed} is too large for this probe", extra=True
        )


def quoted_port(path: Path, port: Any) -> Iterator[Finding]:
    """In quotes, a port is a name."""
    if isinstance(port, str) and port.isdigit():
        yield wrong_type(path, port, ["integer"])


def port_numbers(containers: list[tuple[Path, dict[str, Any]]]) -> dict[str, Any]:
    """The number of each named port."""
    ports = (port for at, container in containers for _, port in mappings(container, "ports", at))
    return {port["name"]: port.get("containerPort") for port in ports if isinstance(port.get("name"), str)}


def references(manifest: Manifest) -> Iterator[Reference]:
    """Names that must be declared in the same pod."""
    if not manifest.containers:
        return
    claims = mappings(mapping(manifest.root.get("spec")), "volumeClaimTemplates", ())
    declared = [volume for _, volume in mappings(manifest.pod, "volumes", ())]
    declared += [mapping(claim.get("metadata")) for _, claim in claims]
    volumes = {str(volume.get("name")) for volume in declared}
    for path, container in manifest.containers:
        for at, mount in mappings(container, "volumeMounts", path) + mappings(
            container, "volumeDevices", path
        ):
            if isinstance(name := mount.get("name"), str):
                yield Reference((*at, "name"), "volume", name, volumes, (*manifest.pod_path, "volumes"))
        for key in _PROBES:
            for handler, action in mapping(container.get(key)).items():
                port = action.get("port") if isinstance(action, dict) else None
                if isinstance(port, str) and not port.isdigit():
                    ports = port_numbers([(path, container)])
                    yield Reference((*path, key, handler, "port"), "port", port, ports, (*path, "ports"))
