"""Which connections the NetworkPolicies let through."""

import ipaddress
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from truegym.envs.config.incidents.kubernetes.model.objects import ApiObject, Body, Invalid
from truegym.envs.config.incidents.kubernetes.model.selectors import Labels, read_selector
from truegym.envs.config.incidents.kubernetes.model.workloads import Port, Workload

# Two parties that every cluster has. No workload can have these names.
DNS, OUTSIDE = "the cluster's DNS", "the outside"
DNS_PORT = Port(53, "UDP")


class Flow(NamedTuple):
    client: str
    server: str
    port: Port


class _Party(NamedTuple):
    name: str
    namespace: str | None
    labels: Labels
    ports: frozenset[Port]
    named_ports: Mapping[str, Port]


_BUILT_IN = (
    _Party(DNS, "kube-system", {"k8s-app": "kube-dns"}, frozenset({DNS_PORT}), {"dns": DNS_PORT}),
    _Party(OUTSIDE, None, {}, frozenset({Port(443)}), {}),
)


class _Rule(NamedTuple):
    peers: frozenset[str]
    ports: Sequence[Body]

    def covers(self, server: _Party, port: Port) -> bool:
        return not self.ports or any(_is_port(entry, server, port) for entry in self.ports)


def find_flows(
    objects: Iterable[ApiObject], workloads: Iterable[Workload], namespaces: Mapping[str, Labels]
) -> frozenset[Flow]:
    """Every connection from one party to a port that another listens on, if both ends allow it."""
    parties = [
        *(_Party(w.name, w.namespace, w.labels, w.ports, w.named_ports) for w in workloads),
        *_BUILT_IN,
    ]
    # A party that no policy selects in a direction has no entry, and is open in that direction.
    ingress: dict[str, list[_Rule]] = {}
    egress: dict[str, list[_Rule]] = {}
    for policy in objects:
        if policy.kind != "NetworkPolicy":
            continue
        with policy.reading():
            spec, selector = policy.spec, read_selector(policy.spec.get("podSelector", {}))
            selected = [
                p.name for p in parties if p.namespace == policy.namespace and selector.matches(p.labels)
            ]
            types = spec.get("policyTypes") or ["Ingress", *(["Egress"] if spec.get("egress") else [])]
            for direction, side, table in (("Ingress", "from", ingress), ("Egress", "to", egress)):
                rules = [
                    _read_rule(rule, side, policy.namespace, parties, namespaces)
                    for rule in spec.get(direction.lower(), ())
                ]
                for name in selected if direction in types else ():
                    table.setdefault(name, []).extend(rules)
    flows = set()
    clients = {party.name for party in parties} - {DNS}
    for server in parties:
        for port in server.ports:
            admitted = clients
            if server.name in ingress:
                peers = (rule.peers for rule in ingress[server.name] if rule.covers(server, port))
                admitted = clients & set().union(*peers)
            for client in admitted - {server.name}:
                leaving = (
                    server.name in rule.peers and rule.covers(server, port) for rule in egress.get(client, ())
                )
                if client not in egress or any(leaving):
                    flows.add(Flow(client, server.name, port))
    return frozenset(flows)


def _read_rule(
    rule: Body, side: str, home: str, parties: Sequence[_Party], namespaces: Mapping[str, Labels]
) -> _Rule:
    for entry in rule.get("ports", ()):
        first = entry.get("port")
        if "endPort" in entry and (not isinstance(first, int) or entry["endPort"] < first):
            raise Invalid("endPort needs a port that is a number, and not above it")
        if isinstance(first, str) and not any(map(str.isalpha, first)):
            raise Invalid(f"the port {first!r} is neither a number nor a name")
    # Peers are alternatives, and no peers at all means everyone.
    peers = {name for peer in rule.get(side, ()) for name in _select(peer, home, parties, namespaces)}
    return _Rule(frozenset(peers if rule.get(side) else (p.name for p in parties)), rule.get("ports", ()))


def _select(peer: Body, home: str, parties: Sequence[_Party], namespaces: Mapping[str, Labels]) -> list[str]:
    if not peer or ("ipBlock" in peer and len(peer) > 1):
        raise Invalid("a peer needs either an ipBlock, or one or both of podSelector and namespaceSelector")
    if "ipBlock" in peer:
        try:
            ipaddress.ip_network(peer["ipBlock"]["cidr"], strict=False)
        except ValueError:
            raise Invalid(f"{peer['ipBlock']['cidr']!r} is not a CIDR") from None
        return [OUTSIDE]
    homes = {home}
    if "namespaceSelector" in peer:
        selector = read_selector(peer["namespaceSelector"])
        homes = {name for name, labels in namespaces.items() if selector.matches(labels)}
    pods = read_selector(peer.get("podSelector", {}))
    return [party.name for party in parties if party.namespace in homes and pods.matches(party.labels)]


def _is_port(entry: Body, server: _Party, port: Port) -> bool:
    """A port's name is looked up in the server's pod, in an egress rule too."""
    if (entry.get("protocol") or "TCP") != port.protocol:
        return False
    first = entry.get("port")
    if isinstance(first, str):
        return server.named_ports.get(first) == port
    return first is None or bool(first <= port.number <= (entry.get("endPort") or first))
