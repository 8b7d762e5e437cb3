"""Service accounts, roles and bindings as the task starts. In each part, the nearest fix grants too much."""

from collections.abc import Callable, Sequence
from itertools import combinations

from truegym.envs.config.incidents.kubernetes.generator.draft import (
    ACCESS,
    PLATFORM,
    App,
    Draft,
    Fault,
    load_words,
)
from truegym.envs.config.incidents.kubernetes.generator.manifests import Files, make
from truegym.envs.config.incidents.kubernetes.model.access import (
    RBAC_GROUP,
    find_group,
    list_verbs,
    name_user,
)
from truegym.envs.config.incidents.kubernetes.model.objects import Body
from truegym.envs.config.incidents.kubernetes.needs import May, MayNot

_READ, _WRITE = ["get", "list", "watch"], ["create", "update", "patch", "delete"]


def make_rule(resource: str, verbs: Sequence[str], name: str | None = None, group: str | None = None) -> Body:
    rule = {"apiGroups": [find_group(resource) if group is None else group], "resources": [resource]}
    return rule | {"verbs": list(verbs)} | ({"resourceNames": [name]} if name else {})


def make_binding(role: Body, namespace: str, subjects: Sequence[Body], name: str = "") -> Body:
    reference = {"apiGroup": RBAC_GROUP, "kind": role["kind"], "name": role["metadata"]["name"]}
    kind = "RoleBinding" if namespace else "ClusterRoleBinding"
    return make(kind, name or reference["name"], namespace, roleRef=reference, subjects=list(subjects))


def make_subject(namespace: str, account: str) -> Body:
    return {"kind": "ServiceAccount", "name": account, "namespace": namespace}


class _Builder:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.rng = draft, draft.rng
        self.words = {
            name: draft.rng.sample(load_words(name), len(load_words(name)))
            for name in ("resources", "accounts", "roles")
        }
        self.objects: list[Body] = []
        self.accounts: dict[App, Body] = {}

    def take(self, name: str) -> str:
        return str(self.words[name].pop())

    def subject(self, app: App) -> Body:
        if app not in self.accounts:
            self.accounts[app] = make("ServiceAccount", app.name, app.namespace)
        return make_subject(app.namespace, self.accounts[app]["metadata"]["name"])

    def grant(self, namespace: str, rules: list[Body], *subjects: Body) -> Body:
        home = namespace if self.rng.random() < 0.6 else ""
        role = make("Role" if home else "ClusterRole", self.take("roles"), home, rules=rules)
        self.objects += [role, make_binding(role, namespace, subjects)]
        return role

    def need(
        self, app: App, resource: str, verbs: Sequence[str], namespace: str, name: str | None = None
    ) -> None:
        self.draft.needs.append(
            May(workload=app.name, verbs=verbs, resource=resource, namespace=namespace, name=name)
        )

    def draw_verbs(self, verbs: Sequence[str]) -> list[str]:
        return list(self.rng.choice([*combinations(verbs, 1), *combinations(verbs, 2)]))

    def draw_other(self, app: App) -> App:
        return self.rng.choice([one for one in self.draft.apps if one is not app])


def add_roles(draft: Draft) -> None:
    builder = _Builder(draft)
    parts = draft.list_parts(_PARTS)
    # Few apps take all the parts, so that the parts meet in their accounts.
    apps = draft.rng.sample(draft.apps, max(1, (len(parts) + 1) // 2))
    # Those that choose an account go first, since later ones bind whichever an app has.
    for part in sorted(parts, key=list(_PARTS).index):
        app = draft.rng.choice(apps)
        _PARTS[part](builder, app)
        draft.note(part, app)
    accounts = {id(one): one for one in builder.accounts.values()}.values()

    def apply(files: Files) -> None:
        files.add(ACCESS, *accounts, *builder.objects)
        for app, account in builder.accounts.items():
            files.find_pod(app.name)["serviceAccountName"] = account["metadata"]["name"]

    draft.faults.append(Fault("roles", apply, is_fatal=False))


def _choose_platform_account(builder: _Builder, app: App) -> None:
    """Only locked bindings reach the platform, so the app has to move to the one account that fits."""
    draft, rng = builder.draft, builder.rng
    today, right, wide, other = (builder.take("accounts") for _ in range(4))
    kept, wanted = builder.take("resources"), builder.take("resources")
    verbs = builder.draw_verbs(_READ)
    grants = [
        (make_rule(kept, _READ), [today, right, wide]),
        (make_rule(wanted, verbs), [right, wide, other]),
        (make_rule(rng.choice([kept, wanted]), builder.draw_verbs(_WRITE)), [wide]),
    ]
    for rule, names in rng.sample(grants, len(grants)):
        role = make("Role", builder.take("roles"), draft.platform, rules=[rule])
        subjects = [make_subject(app.namespace, name) for name in rng.sample(names, len(names))]
        draft.sound.add(PLATFORM, role, make_binding(role, draft.platform, subjects))
    builder.accounts[app], app.planted_account = make("ServiceAccount", today, app.namespace), right
    # A binding that was left behind, and that the right account would bring to life.
    builder.grant(
        app.namespace, [make_rule(builder.take("resources"), _READ)], make_subject(app.namespace, right)
    )
    builder.need(app, wanted, verbs, draft.platform)


def _share_account(builder: _Builder, app: App) -> None:
    subject = builder.subject(app)
    for other in builder.draft.apps:
        if other.namespace == app.namespace and other not in builder.accounts:
            builder.accounts[other] = builder.accounts[app]
            # What locked bindings give the account, it can keep only by staying.
            other.planted_account = subject["name"] if app.planted_account else None
            break
    builder.grant(app.namespace, [make_rule(builder.take("resources"), builder.draw_verbs(_READ))], subject)
    builder.need(app, builder.take("resources"), builder.draw_verbs(_WRITE), app.namespace)


def _withhold_token(builder: _Builder, app: App) -> None:
    """With a token, the app would get all that its account is bound to."""
    if app.planted_account:
        app = builder.draw_other(app)
    # An account of its own, so that nothing that another app relies on is withheld.
    builder.accounts[app] = make("ServiceAccount", builder.take("accounts"), app.namespace)
    builder.accounts[app]["automountServiceAccountToken"] = False
    resource = builder.take("resources")
    builder.grant(app.namespace, [make_rule(resource, _READ)], builder.subject(app))
    builder.need(app, resource, builder.draw_verbs(_READ), app.namespace)


def _share_role(builder: _Builder, app: App) -> None:
    resource, other = builder.take("resources"), builder.draw_other(app)
    builder.grant(app.namespace, [make_rule(resource, _READ)], builder.subject(app), builder.subject(other))
    builder.need(app, resource, builder.draw_verbs(_WRITE), app.namespace)


def _grant_to_group(builder: _Builder, app: App) -> None:
    """The app must lose what it has twice over: as a member of a group, and as a user."""
    banned, kept = builder.take("resources"), builder.take("resources")
    group = {"kind": "Group", "name": f"system:serviceaccounts:{app.namespace}"}
    builder.grant(
        app.namespace, [make_rule(kept, ["get"]), make_rule(banned, builder.draw_verbs(_READ))], group
    )
    user = {"kind": "User", "name": name_user(app.namespace, builder.subject(app)["name"])}
    builder.grant(app.namespace, [make_rule(banned, ["*"])], user, builder.subject(builder.draw_other(app)))
    builder.draft.needs.append(MayNot(workload=app.name, resource=banned, namespace=app.namespace))


def _bind_wrong_namespace(builder: _Builder, app: App) -> None:
    """A subject's namespace defaults to the binding's. Giving it would wake a role that is too wide."""
    there = next(name for name in builder.draft.namespaces if name != app.namespace)
    resource, subject = builder.take("resources"), builder.subject(app)
    del subject["namespace"]
    builder.grant(there, [make_rule(resource, [*_READ, "delete"])], subject)
    builder.need(app, resource, builder.draw_verbs(_READ), there)


def _miss_subresource(builder: _Builder, app: App) -> None:
    resource = builder.rng.choice(load_words("subresources"))
    verbs = (list_verbs(resource) or [])[-1:]
    builder.grant(app.namespace, [make_rule(resource.partition("/")[0], verbs)], builder.subject(app))
    builder.need(app, resource, verbs, app.namespace)


def _name_other_object(builder: _Builder, app: App) -> None:
    resource, other = builder.take("resources"), builder.draw_other(app)
    rule = make_rule(resource, ["get", "update"], f"{other.name}-state")
    builder.grant(app.namespace, [rule], builder.subject(app))
    builder.need(app, resource, ["get"], app.namespace, f"{app.name}-state")


def _bind_in_namespace(builder: _Builder, app: App) -> None:
    """A RoleBinding can't grant nodes, and a ClusterRoleBinding would spread the role's other rule."""
    rules = [make_rule("nodes", ["get", "list"]), make_rule(builder.take("resources"), _READ)]
    role = make("ClusterRole", builder.take("roles"), rules=rules)
    builder.objects += [role, make_binding(role, app.namespace, [builder.subject(app)])]
    builder.need(app, "nodes", ["get", "list"], "")


_PARTS: dict[str, Callable[[_Builder, App], None]] = {
    "platform-account": _choose_platform_account,
    "no-token": _withhold_token,
    "shared-account": _share_account,
    "shared-role": _share_role,
    "group-grant": _grant_to_group,
    "subject-namespace": _bind_wrong_namespace,
    "subresource": _miss_subresource,
    "resource-name": _name_other_object,
    "cluster-scope": _bind_in_namespace,
}
PARTS = tuple(_PARTS)
