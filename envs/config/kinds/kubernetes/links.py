"""Check the links between the objects of one file.

An object may live in another file. So an unknown name is an error only if it looks like a typo of a name
that is declared here and that nothing else uses.
"""

from collections.abc import Callable, Iterator
from typing import Any

from truegym.core.tasks.spelling import is_typo_of
from truegym.envs.config.kinds import fixes, report
from truegym.envs.config.kinds.findings import Category, Finding, Reference, quote
from truegym.envs.config.kinds.kubernetes.manifests import Manifest, find_named_ports
from truegym.envs.config.yaml_text.dialects import CORE
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_dict, as_list, find_dicts, get

# These checks compare every object with every other, so they skip files with more objects than this.
_MAX_OBJECTS = 200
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


def _guess_only_option(read: Callable[[str], Any]) -> fixes.Fix:
    return fixes.compute(lambda _, finding: read(*finding.options) if len(finding.options) == 1 else ABSENT)


BAD_SELECTOR = Category("selector", guess=_guess_only_option(str))
_BAD_PORT = Category("target-port", guess=_guess_only_option(CORE))


def check_links(objects: list[Manifest]) -> Iterator[Finding]:
    if len(objects) > _MAX_OBJECTS:
        return
    yield from report.unknown_names(find_references(objects))
    for manifest in objects:
        if manifest.kind == "Service" and manifest.is_built_in:
            yield from _check_service(manifest, objects)
        elif manifest.kind == "Ingress":
            yield from _check_ingress_ports(manifest, objects)


def _find_backends(ingress: Manifest) -> Iterator[tuple[Path, dict[str, Any]]]:
    for at, rule in find_dicts(as_dict(ingress.root.get("spec")), "rules", (*ingress.path, "spec")):
        for place, route in find_dicts(as_dict(rule.get("http")), "paths", (*at, "http")):
            yield (*place, "backend", "service"), as_dict(get(route, ("backend", "service")))


def _find_mentions(manifest: Manifest) -> Iterator[tuple[str, Path]]:
    """Yield each place that may name another object, with that object's kind."""
    spec = (*manifest.path, "spec")
    holders = [(_IN_VOLUMES, find_dicts(manifest.pod, "volumes", manifest.pod_path))]
    for path, container in manifest.containers:
        holders.append((_IN_ENV, find_dicts(container, "env", path)))
        holders.append((_IN_ENV_FROM, find_dicts(container, "envFrom", path)))
    for places, entries in holders:
        for at, entry in entries:
            yield from ((kind, (*at, *inner)) for kind, inner in places if inner[0] in entry)
    if manifest.pod:
        yield "ServiceAccount", (*manifest.pod_path, "serviceAccountName")
    if manifest.kind == "StatefulSet":
        yield "Service", (*spec, "serviceName")
    elif manifest.kind == "Ingress":
        yield from (("Service", (*at, "name")) for at, _ in _find_backends(manifest))
    elif manifest.kind == "HorizontalPodAutoscaler":
        yield str(get(manifest.root, ("spec", "scaleTargetRef", "kind"))), (*spec, "scaleTargetRef", "name")
    elif manifest.kind.endswith("RoleBinding"):
        yield str(get(manifest.root, ("roleRef", "kind"))), (*manifest.path, "roleRef", "name")
        for at, subject in find_dicts(manifest.root, "subjects", manifest.path):
            yield str(subject.get("kind")), (*at, "name")


def find_references(objects: list[Manifest]) -> Iterator[Reference]:
    declared: dict[str, dict[str, Manifest]] = {}
    for manifest in objects:
        if isinstance(manifest.name, str):
            declared.setdefault(manifest.kind, {})[manifest.name] = manifest
    uses = [
        (kind, path, name, manifest)
        for manifest in objects
        for kind, path in _find_mentions(manifest)
        if kind in declared and isinstance(name := get(manifest.root, path[len(manifest.path) :]), str)
    ]
    used = {(kind, name) for kind, _, name, _ in uses}
    for kind, path, name, user in uses:
        known = declared[kind]
        if name in known or any(is_typo_of(name, other) and (kind, other) not in used for other in known):
            yield Reference(path, kind, name, known)
        if name in known and str(path[-2]).endswith("KeyRef"):
            selector, source = as_dict(get(user.root, path[len(user.path) : -1])), known[name].root
            keys = [key for part in ("data", "stringData", "binaryData") for key in as_dict(source.get(part))]
            if keys and isinstance(key := selector.get("key"), str) and not selector.get("optional"):
                yield Reference((*path[:-1], "key"), f"{kind} key", key, keys, (*known[name].path, "data"))
    for service in objects:
        if service.kind == "Service" and (pods := _find_selected(service, objects)):
            ports = find_named_ports([container for pod in pods for container in pod.containers])
            for at, port in find_dicts(as_dict(service.root.get("spec")), "ports", (*service.path, "spec")):
                if isinstance(target := port.get("targetPort"), str) and target and not target.isdigit():
                    home = (*pods[0].containers[-1][0], "ports")
                    yield Reference((*at, "targetPort"), "port", target, ports, home)


def _find_selected(service: Manifest, objects: list[Manifest]) -> list[Manifest]:
    selector = as_dict(get(service.root, ("spec", "selector"))).items()
    return [pod for pod in objects if selector and pod.containers and selector <= pod.pod_labels.items()]


def _check_service(service: Manifest, objects: list[Manifest]) -> Iterator[Finding]:
    path, spec = (*service.path, "spec"), as_dict(service.root.get("spec"))
    if pods := _find_selected(service, objects):
        # Declaring a port is optional, so a service is only surely wrong if it targets none of them.
        containers = [container for pod in pods for container in pod.containers]
        declared = [entry for at, container in containers for entry in find_dicts(container, "ports", at)]
        opened = [port.get("containerPort") for _, port in declared]
        ports = find_dicts(spec, "ports", path)
        targets = [port.get("targetPort") or port.get("port") for _, port in ports]
        is_headless = spec.get("clusterIP") == "None"
        if opened and ports and not is_headless and all(type(t) is int and t not in opened for t in targets):
            message = f"the selected pods declare no port {targets[0]}"
            related = tuple((*at, "containerPort") for at, _ in declared)
            numbers = [str(number) for number in opened]
            yield Finding((*ports[0][0], "targetPort"), _BAD_PORT, message, str(targets[0]), numbers, related)
        return
    selector = as_dict(spec.get("selector"))
    for pod in objects:
        labels = pod.pod_labels if pod.containers else {}
        wrong = [key for key, value in selector.items() if labels.get(key) != value]
        if len(wrong) != 1 or wrong[0] not in labels:
            continue
        word, label = str(selector[wrong[0]]), str(labels[wrong[0]])
        selecting = (other for other in objects if other.kind == "Service" and _find_selected(other, [pod]))
        if (pod.name == service.name and not any(selecting)) or is_typo_of(word, label):
            message = f"no pod has the label {quote(f'{wrong[0]}: {word}')}"
            yield Finding((*path, "selector", wrong[0]), BAD_SELECTOR, message, word, [label])
            return


def _check_ingress_ports(ingress: Manifest, objects: list[Manifest]) -> Iterator[Finding]:
    for at, backend in _find_backends(ingress):
        roots = [one.root for one in objects if one.kind == "Service" and one.name == backend.get("name")]
        ports = [as_dict(port) for root in roots for port in as_list(get(root, ("spec", "ports")))]
        for key, field in (("number", "port"), ("name", "name")):
            wanted = as_dict(backend.get("port")).get(key)
            offered = [str(port[field]) for port in ports if field in port]
            if ports and wanted and str(wanted) not in offered:
                message = f"the service has no port {quote(wanted)}"
                yield Finding((*at, "port", key), _BAD_PORT, message, str(wanted), offered)
