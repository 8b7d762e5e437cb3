"""Links between the objects of one file.

An object may well live in another file, so a name that is not here is an error only if it is a slip of
the pen for one that is here and that nothing else uses.
"""

from collections.abc import Iterator
from typing import Any

from truegym.core.tasks.spelling import is_typo_of
from truegym.envs.config.rules.findings import Finding, Reference, dangling, items, mapping, mappings, quoted
from truegym.envs.config.rules.kubernetes_pods import Manifest, port_numbers
from truegym.envs.config.yaml_text.paths import Path, get

# Comparing every object with every other is left to files of a size that people write.
_MOST_OBJECTS = 200
_IN_VOLUMES: tuple[tuple[str, Path], ...] = (
    ("ConfigMap", ("configMap", "name")),
    ("Secret", ("secret", "secretName")),
    ("PersistentVolumeClaim", ("persistentVolumeClaim", "claimName")),
)
_IN_ENV = (
    ("ConfigMap", ("valueFrom", "configMapKeyRef", "name")),
    ("Secret", ("valueFrom", "secretKeyRef", "name")),
)
_IN_ENV_FROM = (("ConfigMap", ("configMapRef", "name")), ("Secret", ("secretRef", "name")))


def check(objects: list[Manifest]) -> Iterator[Finding]:
    if len(objects) > _MOST_OBJECTS:
        return
    yield from dangling(references(objects))
    for manifest in objects:
        if manifest.kind == "Service" and manifest.is_built_in:
            yield from _service(manifest, objects)
        elif manifest.kind == "Ingress":
            yield from _ingress_ports(manifest, objects)


def _backends(ingress: Manifest) -> Iterator[tuple[Path, dict[str, Any]]]:
    for at, rule in mappings(mapping(ingress.root.get("spec")), "rules", (*ingress.path, "spec")):
        for place, route in mappings(mapping(rule.get("http")), "paths", (*at, "http")):
            yield (*place, "backend", "service"), mapping(get(route, ("backend", "service")))


def _mentions(manifest: Manifest) -> Iterator[tuple[str, Path]]:
    """Each place that may name another object, with that object's kind."""
    spec = (*manifest.path, "spec")
    holders = [(_IN_VOLUMES, mappings(manifest.pod, "volumes", manifest.pod_path))]
    for path, container in manifest.containers:
        holders += [
            (_IN_ENV, mappings(container, "env", path)),
            (_IN_ENV_FROM, mappings(container, "envFrom", path)),
        ]
    for places, entries in holders:
        yield from (
            (kind, (*at, *inner)) for at, entry in entries for kind, inner in places if inner[0] in entry
        )
    if manifest.pod:
        yield "ServiceAccount", (*manifest.pod_path, "serviceAccountName")
    if manifest.kind == "StatefulSet":
        yield "Service", (*spec, "serviceName")
    elif manifest.kind == "Ingress":
        yield from (("Service", (*at, "name")) for at, _ in _backends(manifest))
    elif manifest.kind == "HorizontalPodAutoscaler":
        yield str(get(manifest.root, ("spec", "scaleTargetRef", "kind"))), (*spec, "scaleTargetRef", "name")
    elif manifest.kind.endswith("RoleBinding"):
        yield str(get(manifest.root, ("roleRef", "kind"))), (*manifest.path, "roleRef", "name")
        for at, subject in mappings(manifest.root, "subjects", manifest.path):
            yield str(subject.get("kind")), (*at, "name")


def references(objects: list[Manifest]) -> Iterator[Reference]:
    declared: dict[str, dict[str, Manifest]] = {}
    for manifest in objects:
        if isinstance(manifest.name, str):
            declared.setdefault(manifest.kind, {})[manifest.name] = manifest
    uses = [
        (kind, path, name, manifest)
        for manifest in objects
        for kind, path in _mentions(manifest)
        if kind in declared and isinstance(name := get(manifest.root, path[len(manifest.path) :]), str)
    ]
    used = {(kind, name) for kind, _, name, _ in uses}
    for kind, path, name, user in uses:
        known = declared[kind]
        if name in known or any(is_typo_of(name, other) and (kind, other) not in used for other in known):
            yield Reference(path, kind, name, known)
        if name in known and str(path[-2]).endswith("KeyRef"):
            selector, source = mapping(get(user.root, path[len(user.path) : -1])), known[name].root
            keys = [key for part in ("data", "stringData", "binaryData") for key in mapping(source.get(part))]
            if keys and isinstance(key := selector.get("key"), str) and not selector.get("optional"):
                yield Reference((*path[:-1], "key"), f"{kind} key", key, keys, (*known[name].path, "data"))
    for service in objects:
        if service.kind == "Service" and (pods := selected(service, objects)):
            ports = port_numbers([container for pod in pods for container in pod.containers])
            for at, port in mappings(mapping(service.root.get("spec")), "ports", (*service.path, "spec")):
                if isinstance(target := port.get("targetPort"), str) and target and not target.isdigit():
                    yield Reference(
                        (*at, "targetPort"), "port", target, ports, (*pods[0].containers[-1][0], "ports")
                    )


def selected(service: Manifest, objects: list[Manifest]) -> list[Manifest]:
    selector = mapping(get(service.root, ("spec", "selector"))).items()
    return [pod for pod in objects if selector and pod.containers and selector <= pod.pod_labels.items()]


def _service(service: Manifest, objects: list[Manifest]) -> Iterator[Finding]:
    path, spec = (*service.path, "spec"), mapping(service.root.get("spec"))
    if pods := selected(service, objects):
        # Declaring a port is optional, so only a service that meets none of those declared is surely wrong.
        containers = [container for pod in pods for container in pod.containers]
        declared = [entry for at, container in containers for entry in mappings(container, "ports", at)]
        opened = [port.get("containerPort") for _, port in declared]
        ports = mappings(spec, "ports", path)
        targets = [port.get("targetPort") or port.get("port") for _, port in ports]
        is_headless = spec.get("clusterIP") == "None"
        if opened and ports and not is_headless and all(type(t) is int and t not in opened for t in targets):
            message = f"the selected pods declare no port {targets[0]}"
            related = tuple((*at, "containerPort") for at, _ in declared)
            numbers = [str(number) for number in opened]
            yield Finding(
                (*ports[0][0], "targetPort"), "target-port", message, str(targets[0]), numbers, related
            )
        return
    selector = mapping(spec.get("selector"))
    for pod in objects:
        labels = pod.pod_labels if pod.containers else {}
        wrong = [key for key, value in selector.items() if labels.get(key) != value]
        if len(wrong) != 1 or wrong[0] not in labels:
            continue
        word, label = str(selector[wrong[0]]), str(labels[wrong[0]])
        is_its_own = pod.name == service.name and not any(
            other.kind == "Service" and pod in selected(other, [pod]) for other in objects
        )
        if is_its_own or is_typo_of(word, label):
            message = f"no pod has the label {quoted(f'{wrong[0]}: {word}')}"
            yield Finding((*path, "selector", wrong[0]), "selector", message, word, [label])
            return


def _ingress_ports(ingress: Manifest, objects: list[Manifest]) -> Iterator[Finding]:
    for at, backend in _backends(ingress):
        services = [
            other for other in objects if other.kind == "Service" and other.name == backend.get("name")
        ]
        ports = [
            mapping(port) for service in services for port in items(get(service.root, ("spec", "ports")))
        ]
        for key, field in (("number", "port"), ("name", "name")):
            wanted = mapping(backend.get("port")).get(key)
            offered = [str(port[field]) for port in ports if field in port]
            if ports and wanted and str(wanted) not in offered:
                message = f"the service has no port {quoted(wanted)}"
                yield Finding((*at, "port", key), "target-port", message, str(wanted), offered)
