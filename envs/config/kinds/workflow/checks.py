"""Check a workflow against its schema, and as GitHub and actionlint do beyond the schema."""

import re
from collections.abc import Iterator
from typing import Any

from truegym.core.tasks.spelling import correct_spelling, is_typo_of
from truegym.envs.config.kinds import findings, report
from truegym.envs.config.kinds.findings import TOO_SMALL, WRONG_CHOICE, Category, Finding, quote
from truegym.envs.config.kinds.schema import load_published
from truegym.envs.config.kinds.workflow import names, values
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, as_dict, as_list, find_dicts, find_names, get, is_number

_ACTION = re.compile(r"\.{1,2}(/.*)?|\$/.*|docker://.+|[^/@\s]+/[^@\s]+@\S+")
_CALLED_WORKFLOW = re.compile(r"[.$]/[^@]+|[^/@\s]+/[^/@\s]+/[^@\s]+@\S+")
_IDENTIFIER = re.compile(r"[A-Za-z_][\w-]*")
_FILTERS = re.compile(r"(branches|tags|paths)(-ignore)?|workflows|types")
_BAD_ACTION = Category("action")


def check_file(document: Document) -> Iterator[Finding]:
    schema = load_published("workflow")
    if not document.data:
        yield report.missing_key((0,), "jobs", from_schema=True)
    for number, value in enumerate(document.data):
        root, at = as_dict(value), (number,)
        yield from (f for f in schema.check(value, at) if not _is_harmless(f, document.data))
        yield from _check_triggers((*at, "on"), as_dict(root.get("on")))
        jobs = find_dicts(root, "jobs", at)
        yield from report.cycle(jobs, "needs", "jobs")
        for path, holder in [(at, root), *jobs]:
            defaults = as_dict(get(holder, ("defaults", "run")))
            yield from values.check_key((*path, "defaults", "run"), defaults, "shell")
        for path, job in jobs:
            yield from _check_job(path, job)
            yield from _check_matrix((*path, "strategy", "matrix"), as_dict(get(job, ("strategy", "matrix"))))
    yield from names.check_names(document.data)
    if re.search(r"\.\d+0\b", document.text):
        yield from values.check_versions(document)


def _is_harmless(finding: Finding, data: list[Any]) -> bool:
    """The schema rejects these, but GitHub runs them: no matrix, a lone filter, an empty value."""
    path = finding.path
    if finding.category is not findings.WRONG_TYPE:
        return finding.category is findings.MISSING_KEY and finding.subject == "matrix"
    if path[1:2] == ("on",) and _FILTERS.fullmatch(str(path[-1])):
        return isinstance(get(data, path), str)
    takes_any_text = path[-2:-1] in (("with",), ("env",)) or "matrix" in path[:-2]
    return takes_any_text and get(data, path) is None


def _check_triggers(path: Path, events: dict[str, Any]) -> Iterator[Finding]:
    for at, entry in find_dicts(events, "schedule", path):
        yield from values.check_key(at, entry, "cron")
    for event, settings in events.items():
        # The schema lists these beside a $ref, where a validator does not look.
        known = load_published("workflow").find_shape(("on", event, "types", 0)).choices
        for at, name in find_names(as_dict(settings), "types", (*path, event)):
            if known and name not in known:
                yield report.wrong_choice(at, name, known)
    if "workflow_run" in events and "workflows" not in as_dict(events["workflow_run"]):
        yield report.missing_key((*path, "workflow_run"), "workflows")
    dispatch = as_dict(events.get("workflow_dispatch"))
    for at, entry in find_dicts(dispatch, "inputs", (*path, "workflow_dispatch")):
        options, default = [str(option) for option in as_list(entry.get("options"))], entry.get("default")
        if entry.get("type") == "choice" and "options" not in entry:
            yield report.missing_key(at, "options")
        if entry.get("type") == "boolean" and str(default).lower() not in ("none", "", "true", "false"):
            yield report.wrong_type((*at, "default"), default, ["boolean"])
        if options and default not in (None, "") and str(default) not in options:
            message = f"{quote(default)} is not among the options"
            yield Finding((*at, "default"), WRONG_CHOICE, message, str(default), options, ((*at, "options"),))


def _check_job(path: Path, job: dict[str, Any]) -> Iterator[Finding]:
    if isinstance(called := job.get("uses"), str) and not _CALLED_WORKFLOW.fullmatch(called):
        yield report.malformed((*path, "uses"), f"{quote(called)} is not OWNER/REPOSITORY/PATH@REF or ./PATH")
    if "uses" not in job and "steps" not in job:
        yield report.missing_key(path, "steps")
    matrix = as_dict(get(job, ("strategy", "matrix")))
    systems = find_names(matrix, "os", (*path, "strategy", "matrix"))
    for place, label in find_names(job, "runs-on", path) + systems:
        # A self-hosted runner may have any label, so only a typo of a known one is an error.
        runners = names.load_built_ins()["runners"]
        if label.lower() not in runners and any(is_typo_of(label, runner) for runner in runners):
            yield Finding(place, WRONG_CHOICE, f"no runner has the label {quote(label)}", label, runners)
    yield from report.repeats(((name.lower(), at) for at, name in find_names(job, "needs", path)), "job")
    if is_number(limit := get(job, ("strategy", "max-parallel"))) and limit < 1:
        yield Finding((*path, "strategy", "max-parallel"), TOO_SMALL, f"{limit} is too small")
    steps = find_dicts(job, "steps", path)
    yield from report.repeated_values(steps, "id", "step id")
    for at, holder in [(path, job), *steps]:
        yield from values.check_key(at, holder, "if")
        if is_number(minutes := holder.get("timeout-minutes", 1)) and minutes <= 0:
            yield Finding((*at, "timeout-minutes"), TOO_SMALL, f"{minutes} is too small")
    for at, step in steps:
        yield from _check_step(at, step)
    for at, service in find_dicts(job, "services", path):
        for place, written in find_names(service, "ports", at):
            yield from values.VALUE_TYPES["ports.*"].check(place, written)


def _check_step(path: Path, step: dict[str, Any]) -> Iterator[Finding]:
    known = names.load_built_ins()
    if isinstance(name := step.get("id"), str) and "${{" not in name and not _IDENTIFIER.fullmatch(name):
        message = f"{quote(name)} is not a valid id: letters, digits, '-' and '_'"
        yield report.malformed((*path, "id"), message)
    yield from values.check_key(path, step, "shell")
    uses = step.get("uses")
    if "with" in step and "run" in step and uses is None:
        yield report.conflict((*path, "with"), "a step that has run takes no inputs", extra=True)
    if not isinstance(uses, str):
        return
    if not _ACTION.fullmatch(uses) and "${{" not in uses:
        yield Finding((*path, "uses"), _BAD_ACTION, f"{quote(uses)} is not OWNER/REPOSITORY@REF")
    action, given = uses.partition("@")[0], as_dict(step.get("with"))
    inputs = known["inputs"].get(action, ())
    for key in given:
        if inputs and key.lower() not in inputs and correct_spelling(key, inputs, max_typos=1):
            yield report.unknown_key((*path, "with", key), set(inputs) - given.keys())
    for key in known["required_inputs"].get(action, ()):
        if key not in map(str.lower, given):
            yield report.missing_key((*path, "with"), key)


def _check_matrix(path: Path, matrix: dict[str, Any]) -> Iterator[Finding]:
    included = [entry for _, entry in find_dicts(matrix, "include", path)]
    if isinstance(matrix.get("include"), str):
        return
    for at, entry in find_dicts(matrix, "exclude", path):
        for key, value in entry.items():
            axis = matrix.get(key, [])
            if not isinstance(axis, list) or isinstance(value, dict | list) or "${{" in str([axis, value]):
                continue
            options = [str(item) for item in axis + [more[key] for more in included if key in more]]
            if not options:
                axes = matrix.keys() - {"include", "exclude"} - entry.keys()
                yield Finding((*at, key), findings.UNKNOWN_KEY, f"the matrix has no {quote(key)}", key, axes)
            elif str(value) not in options:
                message = f"the matrix has no {key} {quote(value)} to exclude"
                yield Finding((*at, key), WRONG_CHOICE, message, str(value), options)
