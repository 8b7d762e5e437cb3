"""Change a Kubernetes project at random, in the fields that decide scheduling and access."""

import json
from collections.abc import Callable
from random import Random

from truegym.envs.config.incidents.kubernetes.generator.manifests import Files
from truegym.envs.config.incidents.kubernetes.model.nodes import HOST, REQUIRED, ZONE
from truegym.envs.config.incidents.kubernetes.model.objects import Body
from truegym.envs.config.incidents.project import Project


def _draw_template(files: Files, rng: Random) -> Body:
    return rng.choice(list(files.list_kind("Deployment")))["spec"]["template"]


def _draw_expression(labels: Body, rng: Random) -> Body:
    key, value = rng.choice(list(labels.items()))
    operator = rng.choice(["In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist"])
    return {"key": key, "operator": operator} | ({"values": [value]} if operator.endswith("In") else {})


def _change_node_affinity(files: Files, rng: Random) -> None:
    nodes = [node["metadata"] for node in files.list_kind("Node")]
    terms = [{"matchExpressions": [_draw_expression(rng.choice(nodes)["labels"], rng)]} for _ in range(2)]
    named = {
        "key": "metadata.name",
        "operator": rng.choice(["In", "NotIn"]),
        "values": [rng.choice(nodes)["name"]],
    }
    chosen = rng.sample([*terms, {"matchFields": [named]}, {}], rng.randint(1, 3))
    affinity = _draw_template(files, rng)["spec"].setdefault("affinity", {})
    affinity["nodeAffinity"] = {REQUIRED: {"nodeSelectorTerms": chosen}}


def _add_pod_term(files: Files, rng: Random) -> None:
    selector = {"matchExpressions": [_draw_expression(_draw_template(files, rng)["metadata"]["labels"], rng)]}
    home = rng.choice(list(files.list_kind("Namespace")))["metadata"]["name"]
    scope = rng.choice([{}, {"namespaceSelector": {}}, {"namespaces": [home]}])
    term = {"labelSelector": selector, "topologyKey": rng.choice([HOST, ZONE, "disk", "pool"]), **scope}
    affinity = _draw_template(files, rng)["spec"].setdefault("affinity", {})
    affinity.setdefault(rng.choice(["podAffinity", "podAntiAffinity"]), {}).setdefault(REQUIRED, []).append(
        term
    )


def _change_toleration(files: Files, rng: Random) -> None:
    forms = [{"operator": "Exists"}, {"key": "pool", "operator": "Exists"}, {"key": "pool"}]
    forms += [{"key": "pool", "value": value} for value in ("batch", "secure", "memory")]
    effect = rng.choice([{}, {"effect": "NoSchedule"}, {"effect": "NoExecute"}])
    _draw_template(files, rng)["spec"]["tolerations"] = [rng.choice(forms) | effect]


def _change_resources(files: Files, rng: Random) -> None:
    pod = _draw_template(files, rng)["spec"]
    amounts = {"cpu": rng.choice([0.25, "0.1", "150m"]), "memory": rng.choice(["0.25Gi", "200M", "1e8"])}
    rng.choice(pod["containers"] + pod.get("initContainers", []))["resources"] = {
        rng.choice(["requests", "limits"]): amounts
    }


def _drop_constraint(files: Files, rng: Random) -> None:
    _draw_template(files, rng)["spec"].pop(
        rng.choice(["affinity", "nodeSelector", "serviceAccountName"]), None
    )


def _change_rule(files: Files, rng: Random) -> None:
    if rules := [rule for role in files.list_kind("Role", "ClusterRole") for rule in role["rules"]]:
        options = {
            "apiGroups": ["*", "", "apps"],
            "resources": ["*", "*/scale", "pods/*", "pods", "pods/log", "nodes"],
            "verbs": ["*", "create", "list"],
            "resourceNames": ["*", "lock"],
        }
        field = rng.choice(list(options))
        rng.choice(rules)[field] = rng.sample(options[field], rng.randint(1, 2))


def _change_binding(files: Files, rng: Random) -> None:
    if bindings := list(files.list_kind("RoleBinding", "ClusterRoleBinding")):
        app = rng.choice(list(files.list_kind("Deployment")))
        home, account = (
            app["metadata"]["namespace"],
            app["spec"]["template"]["spec"].get("serviceAccountName", "default"),
        )
        subjects = [
            {"kind": "ServiceAccount", "name": account},
            {"kind": "User", "name": rng.choice([account, f"system:serviceaccount:{home}:{account}"])},
            {"kind": "Group", "name": rng.choice(["system:authenticated", f"system:serviceaccounts:{home}"])},
        ]
        binding = rng.choice(bindings)
        binding["subjects"].append(rng.choice(subjects))
        if rng.random() < 0.2:
            binding["roleRef"]["kind"] = rng.choice(["Role", "ClusterRole"])


_CHANGES: tuple[Callable[[Files, Random], None], ...] = (
    _change_node_affinity,
    _add_pod_term,
    _change_toleration,
    _change_resources,
    _drop_constraint,
    _change_rule,
    _change_binding,
)


def mutate(project: Project, rng: Random, count: int = 8) -> Project:
    files = Files(
        {name: json.loads(json.dumps(document.data)) for name, document in project.documents.items()}
    )
    for change in rng.choices(_CHANGES, k=count):
        change(files, rng)
    return project.apply(files.write())
