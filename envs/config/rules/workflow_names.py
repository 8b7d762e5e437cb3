"""The names that a workflow uses, in `needs` and in expressions, and where each must be declared."""

from collections.abc import Collection, Iterator
from typing import Any

from truegym.envs.config import datafiles
from truegym.envs.config.rules import expressions
from truegym.envs.config.rules.findings import Finding, Reference, dangling, items, mapping, mappings, names
from truegym.envs.config.yaml_text.paths import Path, get

Chain = tuple[str, ...]
# Looking a name up reads its whole job, so only this many expressions are followed.
_MOST_RESOLVED = 1000
_STATUS_FUNCTIONS = frozenset(["success", "failure", "cancelled", "always"])


def check(data: list[Any]) -> Iterator[Finding]:
    found = list(_expressions(data))
    for path, read in found:
        if read.problem:
            yield Finding(path, "expression", read.problem)
        elif path[-1] == "if" and any(chain[0].lower() == "secrets" for chain in read.chains):
            yield Finding(path, "form", "a condition cannot read secrets")
        elif context := _unavailable(path, read):
            yield Finding(path, "form", f"the {context} context is not available here")
        elif path[-1] != "if" and (status := _STATUS_FUNCTIONS.intersection(map(str.lower, read.functions))):
            yield Finding(path, "form", f"{min(status)}() can only be used in a condition")
    yield from dangling(_references(data, found))


def _unavailable(path: Path, read: expressions.Expressions) -> str | None:
    built_in = datafiles.load("workflow_names.yaml")
    setting = f"job {path[3]}" if path[1:2] == ("jobs",) and len(path) > 3 else path[min(1, len(path) - 1)]
    available = built_in["available"].get(setting, built_in["contexts"])
    used = (chain[0].lower() for chain in read.chains)
    return next((name for name in used if name in built_in["contexts"] and name not in available), None)


def references(data: list[Any]) -> Iterator[Reference]:
    return _references(data, list(_expressions(data)))


def _expressions(value: Any, path: Path = ()) -> Iterator[tuple[Path, expressions.Expressions]]:
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(child, str):
            is_condition = key == "if" and (len(path) == 3 or (len(path) == 5 and path[3] == "steps"))
            if (is_condition or "${{" in child) and not (key == "description" and path[1:2] == ("on",)):
                yield (*path, key), expressions.read(child, is_condition)
        elif isinstance(child, dict | list):
            yield from _expressions(child, (*path, key))


def _use(path: Path, noun: str, name: str, known: Collection[str], home: Path | None = None) -> Reference:
    """GitHub ignores the case of all these names."""
    if name not in known and (name == "*" or name.lower() in map(str.lower, known)):
        known = [*known, name]
    return Reference(path, noun, name, known, home)


def _references(data: list[Any], found: list[tuple[Path, expressions.Expressions]]) -> Iterator[Reference]:
    built_in = datafiles.load("workflow_names.yaml")
    for number, root in enumerate(data):
        for path, job in mappings(mapping(root), "jobs", (number,)):
            for place, name in names(job, "needs", path):
                yield _use(place, "job", name, mapping(root["jobs"]))
    for path, read in found[:_MOST_RESOLVED]:
        for function in read.functions:
            yield _use(path, "function", function, built_in["functions"])
        for chain in dict.fromkeys(read.chains[:_MOST_RESOLVED]):
            context = chain[0].lower()
            yield _use(path, "context", chain[0], built_in["contexts"])
            if len(chain) > 1 and context in built_in["properties"]:
                yield _use(path, f"{context} property", chain[1], built_in["properties"][context])
            elif len(chain) > 1 and context in _SCOPES:
                job = mapping(get(data, path[:3])) if path[1:2] == ("jobs",) else {}
                yield from _SCOPES[context](path, chain, mapping(get(data, path[:1])), job)


def _steps(path: Path, chain: Chain, root: dict[str, Any], job: dict[str, Any]) -> Iterator[Reference]:
    steps = items(job.get("steps"))
    if path[3:4] == ("steps",) and len(path) > 4 and isinstance(path[4], int):
        steps = steps[: path[4]]
    steps = steps + [inner for step in steps for inner in items(mapping(step).get("parallel"))]
    ids = [str(step["id"]) for step in map(mapping, steps) if "id" in step]
    if not any("${{" in name for name in ids):
        yield _use(path, "earlier step with the id", chain[1], ids, (*path[:3], "steps"))
    if len(chain) > 2:
        yield _use(path, "step property", chain[2], ("outputs", "outcome", "conclusion"))


def _needs(path: Path, chain: Chain, root: dict[str, Any], job: dict[str, Any]) -> Iterator[Reference]:
    jobs = mapping(root.get("jobs"))
    needed = jobs if chain[0].lower() == "jobs" else [name for _, name in names(job, "needs", ())]
    yield _use(path, "needed job", chain[1], needed, (*path[:3], "needs"))
    if len(chain) > 2:
        yield _use(path, "job property", chain[2], ("outputs", "result"))
    other = mapping(jobs.get(chain[1]))
    if len(chain) > 3 and chain[2] == "outputs" and other and "uses" not in other:
        home = (path[0], "jobs", chain[1], "outputs", chain[3])
        yield _use(path, "job output", chain[3], mapping(other.get("outputs")), home)


def _matrix(path: Path, chain: Chain, root: dict[str, Any], job: dict[str, Any]) -> Iterator[Reference]:
    written = get(job, ("strategy", "matrix"))
    matrix = mapping(written)
    included = matrix.get("include", [])
    if (
        isinstance(written, str)
        or isinstance(included, str)
        or any(isinstance(e, str) for e in items(included))
    ):
        return  # computed when the workflow runs
    keys = [
        key
        for entry in [matrix, *items(included)]
        for key in mapping(entry)
        if key not in ("include", "exclude")
    ]
    yield _use(path, "matrix key", chain[1], dict.fromkeys(keys), (*path[:3], "strategy", "matrix", chain[1]))


def _inputs(path: Path, chain: Chain, root: dict[str, Any], job: dict[str, Any]) -> Iterator[Reference]:
    events = ("workflow_dispatch", "workflow_call")
    declared = [name for event in events for name in mapping(get(root, ("on", event, "inputs")))]
    yield _use(path, "input", chain[1], dict.fromkeys(declared), (path[0], "on"))


_SCOPES = {"steps": _steps, "needs": _needs, "jobs": _needs, "matrix": _matrix, "inputs": _inputs}
