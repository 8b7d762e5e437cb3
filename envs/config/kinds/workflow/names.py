"""Check the names that a workflow uses, in `needs` and in expressions, against their declarations."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from truegym.envs.config import datafiles
from truegym.envs.config.kinds import fixes, report
from truegym.envs.config.kinds.findings import UNKNOWN_NAME, Category, Finding, Reference
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.kinds.workflow import expressions
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_dict, as_list, find_dicts, find_names, get

Chain = tuple[str, ...]
Settings = dict[str, Any]
# Resolving a name reads its whole job, so only this many expressions are resolved.
_MAX_RESOLVED = 1000
_STATUS_FUNCTIONS = frozenset(["success", "failure", "cancelled", "always"])
load_built_ins = partial(datafiles.load, "kinds/workflow/names.yaml")


def _fix_name(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    """If an expression reads a job that exists, that job is probably missing from `needs`."""
    name = finding.subject
    for home in finding.related:
        if home[-1] == "needs" and name in as_dict(get(document.data, home[:-2])):
            needs = get(document.data, home)
            extended = name if needs is ABSENT else [*(as_list(needs) or [needs]), name]
            yield editing.set_value(document, home, extended)
    yield from fixes.respell(kind, document, finding)


_UNKNOWN_NAME = replace(UNKNOWN_NAME, fix=_fix_name)
_EXPRESSION_FIXES = (
    (r"(\$\{\{[^{}]*)\}(?!\})", r"\1}}"),
    (r"(?<![=!<>]) = ", " == "),
    (r'(?<=[=(,] )"([^"\']*)"|(?<=\()"([^"\']*)"', r"'\1\2'"),
)
_BAD_EXPRESSION = Category("expression", fixes.substitute(*_EXPRESSION_FIXES))


def check_names(data: list[Any]) -> Iterator[Finding]:
    found = list(_find_expressions(data))
    for path, parsed in found:
        if parsed.problem:
            yield Finding(path, _BAD_EXPRESSION, parsed.problem)
        elif path[-1] == "if" and any(chain[0].lower() == "secrets" for chain in parsed.chains):
            yield report.malformed(path, "a condition cannot read secrets")
        elif context := _find_unavailable_context(path, parsed):
            yield report.malformed(path, f"the {context} context is not available here")
        elif path[-1] != "if" and (status := _STATUS_FUNCTIONS & set(map(str.lower, parsed.functions))):
            yield report.malformed(path, f"{min(status)}() can only be used in a condition")
    yield from report.unknown_names(_resolve_all(data, found), _UNKNOWN_NAME)


def _find_unavailable_context(path: Path, parsed: expressions.Expressions) -> str | None:
    built_in = load_built_ins()
    setting = f"job {path[3]}" if path[1:2] == ("jobs",) and len(path) > 3 else path[min(1, len(path) - 1)]
    available = built_in["available"].get(setting, built_in["contexts"])
    used = (chain[0].lower() for chain in parsed.chains)
    return next((name for name in used if name in built_in["contexts"] and name not in available), None)


def find_references(data: list[Any]) -> Iterator[Reference]:
    return _resolve_all(data, list(_find_expressions(data)))


def _find_expressions(value: Any, path: Path = ()) -> Iterator[tuple[Path, expressions.Expressions]]:
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(child, str):
            is_condition = key == "if" and (len(path) == 3 or (len(path) == 5 and path[3] == "steps"))
            if (is_condition or "${{" in child) and not (key == "description" and path[1:2] == ("on",)):
                yield (*path, key), expressions.parse(child, is_condition)
        elif isinstance(child, dict | list):
            yield from _find_expressions(child, (*path, key))


def _refer(path: Path, noun: str, name: str, known: Collection[str], home: Path | None = None) -> Reference:
    """GitHub ignores the case of all these names."""
    if name not in known and (name == "*" or name.lower() in map(str.lower, known)):
        known = [*known, name]
    return Reference(path, noun, name, known, home)


def _resolve_all(data: list[Any], found: list[tuple[Path, expressions.Expressions]]) -> Iterator[Reference]:
    built_in = load_built_ins()
    for number, root in enumerate(data):
        for path, job in find_dicts(as_dict(root), "jobs", (number,)):
            for place, name in find_names(job, "needs", path):
                yield _refer(place, "job", name, as_dict(root["jobs"]))
    for path, parsed in found[:_MAX_RESOLVED]:
        for function in parsed.functions:
            yield _refer(path, "function", function, built_in["functions"])
        for chain in dict.fromkeys(parsed.chains[:_MAX_RESOLVED]):
            context = chain[0].lower()
            yield _refer(path, "context", chain[0], built_in["contexts"])
            if len(chain) > 1 and context in built_in["properties"]:
                yield _refer(path, f"{context} property", chain[1], built_in["properties"][context])
            elif len(chain) > 1 and context in _SCOPES:
                job = as_dict(get(data, path[:3])) if path[1:2] == ("jobs",) else {}
                yield from _SCOPES[context](path, chain, as_dict(get(data, path[:1])), job)


def _resolve_steps(path: Path, chain: Chain, root: Settings, job: Settings) -> Iterator[Reference]:
    steps = as_list(job.get("steps"))
    if path[3:4] == ("steps",) and len(path) > 4 and isinstance(path[4], int):
        steps = steps[: path[4]]
    steps = steps + [inner for step in steps for inner in as_list(as_dict(step).get("parallel"))]
    ids = [str(step["id"]) for step in map(as_dict, steps) if "id" in step]
    if not any("${{" in name for name in ids):
        yield _refer(path, "earlier step with the id", chain[1], ids, (*path[:3], "steps"))
    if len(chain) > 2:
        yield _refer(path, "step property", chain[2], ("outputs", "outcome", "conclusion"))


def _resolve_needs(path: Path, chain: Chain, root: Settings, job: Settings) -> Iterator[Reference]:
    jobs = as_dict(root.get("jobs"))
    needed = jobs if chain[0].lower() == "jobs" else [name for _, name in find_names(job, "needs", ())]
    yield _refer(path, "needed job", chain[1], needed, (*path[:3], "needs"))
    if len(chain) > 2:
        yield _refer(path, "job property", chain[2], ("outputs", "result"))
    other = as_dict(jobs.get(chain[1]))
    if len(chain) > 3 and chain[2] == "outputs" and other and "uses" not in other:
        home = (path[0], "jobs", chain[1], "outputs", chain[3])
        yield _refer(path, "job output", chain[3], as_dict(other.get("outputs")), home)


def _resolve_matrix(path: Path, chain: Chain, root: Settings, job: Settings) -> Iterator[Reference]:
    written = get(job, ("strategy", "matrix"))
    matrix = as_dict(written)
    included = matrix.get("include", [])
    if any(isinstance(part, str) for part in (written, included, *as_list(included))):
        return  # The matrix is computed when the workflow runs.
    entries = map(as_dict, [matrix, *as_list(included)])
    keys = [key for entry in entries for key in entry if key not in ("include", "exclude")]
    home = (*path[:3], "strategy", "matrix", chain[1])
    yield _refer(path, "matrix key", chain[1], dict.fromkeys(keys), home)


def _resolve_inputs(path: Path, chain: Chain, root: Settings, job: Settings) -> Iterator[Reference]:
    events = ("workflow_dispatch", "workflow_call")
    declared = [name for event in events for name in as_dict(get(root, ("on", event, "inputs")))]
    yield _refer(path, "input", chain[1], dict.fromkeys(declared), (path[0], "on"))


_SCOPES = {
    "steps": _resolve_steps,
    "needs": _resolve_needs,
    "jobs": _resolve_needs,
    "matrix": _resolve_matrix,
    "inputs": _resolve_inputs,
}
