"""Nodes, and what a pod's spec asks of the node that it runs on and of its neighbours there."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from truegym.envs.config.incidents.kubernetes.model import selectors
from truegym.envs.config.incidents.kubernetes.model.objects import ApiObject, Body, Invalid
from truegym.envs.config.incidents.kubernetes.model.selectors import Labels, Selector
from truegym.envs.config.incidents.kubernetes.model.workloads import Amounts, Workload, read_amounts

HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_CORDON = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    labels: Labels
    # Only those that keep pods off.
    taints: tuple[Body, ...]
    allocatable: Amounts


class Term(NamedTuple):
    """A required term of pod affinity or anti-affinity."""

    topology: str
    workloads: frozenset[str]


def read_nodes(objects: Iterable[ApiObject]) -> list[Node]:
    nodes = []
    for one in objects:
        if one.kind == "Node":
            taints = [_CORDON] if one.spec.get("unschedulable") else []
            taints += [taint for taint in one.spec.get("taints", ()) if taint["effect"] != "PreferNoSchedule"]
            status = one.body.get("status", {})
            allocatable = read_amounts({"pods": 110} | status.get("allocatable", status.get("capacity", {})))
            nodes.append(Node(one.name, one.labels, tuple(taints), allocatable))
    return nodes


def list_refusals(pod: Body, nodes: Iterable[Node]) -> list[str | None]:
    """For each node, why the pod can't run there even alone, in the scheduler's words."""
    tolerations = [_read_toleration(one) for one in pod.get("tolerations", ())]
    selector = selectors.require_labels(pod.get("nodeSelector", {}))
    terms = _read_node_terms(pod)

    def refuse(node: Node) -> str | None:
        for taint in node.taints:
            if not any(_tolerates(toleration, taint) for toleration in tolerations):
                return (
                    "node(s) were unschedulable" if taint is _CORDON else "node(s) had untolerated taint(s)"
                )
        fields = {"metadata.name": node.name}
        is_wanted = terms is None or any(a.matches(node.labels) and b.matches(fields) for a, b in terms)
        if not is_wanted or not selector.matches(node.labels):
            return "node(s) didn't match Pod's node affinity/selector"
        return None

    return [refuse(node) for node in nodes]


def _read_toleration(toleration: Body) -> Body:
    if toleration.get("operator") in ("Gt", "Lt"):
        raise Invalid("a toleration's operator must be Equal or Exists")
    if not toleration.get("key") and toleration.get("operator") != "Exists":
        raise Invalid("a toleration without a key needs the operator Exists")
    return toleration


def _tolerates(toleration: Body, taint: Body) -> bool:
    return (
        toleration.get("effect", "") in ("", taint["effect"])
        and toleration.get("key", "") in ("", taint["key"])
        and (toleration.get("operator") == "Exists" or toleration.get("value", "") == taint.get("value", ""))
    )


def _read_node_terms(pod: Body) -> list[tuple[Selector, Selector]] | None:
    """Alternatives, each over a node's labels and its fields. An empty term matches no node."""
    required = pod.get("affinity", {}).get("nodeAffinity", {}).get(REQUIRED)
    if required is None:
        return None
    if not required["nodeSelectorTerms"]:
        raise Invalid("nodeSelectorTerms needs at least one term")
    terms = []
    for term in required["nodeSelectorTerms"]:
        labels, fields = (
            selectors.read_conditions(term.get(key, ())) for key in ("matchExpressions", "matchFields")
        )
        if any(
            one.key != "metadata.name" or len(one.values) != 1 or one.operator in ("Gt", "Lt")
            for one in fields
        ):
            raise Invalid("matchFields takes the key metadata.name, In or NotIn, and one value")
        if labels or fields:
            terms.append((Selector(labels), Selector(fields)))
    return terms


def read_terms(
    owner: Workload, field: str, workloads: Collection[Workload], namespaces: Mapping[str, Labels]
) -> list[Term]:
    """`field` is `podAffinity` or `podAntiAffinity`."""
    terms = []
    for term in owner.pod.get("affinity", {}).get(field, {}).get(REQUIRED, ()):
        selectors.check_key(term["topologyKey"])
        homes = set(term.get("namespaces", ()))
        if "namespaceSelector" in term:
            selector = selectors.read_selector(term["namespaceSelector"])
            homes |= {name for name, labels in namespaces.items() if selector.matches(labels)}
        elif not homes:
            homes = {owner.namespace}
        pods = selectors.read_selector(term["labelSelector"]) if "labelSelector" in term else None
        found = (
            one.name for one in workloads if pods and one.namespace in homes and pods.matches(one.labels)
        )
        terms.append(Term(term["topologyKey"], frozenset(found)))
    return terms
