"""The schema of each built-in Kubernetes kind, tightened with what the API server enforces beyond it."""

import copy
from functools import cache
from typing import Any

from truegym.envs.config import datafiles
from truegym.envs.config.kinds import units
from truegym.envs.config.kinds.schema import Schema
from truegym.envs.config.yaml_text.paths import as_dict

_CONSTRAINTS = "kinds/kubernetes/constraints.yaml"
# Kubernetes once served these groups, so they can't belong to a custom resource.
_FORMER_GROUPS = {"extensions"}


def _as_schema(constraint: Any, forms: dict[str, Any]) -> Any:
    if isinstance(constraint, list):
        # An empty string and null both ask for the default.
        return {"enum": [*constraint, "", None]}
    if isinstance(constraint, str):
        return {"pattern": forms[constraint]["pattern"]}
    nested = ("items", "additionalProperties", "propertyNames")
    schema = {key: _as_schema(part, forms) if key in nested else part for key, part in constraint.items()}
    if "allOf" in schema:
        schema["allOf"] = [_as_schema(part, forms) for part in schema["allOf"]]
    return schema


@cache
def _load_definitions() -> dict[str, Any]:
    published = datafiles.load("kinds/kubernetes/schema.json")["$defs"]
    constraints = datafiles.load(_CONSTRAINTS)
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
def load_versions() -> dict[str, dict[str, str]]:
    """For each kind, the name of its definition under each apiVersion."""
    kinds: dict[str, dict[str, str]] = {}
    for name, definition in _load_definitions().items():
        if len(versions := definition.get("x-kubernetes-group-version-kind", ())) == 1:
            group, version, kind = (versions[0][key] for key in ("group", "version", "kind"))
            kinds.setdefault(kind, {})[f"{group}/{version}".lstrip("/")] = name
    return kinds


@cache
def _load_groups() -> set[str]:
    return {v.rpartition("/")[0] for known in load_versions().values() for v in known} | _FORMER_GROUPS


def is_built_in(api_version: str) -> bool:
    """A custom resource's group always has a dot."""
    group = api_version.rpartition("/")[0]
    return group in _load_groups() or ("." not in group and api_version.partition("/")[0] != "skaffold")


@cache
def _compile(name: str) -> Schema:
    forms = datafiles.load(_CONSTRAINTS)["forms"].values()
    patterns = {form["pattern"]: form["says"] for form in forms} | {units.QUANTITY: "a valid quantity"}
    return Schema({"$ref": f"#/$defs/{name}", "$defs": _find_reachable(name)}, patterns)


def _find_reachable(name: str) -> dict[str, Any]:
    """The validator keeps a copy of all that it is given, so each kind gets only its own definitions."""
    found: dict[str, Any] = {}
    pending: list[Any] = [{"$ref": name}]
    while pending:
        part = pending.pop()
        target = part.get("$ref") if isinstance(part, dict) else None
        if isinstance(target, str) and (key := target.rpartition("/")[2]) not in found:
            found[key] = _load_definitions()[key]
            pending.append(found[key])
        if isinstance(part, dict | list):
            pending.extend(part.values() if isinstance(part, dict) else part)
    return found


def load_schema(root: Any) -> Schema | None:
    """Returns None for a custom resource, and for a kind or version that is not served."""
    kind, version = as_dict(root).get("kind"), as_dict(root).get("apiVersion")
    name = isinstance(kind, str) and isinstance(version, str) and load_versions().get(kind, {}).get(version)
    return _compile(name) if name else None
