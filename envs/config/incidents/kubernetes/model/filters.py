"""The scheduler's filters: whether one more pod fits on a node, given the pods that are placed."""

from collections.abc import Collection, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from truegym.envs.config.incidents.incident import Rejected
from truegym.envs.config.incidents.kubernetes.model.nodes import Node, list_refusals, read_terms
from truegym.envs.config.incidents.kubernetes.model.selectors import Labels
from truegym.envs.config.incidents.kubernetes.model.workloads import Workload

# For each node, the workload of each pod on it, sorted.
Placement = tuple[tuple[str, ...], ...]


def add_pod(placement: Placement, name: str, at: int) -> Placement:
    return (*placement[:at], tuple(sorted((*placement[at], name))), *placement[at + 1 :])


class Filters:
    """A node is given by its index, and a set of nodes as a bit mask."""

    def __init__(
        self, nodes: Sequence[Node], workloads: Collection[Workload], namespaces: Mapping[str, Labels]
    ) -> None:
        self.nodes = nodes
        self.requests = {one.name: {**one.requests, "pods": 1} for one in workloads}
        self.refusals: dict[str, list[str | None]] = {}
        # For a workload with a pod affinity: the workloads that satisfy it, and in which topologies.
        self.anchors: dict[str, frozenset[str]] = {}
        self._follows: dict[str, list[str]] = {}
        # For each node, where a pod of the first workload on it keeps pods of the second away from.
        self._repels: dict[tuple[str, str], list[int]] = {}
        self._domains: dict[str, list[int]] = {}
        self._free: dict[tuple[int, tuple[str, ...]], dict[str, int]] = {}
        for one in workloads:
            with one.source.reading():
                self.refusals[one.name] = list_refusals(one.pod, nodes)
                for topology, others in read_terms(one, "podAntiAffinity", workloads, namespaces):
                    for other in others:
                        masks = self._repels.setdefault((one.name, other), [0] * len(nodes))
                        for at, domain in enumerate(self.list_domains(topology)):
                            masks[at] |= domain
                if terms := read_terms(one, "podAffinity", workloads, namespaces):
                    self._follows[one.name] = sorted({term.topology for term in terms})
                    # The scheduler counts a pod only if it matches all the terms.
                    self.anchors[one.name] = frozenset.intersection(*(term.workloads for term in terms))
        try:
            TopologicalSorter({name: sorted(others) for name, others in self.anchors.items()}).prepare()
        except CycleError as error:
            circle = " -> ".join(error.args[1][::-1])
            raise Rejected(
                f"required pod affinities that form a circle are not simulated: {circle}"
            ) from None

    def list_domains(self, topology: str) -> list[int]:
        """For each node, the nodes that have the same value of the label. None, if it lacks the label."""
        if topology not in self._domains:
            values = [node.labels.get(topology) for node in self.nodes]
            self._domains[topology] = [
                sum(1 << at for at, other in enumerate(values) if other == value is not None)
                for value in values
            ]
        return self._domains[topology]

    def _find_repelled(self, name: str, other: str, at: int) -> int:
        masks = self._repels.get((name, other))
        return masks[at] if masks else 0

    def find_excluded(self, name: str, other: str, at: int) -> int:
        """Where `other` can't be while `name` is on the node, by the anti-affinity of either."""
        return self._find_repelled(name, other, at) | self._find_repelled(other, name, at)

    def list_shortages(self, name: str, at: int, pods: tuple[str, ...]) -> list[str]:
        if (free := self._free.get((at, pods))) is None:
            free = self._free[at, pods] = dict(self.nodes[at].allocatable)
            for pod in pods:
                for resource, amount in self.requests[pod].items():
                    free[resource] = free.get(resource, 0) - amount
        return [
            "Too many pods" if resource == "pods" else f"Insufficient {resource}"
            for resource, amount in self.requests[name].items()
            if amount > free.get(resource, 0)
        ]

    def find_empty_domain(self, placement: Placement, name: str, at: int) -> int | None:
        """Nodes of which one needs an anchor before the pod can go to `at`. None if it needs no more."""
        for topology in self._follows.get(name, ()):
            anchored = sum(
                1 << there for there, pods in enumerate(placement) if not self.anchors[name].isdisjoint(pods)
            )
            if not (domain := self.list_domains(topology)[at]) & anchored:
                return domain
        return None

    def list_obstacles(self, placement: Placement, name: str, at: int) -> list[str]:
        """Why one more pod of the workload doesn't fit on the node, in the scheduler's words."""
        if refusal := self.refusals[name][at]:
            return [refusal]
        if shortages := self.list_shortages(name, at, placement[at]):
            return shortages
        if self.find_empty_domain(placement, name, at) is not None:
            return ["node(s) didn't match pod affinity rules"]
        placed = [(other, there) for there, pods in enumerate(placement) for other in pods]
        if any(self._find_repelled(name, other, at) >> there & 1 for other, there in placed):
            return ["node(s) didn't match pod anti-affinity rules"]
        if any(self._find_repelled(other, name, there) >> at & 1 for other, there in placed):
            return ["node(s) didn't satisfy existing pods anti-affinity rules"]
        return []
