"""What GitHub and actionlint check of a workflow beyond its schema."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from truegym.core.tasks.spelling import correct_spelling, is_typo_of
from truegym.envs.config import datafiles
from truegym.envs.config.rules import units, workflow_names
from truegym.envs.config.rules.findings import (
    Finding,
    cycle,
    is_number,
    items,
    mapping,
    mappings,
    names,
    quoted,
    repeats,
)
from truegym.envs.config.rules.schemas import Schema, missing, unknown_key, wrong_choice, wrong_type
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, get, walk

_ACTION = re.compile(r"\.{1,2}(/.*)?|\$/.*|docker://.+|[^/@\s]+/[^@\s]+@\S+")
_CALLED_WORKFLOW = re.compile(r"[.$]/[^@]+|[^/@\s]+/[^/@\s]+/[^@\s]+@\S+")
_IDENTIFIER = re.compile(r"[A-Za-z_][\w-]*")
# A version such as 3.0 is the same version when read as the number 3.
_LOSES_A_ZERO = re.compile(r"\d+\.\d*[1-9]0+")
_AMOUNT = re.compile(r"rate|ratio|threshold|factor|weight|scale|percent|prob|dropout|^lr$")
_MOST_VERSIONS = 500
_FILTERS = (
    "branches",
    "branches-ignore",
    "tags",
    "tags-ignore",
    "paths",
    "paths-ignore",
    "workflows",
    "types",
)


@cache
def schema() -> Schema:
    return Schema(datafiles.load("schemas/workflow.json"))


def check(document: Document) -> Iterator[Finding]:
    if not document.data:
        yield missing((0,), "jobs", from_schema=True)
    for number, value in enumerate(document.data):
        root, at = mapping(value), (number,)
        yield from (found for found in schema().findings(value, at) if not _is_harmless(found, document.data))
        yield from _triggers((*at, "on"), mapping(root.get("on")))
        jobs = mappings(root, "jobs", at)
        waits = {
            str(path[-1]): {name: place for place, name in names(job, "needs", path)} for path, job in jobs
        }
        yield from cycle(waits, "jobs")
        for path, holder in [(at, root), *jobs]:
            yield from _shell((*path, "defaults", "run"), mapping(get(holder, ("defaults", "run"))))
        for path, job in jobs:
            yield from _job(path, job)
            yield from _matrix((*path, "strategy", "matrix"), mapping(get(job, ("strategy", "matrix"))))
    yield from workflow_names.check(document.data)
    if re.search(r"\.\d+0\b", document.text):
        yield from _versions(document)


def _is_harmless(finding: Finding, data: list[Any]) -> bool:
    """What the schema refuses and GitHub runs: a lone filter, an empty value, a strategy with no matrix."""
    if finding.rule == "type" and finding.path[1:2] == ("on",) and finding.path[-1] in _FILTERS:
        return isinstance(get(data, finding.path), str)
    if finding.rule == "missing":
        return finding.subject == "matrix"
    takes_any_text = finding.path[-2:-1] in (("with",), ("env",)) or "matrix" in finding.path[:-2]
    return finding.rule == "type" and takes_any_text and get(data, finding.path) is None


def _versions(document: Document) -> Iterator[Finding]:
    versions = (
        (path, value) for path, value in walk(document.data) if type(value) is float and is_version(path)
    )
    for path, value in islice(versions, _MOST_VERSIONS):
        written = document.spelling(path) or ""
        if _LOSES_A_ZERO.fullmatch(written):
            yield Finding(path, "version", f"this version is read as the number {value}", written)


def is_version(path: Path) -> bool:
    key = next((key for key in reversed(path) if isinstance(key, str)), "").lower()
    return "version" in key or key == "toolchain" or ("matrix" in path and not _AMOUNT.search(key))


def _triggers(path: Path, events: dict[str, Any]) -> Iterator[Finding]:
    for at, entry in mappings(events, "schedule", path):
        if isinstance(cron := entry.get("cron"), str) and (problem := units.cron_problem(cron)):
            yield Finding((*at, "cron"), "cron", problem)
    for event, settings in events.items():
        # The schema lists these beside a $ref, where a validator does not look.
        known = schema().shape(("on", event, "types", 0)).choices
        for at, name in names(mapping(settings), "types", (*path, event)):
            if known and name not in known:
                yield wrong_choice(at, name, known)
    if "workflow_run" in events and "workflows" not in mapping(events["workflow_run"]):
        yield missing((*path, "workflow_run"), "workflows")
    dispatch = mapping(events.get("workflow_dispatch"))
    for at, entry in mappings(dispatch, "inputs", (*path, "workflow_dispatch")):
        options, default = [str(option) for option in items(entry.get("options"))], entry.get("default")
        if entry.get("type") == "choice" and "options" not in entry:
            yield missing(at, "options")
        if entry.get("type") == "boolean" and str(default).lower() not in ("none", "", "true", "false"):
            yield wrong_type((*at, "default"), default, ["boolean"])
        if options and default not in (None, "") and str(default) not in options:
            message = f"{quoted(default)} is not among the options"
            yield Finding((*at, "default"), "choice", message, str(default), options, ((*at, "options"),))


def _job(path: Path, job: dict[str, Any]) -> Iterator[Finding]:
    if isinstance(called := job.get("uses"), str) and not _CALLED_WORKFLOW.fullmatch(called):
        yield Finding((*path, "uses"), "form", f"{quoted(called)} is not OWNER/REPOSITORY/PATH@REF or ./PATH")
    if "uses" not in job and "steps" not in job:
        yield missing(path, "steps")
    matrix = mapping(get(job, ("strategy", "matrix")))
    for place, label in names(job, "runs-on", path) + names(matrix, "os", (*path, "strategy", "matrix")):
        # Any label may be a runner of the owner's.
        runners = datafiles.load("workflow_names.yaml")["runners"]
        if label.lower() not in runners and any(is_typo_of(label, runner) for runner in runners):
            yield Finding(place, "choice", f"no runner has the label {quoted(label)}", label, runners)
    yield from repeats(((name.lower(), place) for place, name in names(job, "needs", path)), "job")
    if is_number(most := get(job, ("strategy", "max-parallel"))) and most < 1:
        yield Finding((*path, "strategy", "max-parallel"), "minimum", f"{most} is too small")
    steps = mappings(job, "steps", path)
    yield from repeats(((step.get("id"), (*at, "id")) for at, step in steps), "step id")
    for at, holder in [(path, job), *steps]:
        yield from _condition((*at, "if"), holder.get("if"))
        if is_number(minutes := holder.get("timeout-minutes", 1)) and minutes <= 0:
            yield Finding((*at, "timeout-minutes"), "minimum", f"{minutes} is too small")
    for at, step in steps:
        yield from _step(at, step)
    for at, service in mappings(job, "services", path):
        for place, written in names(service, "ports", at):
            port = units.port_mapping(written)
            if "$" not in written and (port is None or max([*port.host[-1:], port.target[-1]]) > 65535):
                yield Finding(place, "port", f"{quoted(written)} is not HOST:CONTAINER with valid ports")


def _condition(path: Path, condition: Any) -> Iterator[Finding]:
    if isinstance(condition, str) and "${{" in condition and "}}" in condition:
        whole = condition.strip()
        if not (whole.startswith("${{") and whole.endswith("}}") and whole.count("${{") == 1):
            yield Finding(path, "condition", "text outside ${{ }} makes this condition always true")


def _shell(path: Path, holder: dict[str, Any]) -> Iterator[Finding]:
    shell, known = holder.get("shell"), datafiles.load("workflow_names.yaml")["shells"]
    if isinstance(shell, str) and shell.lower() not in known and "{" not in shell:
        yield wrong_choice((*path, "shell"), shell, known)


def _step(path: Path, step: dict[str, Any]) -> Iterator[Finding]:
    known = datafiles.load("workflow_names.yaml")
    if isinstance(name := step.get("id"), str) and "${{" not in name and not _IDENTIFIER.fullmatch(name):
        yield Finding(
            (*path, "id"), "form", f"{quoted(name)} is not a valid id: letters, digits, '-' and '_'"
        )
    yield from _shell(path, step)
    uses = step.get("uses")
    if "with" in step and "run" in step and uses is None:
        yield Finding((*path, "with"), "conflict", "a step that has run takes no inputs", extra=True)
    if not isinstance(uses, str):
        return
    if not _ACTION.fullmatch(uses) and "${{" not in uses:
        yield Finding((*path, "uses"), "action", f"{quoted(uses)} is not OWNER/REPOSITORY@REF")
    action, given = uses.partition("@")[0], mapping(step.get("with"))
    inputs = known["inputs"].get(action, ())
    for key in given:
        if inputs and key.lower() not in inputs and correct_spelling(key, inputs, max_typos=1):
            yield unknown_key((*path, "with", key), set(inputs) - given.keys())
    for key in known["required_inputs"].get(action, ()):
        if key not in map(str.lower, given):
            yield missing((*path, "with"), key)


def _matrix(path: Path, matrix: dict[str, Any]) -> Iterator[Finding]:
    included = [entry for _, entry in mappings(matrix, "include", path)]
    if isinstance(matrix.get("include"), str):
        return
    for at, entry in mappings(matrix, "exclude", path):
        for key, value in entry.items():
            axis = matrix.get(key, [])
            if not isinstance(axis, list) or isinstance(value, dict | list) or "${{" in str([axis, value]):
                continue
            values = [str(item) for item in axis + [more[key] for more in included if key in more]]
            if not values:
                axes = matrix.keys() - {"include", "exclude"} - entry.keys()
                yield Finding((*at, key), "unknown-key", f"the matrix has no {quoted(key)}", key, axes)
            elif str(value) not in values:
                message = f"the matrix has no {key} {quoted(value)} to exclude"
                yield Finding((*at, key), "choice", message, str(value), values)
