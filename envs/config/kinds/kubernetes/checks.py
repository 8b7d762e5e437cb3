"""Check each Kubernetes object against its schema, and as the API server does beyond the schema."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from truegym.envs.config.kinds import fixes, report
from truegym.envs.config.kinds.findings import RELATIVE_PATH, TOO_LARGE, Category, Finding, Reference, quote
from truegym.envs.config.kinds.kubernetes import links, pods, values
from truegym.envs.config.kinds.kubernetes.manifests import Manifest, find_manifests
from truegym.envs.config.kinds.kubernetes.schema import is_built_in, load_schema, load_versions
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, as_dict, as_list, find_dicts, get, is_number

_SUBDOMAIN = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")
_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")
_ROLES = ("Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding")
_FREELY_NAMED = (*_ROLES, "CertificateSigningRequest", "IPAddress")
_MEANINGLESS_FOR = {
    "externalTrafficPolicy": ["ClusterIP"],
    "loadBalancerSourceRanges": ["ClusterIP", "NodePort"],
}
_NODE_PORTS = range(30000, 32768)
# The version selects the schema, so it is fixed before the errors that a schema finds.
_OLD_VERSION = Category("api-version", fixes.compute(lambda _, f: values.pick_newest(f.options)), order=3)


def check_file(document: Document) -> Iterator[Finding]:
    for number, root in enumerate(document.data):
        if not isinstance(root, dict):
            yield report.wrong_type((number,), root, ["object"])
    found = find_manifests(document.data)
    for manifest in found:
        if schema := load_schema(manifest.root):
            yield from schema.check(manifest.root, manifest.path)
            yield from _check_name(manifest)
        else:
            yield from _check_unserved(manifest.path, manifest.root)
        if manifest.is_built_in:
            yield from pods.check_pod(manifest)
            for check in _SPEC_CHECKS.get(manifest.kind, ()):
                yield from check((*manifest.path, "spec"), as_dict(manifest.root.get("spec")))
            yield from report.unknown_names(pods.find_references(manifest))
    if len(found) > 1:
        yield from links.check_links(found)


def find_references(data: list[Any]) -> Iterator[Reference]:
    found = find_manifests(data)
    for manifest in found:
        yield from pods.find_references(manifest)
    yield from links.find_references(found)


def _check_unserved(path: Path, root: dict[str, Any]) -> Iterator[Finding]:
    for key in ("apiVersion", "kind"):
        if key not in root:
            yield report.missing_key(path, key, from_schema=True)
        elif not isinstance(root[key], str):
            yield report.wrong_type((*path, key), root[key], ["string"])
    kind, version = root.get("kind"), root.get("apiVersion")
    if not isinstance(kind, str) or not isinstance(version, str) or not is_built_in(version):
        return
    if versions := load_versions().get(kind):
        message = f"{quote(version)} does not serve {kind}"
        yield Finding((*path, "apiVersion"), _OLD_VERSION, message, version, versions, from_schema=True)
    elif (kind, version) != ("Config", "v1"):  # a kubeconfig
        kinds = [name for name, known in load_versions().items() if version in known]
        yield report.wrong_choice((*path, "kind"), kind, kinds)


def _check_name(manifest: Manifest) -> Iterator[Finding]:
    path, metadata = (*manifest.path, "metadata"), as_dict(manifest.root.get("metadata"))
    name = metadata.get("name")
    if "metadata" not in manifest.root:
        yield report.missing_key(manifest.path, "metadata")
    elif not name and not metadata.get("generateName"):
        yield report.missing_key(path, "name")
    elif name and isinstance(name, str) and manifest.kind not in _FREELY_NAMED:
        form = _LABEL if manifest.kind in ("Service", "Namespace") else _SUBDOMAIN
        if len(name) > 253 or not form.fullmatch(name):
            message = f"{quote(name)} is not a valid name: lower-case letters, digits and '-'"
            yield report.malformed((*path, "name"), message)


def _check_selector(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    labels_path = (*path, "template", "metadata", "labels")
    labels = as_dict(get(spec, labels_path[-3:]))
    if isinstance(selector := spec.get("selector"), dict) and not any(selector.values()):
        yield report.missing_key((*path, "selector"), "matchLabels")
    for key, value in as_dict(get(spec, ("selector", "matchLabels"))).items():
        if key not in labels or labels[key] != value:
            place = (*path, "selector", "matchLabels", key)
            message = f"the pod template has no label {quote(f'{key}: {value}')}"
            word, options = (str(value), [str(labels[key])]) if key in labels else (key, list(labels))
            yield Finding(place, links.BAD_SELECTOR, message, word, options, ((*labels_path, key),))
    for at, term in find_dicts(as_dict(selector), "matchExpressions", (*path, "selector")):
        key, operator = str(term.get("key")), term.get("operator")
        has_values = operator in ("In", "NotIn")
        is_met = labels.get(key) in as_list(term.get("values")) if has_values else key in labels
        if operator in ("In", "NotIn", "Exists", "DoesNotExist") and is_met != (operator in ("In", "Exists")):
            message = "the pod template's labels do not meet this"
            yield Finding((*at, "values"), links.BAD_SELECTOR, message, related=((*labels_path, key),))


def _check_rollout(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    strategy = as_dict(spec.get("strategy"))
    place, rolling = (*path, "strategy", "rollingUpdate"), strategy.get("rollingUpdate")
    if strategy.get("type") == "Recreate" and rolling is not None:
        message = "cannot be given when the strategy's type is Recreate"
        yield report.excluded(place, (*path, "strategy", "type"), message)
    elif all(as_dict(rolling).get(key) in (0, "0%") for key in ("maxSurge", "maxUnavailable")):
        message = "cannot be 0 when maxSurge is 0"
        yield report.conflict((*place, "maxUnavailable"), message, (*place, "maxSurge"))


def _check_service(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    ports, kind = find_dicts(spec, "ports", path), spec.get("type") or "ClusterIP"
    if not spec.get("ports") and kind != "ExternalName" and spec.get("clusterIP") != "None":
        yield report.missing_key(path, "ports")
    if kind == "ExternalName" and not spec.get("externalName"):
        yield report.missing_key(path, "externalName")
    if spec.get("clusterIP") == "None" and kind in ("NodePort", "LoadBalancer"):
        message = f"a {kind} service cannot be headless"
        yield report.excluded((*path, "clusterIP"), (*path, "type"), message)
    for key, kinds in _MEANINGLESS_FOR.items():
        if spec.get(key) and kind in kinds and not spec.get("externalIPs"):
            yield report.excluded((*path, key), (*path, "type"), f"has no meaning for a {kind} service")
    yield from report.repeats(((port.get("name") or None, (*at, "name")) for at, port in ports), "port name")
    numbers = ((f"{port.get('port')}/{port.get('protocol') or 'TCP'}", (*at, "port")) for at, port in ports)
    yield from report.repeats(numbers, "port")
    for at, port in ports:
        if len(ports) > 1 and not port.get("name"):
            yield report.missing_key(at, "name")
        yield from values.PORT.check((*at, "targetPort"), port.get("targetPort"))
        if type(number := port.get("nodePort")) is int and number:
            if kind == "ClusterIP":
                message = "a ClusterIP service has no node ports"
                yield report.excluded((*at, "nodePort"), (*path, "type"), message)
            elif number not in _NODE_PORTS:
                yield Finding((*at, "nodePort"), TOO_LARGE, f"{number} is outside the range of node ports")


def _check_schedule(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    yield from values.SCHEDULE.check((*path, "schedule"), spec.get("schedule"))


def _check_autoscaler(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    low, high = spec.get("minReplicas", 1), spec.get("maxReplicas", 1)
    if is_number(low) and is_number(high) and low > high > 0:
        yield report.conflict((*path, "minReplicas"), "is above maxReplicas", (*path, "maxReplicas"))


def _check_budget(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    if spec.get("minAvailable") is not None and spec.get("maxUnavailable") is not None:
        message = "cannot be used together with minAvailable"
        yield report.excluded((*path, "maxUnavailable"), (*path, "minAvailable"), message)


def _check_claim(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    if not spec.get("accessModes"):
        yield report.missing_key(path, "accessModes")
    place, storage = (*path, "resources", "requests"), get(spec, ("resources", "requests", "storage"))
    if "storage" not in as_dict(get(spec, place[-2:])):
        yield report.missing_key(place, "storage")
    yield from values.check_amount((*place, "storage"), storage)


def _check_claim_templates(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    for at, claim in find_dicts(spec, "volumeClaimTemplates", path):
        yield from _check_claim((*at, "spec"), as_dict(claim.get("spec")))


def _check_ingress(path: Path, spec: dict[str, Any]) -> Iterator[Finding]:
    if not as_list(spec.get("rules")) and "defaultBackend" not in spec and "backend" not in spec:
        yield report.missing_key(path, "rules", "defaultBackend")
    for at, rule in find_dicts(spec, "rules", path):
        for place, route in find_dicts(as_dict(rule.get("http")), "paths", (*at, "http")):
            if isinstance(url := route.get("path"), str) and url and not url.startswith("/"):
                yield Finding((*place, "path"), RELATIVE_PATH, f"{quote(url)} is not an absolute path", url)
            service = get(route, ("backend", "service"))
            if isinstance(service, dict) and not service.get("port"):
                yield report.missing_key((*place, "backend", "service"), "port")


_SPEC_CHECKS: dict[str, tuple[Callable[[Path, dict[str, Any]], Iterator[Finding]], ...]] = {
    "Deployment": (_check_selector, _check_rollout),
    "StatefulSet": (_check_selector, _check_claim_templates),
    "DaemonSet": (_check_selector,),
    "ReplicaSet": (_check_selector,),
    "Service": (_check_service,),
    "CronJob": (_check_schedule,),
    "HorizontalPodAutoscaler": (_check_autoscaler,),
    "PodDisruptionBudget": (_check_budget,),
    "PersistentVolumeClaim": (_check_claim,),
    "Ingress": (_check_ingress,),
}
