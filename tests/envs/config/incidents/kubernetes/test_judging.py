"""Changes to a small project that works, judged as a user's incident."""

from pathlib import Path

import pytest

import truegym
from truegym.core.errors import BadInput
from truegym.envs.config.incidents.judging import examine
from truegym.envs.config.incidents.kubernetes.domain import DOMAIN
from truegym.envs.config.incidents.project import Project
from truegym.envs.config.spec import SPEC
from truegym.envs.spec import play

SHOP = Path(__file__).with_name("shop.yaml").read_text()
NEEDS = [
    {"need": "calls", "workload": "web", "variable": "API", "server": "api", "port": 8080},
    {"need": "may", "workload": "web", "verbs": ["get"], "resource": "configmaps", "namespace": "front"},
]
WEB_POD, WEB_CONTAINER, SOURCES = (
    "serviceAccountName: web",
    "image: web",
    "[{configMapRef: {name: settings}}]",
)
RULE = '{apiGroups: [""], resources: [configmaps], verbs: [get]}'
PEER = "{namespaceSelector: {}, podSelector: {matchLabels: {app: web}}}"
POLICY = """---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: out, namespace: front}
spec: """
END = "    ports: [{port: 8080}]\n"


def in_pod(line):
    return WEB_POD, f"{WEB_POD}\n      {line}"


def in_container(line):
    return WEB_CONTAINER, f"{WEB_CONTAINER}\n        {line}"


def with_egress(rules):
    return END, f"{END}{POLICY}{{podSelector: {{matchLabels: {{app: web}}}}, egress: {rules}}}\n"


def judge(old, new, needs=NEEDS):
    assert SHOP.count(old) == 1
    project = Project.read(DOMAIN.dialect, {"shop.yaml": SHOP})
    return examine(DOMAIN.build_own(project, needs), project.apply({"shop.yaml": SHOP.replace(old, new)}))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("api.back:80", "http://api.back.svc.cluster.local/v1"),
        ("targetPort: http", "targetPort: 8080"),
        ("spec: {selector: {app: api}", "spec: {type: ClusterIP, selector: {app: api}"),
        ("[{port: 8080}]", "[{port: http}]"),
        ("[{port: 8080}]", "[{port: 8000, endPort: 9000}]"),
        (PEER, PEER.replace("{}", "{matchLabels: {kubernetes.io/metadata.name: front}}")),
        in_container("env: [{name: HOST, value: api.back}, {name: API, value: '$(HOST):80'}]"),
        in_container("env:"),
        ("{kind: ServiceAccount, name: web}", "{kind: User, name: 'system:serviceaccount:front:web'}"),
        # These allow no further request that can be made.
        (RULE, RULE.replace('[""]', '["", apps]')),
        (RULE, RULE.replace("[configmaps]", "[configmaps, nodes]")),
        ("cpu: 500m", "cpu: 0.5"),
        in_pod("nodeSelector: {disk: ssd}"),
    ],
)
def test_another_way_to_say_the_same_passes(old, new):
    assert judge(old, new).passes


@pytest.mark.parametrize(
    ("old", "new", "symptom"),
    [
        ("api.back:80", "api:80", "no such host"),
        ("api.back:80", "api.back:8080", "i/o timeout"),
        ("targetPort: http", "targetPort: web", "connection refused"),
        (", targetPort: http", "", "connection refused"),
        ("spec: {selector: {app: api}", "spec: {clusterIP: None, selector: {app: api}", "i/o timeout"),
        ("[{port: 8080}]", "[{port: 80}]", "i/o timeout"),
        ("[{port: 8080}]", "[{port: 8080, protocol: UDP}]", "i/o timeout"),
        (PEER, "{podSelector: {matchLabels: {app: web}}}", "i/o timeout"),
        (*with_egress("[{ports: [{port: 8080}, {port: 53}]}]"), "lookup: i/o timeout"),
        (*in_container("env: [{name: API, value: '$(HOST):80'}, {name: HOST, value: api.back}]"), "not set"),
        (SOURCES, "[{configMapRef: {name: other}}]", 'configmap "other" not found'),
        (SOURCES, "[{configMapRef: {name: settings}, prefix: X_}]", "not set"),
        (WEB_POD, "serviceAccountName: other", 'serviceaccount "other" not found'),
        (*in_pod("automountServiceAccountToken: false"), "token: no such file"),
        (RULE, RULE.replace("}", ", resourceNames: [settings]}"), "cannot get configmaps"),
        ("kind: Role, name", "kind: ClusterRole, name", "cannot get configmaps"),
        (*in_pod("nodeSelector: {disk: hdd}"), "0/2 nodes are available: 2 node(s) didn't match"),
        # Doors that open, and things that go missing.
        (PEER, "{namespaceSelector: {}}, {podSelector: {matchLabels: {app: web}}}", "debug can now connect"),
        (PEER, f"{PEER}, {{ipBlock: {{cidr: 0.0.0.0/0}}}}", "the outside can now connect"),
        (END, "", "web can now connect to api:9090"),
        (*with_egress("[{to: [{namespaceSelector: {}}]}]"), "web can no longer connect to the outside"),
        ("verbs: [get]", "verbs: ['*']", "web may now create"),
        ("[configmaps]", "['*']", "web may now get *"),
        (
            "{kind: ServiceAccount, name: web}",
            "{kind: Group, name: 'system:serviceaccounts'}",
            "api may now",
        ),
        ("MODE: live", "MODE: test", "MODE: changed"),
        ("replicas: 2", "replicas: 1", "replicas: changed"),
        ("cpu: 500m", "cpu: 1m", "requests: changed"),
    ],
)
def test_a_change_of_behaviour_has_its_symptom(old, new, symptom):
    outcome = judge(old, new)
    assert outcome.rejection is None
    assert symptom in "\n".join(outcome.failures.values())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            *in_pod("hostNetwork: true"),
            "Deployment web: spec.template.spec.hostNetwork is outside what is simulated",
        ),
        (*in_pod("nodeName: n1"), "nodeName is outside"),
        (*in_pod("priorityClassName: system-node-critical"), "priorityClassName is outside"),
        (WEB_CONTAINER, "image: other", "containers[main].image is outside"),
        ("        securityContext: {runAsNonRoot: true}\n", "", "securityContext is outside"),
        (
            "spec: {selector: {app: api}",
            "spec: {type: NodePort, selector: {app: api}",
            "spec.type is outside",
        ),
        ("n1, disk: ssd", "n1", "Node n1: an object of this kind is outside"),
        ("networking.k8s.io/v1", "projectcalico.org/v3", "an object of this kind is outside"),
        ("kind: Role, name: reader", "kind: ClusterRole, name: view", "built-in role view"),
        (*in_pod("hostNetwerk: true"), "shop.yaml (line 21)"),
        (END, f"{END}---\nkind: Kustomization\nresources: [a.yaml]\n", "give the manifests that it builds"),
        (PEER, "{}", "a peer needs"),
        (PEER, "{podSelector: {matchExpressions: [{key: app, operator: In}]}}", "In needs values"),
        ('apiGroups: [""], ', "", "apiGroups"),
        (END, END + 2 * f"{POLICY}{{podSelector: {{}}}}\n", "defined twice"),
        ("replicas: 2", "replicas: 2000000000", "too many to simulate"),
    ],
)
def test_what_the_cluster_or_the_model_cannot_take_is_refused_with_the_reason(old, new, message):
    assert message in judge(old, new).rejection


@pytest.mark.parametrize(
    ("need", "old", "new"),
    [
        ({"need": "runs_on", "labels": {"disk": "ssd"}}, *in_pod("nodeSelector: {disk: ssd}")),
        ({"need": "may_not", "resource": "configmaps"}, f"[{RULE}]", "[]"),
        (
            {"need": "confined", "namespace": "back"},
            "{matchLabels: {app: web}}}]",
            "{matchLabels: {app: no1}}}]",
        ),
        ({"need": "connects", "to": [["api", 9090]]}, "[{port: 8080}]", "[{port: 8080}, {port: admin}]"),
        (
            {"need": "apart", "other": "web"},
            *in_pod(
                "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                "[{labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}]}}"
            ),
        ),
    ],
)
def test_a_need_is_unmet_until_the_change_that_it_asks_for(need, old, new):
    needs = [need | {"workload": "web"}]
    assert list(judge(old, old, needs).failures) == [1]
    assert judge(old, new, needs).passes


def test_faults_can_be_put_into_a_users_project_and_repaired():
    env = truegym.make("config")
    seen = env.reset(task={"files": {"shop.yaml": SHOP}, "requirements": NEEDS, "faults": 2})
    assert (seen.kind, len(seen.symptoms) >= 2) == ("kubernetes", True)
    play(env, SPEC.reference)
    assert env.observation.success


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"server": "db"}, "no workload 'db'"),
        ({"port": 80}, "no container port 80"),
        ({"need": "x"}, "calls"),
    ],
)
def test_a_need_that_cannot_be_met_is_bad_input(change, message):
    with pytest.raises(BadInput, match=message):
        truegym.make("config").reset(task={"files": {"shop.yaml": SHOP}, "requirements": [NEEDS[0] | change]})


def test_a_service_that_no_need_is_about_must_keep_its_route():
    change = "{port: 80, ", "{port: 81, "
    assert list(judge(*change, NEEDS[1:]).failures.values()) == [
        "the Service api no longer leads to the same place on port 80"
    ]
    assert list(judge(*change).failures) == [1]


@pytest.mark.parametrize(
    ("before", "after", "passes"),
    [
        ("postgres://me:pw@api/shop", "postgres://me:pw@api.back/shop", True),
        ("postgresql+psycopg://api/shop", "postgresql+psycopg://api.back/shop", True),
        ("jdbc:postgresql://api:5432/shop", "jdbc:postgresql://api.back:5432/shop", True),
        ("http://api.back?v=1", "http://api.back:5432?v=1", True),
        ("postgres://me:pw@api/shop", "api.back:5432", False),
        ("postgres://me:pw@api/shop", "postgres://me:pw@api.back", False),
    ],
)
def test_a_url_is_followed_and_keeps_all_but_its_host_and_port(before, after, passes):
    def write(address):
        return {"shop.yaml": SHOP.replace("api.back:80", address).replace("{port: 80,", "{port: 5432,")}

    project = Project.read(DOMAIN.dialect, write(before))
    incident = DOMAIN.build_own(project, NEEDS)
    assert list(examine(incident, project).failures) == [1]
    assert examine(incident, project.apply(write(after))).passes == passes
