"""Turn needs into an incident's requirements, and add those that keep the rest of the cluster as it is."""

from collections.abc import Iterator, Sequence

from truegym.core.text import clip
from truegym.envs.config.incidents.incident import Rejected, Requirement
from truegym.envs.config.incidents.keeping import Fact, Facts, keep
from truegym.envs.config.incidents.kubernetes.model.access import Permission, is_allowed
from truegym.envs.config.incidents.kubernetes.model.cluster import Cluster
from truegym.envs.config.incidents.kubernetes.model.network import DNS, Flow
from truegym.envs.config.incidents.kubernetes.model.workloads import Port, read_amounts
from truegym.envs.config.incidents.kubernetes.needs import Calls, May, MayNot, Need, Reads

# What the checks assume and the files don't say.
RULES = """\
How the cluster works:
- All YAML files are applied to an empty cluster, so no field is immutable.
- A pod listens on exactly the container ports that it declares. Without a token, it may do nothing in the \
API. Calls to the API server need no NetworkPolicy.
- NetworkPolicies are enforced. An ipBlock matches only the outside, which listens on port 443. DNS is \
served on UDP port 53 by pods with k8s-app=kube-dns in kube-system.
- "A can connect to B:80" means that the policies let A's pods through to container port 80 of B's pods. \
Reaching B at an address also takes DNS, and a Service that leads only there. Connections between the pods \
of one workload are never judged.
- Pods with a nodeName are placed first. The scheduler may take the others in any order and pick any node \
that fits, whatever is preferred. It retries a pod that doesn't fit yet, and never moves one. The \
requirements must hold in every such case. Only where pods can end up is judged, not the tolerations or \
affinities that bring it about.
- You may change the labels of pods and namespaces, ports' names, variables, mounts, service accounts, node \
selectors, affinities and tolerations, and add, change or delete Services, ConfigMaps, NetworkPolicies and \
RBAC objects. What is not simulated, such as nodeName, priorities, topologySpreadConstraints or the \
built-in roles, is refused."""


def build_requirements(needs: Sequence[Need], start: Cluster) -> list[Requirement[Cluster]]:
    return [
        Requirement("Every pod gets a node and starts.", _check_running),
        *(_require(need, start) for need in needs),
        _keep_flows(needs, start),
        _keep_permissions(needs, start),
        *_keep_routes(needs, start),
        _keep_settings(needs, start),
        keep(
            "No workload is added or removed, and each keeps its name, namespace, replicas, resources and "
            "containerPort numbers. This doesn't cover the ports of Services.",
            _list_workload_facts,
            start,
        ),
    ]


def _check_running(cluster: Cluster) -> Iterator[str]:
    for name, error in cluster.errors.items():
        yield f"{name}: {clip(error, 200)}"
    if pending := cluster.pending:
        when = "" if pending.placement == cluster.scheduler.start else " after some rollouts"
        yield f"a pod of {pending.workload} stays Pending{when}: {cluster.scheduler.explain(pending)}"


def _require(need: Need, start: Cluster) -> Requirement[Cluster]:
    def check(cluster: Cluster) -> Iterator[str]:
        if missing := [name for name in need.list_workloads() if name not in cluster.workloads]:
            yield f"there is no workload {missing[0]}"
            return
        try:
            yield from need.check(cluster, start)
        except Rejected as rejection:
            yield str(rejection)

    return Requirement(need.describe(), check, need.is_silent)


def plan_flows(needs: Sequence[Need], start: Cluster) -> frozenset[Flow]:
    """The connections that a right repair leaves possible, apart from further ones to DNS."""
    kept = (flow for flow in start.flows if not any(need.forbids(flow, start) for need in needs))
    return frozenset(kept).union(*(need.list_flows() for need in needs))


def _keep_flows(needs: Sequence[Need], start: Cluster) -> Requirement[Cluster]:
    def check(cluster: Cluster) -> Iterator[str]:
        for flow in sorted(cluster.flows ^ start.flows):
            if flow in cluster.flows:
                if flow.server != DNS and not any(flow in need.list_flows() for need in needs):
                    yield f"{flow.client} can now connect to {flow.server}:{flow.port}"
            elif not any(need.forbids(flow, start) for need in needs):
                yield f"{flow.client} can no longer connect to {flow.server}:{flow.port}"

    text = (
        "Apart from the above, the network policies allow exactly the connections that they allow today, "
        "used or not: from each workload to each port of another, and to and from the outside. DNS is the "
        "exception: it only has to keep working where it does."
    )
    return Requirement(text, check, is_silent=True)


def plan_permissions(needs: Sequence[Need], start: Cluster, workload: str) -> frozenset[Permission]:
    """What a right repair lets the workload do."""
    own = [need for need in needs if need.workload == workload]
    bans = [need for need in own if isinstance(need, MayNot)]
    kept = (one for one in start.permissions.get(workload, ()) if not any(ban.rules_out(one) for ban in bans))
    return frozenset(kept).union(*(need.list_requests() for need in own if isinstance(need, May)))


def _keep_permissions(needs: Sequence[Need], start: Cluster) -> Requirement[Cluster]:
    def check(cluster: Cluster) -> Iterator[str]:
        for name in start.workloads:
            before, now = (one.permissions.get(name, frozenset()) for one in (start, cluster))
            planned = plan_permissions(needs, start, name)
            # A wildcard that has to go may be replaced by any part of it.
            allowed = planned | before
            gained = [one for one in now if not is_allowed(allowed, one)]
            lost = [one for one in planned & before if not is_allowed(now, one)]
            for how, changed in (("may now", gained), ("may no longer", lost)):
                yield from sorted(f"{name} {how} {one.verb} {one.resource}" for one in changed)

    text = "Apart from the above, each workload's pods may do exactly what they may do today in the API."
    return Requirement(text, check, is_silent=True)


def _keep_routes(needs: Sequence[Need], start: Cluster) -> Iterator[Requirement[Cluster]]:
    """Nothing, if the calls leave no such port."""
    calls = [need for need in needs if isinstance(need, Calls)]
    used, wanted = (
        {call.find_route(start, start) for call in calls},
        {(c.server, Port(c.port)) for c in calls},
    )
    kept = {
        route: endpoints
        for route, endpoints in start.routes.items()
        if len(endpoints) == 1 and route not in used and endpoints.isdisjoint(wanted)
        if all(port in start.workloads[server].ports for server, port in endpoints)
    }

    def check(cluster: Cluster) -> Iterator[str]:
        for route, endpoints in kept.items():
            if cluster.routes.get(route) != endpoints:
                yield f"the Service {route.service} no longer leads to the same place on port {route.port}"

    text = (
        "Each Service port that leads to a single workload today keeps its number and leads only there. "
        "Exempt are those that an address above points to today, or that lead to a port that it must reach."
    )
    if kept:
        yield Requirement(text, check, is_silent=True)


def _keep_settings(needs: Sequence[Need], start: Cluster) -> Requirement[Cluster]:
    named = {need.variable for need in needs if isinstance(need, Calls)}
    named |= {need.name for need in needs if isinstance(need, Reads)}

    def list_facts(cluster: Cluster) -> Facts:
        return {
            (workload, container, name): setting.text
            for workload, settings in cluster.settings.items()
            for container, values in settings.values.items()
            for name, setting in values.items()
        }

    text = (
        "Each container keeps the variables and mounted files that are not named above, with their values. "
        "It may get new ones."
    )
    return keep(text, list_facts, start, lambda fact, old, new: old is None or fact[-1] in named)


def _list_workload_facts(cluster: Cluster) -> Facts:
    facts: dict[Fact, object] = {}
    for name, workload in cluster.workloads.items():
        facts[name, "workload"] = workload.source.key
        facts[name, "replicas"] = workload.replicas
        facts[name, "ports"] = workload.ports
        facts[name, "requests"] = workload.requests
        for container in workload.containers:
            facts[name, container["name"], "limits"] = read_amounts(
                container.get("resources", {}).get("limits", {})
            )
    return facts
