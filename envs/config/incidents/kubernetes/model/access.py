"""What RBAC lets each service account do."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from truegym.envs.config import datafiles
from truegym.envs.config.incidents.kubernetes.model.objects import ApiObject, Body, Invalid

ANY = "*"
RBAC_GROUP = "rbac.authorization.k8s.io"
_RESOURCES = "incidents/kubernetes/model/resources.yaml"
_MAX_PERMISSIONS = 5_000
_CLUSTER_ADMIN = [{"apiGroups": [ANY], "resources": [ANY], "verbs": [ANY]}]
_OTHER_BUILT_IN_ROLES = ("admin", "edit", "view")


class Permission(NamedTuple):
    """One thing that may be done. A request has the same form, without wildcards."""

    verb: str
    group: str
    # Such as `pods` or `pods/log`.
    resource: str
    # Empty for the whole cluster.
    namespace: str = ""
    # None for every object.
    name: str | None = None

    def covers(self, other: "Permission") -> bool:
        subresource = other.resource.partition("/")[2]
        return (
            self.verb in (ANY, other.verb)
            and self.group in (ANY, other.group)
            and (
                self.resource in (ANY, other.resource)
                or bool(subresource and self.resource == f"*/{subresource}")
            )
            and self.namespace in ("", other.namespace)
            and self.name in (None, other.name)
        )


def is_allowed(permissions: frozenset[Permission], request: Permission) -> bool:
    return request in permissions or any(permission.covers(request) for permission in permissions)


@cache
def _load_groups() -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for group, resources in datafiles.load(_RESOURCES)["groups"].items():
        for resource in resources:
            groups.setdefault(resource, []).append(group)
    return groups


def find_group(resource: str) -> str | None:
    return _load_groups().get(resource.partition("/")[0], [None])[0]


def is_cluster_scoped(resource: str) -> bool:
    return resource.partition("/")[0] in datafiles.load(_RESOURCES)["cluster-scoped"]


def list_verbs(resource: str) -> list[str] | None:
    """None if the resource is not one that we know."""
    table, (parent, _, subresource) = datafiles.load(_RESOURCES), resource.partition("/")
    if parent not in _load_groups():
        return None
    verbs: list[str] | None = table["subresources"].get(subresource) if subresource else table["verbs"]
    return verbs


class Authorizer:
    def __init__(self, objects: Sequence[ApiObject]) -> None:
        roles = {one.key: _read_rules(one) for one in objects if one.kind in ("Role", "ClusterRole")}
        roles.setdefault(("ClusterRole", "", "cluster-admin"), _CLUSTER_ADMIN)
        # By the kind and name of a subject. A service account is a user.
        self._granted: dict[tuple[str, str], set[Permission]] = {}
        count = 0
        for binding in objects:
            if binding.kind not in ("RoleBinding", "ClusterRoleBinding"):
                continue
            with binding.reading():
                rules = _find_rules(binding, roles)
                subjects = {_read_subject(one, binding.namespace) for one in binding.body.get("subjects", ())}
                count += max(1, len(subjects)) * sum(math.prod(map(len, _get_lists(rule))) for rule in rules)
                if count > _MAX_PERMISSIONS:
                    raise Invalid(f"more than {_MAX_PERMISSIONS} permissions are too many to simulate")
            permissions = {one for rule in rules for one in _list_permissions(rule, binding.namespace)}
            for subject in subjects:
                self._granted.setdefault(subject, set()).update(permissions)

    def list_permissions(self, namespace: str, account: str) -> frozenset[Permission]:
        groups = ("system:authenticated", "system:serviceaccounts", f"system:serviceaccounts:{namespace}")
        subjects = [("User", name_user(namespace, account)), *(("Group", group) for group in groups)]
        return frozenset(one for subject in subjects for one in self._granted.get(subject, ()))


def name_user(namespace: str, account: str) -> str:
    return f"system:serviceaccount:{namespace}:{account}"


def _read_rules(role: ApiObject) -> list[Body]:
    rules = [rule for rule in role.body.get("rules", ()) if not rule.get("nonResourceURLs")]
    for field in ("apiGroups", "resources", "verbs"):
        if not all(rule.get(field) for rule in rules):
            raise role.reject(f"each rule needs at least one of {field}")
    if role.kind == "ClusterRole" and (_is_built_in(role.name) or role.name == "cluster-admin"):
        raise role.reject("the cluster has a role of this name, and changing it is not simulated")
    return rules


def _is_built_in(name: str) -> bool:
    return name in _OTHER_BUILT_IN_ROLES or name.startswith("system:")


def _find_rules(binding: ApiObject, roles: dict[tuple[str, str, str], list[Body]]) -> list[Body]:
    """A binding to a role that doesn't exist is accepted, and grants nothing."""
    reference = binding.body["roleRef"]
    kind, name = reference["kind"], reference["name"]
    if reference.get("apiGroup", "") not in ("", RBAC_GROUP) or not kind or not name:
        raise Invalid(f"roleRef needs a kind, a name and the apiGroup {RBAC_GROUP}")
    if kind == "Role" and not binding.namespace:
        raise Invalid("roleRef.kind must be ClusterRole")
    if kind == "ClusterRole" and _is_built_in(name):
        raise Invalid(f"the rules of the built-in role {name} are not simulated; write out a role instead")
    return roles.get((kind, binding.namespace if kind == "Role" else "", name), [])


def _read_subject(subject: Body, home: str) -> tuple[str, str]:
    kind, name = subject["kind"], subject["name"]
    if kind not in ("ServiceAccount", "User", "Group") or not name:
        raise Invalid("a subject needs a name, and the kind ServiceAccount, User or Group")
    if subject.get("apiGroup") and (kind == "ServiceAccount" or subject["apiGroup"] != RBAC_GROUP):
        raise Invalid(f"a subject of the kind {kind} can't have the apiGroup {subject['apiGroup']}")
    if kind != "ServiceAccount":
        return kind, name
    if not (namespace := subject.get("namespace") or home):
        raise Invalid("a subject that is a ServiceAccount needs a namespace")
    return "User", name_user(namespace, name)


def _get_lists(rule: Body) -> tuple[Sequence[str], ...]:
    return rule["verbs"], rule["apiGroups"], rule["resources"], rule.get("resourceNames") or [""]


def _list_permissions(rule: Body, namespace: str) -> Iterator[Permission]:
    """Only those that some request can use, so that a rule's idle combinations are neither gain nor loss."""
    for verb, group, resource, name in product(*_get_lists(rule)):
        named = name if rule.get("resourceNames") else None
        known = list_verbs(resource)
        if known is None:
            yield Permission(verb, group, resource, namespace, named)
        elif group in (ANY, *_load_groups()[resource.partition("/")[0]]):
            verbs = _keep_usable(known if verb == ANY else {verb} & set(known), resource, named)
            if not (namespace and is_cluster_scoped(resource)):
                yield from (Permission(one, group, resource, namespace, named) for one in verbs)


def _keep_usable(verbs: Iterable[str], resource: str, name: str | None) -> list[str]:
    """A request to create an object doesn't carry its name."""
    return [verb for verb in verbs if name is None or "/" in resource or verb != "create"]
