"""A script without a model for Kubernetes incidents. It reads the observation, and has a rule for each kind
of requirement. It searches for labels and for a packing, but does not work out what else a change affects.
"""

import re
from collections.abc import Iterator, Mapping
from operator import sub
from random import Random
from typing import Any

import yaml

from benchmarks.kubernetes_packing import Amounts, Packing
from truegym.envs.config.incidents.kubernetes.generator.label_space import LabelSpace, count_differences
from truegym.envs.config.incidents.kubernetes.generator.manifests import (
    Files,
    make,
    make_policy,
    match,
    match_namespace,
)
from truegym.envs.config.incidents.kubernetes.generator.policies import make_dns_policy
from truegym.envs.config.incidents.kubernetes.generator.roles import make_binding, make_rule, make_subject
from truegym.envs.config.incidents.kubernetes.model.nodes import HOST, REQUIRED, ZONE
from truegym.envs.config.incidents.kubernetes.model.objects import Body
from truegym.envs.config.incidents.kubernetes.model.selectors import read_selector
from truegym.envs.config.incidents.kubernetes.model.workloads import read_amounts
from truegym.envs.config.models import ConfigAction

_NEW = "fixes.yaml"
_RESTARTS = 300
_MAX_STEPS = 1_000
# Beyond this, a node has too many fillings to list.
_MAX_EXACT_APPS = 18


def _get_namespace(files: Files, app: str) -> str:
    return files.find("Deployment", app)["metadata"]["namespace"]


def _set_variable(files: Files, app: str, variable: Body) -> None:
    container = files.find_container(app)
    container["env"] = [
        *(one for one in container.get("env", ()) if one["name"] != variable["name"]),
        variable,
    ]


def _repair_calls(text: str, files: Files) -> None:
    """Each call gets a Service, an address and policies of its own."""
    for client, server, port, variable in re.findall(
        r"(\w+) reaches (\w+) \(container port (\d+)\).* (\w+)\.", text
    ):
        here, there, ports = (
            _get_namespace(files, client),
            _get_namespace(files, server),
            [{"port": int(port)}],
        )
        spec = {"selector": {"app": server}, "ports": ports}
        ingress = [
            {
                "from": [{"namespaceSelector": match_namespace(here), "podSelector": match(app=client)}],
                "ports": ports,
            }
        ]
        egress = [
            {
                "to": [{"namespaceSelector": match_namespace(there), "podSelector": match(app=server)}],
                "ports": ports,
            }
        ]
        dns = make_dns_policy(here)["spec"]["egress"]
        files.add(_NEW, make("Service", f"{server}-direct", there, spec=spec))
        files.add(_NEW, make_policy(f"in-{server}", there, match(app=server), ingress=ingress))
        files.add(_NEW, make_policy(f"out-{server}", here, match(app=client), egress=egress + dns))
        _set_variable(files, client, {"name": variable, "value": f"{server}-direct.{there}:{port}"})
    for app, name, source, key in re.findall(
        r"(\w+) gets (?:the file )?(\S+) from the Secret (\S+):.* (\w+)\.", text
    ):
        if name.startswith("/"):
            files.find_pod(app)["volumes"][0]["secret"]["items"].append(
                {"key": key, "path": name.rpartition("/")[2]}
            )
        else:
            _set_variable(
                files, app, {"name": name, "valueFrom": {"secretKeyRef": {"name": source, "key": key}}}
            )


def _repair_labels(text: str, files: Files) -> None:
    """The labels nearest to today's that open exactly the wanted ports."""
    servers = {one["metadata"]["name"] for one in files.list_kind("Pod")}
    doors, values = {}, {}
    for policy in files.list_kind("NetworkPolicy"):
        for rule in policy["spec"].get("ingress", ()) if policy["metadata"]["name"] in servers else ():
            peers = [
                (read_selector(one["namespaceSelector"]), read_selector(one["podSelector"]))
                for one in rule["from"]
            ]
            doors[f"{policy['metadata']['name']}:{rule['ports'][0]['port']}"] = peers
            for key, _, listed in (condition for _, pods in peers for condition in pods.conditions):
                values.setdefault(key, set()).update(listed)
    space = LabelSpace({key: [*sorted(listed), "none", "none"] for key, listed in values.items()})
    rng = Random(0)
    for app, listed in re.findall(r"(\w+) can connect to nothing in the namespace \w+(.*)", text):
        home = files.find("Namespace", _get_namespace(files, app))["metadata"]["labels"]
        labels, wanted = files.find_template(app)["metadata"]["labels"], re.findall(r"\w+:\d+", listed)
        masks = [0] * len(doors)
        for at, peers in enumerate(doors.values()):
            for namespaces, pods in peers:
                masks[at] |= space.mask(pods.conditions) if namespaces.matches(home) else 0
        if right := space.find_equals(masks, [door in wanted for door in doors]):
            options = [space.to_labels(space.draw(rng, right)) for _ in range(_RESTARTS)]
            best = min(options, key=lambda one: count_differences(one, labels))
            files.find_template(app)["metadata"]["labels"] = {
                k: v for k, v in labels.items() if k not in values
            } | best


def _repair_access(text: str, files: Files) -> None:
    """Grant each need to the account that the app has."""
    pattern = (
        r"(\w+) may ((?:\w+(?:, | and ))*\w+) ([\w/]+)(?: \(\S+\))?(?: named (\S+))? "
        r"(?:in the namespace (\S+)|across.*)\."
    )
    for number, (app, verbs, resource, name, namespace) in enumerate(re.findall(pattern, text)):
        pod, rules = files.find_pod(app), [make_rule(resource, re.split(", | and ", verbs), name)]
        pod["automountServiceAccountToken"] = True
        role = make("ClusterRole", f"need-{number}", rules=rules)
        subject = make_subject(_get_namespace(files, app), pod.get("serviceAccountName", "default"))
        files.add(_NEW, role, make_binding(role, namespace, [subject]))


def read_packing(text: str, files: Files) -> Packing:
    """Apps and nodes are numbered in the order of the files."""
    nodes, apps, servers = (list(files.list_kind(kind)) for kind in ("Node", "Deployment", "Pod"))
    bits = {one["metadata"]["name"]: 1 << at for at, one in enumerate(apps)}
    defaults = {
        one["metadata"]["namespace"]: one["spec"]["limits"][0]["defaultRequest"]
        for one in files.list_kind("LimitRange")
    }

    def mask(pattern: str) -> int:
        return sum(bits.get(name, 0) for name in re.findall(r"\w+", " ".join(re.findall(pattern, text))))

    def list_pairs(pattern: str) -> list[tuple[int, int]]:
        return [(bits[first], bits[second]) for first, second in re.findall(pattern, text)]

    guests, on_ssd = mask(r"No pods but those of (.*) end up"), mask(r"(\w+) runs only")
    apart = list_pairs(r"(\w+) never shares a node with (\w+)")
    beside = list_pairs(r"Each pod of (\w+) shares its node with a pod of (\w+)")
    rooms, barred = [], []
    for node in nodes:
        labels, room = node["metadata"]["labels"], _read_amounts(node["status"]["allocatable"])
        barred.append((~guests if "pool" in labels else 0) | (on_ssd if labels["disk"] != "ssd" else 0))
        for pod in (one["spec"] for one in servers if one["spec"]["nodeName"] == labels[HOST]):
            room = tuple(map(sub, room, _add_up(pod, {})))
            for term in pod.get("affinity", {}).get("podAntiAffinity", {}).get(REQUIRED, ()):
                repelled = read_selector(term["labelSelector"]).matches
                barred[-1] |= sum(
                    bit
                    for app, bit in bits.items()
                    if repelled(files.find_template(app)["metadata"]["labels"])
                )
        rooms.append(room)

    def allows(node: int, here: int) -> bool:
        return not (
            here & barred[node]
            or any(here & first and here & second for first, second in apart)
            or any(here & first and not here & second for first, second in beside)
        )

    return Packing(
        sizes=[_add_up(files.find_pod(app), defaults.get(_get_namespace(files, app), {})) for app in bits],
        replicas=[one["spec"]["replicas"] for one in apps],
        rooms=rooms,
        allows=allows,
        zones=[one["metadata"]["labels"][ZONE] for one in nodes],
        spread=mask(r"No two pods of (\w+) share a zone"),
    )


def _read_amounts(quantities: Body) -> Amounts:
    amounts = read_amounts(quantities)
    return tuple(amounts.get(name, 0) for name in ("cpu", "memory", "ephemeral-storage"))


def _add_up(pod: Body, defaults: Body) -> Amounts:
    def read(container: Body) -> Amounts:
        resources = container.get("resources", {})
        return _read_amounts(defaults | resources.get("limits", {}) | resources.get("requests", {}))

    inits = pod.get("initContainers", ())
    running = [*pod["containers"], *(one for one in inits if "restartPolicy" in one)]
    total = map(sum, zip(*map(read, running), strict=True))
    return tuple(map(max, zip(total, *map(read, inits), strict=True)))


def _repair_placement(text: str, files: Files) -> None:
    problem = read_packing(text, files)
    packing = problem.swap(Random(0), _MAX_STEPS)
    if packing is None and len(problem.sizes) <= _MAX_EXACT_APPS:
        packing = next(problem.search(_MAX_STEPS), None)
    if packing is not None:
        pin_apps(files, packing)


def pin_apps(files: Files, packing: Mapping[int, int]) -> None:
    """Hold each app to its nodes, with one pod on each."""
    nodes = [one["metadata"]["name"] for one in files.list_kind("Node")]
    for at, deployment in enumerate(files.list_kind("Deployment")):
        app = deployment["metadata"]["name"]
        hosts = [nodes[node] for node, here in packing.items() if here >> at & 1]
        pod, pin = files.find_pod(app), {"key": HOST, "operator": "In", "values": hosts}
        pod.pop("nodeSelector", None)
        pod["tolerations"] = [{"operator": "Exists"}]
        pod["affinity"] = {
            "nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": [pin]}]}},
            "podAntiAffinity": {REQUIRED: [{"labelSelector": match(app=app), "topologyKey": HOST}]},
        }


def read_files(texts: Mapping[str, str]) -> Files:
    return Files({name: list(yaml.load_all(text, yaml.CSafeLoader)) for name, text in texts.items()})


def play(env: Any) -> Iterator[ConfigAction]:
    """The score is 0 until the end, so there is nothing in it to use as an oracle."""
    seen = env.observation
    files = read_files(seen.files)
    for repair in (_repair_calls, _repair_labels, _repair_access, _repair_placement):
        repair(seen.task_description, files)
    for name, text in files.write().items():
        if text != seen.files.get(name):
            yield ConfigAction(operation="write", file=name, value=text)
    yield ConfigAction(operation="submit")
