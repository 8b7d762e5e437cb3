"""Compose a task's incident from its id."""

from truegym.core.tasks.ids import TaskId
from truegym.envs.config import datafiles
from truegym.envs.config.incidents.composing import draw_parts
from truegym.envs.config.incidents.incident import Incident
from truegym.envs.config.incidents.kubernetes.generator import labelling, placement, policies, roles, wiring
from truegym.envs.config.incidents.kubernetes.generator.draft import LOCKED, start_draft
from truegym.envs.config.incidents.kubernetes.generator.levels import get_level
from truegym.envs.config.incidents.kubernetes.generator.repairs import Repairs
from truegym.envs.config.incidents.kubernetes.model.cluster import Cluster, Simulator
from truegym.envs.config.incidents.kubernetes.requirements import RULES, build_requirements
from truegym.envs.config.incidents.project import Project
from truegym.envs.config.yaml_text.dialects import KUBECTL

PARTS = (*wiring.PARTS, *labelling.PARTS, *policies.PARTS, *roles.PARTS, *placement.PARTS)
HELD_OUT = {
    "validation": [
        ("wide-selector", "service-port"),
        ("no-token", "shared-role"),
        ("namespace-label", "toleration"),
        ("hidden-file", "cluster-scope"),
    ],
    "test": [
        ("target-name", "split-peer"),
        ("platform-account", "group-grant"),
        ("new-service", "shared-account"),
        ("short-name", "dns-over-tcp"),
        ("namespace-label", "local-peer"),
        ("node-label", "subject-namespace"),
    ],
}


def generate(task_id: TaskId) -> Incident[Cluster]:
    rng, level = task_id.random(), get_level(task_id.level)
    name = rng.choice(datafiles.load("tasks/builtin/vocabulary.yaml")["projects"][task_id.split])
    draft = start_draft(rng, level, draw_parts(rng, task_id.split, PARTS, level.parts, HELD_OUT), name)
    wiring.add_wiring(draft)
    labelling.add_labels(draft)
    policies.add_policies(draft)
    roles.add_roles(draft)
    placement.add_placement(draft)
    files = draft.sound.copy()
    # Labels go first, since a fault may add to them.
    for fault in sorted(draft.faults, key=lambda fault: fault.name not in ("labels", "tied-selector")):
        fault.apply(files)
    project = Project.read(KUBECTL, files.write())
    simulator = Simulator(project, reserved=(draft.platform, "kube-system"), is_trusted=True)
    repairs = Repairs(draft, project.texts, simulator.start)
    briefing = (
        f"These manifests run {name} on Kubernetes. The platform team owns the files under platform/, and "
        f"you can't create objects in the namespaces {draft.platform} and kube-system.\n\n{RULES}"
    )
    return Incident(
        briefing=briefing,
        project=project,
        simulate=simulator.simulate,
        requirements=build_requirements(draft.needs, simulator.start),
        repair=repairs,
        locked=LOCKED,
        list_attempts=repairs.list_attempts,
        structure=tuple(sorted(draft.structure)),
    )
