"""An incident as the task source gives it: with its description, its limits and its first symptoms."""

from dataclasses import dataclass
from typing import Any

from truegym.core.errors import Fault
from truegym.envs.config.incidents.incident import Incident
from truegym.envs.config.incidents.judging import Outcome, examine

# From this level on there is one check instead of two.
_ONE_CHECK_LEVEL = 7
_BASE_STEPS, _STEPS_PER_LEVEL = 30, 4
# Upper bounds on what a character of a file turns into: nodes, values, and the behaviour at the start.
_BYTES_PER_CHARACTER = 600


@dataclass(frozen=True, slots=True)
class IncidentTask:
    kind: str
    incident: Incident[Any]
    description: str
    start: Outcome
    max_checks: int
    max_steps: int


def make_task(kind: str, incident: Incident[Any], level: int) -> IncidentTask:
    start = examine(incident, incident.project)
    if start.rejection is not None:
        raise Fault(f"a {kind} incident can't be deployed as it starts: {start.rejection}")
    requirements = "\n".join(
        f"{number}.{'*' * one.is_silent} {one.text}" for number, one in enumerate(incident.requirements, 1)
    )
    description = f"{incident.briefing}\n\nRequirements (those marked * show no symptom):\n{requirements}"
    checks = 2 if level < _ONE_CHECK_LEVEL else 1
    return IncidentTask(kind, incident, description, start, checks, _BASE_STEPS + _STEPS_PER_LEVEL * level)


def estimate_bytes(task: IncidentTask) -> int:
    project = task.incident.project
    aliased = sum(document.aliased for document in project.documents.values())
    return _BYTES_PER_CHARACTER * (sum(map(len, project.texts.values())) + aliased + len(task.description))
