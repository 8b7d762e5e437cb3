"""Read a user's project of several files, with what it must do, and make an incident of it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from truegym.core.errors import BadInput, Refusal
from truegym.core.tasks.files import TaskObject, TaskOrigin
from truegym.core.tasks.ids import make_rng
from truegym.core.validation import validate
from truegym.envs.config.incidents.editing import MAX_FILES, is_file_name, is_too_large
from truegym.envs.config.incidents.folders import read_folder, select_files
from truegym.envs.config.incidents.incident import FIRST_LEVEL, Domain, Incident, Rejected
from truegym.envs.config.incidents.judging import examine
from truegym.envs.config.incidents.project import Project, is_yaml
from truegym.envs.config.incidents.registry import DOMAINS
from truegym.envs.config.incidents.task import IncidentTask, make_task
from truegym.envs.config.kinds.registry import detect_kind
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import MAX_BYTES, LimitExceeded
from truegym.envs.config.yaml_text.paths import walk

_MAX_FAULTS = 20
_MAX_REQUIREMENTS = 200
_MAX_TRIED_MUTATIONS = 500


class OwnIncident(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    files: dict[str, str] = Field(min_length=1, max_length=MAX_FILES)
    requirements: list[dict[str, Any]] = Field(min_length=1, max_length=_MAX_REQUIREMENTS)
    kind: Literal[tuple(DOMAINS)] | None = None  # type: ignore[valid-type]
    description: str = ""
    locked: list[str] = Field(default_factory=list)
    # The new text of each file that a repair changes, or null for one that it deletes.
    solution: dict[str, str | None] | None = None
    # How many causes to put into a project that meets its requirements.
    faults: int = Field(default=0, ge=0, le=_MAX_FAULTS)


def check_task(task: TaskObject, origin: TaskOrigin) -> TaskObject:
    """In a file of tasks, `files` may name a folder beside it."""
    if isinstance(folder := task.get("files"), str):
        task = task | {"files": _read_files(task, origin.file.parent / folder, origin.encoding)}
    build_task(task)
    return task


def _read_files(task: TaskObject, folder: Path, encoding: str | None) -> dict[str, str]:
    texts = read_folder(folder, encoding)
    given = validate(OwnIncident, task | {"files": {"": ""}}, "task")
    domain, wanted = DOMAINS[given.kind or _detect_domain(texts)], [*given.locked, *(given.solution or ())]
    try:
        return select_files(folder, encoding, texts, domain, given.requirements, wanted)
    except LimitExceeded as limit:
        raise BadInput(f"task: files: {limit}") from None


def build_task(task: TaskObject, seed: int = 0) -> IncidentTask:
    given = validate(OwnIncident, task, "task")
    domain = DOMAINS[given.kind or _detect_domain(given.files)]
    try:
        project = _read_project(domain, given)
        incident = replace(domain.build_own(project, given.requirements), repair=given.solution)
        if given.faults:
            incident = _inject_faults(domain, incident, given, make_rng("config/own", seed))
        elif given.solution is not None:
            _require_passing(incident, project.apply(given.solution), "with its solution, the project")
    except (Rejected, LimitExceeded) as problem:
        raise BadInput(f"task: files: {problem}") from None
    briefing = f"{given.description}\n\n{incident.briefing}".strip()
    return make_task(domain.name, replace(incident, briefing=briefing, locked=given.locked), FIRST_LEVEL)


def _detect_domain(texts: dict[str, str]) -> str:
    kinds = (detect_kind(text[:MAX_BYTES]) for name, text in texts.items() if is_yaml(name))
    names = {kind.name for kind in kinds if kind} & DOMAINS.keys()
    if len(names) != 1:
        raise BadInput(
            f"task: the files don't show which kind of project they are; give `kind` ({', '.join(DOMAINS)})"
        )
    return names.pop()


def _read_project(domain: Domain, given: OwnIncident) -> Project:
    for name in (*given.files, *(given.solution or ())):
        if not is_file_name(name):
            raise BadInput(f"task: {name!r:.80} is not a relative path of letters, digits and . _ - + @")
    for name in given.locked:
        if name not in given.files or name in (given.solution or ()):
            raise BadInput(f"task: locked: {name!r:.80} must be among the files, and not in the solution")
    if given.faults and given.solution is not None:
        raise BadInput("task: with `faults` the files are the solution, so leave out `solution`")
    project = Project.read(
        domain.dialect, {name: text.lstrip("\ufeff") for name, text in given.files.items()}
    )
    if is_too_large(project):
        raise BadInput("task: files: together they are larger than 1 MB")
    for error in project.find_syntax_errors():
        raise BadInput(f"task: files: {error}")
    return project


def _require_passing(incident: Incident[Any], project: Project, subject: str) -> None:
    outcome = examine(incident, project)
    if not outcome.passes:
        why = outcome.rejection or next(iter(outcome.failures.values()))
        raise BadInput(f"task: {subject} must meet every requirement, and it does not: {why}")


def _inject_faults(domain: Domain, working: Incident[Any], given: OwnIncident, rng: Random) -> Incident[Any]:
    """Keep each small change that breaks one more requirement, if going back to the files as given passes."""
    original = working.project
    _require_passing(working, original, "for `faults` to be put in, the project")
    incident, failing, count = working, set[int](), 0
    for _ in range(_MAX_TRIED_MUTATIONS):
        with suppress(Refusal, Rejected, BadInput):
            mutated = _mutate(incident.project, given.locked, rng)
            if mutated.find_syntax_errors():
                continue
            broken = domain.build_own(mutated, given.requirements)
            failures = set(examine(broken, mutated).failures)
            if failures > failing and examine(broken, original).passes:
                incident, failing, count = broken, failures, count + 1
        if count == given.faults:
            texts = incident.project.texts
            return replace(
                incident, repair={n: text for n, text in original.texts.items() if text != texts[n]}
            )
    raise BadInput(
        f"task: only {count} of the {given.faults} faults could be put in; each must break a requirement"
    )


def _mutate(project: Project, locked: list[str], rng: Random) -> Project:
    """Delete an entry or a line, or give it the value of another of its type."""
    names = [name for name, text in project.texts.items() if name not in locked and text.strip()]
    if not names:
        return project
    name = rng.choices(names, [len(project.texts[one]) for one in names])[0]
    if name not in project.documents:
        lines = project.texts[name].splitlines(keepends=True)
        del lines[rng.randrange(len(lines))]
        return project.apply({name: "".join(lines)})
    document = project.open(name)
    if not (entries := [(path, value) for path, value in walk(document.data) if len(path) > 2]):
        return project
    path, value = rng.choice(entries)
    others = [other for _, other in entries if type(other) is type(value) and other != value]
    if isinstance(value, dict | list) or not others or rng.random() < 0.5:
        return project.with_document(name, editing.delete(document, path))
    return project.with_document(name, editing.set_value(document, path, rng.choice(others)))
