"""The world of an incident, and pure functions that advance, judge and observe it."""

from dataclasses import dataclass, replace
from typing import Any

from truegym.core.errors import Refusal
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.core.text import clip
from truegym.envs.config.incidents.editing import change_project, find_file
from truegym.envs.config.incidents.judging import Outcome, examine, measure_progress
from truegym.envs.config.incidents.project import Project
from truegym.envs.config.incidents.task import IncidentTask
from truegym.envs.config.models import ConfigAction

# The system prompt in `models.py` states what these two cost.
_SLIP_PENALTY = 0.10
_KEPT_PER_CHECK = 0.8
_MAX_SYMPTOM_LENGTH = 300
_MAX_CHEAP_LENGTH = 6 * 1024


@dataclass(frozen=True, slots=True)
class IncidentWorld:
    task: IncidentTask
    project: Project
    # What the last check found, and the project that it looked at.
    checked: Outcome
    checked_project: Project
    checks: int = 0
    slips: int = 0
    penalties: tuple[str, ...] = ()
    shown_file: str = ""
    # Nothing is judged until the episode ends, so the score can't guide a search.
    final: Outcome | None = None


def start(task: IncidentTask) -> Start[IncidentWorld]:
    project = task.incident.project
    return Start(IncidentWorld(task, project, task.start, project), task.max_steps)


def advance(world: IncidentWorld, action: ConfigAction) -> IncidentWorld:
    if action.operation == "show":
        return replace(world, penalties=(), shown_file=find_file(world.project.texts, action))
    world = replace(world, shown_file="")
    if action.operation == "submit":
        return replace(world, penalties=(), final=_examine_or_refuse(world))
    if action.operation == "check":
        if world.checks == world.task.max_checks:
            raise Refusal("no check is left; submit when you are done")
        checked = _examine_or_refuse(world)
        return replace(
            world,
            penalties=("check",),
            checked=checked,
            checked_project=world.project,
            checks=world.checks + 1,
        )
    project = change_project(world.project, world.task.incident.locked, action)
    return replace(world, project=project, penalties=("no_effect",) * (project.texts == world.project.texts))


def _examine_or_refuse(world: IncidentWorld) -> Outcome:
    """A project that can't be deployed, or that the model can't follow, is handed back instead of failed."""
    outcome = examine(world.task.incident, world.project)
    if outcome.rejection is not None:
        raise Refusal(f"the project can't be deployed as it is: {outcome.rejection}")
    return outcome


def refuse(world: IncidentWorld) -> IncidentWorld:
    return replace(world, penalties=("invalid_action",), shown_file="", slips=world.slips + 1)


def conclude(world: IncidentWorld) -> IncidentWorld:
    return world if world.final else replace(world, final=examine(world.task.incident, world.project))


def judge(world: IncidentWorld) -> Verdict:
    task = world.task
    if task.start.passes:
        return Verdict(finished=True)
    if world.final is None:
        return Verdict()
    quality = max(0.0, 1 - _SLIP_PENALTY * world.slips) * _KEPT_PER_CHECK**world.checks
    progress = measure_progress(task.incident, task.start, world.final)
    return Verdict(world.final.passes, progress * quality, quality, finished=True)


def is_cheap(world: IncidentWorld, action: ConfigAction) -> bool:
    if action.operation in ("check", "submit") or isinstance(action.value, dict | list):
        return False
    text = world.project.texts.get(action.file.removeprefix("./"), "")
    text += action.value if isinstance(action.value, str) else ""
    # Aliases can expand to any size.
    return len(text) + len(action.path) <= _MAX_CHEAP_LENGTH and not ("*" in text and "&" in text)


def observe(world: IncidentWorld) -> dict[str, Any]:
    task, errors = world.task, world.project.find_syntax_errors()
    return {
        "task_description": task.description,
        "kind": task.kind,
        "files": dict(world.project.texts),
        "locked_files": list(task.incident.locked),
        "shown_file": world.shown_file,
        "syntax_valid": not errors,
        "validation_errors": errors[:20],
        "symptoms": _list_symptoms(world),
        "symptoms_are_current": bool(world.final) or world.checked_project.texts == world.project.texts,
        "checks_left": task.max_checks - world.checks,
        "penalties": list(world.penalties),
    }


def _list_symptoms(world: IncidentWorld) -> list[str]:
    """Once the episode is over, they include what an operator would not have noticed."""
    outcome, requirements = world.final or world.checked, world.task.incident.requirements
    if outcome.rejection is not None:
        return [clip(outcome.rejection, _MAX_SYMPTOM_LENGTH)]
    return [
        f"({index + 1}) {clip(symptom, _MAX_SYMPTOM_LENGTH)}"
        for index, symptom in outcome.failures.items()
        if world.final or not requirements[index].is_silent
    ]
