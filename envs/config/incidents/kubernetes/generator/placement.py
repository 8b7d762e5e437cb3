"""Nodes, requests and rules of placement, built around a planted packing.

Each node is only a little larger than its planted pods, and the apps start free to go anywhere that their
rules allow. So some orders leave a pod pending, and a repair has to find a packing and enforce it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import permutations

from truegym.envs.config.incidents.kubernetes.generator.draft import BASELINE, NODES, App, Draft, load_words
from truegym.envs.config.incidents.kubernetes.generator.manifests import Files, make, match
from truegym.envs.config.incidents.kubernetes.model.nodes import HOST, REQUIRED, ZONE
from truegym.envs.config.incidents.kubernetes.model.objects import Body
from truegym.envs.config.incidents.kubernetes.needs import Apart, Beside, Reserved, RunsOn

# CPU in thousandths and memory in Mi.
Size = tuple[int, int]

_STEP: Size = (50, 64)
_DEFAULT_REQUEST: Size = (200, 256)


@dataclass(slots=True)
class _Node:
    name: str
    labels: dict[str, str]
    apps: list[App] = field(default_factory=list)
    used: Size = (0, 0)

    def add(self, size: Size) -> None:
        self.used = (self.used[0] + size[0], self.used[1] + size[1])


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
    for part in draft.list_parts(_PARTS):
        _PARTS[part](draft, pool)
    for node in nodes:
        room = (
            step * math.ceil(max(used, 500) * (1 + level.slack * rng.uniform(0.3, 1.7) / 100) / step)
            for used, step in zip(node.used, (10, 16), strict=True)
        )
        status = {"allocatable": {**_write_size((next(room), next(room))), "pods": "110"}}
        taints = (
            [{"key": "pool", "value": node.labels["pool"], "effect": "NoSchedule"}] if node is pool else []
        )
        spec: Body = {"spec": {"taints": taints}} if taints else {}
        draft.sound.add(NODES, make("Node", node.name, labels=node.labels, **spec, status=status))


def _write_size(size: Size) -> Body:
    return {"cpu": f"{size[0]}m", "memory": f"{size[1]}Mi"}


def _require(files: Files, app: App, affinity: str, term: Body) -> None:
    rules = files.find_pod(app.name).setdefault("affinity", {}).setdefault(affinity, {})
    rules.setdefault(REQUIRED, []).append(term)


def _make_term(app: App, other: App, topology: str) -> Body:
    namespaces = {} if app.namespace == other.namespace else {"namespaces": [other.namespace]}
    return {"labelSelector": match(app=other.name), **namespaces, "topologyKey": topology}


def _plant_app(draft: Draft, app: App, nodes: list[_Node]) -> None:
    rng = draft.rng
    # Sizes that are alike give many packings that nearly fit.
    size = (_STEP[0] * rng.randint(9, 26), _STEP[1] * rng.randint(9, 26))
    replicas = rng.randint((draft.level.max_replicas + 1) // 2, draft.level.max_replicas)
    # Mostly the emptiest nodes, and always those that are still empty.
    hosts = sorted(nodes, key=lambda node: len(node.apps) + rng.uniform(0, 2 if node.apps else 1))
    for node in hosts[:replicas]:
        node.apps.append(app)
        node.add(size)
    app.planted_nodes = sorted(node.name for node in hosts[:replicas])
    draft.sound.find("Deployment", app.name)["spec"]["replicas"] = replicas
    rng.choice(_SHAPES)(draft, app, size)
    if replicas > 1:
        is_spread = len({node.labels[ZONE] for node in hosts[:replicas]}) == replicas
        _require(draft.sound, app, "podAntiAffinity", _make_term(app, app, ZONE if is_spread else HOST))
        draft.needs.append(Apart(workload=app.name, other=app.name, topology="zone" if is_spread else "node"))


def _request_plainly(draft: Draft, app: App, size: Size) -> None:
    draft.sound.find_container(app.name)["resources"] = {"requests": _write_size(size)}


def _request_by_limit(draft: Draft, app: App, size: Size) -> None:
    cpu, memory = _write_size(size).values()
    draft.sound.find_container(app.name)["resources"] = {
        "requests": {"cpu": cpu},
        "limits": {"memory": memory},
    }


def _make_helper(name: str, size: Size) -> Body:
    return {"name": name, "image": name, "resources": {"requests": _write_size(size)}}


def _request_in_init(draft: Draft, app: App, size: Size) -> None:
    _request_plainly(draft, app, (size[0], size[1] - _STEP[1] * draft.rng.randint(2, 5)))
    draft.sound.find_pod(app.name)["initContainers"] = [_make_helper("migrate", (size[0] - 200, size[1]))]


def _request_in_sidecar(draft: Draft, app: App, size: Size) -> None:
    part = (_STEP[0] * draft.rng.randint(2, 5), _STEP[1] * draft.rng.randint(2, 5))
    _request_plainly(draft, app, (size[0] - part[0], size[1] - part[1]))
    draft.sound.find_pod(app.name)["initContainers"] = [
        _make_helper("proxy", part) | {"restartPolicy": "Always"}
    ]


def _request_by_default(draft: Draft, app: App, size: Size) -> None:
    files = draft.sound
    _request_plainly(draft, app, (size[0] - _DEFAULT_REQUEST[0], size[1] - _DEFAULT_REQUEST[1]))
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
        node, size = rng.choice(nodes), (_STEP[0] * rng.randint(2, 12), _STEP[1] * rng.randint(2, 12))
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
