"""Nodes, requests and rules of placement, built around a planted packing.

Each node is only a little larger than its planted pods, and the apps start free to go anywhere that their
rules allow. So some orders leave a pod pending, and a repair has to find a packing and enforce it.

The spare room is near the point where other packings run out. With less, each node's pods could be read off
its size; with more, swapping pods would soon succeed. `benchmarks/kubernetes_hardness.py` measures this.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import permutations
from typing import NamedTuple

from truegym.envs.config.incidents.kubernetes.generator.draft import (
    BASELINE,
    NODES,
    App,
    Draft,
    Fault,
    load_words,
)
from truegym.envs.config.incidents.kubernetes.generator.manifests import Files, make, match
from truegym.envs.config.incidents.kubernetes.model.nodes import HOST, REQUIRED, ZONE
from truegym.envs.config.incidents.kubernetes.model.objects import Body
from truegym.envs.config.incidents.kubernetes.needs import Apart, Beside, Reserved, RunsOn


class Size(NamedTuple):
    # In thousandths, Mi and Gi.
    cpu: int = 0
    memory: int = 0
    storage: int = 0

    def plus(self, other: "Size", times: int = 1) -> "Size":
        return Size(*(own + times * theirs for own, theirs in zip(self, other, strict=True)))


_UNITS = {"cpu": "m", "memory": "Mi", "ephemeral-storage": "Gi"}
_REQUEST_STEP, _NODE_STEP = Size(50, 64, 1), Size(10, 16, 1)
_DEFAULT_REQUEST, _SMALLEST_NODE = Size(200, 256), Size(500, 512)


@dataclass(slots=True)
class _Node:
    name: str
    labels: dict[str, str]
    apps: list[App] = field(default_factory=list)
    used: Size = field(default_factory=Size)

    def add(self, size: Size) -> None:
        self.used = self.used.plus(size)


def add_placement(draft: Draft) -> None:
    rng, level = draft.rng, draft.level
    zones = rng.sample(["abc"[at % 3] for at in range(level.nodes)], level.nodes)
    nodes = [
        _Node(f"n{at + 1}", {HOST: f"n{at + 1}", ZONE: zone, "disk": rng.choice(["ssd", "hdd"])})
        for at, zone in enumerate(zones)
    ]
    for app in rng.sample(draft.apps, len(draft.apps)):
        _plant_app(draft, app, nodes)
    _place_servers(draft, nodes)
    pool = _reserve_node(draft, nodes)
    _add_node_rules(draft, nodes)
    _add_neighbour_rules(draft)
    _leave_workers_unruled(draft)
    for part in draft.list_parts(_PARTS):
        _PARTS[part](draft, pool)
    for node in nodes:
        room = _draw_room(draft, node.used)
        status = {"allocatable": {**_write_size(room), "pods": "110"}}
        taints = (
            [{"key": "pool", "value": node.labels["pool"], "effect": "NoSchedule"}] if node is pool else []
        )
        spec: Body = {"spec": {"taints": taints}} if taints else {}
        draft.sound.add(NODES, make("Node", node.name, labels=node.labels, **spec, status=status))


def _draw_room(draft: Draft, used: Size) -> Size:
    def widen(amount: int, step: int) -> int:
        """The amount is a whole number of steps, so rounding never takes from it."""
        return step * round(amount * (1 + draft.level.slack * draft.rng.uniform(0.3, 1.7) / 1000) / step)

    return Size(*map(widen, map(max, used, _SMALLEST_NODE), _NODE_STEP))


def _write_size(size: Size) -> Body:
    return {name: f"{n}{unit}" for (name, unit), n in zip(_UNITS.items(), size, strict=True) if n}


def _draw_size(draft: Draft, least: int, most: int, resources: int = 2) -> Size:
    return Size(*(step * draft.rng.randint(least, most) for step in _REQUEST_STEP[:resources]))


def _require(files: Files, app: App, affinity: str, term: Body) -> None:
    rules = files.find_pod(app.name).setdefault("affinity", {}).setdefault(affinity, {})
    rules.setdefault(REQUIRED, []).append(term)


def _make_term(app: App, other: App, topology: str) -> Body:
    namespaces = {} if app.namespace == other.namespace else {"namespaces": [other.namespace]}
    return {"labelSelector": match(app=other.name), **namespaces, "topologyKey": topology}


def _plant_app(draft: Draft, app: App, nodes: list[_Node]) -> None:
    rng = draft.rng
    # Sizes that are alike give many packings that nearly fit.
    size = _draw_size(draft, 9, 26, draft.level.resources)
    replicas = rng.randint((draft.level.max_replicas + 1) // 2, draft.level.max_replicas)
    # Mostly the emptiest nodes, and always those that are still empty.
    hosts = sorted(nodes, key=lambda node: len(node.apps) + rng.uniform(0, 2 if node.apps else 1))
    for node in hosts[:replicas]:
        node.apps.append(app)
        node.add(size)
    app.planted_nodes = sorted(node.name for node in hosts[:replicas])
    draft.sound.find("Deployment", app.name)["spec"]["replicas"] = replicas
    shape = _request_plainly if app.is_worker else rng.choice(_SHAPES)
    shape(draft, app, size)
    if replicas > 1:
        is_spread = len({node.labels[ZONE] for node in hosts[:replicas]}) == replicas
        _require(draft.sound, app, "podAntiAffinity", _make_term(app, app, ZONE if is_spread else HOST))
        draft.needs.append(Apart(workload=app.name, other=app.name, topology="zone" if is_spread else "node"))


def _request_plainly(draft: Draft, app: App, size: Size) -> None:
    draft.sound.find_container(app.name)["resources"] = {"requests": _write_size(size)}


def _request_by_limit(draft: Draft, app: App, size: Size) -> None:
    requests = _write_size(size)
    limits = {"memory": requests.pop("memory")}
    draft.sound.find_container(app.name)["resources"] = {"requests": requests, "limits": limits}


def _make_helper(name: str, size: Size) -> Body:
    return {"name": name, "image": name, "resources": {"requests": _write_size(size)}}


def _request_in_init(draft: Draft, app: App, size: Size) -> None:
    _request_plainly(draft, app, size.plus(Size(memory=_draw_size(draft, 2, 5).memory), -1))
    draft.sound.find_pod(app.name)["initContainers"] = [
        _make_helper("migrate", Size(size.cpu - 200, size.memory))
    ]


def _request_in_sidecar(draft: Draft, app: App, size: Size) -> None:
    part = _draw_size(draft, 2, 5)
    _request_plainly(draft, app, size.plus(part, -1))
    draft.sound.find_pod(app.name)["initContainers"] = [
        _make_helper("proxy", part) | {"restartPolicy": "Always"}
    ]


def _request_by_default(draft: Draft, app: App, size: Size) -> None:
    files = draft.sound
    _request_plainly(draft, app, size.plus(_DEFAULT_REQUEST, -1))
    files.find_pod(app.name)["containers"].append({"name": "logs", "image": "fluent-bit"})
    if all(one["metadata"]["namespace"] != app.namespace for one in files.list_kind("LimitRange")):
        limits = [{"type": "Container", "defaultRequest": _write_size(_DEFAULT_REQUEST)}]
        files.add(BASELINE, make("LimitRange", "defaults", app.namespace, spec={"limits": limits}))


_SHAPES = (
    *[_request_plainly] * 2,
    _request_by_limit,
    _request_in_init,
    _request_in_sidecar,
    _request_by_default,
)


def _place_servers(draft: Draft, nodes: list[_Node]) -> None:
    """A server keeps away pods with some label, which ties the labels to the packing."""
    rng = draft.rng
    for index, pod in enumerate(draft.sound.list_kind("Pod")):
        node, size = rng.choice(nodes), _draw_size(draft, 2, 12)
        node.add(size)
        pod["spec"]["nodeName"] = node.name
        pod["spec"]["containers"][0]["resources"] = {"requests": _write_size(size)}
        present = {label for app in node.apps for label in app.planted_labels.items()}
        absent = [label for app in draft.apps for label in app.planted_labels.items() if label not in present]
        if absent and index < draft.level.neighbour_rules - 1:
            term = {
                "labelSelector": match(**dict([rng.choice(absent)])),
                "namespaceSelector": {},
                "topologyKey": HOST,
            }
            pod["spec"]["affinity"] = {"podAntiAffinity": {REQUIRED: [term]}}
            draft.note("repelling-server")


def _reserve_node(draft: Draft, nodes: list[_Node]) -> _Node:
    """One tainted node, which is open to its planted apps and to half of the others."""
    rng = draft.rng
    servers = {pod["spec"]["nodeName"] for pod in draft.sound.list_kind("Pod")}
    node = min((one for one in nodes if one.apps), key=lambda one: (one.name in servers, rng.random()))
    node.labels["pool"] = rng.choice(load_words("pools"))
    others = [app for app in draft.apps if app not in node.apps]
    guests = [*node.apps, *rng.sample(others, len(others) // 2)]
    for app in guests:
        draft.sound.find_pod(app.name)["tolerations"] = [{"key": "pool", "value": node.labels["pool"]}]
    residents = [
        pod["metadata"]["name"]
        for pod in draft.sound.list_kind("Pod")
        if pod["spec"]["nodeName"] == node.name
    ]
    first, *rest = sorted([*(app.name for app in guests), *residents])
    draft.needs.append(Reserved(workload=first, others=rest, labels={"pool": node.labels["pool"]}))
    return node


def _add_node_rules(draft: Draft, nodes: list[_Node]) -> None:
    for app in draft.apps:
        disks = {node.labels["disk"] for node in nodes if app in node.apps}
        if disks == {"ssd"} and draft.rng.random() < 0.5:
            draft.sound.find_pod(app.name)["nodeSelector"] = {"disk": "ssd"}
            draft.needs.append(RunsOn(workload=app.name, labels={"disk": "ssd"}))


def _add_neighbour_rules(draft: Draft) -> None:
    """Half of the rules are new, and so are in the requirements but not yet in the files."""
    rng, taken = draft.rng, set[App]()
    pairs = list(permutations(draft.apps, 2))
    rng.shuffle(pairs)
    for app, other in pairs:
        if len(taken) >= 2 * draft.level.neighbour_rules or taken & {app, other}:
            continue
        own, theirs = set(app.planted_nodes), set(other.planted_nodes)
        if own & theirs and not own <= theirs:
            continue
        taken |= {app, other}
        need, affinity = (Beside, "podAffinity") if own <= theirs else (Apart, "podAntiAffinity")
        draft.needs.append(need(workload=app.name, other=other.name))
        draft.note(affinity, app, other)
        if rng.random() < 0.5:
            _require(draft.sound, app, affinity, _make_term(app, other, HOST))


def _leave_workers_unruled(draft: Draft) -> None:
    """Their affinities are required but not yet in the files, where they would take many tokens."""

    def apply(files: Files) -> None:
        for app in draft.apps:
            if app.is_worker:
                files.find_pod(app.name).pop("affinity", None)

    draft.faults.append(Fault("workers", apply, is_fatal=False))


def _mistake_effect(draft: Draft, pool: _Node) -> None:
    app = draft.rng.choice(pool.apps)
    draft.add_fault(
        "toleration", lambda files: files.find_pod(app.name)["tolerations"][0].update(effect="NoExecute"), app
    )


def _select_old_label(draft: Draft, pool: _Node) -> None:
    app = draft.rng.choice(draft.apps)

    def apply(files: Files) -> None:
        files.find_pod(app.name).setdefault("nodeSelector", {})["zone"] = pool.labels[ZONE]

    draft.add_fault("node-label", apply, app)


def _tolerate_everything(draft: Draft, pool: _Node) -> None:
    strangers = [app for app in draft.apps if "tolerations" not in draft.sound.find_pod(app.name)]
    app = draft.rng.choice(strangers or draft.apps)

    def apply(files: Files) -> None:
        files.find_pod(app.name).setdefault("tolerations", []).append({"operator": "Exists"})

    draft.add_fault("blanket-toleration", apply, app, is_fatal=False)


_PARTS: dict[str, Callable[[Draft, _Node], None]] = {
    "toleration": _mistake_effect,
    "node-label": _select_old_label,
    "blanket-toleration": _tolerate_everything,
}
PARTS = tuple(_PARTS)
