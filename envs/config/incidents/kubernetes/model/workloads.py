"""Workloads: the pods that an object asks for, with their labels, ports and requests."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from truegym.envs.config.incidents.kubernetes.model.objects import ApiObject, Body
from truegym.envs.config.incidents.kubernetes.model.selectors import Labels
from truegym.envs.config.kinds.kubernetes.manifests import POD_TEMPLATES
from truegym.envs.config.kinds.units import parse_quantity
from truegym.envs.config.yaml_text.paths import as_dict, get

# By resource. CPU is in thousandths, as the scheduler counts it.
Amounts = Mapping[str, int]


class Port(NamedTuple):
    number: int
    protocol: str = "TCP"

    def __str__(self) -> str:
        return str(self.number) if self.protocol == "TCP" else f"{self.number}/{self.protocol}"


@dataclass(frozen=True, slots=True, eq=False)
class Workload:
    # The object's name, or `namespace/name` if another workload has the same one.
    name: str
    source: ApiObject
    labels: Labels
    pod: Body
    replicas: int
    ports: frozenset[Port]
    named_ports: Mapping[str, Port]
    requests: Amounts

    @property
    def namespace(self) -> str:
        return self.source.namespace

    @property
    def account(self) -> str:
        return str(self.pod.get("serviceAccountName") or self.pod.get("serviceAccount") or "default")

    @property
    def containers(self) -> list[Body]:
        """The main container comes first."""
        return [*self.pod["containers"], *self.pod.get("initContainers", ())]


def read_workloads(objects: Sequence[ApiObject]) -> dict[str, Workload]:
    sources = [one for one in objects if one.kind in POD_TEMPLATES]
    uses, defaults = Counter(one.name for one in sources), _read_default_requests(objects)
    workloads: dict[str, Workload] = {}
    for source in sources:
        name = source.name if uses[source.name] == 1 else f"{source.namespace}/{source.name}"
        if name in workloads:
            raise source.reject("another workload of its namespace has this name, which is not simulated")
        template = get(source.body, POD_TEMPLATES[source.kind])
        pod, labels = template["spec"], as_dict(get(template, ("metadata", "labels")))
        ports = [
            (port.get("name"), Port(int(port["containerPort"]), port.get("protocol") or "TCP"))
            for container in [*pod["containers"], *filter(_is_sidecar, pod.get("initContainers", ()))]
            for port in container.get("ports", ())
        ]
        # Of two ports with one name, the first counts.
        named = {port_name: port for port_name, port in reversed(ports) if port_name}
        requests = _add_up_requests(pod, defaults.get(source.namespace, {}))
        replicas, numbers = int(source.spec.get("replicas", 1)), frozenset(port for _, port in ports)
        workloads[name] = Workload(name, source, labels, pod, replicas, numbers, named, requests)
    return workloads


def read_amounts(quantities: Mapping[str, Any]) -> dict[str, int]:
    return {
        name: math.ceil(round((parse_quantity(value) or 0) * (1000 if name == "cpu" else 1), 6))
        for name, value in quantities.items()
    }


def _is_sidecar(container: Body) -> bool:
    return container.get("restartPolicy") == "Always"


def _read_default_requests(objects: Iterable[ApiObject]) -> dict[str, Body]:
    defaults: dict[str, Body] = {}
    for one in objects:
        for limit in one.spec.get("limits", ()) if one.kind == "LimitRange" else ():
            if limit["type"] == "Container":
                for field in ("min", "max", "default", "defaultRequest"):
                    defaults.setdefault(one.namespace, {}).update(limit.get(field, {}))
    return defaults


def _add_up_requests(pod: Body, defaults: Body) -> Amounts:
    """A pod needs the most that is ever running at once. A sidecar runs from its turn to the end."""

    def read(container: Body) -> Counter[str]:
        resources = container.get("resources", {})
        return Counter(read_amounts(defaults | resources.get("limits", {}) | resources.get("requests", {})))

    running: Counter[str] = Counter()
    peak: Counter[str] = Counter()
    for container in pod.get("initContainers", ()):
        if _is_sidecar(container):
            running += read(container)
        else:
            peak |= running + read(container)
    return dict(sum(map(read, pod["containers"]), running) | peak)
