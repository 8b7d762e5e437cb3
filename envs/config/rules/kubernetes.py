"""What the API server checks of each object beyond its schema."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from truegym.envs.config.rules import kubernetes_links, kubernetes_pods, units
from truegym.envs.config.rules.findings import (
    Finding,
    Reference,
    dangling,
    excluded,
    is_number,
    items,
    mapping,
    mappings,
    quoted,
    repeats,
)
from truegym.envs.config.rules.kubernetes_pods import Manifest, manifests
from truegym.envs.config.rules.kubernetes_schema import is_built_in, schema, served
from truegym.envs.config.rules.schemas import missing, wrong_choice, wrong_type
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, get

_SUBDOMAIN = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")
_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")
_FREELY_NAMED = (
    "Role",
    "RoleBinding",
    "ClusterRole",
    "ClusterRoleBinding",
    "CertificateSigningRequest",
    "IPAddress",
)
_SCHEDULE_WORDS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly", "@every ")
_ONLY_FOR_SERVICES = {
    "externalTrafficPolicy": ("NodePort", "LoadBalancer"),
    "loadBalancerSourceRanges": ("LoadBalancer",),
}
_NODE_PORTS = range(30000, 32768)


def check(document: Document) -> Iterator[Finding]:
    for number, root in enumerate(document.data):
        if not isinstance(root, dict):
            yield wrong_type((number,), root, ["object"])
    found = manifests(document.data)
    for manifest in found:
        if own := schema(manifest.root):
            yield from own.findings(manifest.root, manifest.path)
            yield from _name(manifest)
        else:
            yield from _unserved(manifest.path, manifest.root)
        if manifest.is_built_in:
            yield from kubernetes_pods.check(manifest)
            for rule in _RULES.get(manifest.kind, ()):
                yield from rule((*manifest.path, "spec"), mapping(manifest.root.get("spec")))
            yield from dangling(kubernetes_pods.references(manifest))
    if len(found) > 1:
        yield from kubernetes_links.check(found)


def references(data: list[Any]) -> Iterator[Reference]:
    found = manifests(data)
    for manifest in found:
        yield from kubernetes_pods.references(manifest)
    yield from kubernetes_links.references(found)


def _unserved(path: Path, root: dict[str, Any]) -> Iterator[Finding]:
    for key in ("apiVersion", "kind"):
        if key not in root:
            yield missing(path, key, from_schema=True)
        elif not isinstance(root[key], str):
            yield wrong_type((*path, key), root[key], ["string"])
    kind, version = root.get("kind"), root.get("apiVersion")
    if not isinstance(kind, str) or not isinstance(version, str) or not is_built_in(version):
        return
    if kind in served():
        message = f"{quoted(version)} does not serve {kind}"
        yield Finding(
            (*path, "apiVersion"), "api-version", message, version, served()[kind], from_schema=True
        )
    elif (kind, version) != ("Config", "v1"):  # a kubeconfig
        yield wrong_choice(
            (*path, "kind"), kind, [name for name, known in served().items() if version in known]
        )


def _name(manifest: Manifest) -> Iterator[Finding]:
    path, metadata = (*manifest.path, "metadata"), mapping(manifest.root.get("metadata"))
    name = metadata.get("name")
    if "metadata" not in manifest.root:
        yield missing(manifest.path, "metadata")
    elif not name and not metadata.get("generateName"):
        yield missing(path, "name")
    elif name and isinstance(name, str) and manifest.kind not in _FREELY_NAMED:
        form = _LABEL if manifest.kind in ("Service", "Namespace") else _SUBDOMAIN
        if len(name) > 253 or not form.fullmatch(name):
            message = f"{quoted(name)} is not a valid name: lower-case letters, digits and '-'"
            yield Finding((*path, "name"), "form", message)


def _selector(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    labels_path = (*path, "template", "metadata", "labels")
    labels = mapping(get(spec, labels_path[-3:]))
    if isinstance(selector := spec.get("selector"), dict) and not any(selector.values()):
        yield missing((*path, "selector"), "matchLabels")
    for key, value in mapping(get(spec, ("selector", "matchLabels"))).items():
        if key not in labels or labels[key] != value:
            place = (*path, "selector", "matchLabels", key)
            message = f"the pod template has no label {quoted(f'{key}: {value}')}"
            word, options = (str(value), [str(labels[key])]) if key in labels else (key, list(labels))
            yield Finding(place, "selector", message, word, options, ((*labels_path, key),))
    for at, term in mappings(mapping(selector), "matchExpressions", (*path, "selector")):
        key, operator = str(term.get("key")), term.get("operator")
        is_met = (
            labels.get(key) in items(term.get("values")) if operator in ("In", "NotIn") else key in labels
        )
        if operator in ("In", "NotIn", "Exists", "DoesNotExist") and is_met != (operator in ("In", "Exists")):
            message = "the pod template's labels do not meet this"
            yield Finding((*at, "values"), "selector", message, related=((*labels_path, key),))


def _rollout(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    strategy = mapping(spec.get("strategy"))
    place, rolling = (*path, "strategy", "rollingUpdate"), strategy.get("rollingUpdate")
    if strategy.get("type") == "Recreate" and rolling is not None:
        message = "cannot be given when the strategy's type is Recreate"
        yield excluded(place, (*path, "strategy", "type"), message)
    elif all(mapping(rolling).get(key) in (0, "0%") for key in ("maxSurge", "maxUnavailable")):
        message = "cannot be 0 when maxSurge is 0"
        yield Finding((*place, "maxUnavailable"), "conflict", message, related=((*place, "maxSurge"),))


def _service(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    ports, kind = mappings(spec, "ports", path), spec.get("type") or "ClusterIP"
    if not spec.get("ports") and kind != "ExternalName" and spec.get("clusterIP") != "None":
        yield missing(path, "ports")
    if kind == "ExternalName" and not spec.get("externalName"):
        yield missing(path, "externalName")
    if spec.get("clusterIP") == "None" and kind in ("NodePort", "LoadBalancer"):
        message = f"a {kind} service cannot be headless"
        yield excluded((*path, "clusterIP"), (*path, "type"), message)
    for key, kinds in _ONLY_FOR_SERVICES.items():
        if (
            spec.get(key)
            and kind in ("ClusterIP", "NodePort")
            and kind not in kinds
            and not spec.get("externalIPs")
        ):
            yield excluded((*path, key), (*path, "type"), f"has no meaning for a {kind} service")
    yield from repeats(((port.get("name") or None, (*at, "name")) for at, port in ports), "port name")
    numbers = ((f"{port.get('port')}/{port.get('protocol') or 'TCP'}", (*at, "port")) for at, port in ports)
    yield from repeats(numbers, "port")
    for at, port in ports:
        if len(ports) > 1 and not port.get("name"):
            yield missing(at, "name")
        yield from kubernetes_pods.quoted_port((*at, "targetPort"), port.get("targetPort"))
        if type(number := port.get("nodePort")) is int and number:
            if kind == "ClusterIP":
                message = "a ClusterIP service has no node ports"
                yield excluded((*at, "nodePort"), (*path, "type"), message)
            elif number not in _NODE_PORTS:
                yield Finding((*at, "nodePort"), "maximum", f"{number} is outside the range of node ports")


def _schedule(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    schedule = spec.get("schedule")
    has_fields = isinstance(schedule, str) and not schedule.startswith(_SCHEDULE_WORDS)
    if has_fields and (problem := units.cron_problem(str(schedule))):
        yield Finding((*path, "schedule"), "cron", problem)


def _autoscaler(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    least, most = spec.get("minReplicas", 1), spec.get("maxReplicas", 1)
    if is_number(least) and is_number(most) and least > most > 0:
        yield Finding(
            (*path, "minReplicas"), "conflict", "is above maxReplicas", related=((*path, "maxReplicas"),)
        )


def _budget(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    if spec.get("minAvailable") is not None and spec.get("maxUnavailable") is not None:
        message = "cannot be used together with minAvailable"
        yield excluded((*path, "maxUnavailable"), (*path, "minAvailable"), message)


def _claim(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    if not spec.get("accessModes"):
        yield missing(path, "accessModes")
    place, storage = (*path, "resources", "requests"), get(spec, ("resources", "requests", "storage"))
    if "storage" not in mapping(get(spec, place[-2:])):
        yield missing(place, "storage")
    yield from kubernetes_pods.amount((*place, "storage"), storage)


def _claim_templates(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    for at, claim in mappings(spec, "volumeClaimTemplates", path):
        yield from _claim((*at, "spec"), mapping(claim.get("spec")))


def _ingress(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    if not items(spec.get("rules")) and "defaultBackend" not in spec and "backend" not in spec:
        yield missing(path, "rules", "defaultBackend")
    for at, rule in mappings(spec, "rules", path):
        for place, route in mappings(mapping(rule.get("http")), "paths", (*at, "http")):
            if isinstance(url := route.get("path"), str) and url and not url.startswith("/"):
                yield Finding((*place, "path"), "mount-target", f"{quoted(url)} is not an absolute path", url)
            service = get(route, ("backend", "service"))
            if isinstance(service, dict) and not service.get("port"):
                yield missing((*place, "backend", "service"), "port")


_RULES: dict[str, tuple[Callable[[Path, dict[str, Any]], Iterator[Finding]], ...]] = {
    "Deployment": (_selector, _rollout),
    "StatefulSet": (_selector, _claim_templates),
    "DaemonSet": (_selector,),
    "ReplicaSet": (_selector,),
    "Service": (_service,),
    "CronJob": (_schedule,),
    "HorizontalPodAutoscaler": (_autoscaler,),
    "PodDisruptionBudget": (_budget,),
    "PersistentVolumeClaim": (_claim,),
    "Ingress": (_ingress,),
}
