"""Where pods can end up, over every order of the pods and every choice among the nodes that fit.

The scheduler promises neither, so a question is answered by searching for a placement that it could reach.
One more pod never makes room for another, unless that one has an affinity to it. So a search adds only the
pods that matter to its question, each with the anchors that it needs.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from truegym.envs.config.incidents.incident import Rejected
from truegym.envs.config.incidents.kubernetes.model.filters import Filters, Placement, add_pod
from truegym.envs.config.incidents.kubernetes.model.workloads import Workload

# In pods added. Each workload gets a short search before any gets a long one.
_BUDGETS = (40, 1_000, 30_000)
_MAX_PODS = 200


class Pending(NamedTuple):
    """A placement that the scheduler can reach, after which a pod of the workload never gets a node."""

    workload: str
    placement: Placement


class _OverBudget(Rejected):
    def __init__(self) -> None:
        super().__init__(
            "the pods can be placed in too many ways to simulate; narrow down where they may run"
        )


class _State(NamedTuple):
    placement: Placement
    # By workload: how many pods still wait, and the nodes that fit one if its affinity is left aside.
    waiting: Mapping[str, int]
    open: Mapping[str, int]


def _list_nodes(mask: int) -> list[int]:
    return [at for at in range(mask.bit_length()) if mask >> at & 1]


class Scheduler:
    """Raises `Rejected` if there are too many placements to search."""

    def __init__(self, filters: Filters, workloads: Collection[Workload]) -> None:
        self.filters, self.nodes = filters, filters.nodes
        if sum(one.replicas for one in workloads) > _MAX_PODS:
            raise Rejected(f"more than {_MAX_PODS} pods are too many to simulate")
        self.start: Placement = ((),) * len(self.nodes)
        self.waiting: dict[str, int] = {}
        # The largest pod is the likeliest to be left over, and the quickest to fill a node.
        for one in sorted(workloads, key=lambda one: -one.requests.get("cpu", 0)):
            if host := one.pod.get("nodeName"):
                fixed = [at for at, node in enumerate(self.nodes) if node.name == host] * one.replicas
            elif one.source.kind == "DaemonSet":
                fixed = [at for at, refusal in enumerate(filters.refusals[one.name]) if not refusal]
            else:
                fixed, self.waiting[one.name] = [], one.replicas if self.nodes else 0
            for at in fixed:
                self.start = add_pod(self.start, one.name, at)
        self._start = _State(self.start, self.waiting, {name: self._find_open(name) for name in self.waiting})
        self._budget = 0

    def _find_open(self, name: str) -> int:
        filters, mask = self.filters, 0
        for at, pods in enumerate(self.start):
            mask |= (not filters.refusals[name][at] and not filters.list_shortages(name, at, pods)) << at
        for at, pods in enumerate(self.start):
            for other in pods:
                mask &= ~filters.find_excluded(other, name, at)
        return mask

    def _add(self, state: _State, name: str, at: int) -> _State:
        self._budget -= 1
        if self._budget < 0:
            raise _OverBudget
        placement, filters, still_open = add_pod(state.placement, name, at), self.filters, {}
        for other, mask in state.open.items():
            mask &= ~filters.find_excluded(name, other, at)
            is_full = mask >> at & 1 and filters.list_shortages(other, at, placement[at])
            still_open[other] = mask & ~(1 << at) if is_full else mask
        return _State(placement, {**state.waiting, name: state.waiting[name] - 1}, still_open)

    def _place(self, state: _State, name: str, nodes: int) -> Iterator[tuple[_State, int]]:
        """Each way to put one more pod on one of the nodes, after the anchors that it needs."""
        for at in _list_nodes(nodes & state.open[name]) if state.waiting.get(name) else ():
            if (domain := self.filters.find_empty_domain(state.placement, name, at)) is None:
                yield self._add(state, name, at), at
                continue
            for anchor in sorted(self.filters.anchors[name]):
                for anchored, _ in self._place(state, anchor, domain):
                    yield from self._place(anchored, name, 1 << at)

    def _place_all(self, state: _State, names: Sequence[str], nodes: int, first: int = 0) -> Iterator[_State]:
        """Each way to put all the waiting pods of the workloads on the nodes."""
        if not names:
            yield state
        elif not state.waiting.get(names[0]):
            yield from self._place_all(state, names[1:], nodes)
        else:
            # A workload's pods are alike, so they take their nodes in rising order.
            for grown, at in self._place(state, names[0], nodes >> first << first):
                yield from self._place_all(grown, names, nodes, at)

    def find_pending(self) -> Pending | None:
        names = [name for name, count in self.waiting.items() if count]
        # A pod that fits nowhere at all is the plainer symptom.
        for name in names:
            if not self._start.open[name]:
                return Pending(name, self.start)
        for budget in _BUDGETS:
            for name in list(names):
                self._budget = budget
                try:
                    # Until its anchors are placed, a pod is only waiting for its turn.
                    for state in self._place_all(self._start, sorted(self.filters.anchors.get(name, ())), -1):
                        if placement := self._shut_out(state, name, set()):
                            return Pending(name, placement)
                    names.remove(name)
                except _OverBudget:
                    continue
        if names:
            raise _OverBudget
        return None

    def _shut_out(self, state: _State, name: str, seen: set[Placement]) -> Placement | None:
        """Add pods until one of the workload's is left that fits nowhere."""
        if not state.waiting[name] or state.placement in seen:
            return None
        seen.add(state.placement)
        options = [
            self._list_closing_moves(state, name, at)
            for at in _list_nodes(state.open[name])
            if self.filters.find_empty_domain(state.placement, name, at) is None
        ]
        if not options:
            return state.placement
        # Every open node has to be closed, so it is enough to branch on one.
        for other, nodes in min(options, key=len):
            for grown, _ in self._place(state, other, nodes):
                if placement := self._shut_out(grown, name, seen):
                    return placement
        return None

    def _list_closing_moves(self, state: _State, name: str, at: int) -> list[tuple[str, int]]:
        """The workloads that could close the node to `name` or help to fill it, and from which nodes."""
        filters, rivals, guests, crowd = self.filters, [], [], list(state.placement[at])
        for other, count in state.waiting.items():
            if spare := count - (other == name):
                if nodes := filters.find_excluded(name, other, at) & state.open[other]:
                    rivals.append((other, nodes))
                if (state.open[other] & ~nodes) >> at & 1:
                    guests.append((other, 1 << at))
                    crowd += [other] * (1 if filters.find_excluded(other, other, at) >> at & 1 else spare)
        return rivals + guests if filters.list_shortages(name, at, tuple(crowd)) else rivals

    def explain(self, pending: Pending) -> str:
        count, (name, placement) = len(self.nodes), pending
        reasons = Counter(
            one for at in range(count) for one in self.filters.list_obstacles(placement, name, at)
        )
        return f"0/{count} nodes are available: " + ", ".join(
            sorted(f"{n} {why}" for why, n in reasons.items())
        )

    def _list_with_pod(self, state: _State, name: str, nodes: int = -1) -> Iterator[tuple[_State, int]]:
        """Each way for a pod of the workload to be on one of the nodes, whether or not it is there yet."""
        yield from (
            (state, at) for at, pods in enumerate(state.placement) if name in pods and nodes >> at & 1
        )
        yield from self._place(state, name, nodes)

    def find_host(self, name: str, nodes: int) -> int | None:
        """One of the nodes on which a pod of the workload can end up."""
        self._budget = _BUDGETS[-1]
        return next((at for _, at in self._list_with_pod(self._start, name, nodes)), None)

    def can_meet(self, name: str, other: str, topology: str) -> bool:
        """Whether two pods, which may be of one workload, can end up in one node or zone."""
        self._budget, domains = _BUDGETS[-1], self.filters.list_domains(topology)
        for state, at in self._list_with_pod(self._start, name):
            present = sum(state.placement[there].count(other) for there in _list_nodes(domains[at]))
            if present > (other == name) or any(self._place(state, other, domains[at])):
                return True
        return False

    def can_stray(self, name: str, other: str, topology: str) -> bool:
        """Whether a pod can end up in a node or zone that has no pod of `other`."""
        self._budget, domains = _BUDGETS[-1], self.filters.list_domains(topology)
        for state, at in self._list_with_pod(self._start, name):
            is_alone = not any(other in state.placement[there] for there in _list_nodes(domains[at]))
            if is_alone and any(self._place_all(state, [other], ~domains[at])):
                return True
        return False
