"""A script without a model for Kubernetes incidents. It reads the observation, and has a rule for each kind
of requirement. It searches for labels and for a packing, but does not work out what else a change affects.
"""

import re
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Any

import yaml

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
from truegym.envs.config.kinds.units import parse_quantity
from truegym.envs.config.models import ConfigAction

_NEW = "fixes.yaml"
_RESTARTS = 300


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


def _add_up(pod: Body, resource: str) -> float:
    amounts = (one.get("resources", {}) for one in pod["containers"])
    return sum(
        parse_quantity((one.get("limits", {}) | one.get("requests", {})).get(resource, 0)) for one in amounts
    )


def _repair_placement(text: str, files: Files) -> None:
    """Pin the apps to the first packing that random tries find."""
    nodes = {one["metadata"]["name"]: one for one in files.list_kind("Node")}
    apps = {one["metadata"]["name"]: one["spec"]["replicas"] for one in files.list_kind("Deployment")}
    guests, rng = re.findall(r"\w+", re.findall(r"Nothing but (.*) may run", text)[0]), Random(0)

    @cache
    def has_room(node: str, here: tuple[str, ...]) -> bool:
        pods = [files.find_pod(one) for one in here]
        pods += [one["spec"] for one in files.list_kind("Pod") if one["spec"]["nodeName"] == node]
        room = nodes[node]["status"]["allocatable"]
        return all(
            sum(_add_up(pod, key) for pod in pods) <= parse_quantity(room[key]) for key in ("cpu", "memory")
        )

    def fits(app: str, node: str, hosts: dict[str, list[str]]) -> bool:
        labels, here = nodes[node]["metadata"]["labels"], [one for one in hosts if node in hosts[one]]
        zones = {nodes[one]["metadata"]["labels"][ZONE] for one in hosts[app]}
        return has_room(node, tuple(sorted([app, *here]))) and not (
            app in here
            or ("pool" in labels and app not in guests)
            or (f" {app} runs only" in text and labels["disk"] != "ssd")
            or (f"of {app} share a zone" in text and labels[ZONE] in zones)
            or any(
                f"{a} never shares a node with {b}." in text
                for one in here
                for a, b in ((app, one), (one, app))
            )
        )

    pairs = re.findall(r"Each pod of (\w+) shares its node with a pod of (\w+)", text)
    for _ in range(_RESTARTS):
        hosts: dict[str, list[str]] = {app: [] for app in apps}
        for app in rng.sample(
            [app for app, replicas in apps.items() for _ in range(replicas)], sum(apps.values())
        ):
            hosts[app] += [node for node in rng.sample(list(nodes), len(nodes)) if fits(app, node, hosts)][:1]
        if all(len(hosts[app]) == apps[app] for app in apps) and all(
            {*hosts[a]} <= {*hosts[b]} for a, b in pairs
        ):
            break
    for app in apps:
        pod, pin = files.find_pod(app), {"key": HOST, "operator": "In", "values": hosts[app] or list(nodes)}
        pod.pop("nodeSelector", None)
        pod["tolerations"] = [{"operator": "Exists"}]
        pod.setdefault("affinity", {})["nodeAffinity"] = {
            REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": [pin]}]}
        }


def play(env: Any) -> Iterator[ConfigAction]:
    """The score is 0 until the end, so there is nothing in it to use as an oracle."""
    seen = env.observation
    files = Files({name: list(yaml.load_all(text, yaml.CSafeLoader)) for name, text in seen.files.items()})
    for repair in (_repair_calls, _repair_labels, _repair_access, _repair_placement):
        repair(seen.task_description, files)
    for name, text in files.write().items():
        if text != seen.files.get(name):
            yield ConfigAction(operation="write", file=name, value=text)
    yield ConfigAction(operation="submit")
