"""The scheduler's searches, against a walk through every order of the pods."""

from itertools import product
from random import Random

import pytest

from truegym.envs.config.incidents.kubernetes.generator.manifests import make, match
from truegym.envs.config.incidents.kubernetes.model.cluster import build_cluster
from truegym.envs.config.incidents.kubernetes.model.filters import add_pod
from truegym.envs.config.incidents.kubernetes.model.nodes import HOST, REQUIRED, ZONE
from truegym.envs.config.incidents.kubernetes.model.objects import ApiObject

NAMES = "abcd"


def build(manifests):
    objects = [
        ApiObject("f", m["kind"], m["metadata"].get("namespace", ""), m["metadata"]["name"], m)
        for m in manifests
    ]
    return build_cluster(objects)


def make_app(name, replicas, pod):
    template = {"metadata": {"labels": {"app": name}}, "spec": pod}
    return make("Deployment", name, "apps", spec={"replicas": replicas, "template": template})


def make_container(cpu, **fields):
    return {"name": f"c{cpu}", "resources": {"requests": {"cpu": cpu}}, **fields}


def draw_scheduler(rng):
    manifests = []
    for at in range(3):
        labels = {HOST: f"n{at}"} | rng.choice([{ZONE: "x"}, {ZONE: "x"}, {ZONE: "y"}, {}])
        manifests.append(
            make("Node", f"n{at}", labels=labels, status={"allocatable": {"cpu": rng.randint(5, 16)}})
        )
    for index, name in enumerate(NAMES):
        pod = {"containers": [make_container(rng.randint(1, 3))], "affinity": {}}
        for field, others in (("podAntiAffinity", NAMES), ("podAffinity", NAMES[:index])):
            if others and rng.random() < 0.22:
                term = {
                    "labelSelector": match(app=rng.choice(others)),
                    "topologyKey": rng.choice([HOST, ZONE]),
                }
                pod["affinity"][field] = {REQUIRED: [term]}
        if rng.random() < 0.2:
            pod["nodeSelector"] = {HOST: f"n{rng.randrange(3)}"}
        manifests.append(make_app(name, rng.randint(1, 2), pod))
    return build(manifests).scheduler


def walk(scheduler):
    """Every placement that can be reached, and those from which no pod can be placed."""
    reached, ends = {scheduler.start}, set()
    todo = [scheduler.start]
    while todo:
        placement = todo.pop()
        following = {
            add_pod(placement, name, at)
            for name, at in product(NAMES, range(3))
            if count(placement, name) < scheduler.waiting[name]
            and not scheduler.filters.list_obstacles(placement, name, at)
        }
        ends |= set() if following else {placement}
        todo += following - reached
        reached |= following
    return reached, ends


def count(placement, name, nodes=-1):
    return sum(pods.count(name) for at, pods in enumerate(placement) if nodes >> at & 1)


def test_the_searches_agree_with_trying_every_order():
    verdicts = []
    for seed in range(120):
        rng = Random(seed)
        scheduler = draw_scheduler(rng)
        reached, ends = walk(scheduler)
        pending = scheduler.find_pending()
        is_stuck = any(count(end, name) < scheduler.waiting[name] for end in ends for name in NAMES)
        assert (pending is not None) == is_stuck, seed
        assert pending is None or pending.placement in reached, seed
        verdicts.append(is_stuck)
        name, other, topology = rng.choice(NAMES), rng.choice(NAMES), rng.choice([HOST, ZONE])
        domains = scheduler.filters.list_domains(topology)
        pods = [(one, at) for one in reached for at in range(3) if name in one[at]]
        assert (scheduler.find_host(name, 1) == 0) == any(at == 0 for _, at in pods), seed
        meets = any(count(one, other, domains[at]) > (name == other) for one, at in pods)
        assert scheduler.can_meet(name, other, topology) == meets, seed
        strays = any(
            count(one, other) == scheduler.waiting[other] and not count(one, other, domains[at])
            for one, at in pods
        )
        assert name == other or scheduler.can_stray(name, other, topology) == strays, seed
    assert 20 < sum(verdicts) < 100


@pytest.mark.parametrize(
    ("init", "cores"),
    [
        ([make_container(3)], 3),
        ([make_container(1)], 2),
        ([make_container(1, restartPolicy="Always")], 3),
        ([make_container(1, restartPolicy="Always"), make_container(3)], 4),
        ([make_container(3), make_container(1, restartPolicy="Always")], 3),
        ([{"name": "limited", "resources": {"limits": {"cpu": 5}}}], 5),
    ],
)
def test_a_pod_requests_the_most_that_runs_at_once(init, cores):
    cluster = build([make_app("a", 1, {"containers": [make_container(2)], "initContainers": init})])
    assert cluster.workloads["a"].requests == {"cpu": 1000 * cores}
