"""The team's own NetworkPolicies as the task starts, and their faults.

They select by the labels that apps start with, so they allow more than the calls, and relabelling moves
what they allow. Only the first namespace restricts egress.
"""

from collections.abc import Callable
from dataclasses import dataclass

from truegym.envs.config.incidents.kubernetes.generator.draft import NETWORK, App, Call, Draft, Fault
from truegym.envs.config.incidents.kubernetes.generator.manifests import make_policy, match, match_namespace
from truegym.envs.config.incidents.kubernetes.model.objects import Body
from truegym.envs.config.incidents.kubernetes.needs import Guarded


@dataclass(slots=True)
class _Rules:
    """What lets one call through."""

    call: Call
    ingress: Body
    egress: Body
    dns: Body


def make_dns_policy(namespace: str) -> Body:
    peer = {
        "namespaceSelector": match_namespace("kube-system"),
        "podSelector": match(**{"k8s-app": "kube-dns"}),
    }
    return make_policy(
        "dns", namespace, {}, egress=[{"to": [peer], "ports": [{"port": 53, "protocol": "UDP"}]}]
    )


def add_policies(draft: Draft) -> None:
    dns = make_dns_policy(draft.namespaces[0])
    policies, calls = [dns], []
    for call in draft.calls:
        client, server = call.client, call.server
        port = draft.rng.choice(["http", server.port])
        ingress = {"from": [_make_peer(draft, client, server)], "ports": [{"port": port}]}
        egress = {"to": [_make_peer(draft, server, client)], "ports": [{"port": port}]}
        policies.append(
            make_policy(f"to-{server.name}", server.namespace, _select(draft, server), ingress=[ingress])
        )
        if client.namespace == draft.namespaces[0]:
            name = f"{client.name}-to-{server.name}"
            policies.append(make_policy(name, client.namespace, _select(draft, client), egress=[egress]))
        calls.append(_Rules(call, ingress, egress, dns["spec"]["egress"][0]))
    for part in draft.list_parts(_PARTS):
        # The first call crosses namespaces, and leaves the one that restricts egress.
        rules = calls[0] if part in _NEED_FIRST_CALL else draft.rng.choice(calls)
        _PARTS[part](draft, rules)
        draft.note(part, rules.call.client, rules.call.server)
    draft.rng.shuffle(policies)
    draft.faults.append(Fault("policies", lambda files: files.add(NETWORK, *policies), is_fatal=False))


def _select(draft: Draft, app: App) -> Body:
    if not app.labels or draft.rng.random() < 0.25:
        return match(app=app.name)
    return match(**dict([draft.rng.choice(list(app.labels.items()))]))


def _make_peer(draft: Draft, app: App, owner: App) -> Body:
    namespace = (
        {} if app.namespace == owner.namespace else {"namespaceSelector": match_namespace(app.namespace)}
    )
    return namespace | {"podSelector": _select(draft, app)}


def _split_peer(draft: Draft, rules: _Rules) -> None:
    """Two peers where one was meant, so that either the namespace or the label is enough."""
    client, server = rules.call.client, rules.call.server
    pods = rules.ingress["from"][0]["podSelector"]
    rules.ingress["from"] = [{"podSelector": pods}, {"namespaceSelector": match_namespace(client.namespace)}]
    draft.needs.append(Guarded(workload=server.name, port=server.port, clients=[client.name]))


def _name_service_port(draft: Draft, rules: _Rules) -> None:
    rules.ingress["ports"] = [{"port": 80}]


def _forget_namespace(draft: Draft, rules: _Rules) -> None:
    del rules.egress["to"][0]["namespaceSelector"]


def _forget_udp(draft: Draft, rules: _Rules) -> None:
    del rules.dns["ports"][0]["protocol"]


_PARTS: dict[str, Callable[[Draft, _Rules], None]] = {
    "split-peer": _split_peer,
    "service-port": _name_service_port,
    "local-peer": _forget_namespace,
    "dns-over-tcp": _forget_udp,
}
_NEED_FIRST_CALL = ("local-peer", "dns-over-tcp")
PARTS = tuple(_PARTS)
