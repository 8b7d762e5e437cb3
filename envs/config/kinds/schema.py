"""Turn a JSON schema's errors into findings, and look up what the schema allows at a path."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

import jsonschema_rs

from truegym.envs.config import datafiles
from truegym.envs.config.kinds import findings, fixes, report
from truegym.envs.config.kinds.findings import MALFORMED, MISSING_KEY, WRONG_TYPE, Category, Finding, quote
from truegym.envs.config.yaml_text.paths import Path, as_dict

# Other keywords get a category with their own name, and no fix.
_CATEGORIES = {"minimum": findings.TOO_SMALL, "maximum": findings.TOO_LARGE}
_MESSAGES = {
    "minimum": "{} is too small",
    "maximum": "{} is too large",
    "maxLength": "{} is too long",
    "maxItems": "has too many items",
    **dict.fromkeys(("minItems", "minProperties", "minLength"), "must not be empty"),
}


@dataclass(frozen=True, eq=False, slots=True)
class Shape:
    """What a schema allows at one place, combined over all of its alternatives."""

    parts: tuple[dict[str, Any], ...] = ()
    keys: frozenset[str] = frozenset()
    types: frozenset[str] = frozenset()
    choices: frozenset[str] = frozenset()


class Schema:
    def __init__(self, schema: dict[str, Any], patterns: Mapping[str, str] | None = None) -> None:
        """`patterns` describes the schema's regular expressions in words, for error messages."""
        self._schema = schema
        self._patterns = patterns or {}
        self._validator = jsonschema_rs.validator_for(schema, validate_formats=False)
        self._root = self._make_shape([schema])
        self._child = lru_cache(maxsize=4096)(self._find_child)

    def check(self, value: Any, at: Path) -> list[Finding]:
        if self._validator.is_valid(value):
            return []
        return list(self._explain(self._validator.iter_errors(value), at))

    def find_shape(self, path: Path) -> Shape:
        shape = self._root
        for key in path:
            shape = self._child(shape, 0 if isinstance(key, int) else key[:100])
        return shape

    def _find_child(self, parent: Shape, key: str | int) -> Shape:
        found = []
        for part in parent.parts:
            if isinstance(key, int):
                found.append(part.get("items"))
            elif key in part.get("properties", ()):
                found.append(part["properties"][key])
            else:
                patterns = part.get("patternProperties", {})
                matching = [child for pattern, child in patterns.items() if re.search(pattern, key)]
                found += matching or [part.get("additionalProperties")]
        return self._make_shape(found)

    def _make_shape(self, schemas: list[Any]) -> Shape:
        parts = tuple(part for schema in schemas for part in self._list_alternatives(schema))
        types = [part.get("type", []) for part in parts]
        choices = [choice for part in parts for choice in part.get("enum", ())]
        return Shape(
            parts,
            frozenset(key for part in parts for key in part.get("properties", ())),
            frozenset(name for named in types for name in ([named] if isinstance(named, str) else named)),
            frozenset(word for word in choices if word and isinstance(word, str)),
        )

    def _list_alternatives(self, schema: Any) -> Iterator[dict[str, Any]]:
        if not isinstance(schema, dict):
            return
        yield schema
        if "$ref" in schema:
            target = self._schema
            for key in schema["$ref"].split("/")[1:]:
                target = target[key]
            yield from self._list_alternatives(target)
        for keyword in ("allOf", "anyOf", "oneOf"):
            for branch in schema.get(keyword, ()):
                yield from self._list_alternatives(branch)

    def _explain(self, errors: Iterable[Any], at: Path) -> Iterator[Finding]:
        for error in errors:
            inner = self._to_path(error.instance_path)
            path, shape, details = (*at, *inner), self.find_shape(inner), error.kind.as_dict()
            if "context" not in details:
                yield from self._explain_keyword(error, details, path, shape)
            elif all(details["context"]):
                branches = [list(self._explain(branch, at)) for branch in details["context"]]
                yield from _choose_alternative(branches, path, error.instance, shape)
            else:  # The value matches more than one alternative of a `oneOf`.
                keys = [key for key in as_dict(error.instance) if key in fixes.STEP_ACTIONS]
                yield report.exclusive_keys(path, keys, from_schema=True)

    def _to_path(self, keys: list[str | int]) -> Path:
        """The validator reports a key such as "8080" as a number. The schema tells it from an index."""
        path: Path = ()
        for key in keys:
            is_key = isinstance(key, int) and "array" not in self.find_shape(path).types
            path += (str(key) if is_key else key,)
        return path

    def _explain_keyword(self, error: Any, details: Any, path: Path, shape: Shape) -> Iterator[Finding]:
        keyword, value = error.kind.name, error.instance
        if keyword in ("additionalProperties", "unevaluatedProperties"):
            # When one part of an allOf fails, all its keys count as unevaluated.
            known = shape.keys if keyword == "unevaluatedProperties" else ()
            for key in details["unexpected"]:
                if key not in known and not (known and key.startswith("x-")):
                    yield report.unknown_key((*path, key), shape.keys - value.keys())
        elif keyword == "required":
            yield report.missing_key(path, details["property"], from_schema=True)
        elif keyword == "type":
            yield report.wrong_type(path, value, details["types"])
        elif keyword in ("enum", "const"):
            yield report.wrong_choice(path, value, shape.choices)
        elif keyword == "pattern":
            wanted = self._patterns.get(details["pattern"], "in a form that is accepted here")
            yield Finding(path, MALFORMED, f"{quote(value)} is not {wanted}", from_schema=True)
        elif keyword == "propertyNames":
            key, pattern = details["error"].instance, details["error"].kind.as_dict().get("pattern")
            message = f"{quote(key)} is not {self._patterns.get(pattern, 'accepted here')}"
            yield Finding((*path, key), findings.MALFORMED_KEY, message, key, from_schema=True)
        elif keyword == "uniqueItems":
            at = next((at for at, item in enumerate(value[:1000]) if item in value[:at]), 0)
            yield Finding((*path, at), findings.LISTED_TWICE, "is listed twice", extra=True, from_schema=True)
        elif keyword == "not" and (keys := details["schema"].get("required")):
            yield report.exclusive_keys(path, keys, from_schema=True)
        else:
            message = _MESSAGES.get(keyword, "{} is not allowed here").format(quote(value))
            yield Finding(path, _CATEGORIES.get(keyword) or Category(keyword), message, from_schema=True)


@cache
def load_published(kind: str) -> Schema:
    """The schema.json of a kind that has one schema for all of its files."""
    return Schema(datafiles.load(f"kinds/{kind}/schema.json"))


def _choose_alternative(branches: list[list[Finding]], path: Path, value: Any, shape: Shape) -> list[Finding]:
    """Of the errors under each alternative, return those of the one that the author evidently meant."""
    fitting = [b for b in branches if not any(f.category is WRONG_TYPE and f.path == path for f in b)]
    if not fitting:
        return [report.wrong_type(path, value, shape.types)]
    others = shape.types & {"number", "boolean"}
    if others and all(f.category is MALFORMED and f.path == path for found in fitting for f in found):
        # The only string allowed here is an expression, and this was not meant to be one.
        return [report.wrong_type(path, value, others)]
    if len(fitting) > 2 and all(len(found) == 1 and found[0].category is MISSING_KEY for found in fitting):
        keys = [found[0].subject for found in fitting]
        finding = report.missing_key(path, *keys, from_schema=True)
        return [replace(finding, message=f"needs {keys[0]} or {keys[1]}")]
    # An unknown or missing key at this level counts against an alternative, and a deeper error does not.
    of_keys = (findings.UNKNOWN_KEY, MISSING_KEY)
    return min(fitting, key=lambda b: sum(len(f.path) <= len(path) + 1 and f.category in of_keys for f in b))
