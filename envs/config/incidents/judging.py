"""Judge a project against an incident's requirements."""

from dataclasses import dataclass
from typing import Any

from truegym.envs.config.incidents.incident import Incident, Rejected
from truegym.envs.config.incidents.project import Project


@dataclass(frozen=True, slots=True)
class Outcome:
    # Why the tool refuses the project, if it does.
    rejection: str | None
    # The first symptom of each requirement that is not met, by its index.
    failures: dict[int, str]

    @property
    def passes(self) -> bool:
        return self.rejection is None and not self.failures


def examine(incident: Incident[Any], project: Project) -> Outcome:
    if errors := project.find_syntax_errors():
        return Outcome(errors[0], {})
    try:
        behaviour = incident.simulate(project)
    except Rejected as rejection:
        return Outcome(str(rejection), {})
    symptoms = (requirement.find_symptom(behaviour) for requirement in incident.requirements)
    return Outcome(None, {index: symptom for index, symptom in enumerate(symptoms) if symptom is not None})


def measure_progress(incident: Incident[Any], start: Outcome, end: Outcome) -> float:
    """The share of the unmet requirements that are now met, less one for each that was broken."""
    if end.rejection is not None:
        return 0.0
    silent = {index for index, requirement in enumerate(incident.requirements) if requirement.is_silent}
    fixed, broken = start.failures.keys() - end.failures.keys(), end.failures.keys() - start.failures.keys()
    # Switching everything off closes every door, so a closed door counts only as far as the outages are over.
    outages = (start.failures.keys() | broken) - silent
    working = len(outages & fixed) / len(outages) if outages else 1.0
    return max(0.0, len(fixed - silent) + working * len(fixed & silent) - len(broken)) / len(start.failures)
