"""The schema of each built-in kind, tightened by what the API server enforces beyond it."""

import copy
from functools import cache
from typing import Any

from truegym.envs.config import datafiles
from truegym.envs.config.rules import units
from truegym.envs.config.rules.findings import mapping
from truegym.envs.config.rules.schemas import Schema

# Groups that Kubernetes once served: they can't be a custom resource's.
_FORMER_GROUPS = {"extensions"}


def _as_schema(constraint: Any, forms: dict[str, Any]) -> Any:
    if isinstance(constraint, list):
        # An empty word and null both ask for the default.
        return {"enum": [*constraint, "", None]}
    if isinstance(constraint, str):
        return {"pattern": forms[constraint]["pattern"]}
    nested = ("items", "additionalProperties", "propertyNames")
    schema = {key: _as_schema(part, forms) if key in nested else part for key, part in constraint.items()}
    if "allOf" in schema:
        schema["allOf"] = [_as_schema(part, forms) for part in schema["allOf"]]
    return schema


@cache
def _definitions() -> dict[str, Any]:
    published = datafiles.load("schemas/kubernetes.json")["$defs"]
    constraints = datafiles.load("kubernetes_constraints.yaml")
    definitions = dict(published)
    for name, definition in published.items():
        short = name.rpartition(".")[2]
        if short in ("Quantity", "IntOrString"):
            number = "number" if short == "Quantity" else "integer"
            definitions[name] = {"type": ["string", number, "null"]}
            if short == "Quantity":
                definitions[name]["pattern"] = units.QUANTITY
        elif fields := constraints["definitions"].get(short):
            definitions[name] = copy.deepcopy(definition)
            for field, constraint in fields.items():
                if (schema := definitions[name]["properties"].get(field)) is not None:
                    schema.setdefault("allOf", []).append(_as_schema(constraint, constraints["forms"]))
    return definitions


@cache
def served() -> dict[str, dict[str, str]]:
    """For each kind, the name of its definition under each apiVersion."""
    kinds: dict[str, dict[str, str]] = {}
    for name, definition in _definitions().items():
        if len(versions := definition.get("x-kubernetes-group-version-kind", ())) == 1:
            group, version, kind = (versions[0][key] for key in ("group", "version", "kind"))
            kinds.setdefault(kind, {})[f"{group}/{version}".lstrip("/")] = name
    return kinds


@cache
def _groups() -> frozenset[str]:
    return frozenset(
        {v.rpartition("/")[0] for versions in served().values() for v in versions} | _FORMER_GROUPS
    )


def is_built_in(api_version: str) -> bool:
    """A custom resource's group always has a dot."""
    group = api_version.rpartition("/")[0]
    return group in _groups() or ("." not in group and api_version.partition("/")[0] != "skaffold")


@cache
def _compiled(name: str) -> Schema:
    forms = datafiles.load("kubernetes_constraints.yaml")["forms"].values()
    patterns = {form["pattern"]: form["says"] for form in forms} | {units.QUANTITY: "a valid quantity"}
    return Schema({"$ref": f"#/$defs/{name}", "$defs": _reachable(name)}, patterns)


def _reachable(name: str) -> dict[str, Any]:
    """The validator keeps a copy of all that it is given, so each kind gets only its own definitions."""
    found: dict[str, Any] = {}
    pending: list[Any] = [{"$ref": name}]
    while pending:
        part = pending.pop()
        target = part.get("$ref") if isinstance(part, dict) else None
        if isinstance(target, str) and (key := target.rpartition("/")[2]) not in found:
            found[key] = _definitions()[key]
            pending.append(found[key])
        if isinstance(part, dict | list):
            pending.extend(part.values() if isinstance(part, dict) else part)
    return found


def schema(root: Any) -> Schema | None:
    """None for a custom resource, and for a kind or version that is not served."""
    kind, version = mapping(root).get("kind"), mapping(root).get("apiVersion")
    name = served().get(kind, {}).get(version) if isinstance(kind, str) and isinstance(version, str) else None
    return _compiled(name) if name else None
