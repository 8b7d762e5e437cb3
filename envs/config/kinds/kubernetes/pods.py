"""Check the pods that a Kubernetes object describes."""

from collections.abc import Iterator
from typing import Any

from truegym.envs.config.kinds import findings, fixes, report, units
from truegym.envs.config.kinds.findings import TOO_LARGE, WRONG_CHOICE, Category, Finding, Reference, quote
from truegym.envs.config.kinds.kubernetes import manifests, values
from truegym.envs.config.kinds.kubernetes.manifests import LONG_RUNNING, POD_TEMPLATES, Manifest
from truegym.envs.config.kinds.values import IMAGE
from truegym.envs.config.yaml_text.paths import Path, as_dict, find_dicts, get

_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_HANDLERS = ("httpGet", "tcpSocket", "exec", "grpc")
_RESOURCES = {"cpu", "memory", "ephemeral-storage"}
_BYTE_RESOURCES = ("memory", "storage", "ephemeral-storage")
_FIELD_PATHS = (
    *("metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName"),
    *("status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs", "spec.host"),
)
_BAD_POLICY = Category("restart-policy", fixes.compute(lambda value, finding: next(iter(finding.options))))


def check_pod(manifest: Manifest) -> Iterator[Finding]:
    path, pod = manifest.pod_path, manifest.pod
    if manifest.kind in POD_TEMPLATES and not pod:
        yield report.missing_key(path, "containers")
    if not pod:
        return
    yield from _check_restart_policy(manifest)
    yield from report.repeated_values(manifest.containers, "name", "container name")
    volumes = find_dicts(pod, "volumes", path)
    yield from report.repeated_values(volumes, "name", "volume name")
    for at, volume in volumes:
        sources = [key for key, source in volume.items() if isinstance(source, dict)]
        if len(sources) > 1:
            message = f"{sources[0]} and {sources[1]} cannot be used together"
            yield report.conflict(at, message, *((*at, key) for key in sources))
    for at, toleration in find_dicts(pod, "tolerations", path):
        if toleration.get("operator") == "Exists" and toleration.get("value"):
            message = "cannot be given with the operator Exists"
            yield report.excluded((*at, "value"), (*at, "operator"), message)
    if pod.get("dnsPolicy") == "None" and not pod.get("dnsConfig"):
        yield report.missing_key(path, "dnsConfig")
    if manifest.kind in LONG_RUNNING and pod.get("activeDeadlineSeconds") is not None:
        message = f"the pods of a {manifest.kind} cannot have a deadline"
        yield report.conflict((*path, "activeDeadlineSeconds"), message, extra=True)
    for at, container in manifest.containers:
        yield from _check_container(at, container)
        yield from _check_resources((*at, "resources"), as_dict(container.get("resources")))
        for key in _PROBES:
            if isinstance(probe := container.get(key), dict):
                yield from _check_probe((*at, key), probe)


def _check_restart_policy(manifest: Manifest) -> Iterator[Finding]:
    policy, place = manifest.pod.get("restartPolicy"), (*manifest.pod_path, "restartPolicy")
    is_job = manifest.kind in ("Job", "CronJob")
    if is_job and not policy:
        yield report.missing_key(manifest.pod_path, "restartPolicy")
    elif policy in (("Always",) if is_job else ("Never", "OnFailure") if manifest.kind != "Pod" else ()):
        message = f"the pods of a {manifest.kind} cannot have the policy {quote(policy)}"
        allowed = ("OnFailure", "Never") if is_job else ("Always",)
        yield Finding(place, _BAD_POLICY, message, str(policy), allowed, extra=not is_job)


def _check_container(path: Path, container: dict[str, Any]) -> Iterator[Finding]:
    if image := container.get("image"):
        yield from IMAGE.check((*path, "image"), image)
    else:
        yield report.missing_key(path, "image")
    for key, field, noun in (("ports", "name", "port name"), ("volumeMounts", "mountPath", "mount path")):
        if len(listed := find_dicts(container, key, path)) > 1:
            yield from report.repeated_values([one for one in listed if one[1].get(field)], field, noun)
    security = as_dict(container.get("securityContext"))
    if security.get("privileged") is True and security.get("allowPrivilegeEscalation") is False:
        at, message = (*path, "securityContext"), "cannot be off when privileged"
        yield report.excluded((*at, "allowPrivilegeEscalation"), (*at, "privileged"), message)
    for at, variable in find_dicts(container, "env", path):
        if not isinstance(source := variable.get("valueFrom"), dict):
            continue
        if variable.get("value"):
            message = "cannot be used together with valueFrom"
            yield report.excluded((*at, "value"), (*at, "valueFrom"), message)
        field = get(source, ("fieldRef", "fieldPath"))
        if isinstance(field, str) and field not in _FIELD_PATHS and not field.endswith("']"):
            place = (*at, "valueFrom", "fieldRef", "fieldPath")
            yield Finding(place, WRONG_CHOICE, f"a pod has no field {quote(field)}", field, _FIELD_PATHS)


def _check_resources(path: Path, resources: dict[str, Any]) -> Iterator[Finding]:
    requests, limits = as_dict(resources.get("requests")), as_dict(resources.get("limits"))
    for section, amounts in (("requests", requests), ("limits", limits)):
        for name, value in amounts.items():
            place = (*path, section, name)
            if name in _RESOURCES or "/" in name or name.startswith("hugepages-"):
                yield from values.check_amount(place, value)
                if "/" in name and (units.parse_quantity(value) or 0) % 1:
                    yield report.malformed(place, "devices come in whole numbers")
                elif "/" in name and name not in limits:
                    yield report.missing_key((*path, "limits"), name)
            else:
                unused = _RESOURCES - amounts.keys()
                yield Finding(place, findings.UNKNOWN_KEY, f"unknown resource {quote(name)}", name, unused)
    for name, value in requests.items():
        request, limit = units.parse_quantity(value), units.parse_quantity(limits.get(name))
        is_above = request and limit and request > limit
        # A limit in thousandths of a byte has already been reported.
        if is_above and not (name in _BYTE_RESOURCES and str(limits[name])[-1] == "m"):
            message = "the request is above its limit"
            yield report.conflict((*path, "requests", name), message, (*path, "limits", name))


def _check_probe(path: Path, probe: dict[str, Any]) -> Iterator[Finding]:
    handlers = [key for key in _HANDLERS if probe.get(key) is not None]
    if not handlers:
        yield report.missing_key(path, *_HANDLERS)
    elif len(handlers) > 1:
        yield report.exclusive_keys(path, handlers)
    for key in handlers:
        yield from values.PORT.check((*path, key, "port"), as_dict(probe[key]).get("port"))
    if path[-1] != "readinessProbe" and type(needed := probe.get("successThreshold")) is int and needed > 1:
        message = f"{needed} is too large for this probe"
        yield Finding((*path, "successThreshold"), TOO_LARGE, message, extra=True)


def find_references(manifest: Manifest) -> Iterator[Reference]:
    """Find the names that must be declared in the same pod."""
    if not manifest.containers:
        return
    claims = find_dicts(as_dict(manifest.root.get("spec")), "volumeClaimTemplates", ())
    declared = [volume for _, volume in find_dicts(manifest.pod, "volumes", ())]
    declared += [as_dict(claim.get("metadata")) for _, claim in claims]
    volumes = {str(volume.get("name")) for volume in declared}
    for path, container in manifest.containers:
        mounts = find_dicts(container, "volumeMounts", path) + find_dicts(container, "volumeDevices", path)
        for at, mount in mounts:
            if isinstance(name := mount.get("name"), str):
                yield Reference((*at, "name"), "volume", name, volumes, (*manifest.pod_path, "volumes"))
        for key in _PROBES:
            for handler, action in as_dict(container.get(key)).items():
                port = action.get("port") if isinstance(action, dict) else None
                if isinstance(port, str) and not port.isdigit():
                    ports = manifests.find_named_ports([(path, container)])
                    yield Reference((*path, key, handler, "port"), "port", port, ports, (*path, "ports"))
