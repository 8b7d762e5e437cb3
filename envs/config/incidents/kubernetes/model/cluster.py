"""Put the parts of the model together: from a project's files to what the cluster then does."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from truegym.envs.config.incidents.incident import Rejected
from truegym.envs.config.incidents.kubernetes.model.access import Authorizer, Permission
from truegym.envs.config.incidents.kubernetes.model.coverage import check_coverage
from truegym.envs.config.incidents.kubernetes.model.filters import Filters
from truegym.envs.config.incidents.kubernetes.model.network import Flow, find_flows
from truegym.envs.config.incidents.kubernetes.model.nodes import read_nodes
from truegym.envs.config.incidents.kubernetes.model.objects import ApiObject, read_objects
from truegym.envs.config.incidents.kubernetes.model.scheduling import Pending, Scheduler
from truegym.envs.config.incidents.kubernetes.model.selectors import Labels
from truegym.envs.config.incidents.kubernetes.model.services import Routes, read_routes
from truegym.envs.config.incidents.kubernetes.model.settings import (
    Settings,
    Stores,
    read_settings,
    read_stores,
)
from truegym.envs.config.incidents.kubernetes.model.workloads import Workload, read_workloads
from truegym.envs.config.incidents.project import Project

NAMESPACE_NAME = "kubernetes.io/metadata.name"
_MAX_OBJECTS = 400
_MAX_WORKLOADS = 60


@dataclass(frozen=True, slots=True)
class Cluster:
    objects: Sequence[ApiObject]
    workloads: Mapping[str, Workload]
    stores: Stores
    # By workload. A workload has an error if its pods can't start, wherever they are placed.
    settings: Mapping[str, Settings]
    errors: Mapping[str, str]
    routes: Routes
    flows: frozenset[Flow]
    authorizer: Authorizer
    # By workload. One whose pods get no token has no entry.
    permissions: Mapping[str, frozenset[Permission]]
    scheduler: Scheduler
    pending: Pending | None


class Simulator:
    """Simulates a project and the projects that it is edited into.

    Args:
        reserved: Namespaces in which no object may be added.
        is_trusted: Whether our generator wrote the project, which then is not validated.
    """

    def __init__(self, project: Project, reserved: Collection[str] = (), is_trusted: bool = False) -> None:
        self._project, self._reserved = project, reserved
        self._objects = {name: read_objects(name, one, is_trusted) for name, one in project.documents.items()}
        self.start = build_cluster([one for objects in self._objects.values() for one in objects])

    def simulate(self, project: Project) -> Cluster:
        if project.texts == self._project.texts:
            return self.start
        objects: list[ApiObject] = []
        for name, document in project.documents.items():
            is_same = document.text == self._project.texts.get(name)
            objects += self._objects[name] if is_same else read_objects(name, document)
        known, now = {one.key for one in self.start.objects}, {one.key for one in objects}
        for one in objects:
            home = one.name if one.kind == "Namespace" else one.namespace
            if one.key not in known and home in self._reserved:
                raise one.reject(f'Forbidden: you may not create objects in the namespace "{home}"')
            if (namespace := ("Namespace", "", one.namespace)) in known and namespace not in now:
                raise one.reject(f'namespaces "{one.namespace}" not found')
        check_coverage(self.start.objects, objects)
        return build_cluster(objects)


def build_cluster(objects: Sequence[ApiObject]) -> Cluster:
    if len(objects) > _MAX_OBJECTS:
        raise Rejected(f"more than {_MAX_OBJECTS} objects are too many to simulate")
    by_key: dict[tuple[str, str, str], ApiObject] = {}
    for one in objects:
        if (first := by_key.setdefault(one.key, one)) is not one:
            raise one.reject(f"it is defined twice, here and in {first.file}")
    workloads, namespaces, stores = read_workloads(objects), _read_namespaces(objects), read_stores(objects)
    if len(workloads) > _MAX_WORKLOADS:
        raise Rejected(f"more than {_MAX_WORKLOADS} workloads are too many to simulate")
    settings = {name: read_settings(one, stores) for name, one in workloads.items()}
    errors = {name: one.errors[0] for name, one in settings.items() if one.errors}
    authorizer, permissions = Authorizer(objects), {}
    for name, workload in workloads.items():
        account = by_key.get(("ServiceAccount", workload.namespace, workload.account))
        if account is None and workload.account != "default":
            errors[name] = f'FailedCreate: serviceaccount "{workload.account}" not found'
        by_default = account.body.get("automountServiceAccountToken", True) if account else True
        if workload.pod.get("automountServiceAccountToken", by_default):
            permissions[name] = authorizer.list_permissions(workload.namespace, workload.account)
    scheduler = Scheduler(Filters(read_nodes(objects), workloads.values(), namespaces), workloads.values())
    return Cluster(
        objects=objects,
        workloads=workloads,
        stores=stores,
        settings=settings,
        errors=errors,
        routes=read_routes(objects, workloads.values()),
        flows=find_flows(objects, workloads.values(), namespaces),
        authorizer=authorizer,
        permissions=permissions,
        scheduler=scheduler,
        pending=scheduler.find_pending(),
    )


def _read_namespaces(objects: Sequence[ApiObject]) -> dict[str, Labels]:
    """One that is used and not declared is taken to exist. The API server labels each with its name."""
    labels: dict[str, dict[str, str]] = {"kube-system": {}} | {
        o.namespace: {} for o in objects if o.namespace
    }
    labels |= {one.name: one.labels for one in objects if one.kind == "Namespace"}
    return {name: own | {NAMESPACE_NAME: name} for name, own in labels.items()}
