"""How often the model of Kubernetes agrees with the real API server and scheduler.

Each task gives three projects: as it starts, repaired, and the repair changed at random. It needs the
programs of `scripts/install-programs etcd kube-apiserver` on the PATH.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from random import Random

import httpx

from benchmarks.control_plane import run_control_plane, wait_for
from benchmarks.harness import Figure
from benchmarks.kubernetes_mutants import mutate
from truegym.core.tasks.ids import TaskId
from truegym.envs.config.incidents.incident import Rejected
from truegym.envs.config.incidents.kubernetes.generator.generate import generate
from truegym.envs.config.incidents.kubernetes.generator.manifests import make
from truegym.envs.config.incidents.kubernetes.model import access
from truegym.envs.config.incidents.kubernetes.model.access import Permission
from truegym.envs.config.incidents.kubernetes.model.cluster import Cluster
from truegym.envs.config.incidents.kubernetes.model.filters import Placement, add_pod
from truegym.envs.config.incidents.kubernetes.model.objects import Body
from truegym.envs.config.incidents.kubernetes.model.workloads import Workload

TASKS = 67
# Mostly small tasks, since the time goes on their many pods.
LEVELS = (5, 8, 6, 5, 7, 6, 12, 5, 6, 5, 8, 6, 5, 7, 5, 6, 20)
_REVIEWS = 30
_OTHER_RESOURCES = ("pods", "pods/log", "nodes", "deployments/scale")
# What the others depend on comes first.
_FIRST_KINDS = ("Namespace", "LimitRange", "Node", "ServiceAccount")


def list_clusters(task_id: TaskId) -> Iterator[tuple[str, Cluster]]:
    incident, rng = generate(task_id), task_id.random("mutants")
    repaired = incident.project.apply(incident.repair)
    yield "broken", incident.simulate(incident.project)
    yield "repaired", incident.simulate(repaired)
    while True:
        # Some changes are ones that the model refuses, such as affinities in a circle.
        with suppress(Rejected):
            yield "mutated", incident.simulate(mutate(repaired, rng))
            return


def _get_url(manifest: Body) -> str:
    version, kind, namespace = manifest["apiVersion"], manifest["kind"], manifest["metadata"].get("namespace")
    root = "/api/v1" if version == "v1" else f"/apis/{version}"
    plural = re.sub("y$", "ie", kind.lower()) + "s"
    return f"{root}/namespaces/{namespace}/{plural}" if namespace else f"{root}/{plural}"


class Comparison:
    """Applies one project at a time, and counts its questions. `changes` is a watch of all pods."""

    def __init__(self, client: httpx.Client, changes: Iterator[str]) -> None:
        self._changes = changes
        self.client, self.asked, self._numbers = client, Counter[str](), count()
        self._created: list[str] = []
        self._create(make("ServiceAccount", "default", "default"))

    def compare(self, cluster: Cluster, rng: Random) -> list[str]:
        """Every disagreement. An object that the API server refuses is an error."""
        kept = len(self._created)
        self._apply(cluster)
        self._wait_for_nodes(len(cluster.scheduler.nodes))
        found = [
            *self._compare_access(cluster, rng),
            *self._compare_rollout(cluster, rng),
            *self._replay_pending(cluster),
        ]
        self._delete_from(kept)
        self._wait_for_nodes(0)
        return found

    def _create(self, manifest: Body) -> None:
        url, name = _get_url(manifest), manifest["metadata"]["name"]
        response = self.client.post(url, json=manifest, params={"fieldValidation": "Strict"})
        # Without a controller manager a namespace is never removed, so it is used again.
        if manifest["kind"] == "Namespace" and response.status_code == httpx.codes.CONFLICT:
            response = self.client.put(f"{url}/{name}", json=manifest)
        if not response.is_success:
            raise RuntimeError(f"the API server refused {manifest['kind']} {name}: {response.text}")
        self._created += [f"{url}/{name}"] * (manifest["kind"] != "Namespace")

    def _delete_from(self, index: int) -> None:
        while len(self._created) > index:
            self.client.delete(self._created.pop(), params={"gracePeriodSeconds": 0}).raise_for_status()

    def _apply(self, cluster: Cluster) -> None:
        for one in sorted(cluster.objects, key=lambda one: (*_FIRST_KINDS, one.kind).index(one.kind)):
            self._create(one.body)
            self.asked["objects"] += 1
            if one.kind == "Namespace":
                self._create(make("ServiceAccount", "default", one.name))

    def _schedule(self, pod: Body) -> tuple[str | None, str]:
        """The node that the scheduler picks, or why there is none. A pod that gets none is removed."""
        self._create(pod)
        for line in self._changes:
            found = json.loads(line)["object"]
            if found["kind"] != "Pod":
                raise RuntimeError(f"the watch of pods failed: {line}")
            conditions = found["status"].get("conditions", ())
            refusals = [one["message"] for one in conditions if one.get("reason") == "Unschedulable"]
            node, message = found["spec"].get("nodeName"), "".join(refusals)
            if found["metadata"]["name"] == pod["metadata"]["name"] and (node or message):
                break
        else:
            raise RuntimeError("the API server ended the watch of pods")
        if node is None:
            self._delete_from(len(self._created) - 1)
        return node, message

    def _wait_for_nodes(self, nodes: int) -> None:
        """The scheduler learns of nodes by a watch, so ask until it counts them all."""
        spec = {"containers": [{"name": "main", "image": "none"}], "nodeSelector": {"no": "node"}}
        start = f"0/{nodes} nodes" if nodes else "no nodes"

        def is_counted() -> bool:
            return self._schedule(make("Pod", f"probe-{next(self._numbers)}", "default", spec=spec))[
                1
            ].startswith(start)

        wait_for(is_counted, "the scheduler to see the nodes")

    def _place(self, workload: Workload, node: str | None = None) -> tuple[str | None, str]:
        """With `node`, the scheduler is offered that node alone."""
        spec = dict(workload.pod)
        if node:
            spec["nodeSelector"] = spec.get("nodeSelector", {}) | {"kubernetes.io/hostname": node}
        self.asked["placements"] += 1
        name = f"{workload.name}-{next(self._numbers)}"
        return self._schedule(make("Pod", name, workload.namespace, workload.labels, spec=spec))

    def _compare_rollout(self, cluster: Cluster, rng: Random) -> Iterator[str]:
        """The pods in a random order. Half are first offered one node, to test a "no" as well as a "yes"."""
        scheduler, kept = cluster.scheduler, len(self._created)
        nodes, placement = [node.name for node in scheduler.nodes], scheduler.start
        waiting = [name for name, replicas in scheduler.waiting.items() for _ in range(replicas)]
        rng.shuffle(waiting)
        refused: list[str] = []
        while waiting:
            name = waiting.pop()
            fitting = {
                node
                for at, node in enumerate(nodes)
                if not scheduler.filters.list_obstacles(placement, name, at)
            }
            for offered in [rng.choice(nodes), None][rng.randrange(2) :]:
                node, message = self._place(cluster.workloads[name], offered)
                expected = fitting & {offered} if offered else fitting
                if node not in (expected or {None}):
                    yield f"{name} went to {node}, and the model allows {sorted(expected)}: {message}"
                if node:
                    placement = add_pod(placement, name, nodes.index(node))
                    # A pod that was refused gets another turn once one that it has an affinity to is placed.
                    waiting += [one for one in refused if name in scheduler.filters.anchors.get(one, ())]
                    refused = [one for one in refused if name not in scheduler.filters.anchors.get(one, ())]
                    break
            else:
                refused.append(name)
        if refused and cluster.pending is None:
            yield f"{refused[0]} stayed pending, and the model says that no order does that"
        self._delete_from(kept)

    def _replay_pending(self, cluster: Cluster) -> Iterator[str]:
        """Have the scheduler build the placement that the model found, and then refuse the last pod."""
        if (pending := cluster.pending) is None:
            return
        self.asked["pending"] += 1
        scheduler = cluster.scheduler
        for name, at in _order_pods(cluster, pending.placement):
            if self._place(cluster.workloads[name], scheduler.nodes[at].name)[0] is None:
                yield f"the scheduler won't put {name} on {scheduler.nodes[at].name}"
        node, _ = self._place(cluster.workloads[pending.workload])
        if node:
            yield f"{pending.workload} went to {node}, and the model says that it stays pending"

    def _compare_access(self, cluster: Cluster, rng: Random) -> Iterator[str]:
        for workload, request in _draw_requests(cluster, rng):
            resource, _, subresource = request.resource.partition("/")
            attributes = request._asdict() | {"resource": resource, "subresource": subresource}
            groups = [
                "system:serviceaccounts",
                f"system:serviceaccounts:{workload.namespace}",
                "system:authenticated",
            ]
            user = access.name_user(workload.namespace, workload.account)
            review = {"spec": {"user": user, "groups": groups, "resourceAttributes": attributes}}
            response = self.client.post("/apis/authorization.k8s.io/v1/subjectaccessreviews", json=review)
            is_allowed = response.raise_for_status().json()["status"]["allowed"]
            self.asked["allowed" if is_allowed else "denied"] += 1
            permissions = cluster.authorizer.list_permissions(workload.namespace, workload.account)
            if is_allowed != access.is_allowed(permissions, request):
                yield f"{user}: {request}: the API server says {is_allowed}"


def _order_pods(cluster: Cluster, placement: Placement) -> list[tuple[str, int]]:
    """Each pod after those that it has an affinity to."""
    anchors = cluster.scheduler.filters.anchors

    def count_depth(name: str) -> int:
        return max((1 + count_depth(anchor) for anchor in anchors.get(name, ())), default=0)

    pods = [
        (name, at)
        for at, names in enumerate(placement)
        for name in names
        if name in cluster.scheduler.waiting
    ]
    return sorted(pods, key=lambda pod: count_depth(pod[0]))


def _draw_requests(cluster: Cluster, rng: Random) -> Iterator[tuple[Workload, Permission]]:
    """Requests near what the files grant: a rule's words, in a binding's namespace, with some changed."""
    roles = {one.name: one.body["rules"] for one in cluster.objects if one.kind in ("Role", "ClusterRole")}
    bindings = [one for one in cluster.objects if one.kind.endswith("Binding")]
    workloads = list(cluster.workloads.values())

    def pick(words: list[str], others: list[str]) -> str:
        usable = [word for word in words if word in others]
        return rng.choice(usable if usable and rng.random() < 0.8 else others)

    for _ in range(_REVIEWS if bindings else 0):
        binding = rng.choice(bindings)
        rule = rng.choice(roles[binding.body["roleRef"]["name"]])
        accounts = [subject["name"].rpartition(":")[2] for subject in binding.body["subjects"]]
        workload = rng.choice([one for one in workloads if one.account in accounts] * 20 + workloads)
        resource = pick(rule["resources"], [*filter(access.list_verbs, rule["resources"]), *_OTHER_RESOURCES])
        verb = pick(rule["verbs"], access.list_verbs(resource) or [])
        namespace = pick([binding.namespace], ["", *(one.namespace for one in workloads), binding.namespace])
        name = rng.choice([None, "lock", *rule.get("resourceNames", ())])
        # No real request has a namespace for a node, or a name for what it creates.
        namespace = "" if access.is_cluster_scoped(resource) else namespace
        name = None if verb == "create" and "/" not in resource else name
        yield workload, Permission(verb, access.find_group(resource) or "", resource, namespace, name)


def find_disagreements(comparison: Comparison, task_ids: list[TaskId]) -> Iterator[str]:
    for task_id in task_ids:
        for state, cluster in list_clusters(task_id):
            comparison.asked["projects"] += 1
            for disagreement in comparison.compare(cluster, task_id.random(state)):
                yield f"{task_id}, {state}: {disagreement}"
        print(f"compared {task_id}", file=sys.stderr, flush=True)


def measure(tasks: int = TASKS) -> Iterator[Figure]:
    task_ids = [TaskId("config", "test", LEVELS[n % len(LEVELS)], n, "kubernetes") for n in range(tasks)]
    watch = {"watch": True, "resourceVersion": 0, "timeoutSeconds": 24 * 3600}
    with run_control_plane() as client, client.stream("GET", "/api/v1/pods", params=watch) as pods:
        version = client.get("/version").json()["gitVersion"]
        comparison = Comparison(client, pods.iter_lines())
        found = list(find_disagreements(comparison, task_ids))
    asked = comparison.asked
    summary = (
        f"Kubernetes {version} accepted {asked['objects']:,} objects; {asked['allowed']:,} reviews allowed "
        f"and {asked['denied']:,} denied; {asked['placements']:,} placements; {asked['pending']} pending "
        "pods reproduced"
    )
    detail = "\n      ".join([summary, *found])
    yield Figure(f"disagreements on {asked['projects']} projects", len(found), detail, at_most=0)
