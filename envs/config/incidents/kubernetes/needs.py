"""What an owner can ask of a cluster. Each need has a sentence, a check, and changes that it allows."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field

from truegym.core.text import clip
from truegym.envs.config.incidents.kubernetes.model import access
from truegym.envs.config.incidents.kubernetes.model.access import Permission
from truegym.envs.config.incidents.kubernetes.model.cluster import Cluster
from truegym.envs.config.incidents.kubernetes.model.network import DNS, DNS_PORT, Flow
from truegym.envs.config.incidents.kubernetes.model.nodes import HOST, ZONE
from truegym.envs.config.incidents.kubernetes.model.selectors import Labels, require_labels
from truegym.envs.config.incidents.kubernetes.model.services import Endpoint, ServicePort, resolve
from truegym.envs.config.incidents.kubernetes.model.settings import Setting
from truegym.envs.config.incidents.kubernetes.model.workloads import Port

_TOPOLOGIES = {"node": HOST, "zone": ZONE}
_TOKEN_FILE = "/var/run/secrets/kubernetes.io/serviceaccount/token"
PortNumber = Annotated[int, Field(ge=1, le=65535)]


def _join(words: Iterable[str]) -> str:
    *others, final = words
    return f"{', '.join(others)} and {final}" if others else final


def _describe_labels(labels: Labels) -> str:
    return _join(f"{key}={value}" for key, value in labels.items())


def _find_setting(cluster: Cluster, start: Cluster, workload: str, name: str) -> Setting | None:
    """In the container that is the workload's first at the start."""
    container = start.workloads[workload].containers[0]["name"]
    return cluster.settings[workload].values.get(container, {}).get(name)


class Need(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")
    is_silent: ClassVar[bool] = False

    workload: str

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def check(self, cluster: Cluster, start: Cluster) -> Iterator[str]:
        """Yield symptoms. Every workload of `list_workloads` exists."""

    def list_workloads(self) -> Sequence[str]:
        return [self.workload]

    def list_flows(self) -> Sequence[Flow]:
        """The connections that it calls for."""
        return ()

    def forbids(self, flow: Flow, cluster: Cluster) -> bool:
        return False


class Calls(Need):
    need: Literal["calls"] = "calls"
    variable: str
    server: str
    port: PortNumber

    def describe(self) -> str:
        server = f"{self.server} (container port {self.port})"
        return f"{self.workload} reaches {server} at the address in {self.variable}."

    def list_workloads(self) -> Sequence[str]:
        return [self.workload, self.server]

    def list_flows(self) -> Sequence[Flow]:
        return [Flow(self.workload, self.server, Port(self.port))]

    def find_address(self, cluster: Cluster, start: Cluster) -> str:
        setting = _find_setting(cluster, start, self.workload, self.variable)
        return setting.text if setting else ""

    def find_route(self, cluster: Cluster, start: Cluster) -> ServicePort | None:
        return resolve(self.find_address(cluster, start), cluster.workloads[self.workload].namespace)

    def check(self, cluster: Cluster, start: Cluster) -> Iterator[str]:
        if self.workload in cluster.errors:
            yield f"{self.workload} is not running"
        elif error := self._dial(cluster, self.find_route(cluster, start)):
            yield f"{self.workload} logs: {self.variable}: {error}"

    def _dial(self, cluster: Cluster, route: ServicePort | None) -> str | None:
        if route is None:
            return "not set to a host and a port"
        if Flow(self.workload, DNS, DNS_PORT) not in cluster.flows:
            return "lookup: i/o timeout"
        if not any(one.key == ("Service", route.namespace, route.service) for one in cluster.objects):
            return "lookup: no such host"
        if route not in cluster.routes:
            return "dial tcp: i/o timeout"
        endpoints = sorted(one for one in cluster.routes[route] if one.workload not in cluster.errors)
        errors = [self._connect(cluster, one) for one in endpoints] or ["dial tcp: connection refused"]
        error = next(filter(None, errors), None)
        return error if all(errors) or not error else f"{error} (on some requests)"

    def _connect(self, cluster: Cluster, endpoint: Endpoint) -> str | None:
        if endpoint.port not in cluster.workloads[endpoint.workload].ports:
            return "dial tcp: connection refused"
        if endpoint.workload != self.workload and Flow(self.workload, *endpoint) not in cluster.flows:
            return "dial tcp: i/o timeout"
        return None if endpoint == (self.server, Port(self.port)) else "404 page not found"


class Connects(Need):
    need: Literal["connects"] = "connects"
    to: Sequence[tuple[str, PortNumber]] = Field(min_length=1)

    def describe(self) -> str:
        return f"{self.workload} can connect to {_join(f'{server}:{port}' for server, port in self.to)}."

    def list_workloads(self) -> Sequence[str]:
        return [self.workload, *(server for server, _ in self.to)]

    def list_flows(self) -> Sequence[Flow]:
        return [Flow(self.workload, server, Port(port)) for server, port in self.to]

    def check(self, cluster: Cluster, start: Cluster) -> Iterator[str]:
        if self.workload in cluster.errors:
            yield f"{self.workload} is not running"
        for flow in self.list_flows():
            if flow not in cluster.flows:
                yield f"{self.workload} logs: dial tcp {flow.server}:{flow.port}: i/o timeout"


class _Isolation(Need):
    is_silent = True

    def check(self, cluster: Cluster, start: Cluster) -> Iterator[str]:
        for flow in sorted(flow for flow in cluster.flows if self.forbids(flow, cluster)):
            yield f"{flow.client} can connect to {flow.server}:{flow.port}"


class Confined(_Isolation):
    need: Literal["confined"] = "confined"
    namespace: str
    to: Sequence[tuple[str, PortNumber]] = ()

    def describe(self) -> str:
        but = f" but {_join(f'{server}:{port}' for server, port in self.to)}" if self.to else ""
        return f"{self.workload} can connect to nothing in the namespace {self.namespace}{but}."

    def forbids(self, flow: Flow, cluster: Cluster) -> bool:
        server = cluster.workloads.get(flow.server)
        is_inside = flow.client == self.workload and server is not None and server.namespace == self.namespace
        return is_inside and (flow.server, flow.port.number) not in self.to


class Guarded(_Isolation):
    need: Literal["guarded"] = "guarded"
    port: PortNumber
    clients: Sequence[str] = ()

    def describe(self) -> str:
        but = f" but {_join(self.clients)}" if self.clients else ""
        name = self.workload
        return f"Nothing{but} can connect to {name}:{self.port}. The pods of {name} itself don't count."

    def list_workloads(self) -> Sequence[str]:
        return [self.workload, *self.clients]

    def forbids(self, flow: Flow, cluster: Cluster) -> bool:
        return (flow.server, flow.port.number) == (
            self.workload,
            self.port,
        ) and flow.client not in self.clients


class Reads(Need):
    need: Literal["reads"] = "reads"
    # A variable, or the path of a file.
    name: str
    kind: Literal["ConfigMap", "Secret"]
    source: str
    key: str

    def describe(self) -> str:
        what = f"the file {self.name}" if self.name.startswith("/") else self.name
        source = f"the {self.kind} {self.source}: today's value of its key {self.key}"
        return f"{self.workload} gets {what} from {source}."

    def find_text(self, start: Cluster) -> str | None:
        return start.stores.get((self.kind, start.workloads[self.workload].namespace, self.source), {}).get(
            self.key
        )

    def check(self, cluster: Cluster, start: Cluster) -> Iterator[str]:
        setting = _find_setting(cluster, start, self.workload, self.name)
        if self.workload in cluster.errors:
            yield f"{self.workload} is not running"
        elif setting is None:
            yield f"{self.workload} logs: {self.name} is missing"
        elif setting.text != self.find_text(start):
            yield f"{self.workload} logs: the value of {self.name} was not accepted"
        elif setting.origin is None or setting.origin[:2] != (self.kind, self.source):
            yield f"{self.workload} has a copy of {self.name}, which won't follow the {self.kind}"


class _Access(Need):
    resource: str
    # Needed only for a resource that is not one of the common ones.
    group: str | None = None
    # Empty for the whole cluster.
    namespace: str = ""

    @property
    def api_group(self) -> str:
        return self.group if self.group is not None else access.find_group(self.resource) or ""

    def describe_target(self, name: str | None = None) -> str:
        group = f" ({self.api_group})" if self.api_group else ""
        place = f"in the namespace {self.namespace}" if self.namespace else "across the cluster"
        return f"{self.resource}{group}{f' named {name}' if name else ''} {place}"


class May(_Access):
    need: Literal["may"] = "may"
    verbs: Sequence[str] = Field(min_length=1)
    name: str | None = None

    def describe(self) -> str:
        return f"{self.workload} may {_join(self.verbs)} {self.describe_target(self.name)}."

    def list_requests(self) -> list[Permission]:
        return [
            Permission(verb, self.api_group, self.resource, self.namespace, self.name) for verb in self.verbs
        ]

    def check(self, cluster: Cluster, start: Cluster) -> Iterator[str]:
        workload, permissions = cluster.workloads[self.workload], cluster.permissions.get(self.workload)
        if self.workload in cluster.errors:
            yield f"{self.workload} is not running"
        elif permissions is None:
            yield f"{self.workload} logs: open {_TOKEN_FILE}: no such file"
        else:
            user = clip(access.name_user(workload.namespace, workload.account), 160)
            for request in self.list_requests():
                if not access.is_allowed(permissions, request):
                    refusal = f'User "{user}" cannot {request.verb} {self.resource}'
                    yield f"{self.workload} logs: forbidden: {refusal}"


class MayNot(_Access):
    need: Literal["may_not"] = "may_not"
    is_silent = True

    def describe(self) -> str:
        return f"{self.workload} may do nothing with {self.describe_target()}."

    def rules_out(self, permission: Permission) -> bool:
        namespace = self.namespace or permission.namespace
        return permission.covers(
            Permission(permission.verb, self.api_group, self.resource, namespace, permission.name)
        )

    def check(self, cluster: Cluster, start: Cluster) -> Iterator[str]:
        if any(map(self.rules_out, cluster.permissions.get(self.workload, ()))):
            yield f"{self.workload} has access to {self.resource}"


def _mask_nodes(cluster: Cluster, labels: Labels) -> int:
    selector = require_labels(labels)
    return sum(selector.matches(node.labels) << at for at, node in enumerate(cluster.scheduler.nodes))


def _list_misplaced(cluster: Cluster, workload: str, barred: int) -> Iterator[str]:
    if (at := cluster.scheduler.find_host(workload, barred)) is not None:
        yield f"{workload} can be placed on {cluster.scheduler.nodes[at].name}"


class RunsOn(Need):
    need: Literal["runs_on"] = "runs_on"
    is_silent = True
    labels: dict[str, str] = Field(min_length=1)

    def describe(self) -> str:
        return f"{self.workload} runs only on nodes with {_describe_labels(self.labels)}."

    def check(self, cluster: Cluster, start: Cluster) -> Iterator[str]:
        yield from _list_misplaced(cluster, self.workload, ~_mask_nodes(cluster, self.labels))


class Reserved(Need):
    need: Literal["reserved"] = "reserved"
    is_silent = True
    labels: dict[str, str] = Field(min_length=1)
    others: Sequence[str] = ()

    def describe(self) -> str:
        guests, labels = _join(self.list_workloads()), _describe_labels(self.labels)
        return f"No pods but those of {guests} end up on nodes with {labels}. They need not run there."

    def list_workloads(self) -> Sequence[str]:
        return [self.workload, *self.others]

    def check(self, cluster: Cluster, start: Cluster) -> Iterator[str]:
        for name in cluster.workloads:
            if name not in self.list_workloads():
                yield from _list_misplaced(cluster, name, _mask_nodes(cluster, self.labels))


class _Neighbours(Need):
    is_silent = True
    other: str
    topology: Literal["node", "zone"] = "node"

    def list_workloads(self) -> Sequence[str]:
        return [self.workload, self.other]


class Apart(_Neighbours):
    need: Literal["apart"] = "apart"

    def describe(self) -> str:
        if self.other == self.workload:
            return f"No two pods of {self.workload} share a {self.topology}."
        return f"{self.workload} never shares a {self.topology} with {self.other}."

    def check(self, cluster: Cluster, start: Cluster) -> Iterator[str]:
        if cluster.scheduler.can_meet(self.workload, self.other, _TOPOLOGIES[self.topology]):
            yield f"a pod of {self.workload} can share a {self.topology} with one of {self.other}"


class Beside(_Neighbours):
    need: Literal["beside"] = "beside"

    def describe(self) -> str:
        return f"Each pod of {self.workload} shares its {self.topology} with a pod of {self.other}."

    def check(self, cluster: Cluster, start: Cluster) -> Iterator[str]:
        if cluster.scheduler.can_stray(self.workload, self.other, _TOPOLOGIES[self.topology]):
            yield f"a pod of {self.workload} can be placed away from {self.other}"


AnyNeed = Annotated[
    Calls | Connects | Confined | Guarded | Reads | May | MayNot | RunsOn | Reserved | Apart | Beside,
    Field(discriminator="need"),
]
