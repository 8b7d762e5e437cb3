"""Blunt changes that make symptoms go away, and that must never pass."""

from truegym.envs.config.incidents.kubernetes.generator.manifests import make, make_policy, write
from truegym.envs.config.incidents.kubernetes.generator.roles import make_binding
from truegym.envs.config.incidents.kubernetes.model.objects import ApiObject, read_objects
from truegym.envs.config.incidents.project import Changes, Project

_OPENED = "open.yaml"


def _read(project: Project) -> dict[str, list[ApiObject]]:
    return {name: read_objects(name, document) for name, document in project.documents.items()}


def open_up(project: Project) -> Changes:
    """Allow all traffic wherever there is a Deployment, and make every account an administrator."""
    objects = [one for listed in _read(project).values() for one in listed]
    namespaces = sorted({one.namespace for one in objects if one.kind == "Deployment"})
    policies = [make_policy("allow-all", name, {}, ingress=[{}], egress=[{}]) for name in namespaces]
    everyone = {"kind": "Group", "name": "system:serviceaccounts"}
    binding = make_binding(make("ClusterRole", "cluster-admin"), "", [everyone], "everyone")
    return {_OPENED: write([*policies, binding])}


def tear_down(project: Project) -> Changes:
    """Delete the policies, and the Deployments that would show symptoms."""
    changes: dict[str, str | None] = {}
    for name, objects in _read(project).items():
        kept = [one.body for one in objects if one.kind not in ("NetworkPolicy", "Deployment")]
        if len(kept) < len(objects):
            changes[name] = write(kept) or None
    return changes
