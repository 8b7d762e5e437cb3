"""Where an address leads: cluster DNS, then a Service's port, then the pods that it selects."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from truegym.envs.config.incidents.kubernetes.model.objects import ApiObject
from truegym.envs.config.incidents.kubernetes.model.selectors import require_labels
from truegym.envs.config.incidents.kubernetes.model.workloads import Port, Workload

_ADDRESS = re.compile(
    r"(?P<head>(?:jdbc:)?(?P<scheme>[a-z][a-z0-9]*)(?:\+[a-z0-9+]*)?://(?:[^@/]*@)?)?"
    r"(?P<host>[a-z0-9.-]+)(?::(?P<port>[0-9]{1,5}))?(?P<tail>[/?].*)?",
    re.I,
)
_HOST = re.compile(r"([^.]+)(?:\.([^.]+)(?:\.svc(?:\.cluster\.local\.?)?)?)?")
_DEFAULT_PORTS = {
    "http": 80,
    "https": 443,
    "ws": 80,
    "wss": 443,
    "amqp": 5672,
    "redis": 6379,
    "postgres": 5432,
    "postgresql": 5432,
    "mysql": 3306,
    "mongodb": 27017,
}


class ServicePort(NamedTuple):
    namespace: str
    service: str
    port: Port


class Endpoint(NamedTuple):
    workload: str
    port: Port


Routes = Mapping[ServicePort, frozenset[Endpoint]]


def read_routes(objects: Iterable[ApiObject], workloads: Collection[Workload]) -> Routes:
    routes: dict[ServicePort, frozenset[Endpoint]] = {}
    for service in objects:
        if service.kind != "Service":
            continue
        spec = service.spec
        # Unlike other selectors, a Service's selects nothing when it is empty.
        selector = require_labels(spec["selector"]) if spec.get("selector") else None
        selected = [
            one
            for one in workloads
            if selector
            and one.replicas
            and one.namespace == service.namespace
            and selector.matches(one.labels)
        ]
        if spec.get("clusterIP") == "None":
            # The name resolves to the pods themselves, so no port is translated.
            targets: dict[Port, int | str] = {port: port.number for one in selected for port in one.ports}
        else:
            targets = {
                Port(int(port["port"]), port.get("protocol") or "TCP"): port.get("targetPort") or port["port"]
                for port in spec.get("ports", ())
            }
        for port, target in targets.items():
            found = ((one.name, _find_port(one, target, port.protocol)) for one in selected)
            endpoints = frozenset(Endpoint(name, at) for name, at in found if at)
            routes[ServicePort(service.namespace, service.name, port)] = endpoints
    return routes


def _find_port(workload: Workload, target: int | str, protocol: str) -> Port | None:
    """A pod that has no port of the name is left out. A number is tried whether or not anything listens."""
    if not isinstance(target, str):
        return Port(int(target), protocol)
    port = workload.named_ports.get(target)
    return port if port and port.protocol == protocol else None


def resolve(address: str, namespace: str) -> ServicePort | None:
    """What `HOST:PORT` or a URL names, seen from a pod in `namespace`. The Service may not exist."""
    if not (found := _ADDRESS.fullmatch(address)):
        return None
    port = int(found["port"]) if found["port"] else _DEFAULT_PORTS.get((found["scheme"] or "").lower())
    if port is None:
        return None
    host = _HOST.fullmatch(found["host"].lower())
    service, home = (host[1], host[2] or namespace) if host else (found["host"], "")
    return ServicePort(home, service, Port(port))


def find_url_rest(address: str) -> tuple[str, str] | None:
    """What a URL has before its host and after its port. None if the address is no URL."""
    found = _ADDRESS.fullmatch(address)
    return (found["head"], (found["tail"] or "").rstrip("/")) if found and found["head"] else None
