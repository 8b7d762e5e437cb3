"""Make an incident of a user's manifests and needs."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field

from truegym.core.errors import BadInput
from truegym.core.validation import validate
from truegym.envs.config.incidents.incident import Incident, Requirement
from truegym.envs.config.incidents.keeping import Facts, keep
from truegym.envs.config.incidents.kubernetes.model.access import find_group
from truegym.envs.config.incidents.kubernetes.model.cluster import Cluster, Simulator
from truegym.envs.config.incidents.kubernetes.model.services import find_url_rest
from truegym.envs.config.incidents.kubernetes.needs import AnyNeed, Calls, May, MayNot, Need, Reads
from truegym.envs.config.incidents.kubernetes.requirements import RULES, build_requirements
from truegym.envs.config.incidents.project import Project


class _Needs(BaseModel):
    requirements: list[AnyNeed] = Field(max_length=100)


def build_own(project: Project, requirements: Sequence[Mapping[str, Any]]) -> Incident[Cluster]:
    needs = validate(_Needs, {"requirements": requirements}, "task").requirements
    simulator = Simulator(project)
    for index, need in enumerate(needs):
        if problem := _find_problem(need, simulator.start):
            raise BadInput(f"task: requirements.{index}: {problem}")
    return Incident(
        briefing=RULES,
        project=project,
        simulate=simulator.simulate,
        requirements=[*build_requirements(needs, simulator.start), *_keep_urls(needs, simulator.start)],
        repair=None,
    )


def _keep_urls(needs: Sequence[Need], start: Cluster) -> list[Requirement[Cluster]]:
    """A user's address may also hold a password or a database's name, which a repair must not lose."""
    calls = [one for one in needs if isinstance(one, Calls) and find_url_rest(one.find_address(start, start))]

    def list_facts(cluster: Cluster) -> Facts:
        return {
            (call.workload, call.variable): find_url_rest(call.find_address(cluster, start))
            for call in calls
            if call.workload in cluster.workloads
        }

    text = "Where an address above is a URL today, only its host and port may change."
    return [keep(text, list_facts, start)] if calls else []


def _find_problem(need: Need, start: Cluster) -> str | None:
    """Why no repair could meet the need."""
    for name in need.list_workloads():
        if name not in start.workloads:
            return f"there is no workload {name!r:.60}; there are {', '.join(start.workloads) or 'none'}"
    for flow in need.list_flows():
        if flow.port not in start.workloads[flow.server].ports:
            return f"{flow.server} declares no container port {flow.port}"
    if isinstance(need, Reads) and need.find_text(start) is None:
        return f"the namespace of {need.workload} has no {need.kind} {need.source!r:.60} with that key"
    if isinstance(need, May | MayNot) and need.group is None and find_group(need.resource) is None:
        return f"{need.resource!r:.60} is not one of the common resources, so give its `group`"
    return None
