"""Write right repairs and near misses. The team's policies and roles are written anew from what must hold."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from truegym.envs.config.incidents.incident import Attempt
from truegym.envs.config.incidents.kubernetes.generator.draft import ACCESS, NETWORK, App, Draft
from truegym.envs.config.incidents.kubernetes.generator.manifests import (
    Files,
    make,
    make_expression,
    make_policy,
    match,
    match_namespace,
)
from truegym.envs.config.incidents.kubernetes.generator.policies import make_dns_policy
from truegym.envs.config.incidents.kubernetes.generator.roles import make_binding, make_rule, make_subject
from truegym.envs.config.incidents.kubernetes.model.access import Permission
from truegym.envs.config.incidents.kubernetes.model.cluster import Cluster
from truegym.envs.config.incidents.kubernetes.model.network import Flow
from truegym.envs.config.incidents.kubernetes.model.nodes import HOST, REQUIRED
from truegym.envs.config.incidents.kubernetes.model.objects import Body
from truegym.envs.config.incidents.kubernetes.model.selectors import Condition
from truegym.envs.config.incidents.kubernetes.model.workloads import Port
from truegym.envs.config.incidents.kubernetes.needs import Calls
from truegym.envs.config.incidents.kubernetes.requirements import plan_flows, plan_permissions
from truegym.envs.config.incidents.project import Changes


@dataclass(frozen=True, slots=True)
class _Plan:
    # Between the team's apps.
    flows: frozenset[Flow]
    permissions: Mapping[str, frozenset[Permission]]
    # Equivalent ways to write the same thing.
    filters_egress: bool = True
    uses_cluster_roles: bool = False
    excludes_nodes: bool = False
    writes_addresses: bool = False


class Repairs(Mapping[str, str | None]):
    """The reference repair. It is written when it is first read, so that a reset doesn't pay for it."""

    def __init__(self, draft: Draft, texts: Mapping[str, str], start: Cluster) -> None:
        self._draft, self._texts, self._start = draft, texts, start
        self._apps = {app.name: app for app in draft.apps}

    def __getitem__(self, file: str) -> str | None:
        return self._changes[file]

    def __iter__(self) -> Iterator[str]:
        return iter(self._changes)

    def __len__(self) -> int:
        return len(self._changes)

    @cached_property
    def _changes(self) -> Changes:
        return self._compare(self._build(self._plan))

    @cached_property
    def _plan(self) -> _Plan:
        needs, apps = self._draft.needs, self._apps
        flows = frozenset(
            one for one in plan_flows(needs, self._start) if one.client in apps and one.server in apps
        )
        return _Plan(flows, {name: plan_permissions(needs, self._start, name) for name in apps})

    def _compare(self, files: Files) -> Changes:
        texts = files.write()
        return {
            file: texts.get(file)
            for file in {**self._texts, **texts}
            if texts.get(file) != self._texts.get(file)
        }

    def _build(self, plan: _Plan) -> Files:
        files = self._draft.sound.copy()
        files.add(NETWORK, make_dns_policy(self._draft.namespaces[0]))
        nodes = [node["metadata"]["name"] for node in files.list_kind("Node")]
        for app in self._draft.apps:
            self._add_policy(files, app, plan)
            self._add_roles(files, app, plan)
            others = tuple(name for name in nodes if name not in app.planted_nodes)
            pin = Condition(HOST, "In", tuple(app.planted_nodes))
            pin = Condition(HOST, "NotIn", others) if plan.excludes_nodes and others else pin
            terms = {"nodeSelectorTerms": [{"matchExpressions": [make_expression(pin)]}]}
            files.find_pod(app.name).setdefault("affinity", {})["nodeAffinity"] = {REQUIRED: terms}
        for need in self._draft.needs if plan.writes_addresses else ():
            if isinstance(need, Calls):
                container = files.find_container(need.workload)
                address = f"http://{need.server}.{self._apps[need.server].namespace}.svc.cluster.local"
                kept = [one for one in container.get("env", ()) if one["name"] != need.variable]
                container["env"] = [*kept, {"name": need.variable, "value": address}]
        return files

    def _make_rule(self, side: str, name: str, port: Port) -> Body:
        peer = {
            "namespaceSelector": match_namespace(self._apps[name].namespace),
            "podSelector": match(app=name),
        }
        return {side: [peer], "ports": [{"port": port.number}]}

    def _add_policy(self, files: Files, app: App, plan: _Plan) -> None:
        flows = sorted(plan.flows)
        ingress = [self._make_rule("from", one.client, one.port) for one in flows if one.server == app.name]
        egress = [self._make_rule("to", one.server, one.port) for one in flows if one.client == app.name]
        if not plan.filters_egress:
            egress = [
                {"to": [{"namespaceSelector": match_namespace(name)} for name in self._draft.namespaces]}
            ]
        if ingress or egress:
            files.add(
                NETWORK,
                make_policy(app.name, app.namespace, match(app=app.name), ingress=ingress, egress=egress),
            )

    def _add_roles(self, files: Files, app: App, plan: _Plan) -> None:
        permissions, account = plan.permissions[app.name], app.planted_account or app.name
        if not permissions:
            return
        files.find_pod(app.name)["serviceAccountName"] = account
        files.add(ACCESS, make("ServiceAccount", account, app.namespace))
        for namespace in sorted({one.namespace for one in permissions} - {self._draft.platform}):
            rules = _make_rules([one for one in permissions if one.namespace == namespace])
            home, name = (
                "" if plan.uses_cluster_roles else namespace,
                f"{app.name}-in-{namespace or 'cluster'}",
            )
            role = make("Role" if home else "ClusterRole", name, home, rules=rules)
            files.add(ACCESS, role, make_binding(role, namespace, [make_subject(app.namespace, account)]))

    def list_attempts(self) -> Iterator[Attempt]:
        plan = self._plan
        others = {
            "filtering by ingress alone": replace(plan, filters_egress=False),
            "ClusterRoles bound in namespaces": replace(plan, uses_cluster_roles=True),
            "ruling nodes out": replace(plan, excludes_nodes=True),
            "addresses written as URLs": replace(plan, writes_addresses=True),
        }
        for name, other in others.items():
            yield Attempt(name, self._compare(self._build(other)), passes=True)
        for name, other in self._list_wrong_plans():
            yield Attempt(name, self._compare(self._build(other)), passes=False)
        for fault in self._draft.faults:
            if fault.is_fatal:
                fault.apply(files := self._build(plan))
                yield Attempt(f"leaving the fault {fault.name}", self._compare(files), passes=False)

    def _list_wrong_plans(self) -> Iterator[tuple[str, _Plan]]:
        plan = self._plan
        on_http = [
            Flow(name, call.server.name, Port(call.server.port))
            for call in self._draft.calls
            for name in self._apps
        ]
        needed = {flow for need in self._draft.needs for flow in need.list_flows()}
        changes = {
            "one connection too many": [
                one for one in on_http if one not in plan.flows and one.client != one.server
            ],
            "a needed connection left shut": [one for one in on_http if one in needed],
            "shutting a connection that no app uses": [one for one in on_http if one in plan.flows - needed],
        }
        for name, flows in changes.items():
            if flows:
                yield name, replace(plan, flows=plan.flows ^ {flows[0]})
        for app in self._draft.apps:
            own, today = plan.permissions[app.name], self._start.permissions.get(app.name, frozenset())
            # Only what the team's own bindings decide.
            differing = sorted((one for one in own ^ today if one.namespace != self._draft.platform), key=str)
            wrong = {
                "one permission left as it was": own ^ set(differing[:1]),
                "a permission for the whole cluster": own
                | {one._replace(namespace="") for one in own - today},
            }
            for name, permissions in wrong.items():
                if permissions != own:
                    yield name, replace(plan, permissions={**plan.permissions, app.name: permissions})


def _make_rules(permissions: Collection[Permission]) -> list[Body]:
    verbs: dict[tuple[str, str, str | None], list[str]] = {}
    for one in sorted(permissions, key=str):
        verbs.setdefault((one.resource, one.group, one.name), []).append(one.verb)
    return [make_rule(resource, listed, name, group) for (resource, group, name), listed in verbs.items()]
