"""Where pods can end up, over every order of the pods and every choice among the nodes that fit.

The scheduler promises neither, so a question is answered by searching for a placement that it could reach.
One more pod never makes room for another, unless that one has an affinity to it. So the search lists the
layouts of such anchors, and from each adds only the pods that matter to the question.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from truegym.envs.config.incidents.incident import Rejected
from truegym.envs.config.incidents.kubernetes.model.nodes import Node, list_refusals, read_terms
from truegym.envs.config.incidents.kubernetes.model.selectors import Labels
from truegym.envs.config.incidents.kubernetes.model.workloads import Workload

# For each node, the workload of each pod on it, sorted.
Placement = tuple[tuple[str, ...], ...]

_MAX_STEPS = 300_000
_MAX_PODS = 200


class Pending(NamedTuple):
    """A placement that the scheduler can reach, after which a pod of the workload never gets a node."""

    workload: str
    placement: Placement


def add_pod(placement: Placement, name: str, at: int) -> Placement:
    return (*placement[:at], tuple(sorted((*placement[at], name))), *placement[at + 1 :])


def count_pods(placement: Placement, name: str) -> int:
    return sum(pods.count(name) for pods in placement)


class Scheduler:
    """Nodes are given by their index. Raises `Rejected` if there are too many placements to search."""

    def __init__(
        self, nodes: Sequence[Node], workloads: Collection[Workload], namespaces: Mapping[str, Labels]
    ) -> None:
        self.nodes = nodes
        self._requests = {one.name: {**one.requests, "pods": 1} for one in workloads}
        self._refusals: dict[str, list[str | None]] = {}
        # The topologies in which one workload keeps another away, and those in which it needs an anchor.
        self._repels: dict[tuple[str, str], set[str]] = {}
        self._follows: dict[str, set[str]] = {}
        self._anchors: dict[str, frozenset[str]] = {}
        for one in workloads:
            with one.source.reading():
                self._refusals[one.name] = list_refusals(one.pod, nodes)
                for topology, others in read_terms(one, "podAntiAffinity", workloads, namespaces):
                    for other in others:
                        self._repels.setdefault((one.name, other), set()).add(topology)
                if terms := read_terms(one, "podAffinity", workloads, namespaces):
                    self._follows[one.name] = {term.topology for term in terms}
                    # The scheduler counts a pod only if it matches all the terms.
                    self._anchors[one.name] = frozenset.intersection(*(term.workloads for term in terms))
        self._rivals = {name: set[str]() for name in self._requests}
        for first, second in self._repels:
            self._rivals[first].add(second)
            self._rivals[second].add(first)
        self._shortages: dict[tuple[str, int, tuple[str, ...]], list[str]] = {}
        self._steps = 0
        self.start, self.waiting = self._place_fixed(workloads)
        self._check_limits()
        self._layouts = self._list_layouts(set())

    def _place_fixed(self, workloads: Collection[Workload]) -> tuple[Placement, dict[str, int]]:
        """The pods that are on their nodes from the start, and how many of each other workload wait."""
        placement: Placement = ((),) * len(self.nodes)
        waiting = {}
        for one in workloads:
            if host := one.pod.get("nodeName"):
                places = [at for at, node in enumerate(self.nodes) if node.name == host] * min(
                    one.replicas, 110
                )
            elif one.source.kind == "DaemonSet":
                places = [at for at, refusal in enumerate(self._refusals[one.name]) if not refusal]
            else:
                places, waiting[one.name] = [], one.replicas if self.nodes else 0
            for at in places:
                placement = add_pod(placement, one.name, at)
        # The largest pod is the likeliest to be left over, and the quickest to fill a node.
        return placement, dict(
            sorted(waiting.items(), key=lambda item: -self._requests[item[0]].get("cpu", 0))
        )

    def _check_limits(self) -> None:
        if sum(self.waiting.values()) > _MAX_PODS:
            raise Rejected(f"more than {_MAX_PODS} pods are too many to simulate")
        try:
            TopologicalSorter({name: anchors - {name} for name, anchors in self._anchors.items()}).prepare()
        except CycleError as error:
            names = " and ".join(sorted(set(error.args[1])))
            raise Rejected(f"{names} each need a pod affinity to another, which is not simulated") from None

    def share(self, topology: str, first: int, second: int) -> bool:
        value = self.nodes[first].labels.get(topology)
        return value is not None and value == self.nodes[second].labels.get(topology)

    def list_obstacles(self, placement: Placement, name: str, at: int) -> list[str]:
        """Why one more pod of the workload doesn't fit on the node, in the scheduler's words."""
        self._steps += 1
        if refusal := self._refusals[name][at]:
            return [refusal]
        if shortages := self._list_shortages(name, at, placement[at]):
            return shortages
        if name in self._follows and not self._has_anchor(placement, name, at):
            return ["node(s) didn't match pod affinity rules"]
        if rivals := self._rivals[name]:
            near = [
                (other, there) for there, pods in enumerate(placement) for other in pods if other in rivals
            ]
            if any(self._keeps_away(name, at, other, there) for other, there in near):
                return ["node(s) didn't match pod anti-affinity rules"]
            if any(self._keeps_away(other, there, name, at) for other, there in near):
                return ["node(s) didn't satisfy existing pods anti-affinity rules"]
        return []

    def _list_shortages(self, name: str, at: int, pods: tuple[str, ...]) -> list[str]:
        if (name, at, pods) not in self._shortages:
            free = self.nodes[at].allocatable
            self._shortages[name, at, pods] = [
                "Too many pods" if resource == "pods" else f"Insufficient {resource}"
                for resource, amount in self._requests[name].items()
                if amount + sum(self._requests[pod].get(resource, 0) for pod in pods) > free.get(resource, 0)
            ]
        return self._shortages[name, at, pods]

    def _keeps_away(self, name: str, at: int, other: str, there: int) -> bool:
        return any(self.share(topology, at, there) for topology in self._repels.get((name, other), ()))

    def _has_anchor(self, placement: Placement, name: str, at: int) -> bool:
        anchors, topologies = self._anchors[name], self._follows[name]
        places = [there for there, pods in enumerate(placement) if not anchors.isdisjoint(pods)]
        if name in anchors and not any(
            self.share(key, there, there) for key in topologies for there in places
        ):
            # The first pod of a group that gathers with itself may go anywhere.
            places = [at]
        return all(any(self.share(topology, at, there) for there in places) for topology in topologies)

    def list_open_nodes(self, placement: Placement, name: str) -> list[int]:
        """Where the workload's next pod can go. Nowhere if all its pods are placed."""
        if self._steps > _MAX_STEPS:
            raise Rejected(
                "the pods can be placed in too many ways to simulate; narrow down where they may run"
            )
        if count_pods(placement, name) >= self.waiting.get(name, 0):
            return []
        return [at for at in range(len(self.nodes)) if not self.list_obstacles(placement, name, at)]

    def explain(self, pending: Pending) -> str:
        count = len(self.nodes)
        reasons = Counter(
            one for at in range(count) for one in self.list_obstacles(pending.placement, pending.workload, at)
        )
        return f"0/{count} nodes are available: " + ", ".join(
            sorted(f"{n} {why}" for why, n in reasons.items())
        )

    def _list_layouts(self, others: set[str]) -> list[Placement]:
        """Every placement, whole or partial, of the anchors and `others`."""
        names = sorted(others.union(*self._anchors.values()))
        layouts, seen = [self.start], {self.start}
        for layout in layouts:
            for name in names:
                for at in self.list_open_nodes(layout, name):
                    if (grown := add_pod(layout, name, at)) not in seen:
                        seen.add(grown)
                        layouts.append(grown)
        return layouts

    def _is_placed(self, placement: Placement, name: str) -> bool:
        return count_pods(placement, name) >= self.waiting.get(name, 0)

    def find_pending(self) -> Pending | None:
        self._steps = 0
        anchors = set[str]().union(*self._anchors.values())
        fillers = [name for name in self.waiting if name not in anchors]
        # First without other pods, since a pod that fits nowhere at all is the plainer symptom.
        for others in ([], fillers):
            for name in self.waiting:
                # Until its anchors are placed, a pod is only waiting for its turn.
                needed = self._anchors.get(name, frozenset()) - {name}
                for layout in self._layouts:
                    is_due = not self._is_placed(layout, name) and all(
                        self._is_placed(layout, n) for n in needed
                    )
                    if is_due and (placement := self._shut_out(layout, name, others, set())) is not None:
                        return Pending(name, placement)
        return None

    def _shut_out(
        self, placement: Placement, name: str, fillers: Sequence[str], seen: set[Placement]
    ) -> Placement | None:
        """Add pods of `fillers` until one more pod of the workload fits nowhere."""
        if not (open_nodes := self.list_open_nodes(placement, name)):
            return placement
        # One of the workload's own pods has to be left over.
        spare = {one: self.waiting[one] - count_pods(placement, one) - (one == name) for one in fillers}
        moves = {one: self.list_open_nodes(placement, one) for one, count in spare.items() if count > 0}
        options = [self._list_closing_moves(placement, name, at, moves, spare) for at in open_nodes]
        # Every open node has to be closed, so it is enough to branch on one.
        for other, there in min(options, key=len):
            if (grown := add_pod(placement, other, there)) not in seen:
                seen.add(grown)
                if (found := self._shut_out(grown, name, fillers, seen)) is not None:
                    return found
        return None

    def _list_closing_moves(
        self,
        placement: Placement,
        name: str,
        at: int,
        moves: Mapping[str, list[int]],
        spare: Mapping[str, int],
    ) -> list[tuple[str, int]]:
        """The pods that would close the node to the workload, or would help to fill it."""
        closing = [
            (other, there)
            for other, places in moves.items()
            if other in self._rivals[name]
            for there in places
            if self._keeps_away(name, at, other, there) or self._keeps_away(other, there, name, at)
        ]
        guests = [other for other, places in moves.items() if at in places]
        crowd = [
            other
            for other in guests
            for _ in range(1 if self._keeps_away(other, at, other, at) else spare[other])
        ]
        if self._list_shortages(name, at, (*placement[at], *crowd)):
            closing += [(other, at) for other in guests if (other, at) not in closing]
        return closing

    def _list_with_pod(self, layouts: Sequence[Placement], name: str) -> Iterator[tuple[Placement, int]]:
        """Each layout with a node that a pod of the workload is on, or is added to."""
        for layout in layouts:
            yield from ((layout, at) for at, pods in enumerate(layout) if name in pods)
            yield from ((add_pod(layout, name, at), at) for at in self.list_open_nodes(layout, name))

    def list_hosts(self, name: str) -> list[Node]:
        """The nodes on which a pod of the workload can end up."""
        self._steps = 0
        return [self.nodes[at] for at in sorted({at for _, at in self._list_with_pod(self._layouts, name)})]

    def can_meet(self, name: str, other: str, topology: str) -> bool:
        """Whether two pods, which may be of one workload, can end up in one node or zone."""
        self._steps = 0
        for placement, at in self._list_with_pod(self._layouts, name):
            places = [there for there, pods in enumerate(placement) for pod in pods if pod == other]
            if other == name:
                places.remove(at)
            if any(
                self.share(topology, at, there) for there in places + self.list_open_nodes(placement, other)
            ):
                return True
        return False

    def can_stray(self, name: str, other: str, topology: str) -> bool:
        """Whether a pod can end up in a node or zone that has no pod of `other`."""
        self._steps = 0
        return any(
            self._is_placed(placement, other)
            and not any(
                other in pods and self.share(topology, at, there) for there, pods in enumerate(placement)
            )
            for placement, at in self._list_with_pod(self._list_layouts({other}), name)
        )
