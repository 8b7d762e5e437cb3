"""The real JSON schemas: their errors as findings, and what they allow at a place."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import jsonschema_rs

from truegym.envs.config.rules.findings import Finding, quoted
from truegym.envs.config.yaml_text.paths import Path

_TYPE_NAMES = {
    "string": "a string",
    "integer": "an integer",
    "number": "a number",
    "boolean": "a boolean",
    "array": "a list",
    "object": "a mapping",
}


@dataclass(frozen=True, eq=False, slots=True)
class Shape:
    """What a schema allows at one place, over all of its alternatives."""

    parts: tuple[dict[str, Any], ...] = ()
    keys: frozenset[str] = frozenset()
    types: frozenset[str] = frozenset()
    choices: frozenset[str] = frozenset()


class Schema:
    def __init__(self, schema: dict[str, Any], patterns: Mapping[str, str] | None = None) -> None:
        """`patterns` says in words what a pattern asks for."""
        self._schema = schema
        self._patterns = patterns or {}
        self._validator = jsonschema_rs.validator_for(schema, validate_formats=False)
        self._root = self._shape([schema])
        self._child = lru_cache(maxsize=4096)(self._find_child)

    def findings(self, value: Any, at: Path) -> list[Finding]:
        if self._validator.is_valid(value):
            return []
        return list(self._explained(self._validator.iter_errors(value), at))

    def shape(self, path: Path) -> Shape:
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
        return self._shape(found)

    def _shape(self, schemas: list[Any]) -> Shape:
        parts = tuple(part for schema in schemas for part in self._alternatives(schema))
        types = [part.get("type", []) for part in parts]
        return Shape(
            parts,
            frozenset(key for part in parts for key in part.get("properties", ())),
            frozenset(name for named in types for name in ([named] if isinstance(named, str) else named)),
            frozenset(
                word for part in parts for word in part.get("enum", ()) if word and isinstance(word, str)
            ),
        )

    def _alternatives(self, schema: Any) -> Iterator[dict[str, Any]]:
        if not isinstance(schema, dict):
            return
        yield schema
        if "$ref" in schema:
            target = self._schema
            for key in schema["$ref"].split("/")[1:]:
                target = target[key]
            yield from self._alternatives(target)
        for keyword in ("allOf", "anyOf", "oneOf"):
            for branch in schema.get(keyword, ()):
                yield from self._alternatives(branch)

    def _explained(self, errors: Iterable[Any], at: Path) -> Iterator[Finding]:
        for error in errors:
            # The validator reports a key such as "8080" as a number.
            path = (*at, *self._typed(error.instance_path))
            details = error.kind.as_dict()
            if "context" in details:
                yield from self._among_alternatives(error, details["context"], path, at)
            else:
                yield from self._explained_one(error, details, path, self.shape(path[len(at) :]))

    def _typed(self, keys: list[str | int]) -> Path:
        path: Path = ()
        for key in keys:
            path += (str(key) if isinstance(key, int) and "array" not in self.shape(path).types else key,)
        return path

    def _among_alternatives(
        self, error: Any, branches: list[list[Any]], path: Path, at: Path
    ) -> list[Finding]:
        """The errors of the alternative that the author evidently chose."""
        value = error.instance
        if not all(branches):
            keys = [key for key in value if key in ("uses", "run")] if isinstance(value, dict) else []
            message = (
                f"{' and '.join(keys)} cannot be used together"
                if keys
                else "mixes forms that exclude each other"
            )
            return [
                Finding(path, "conflict", message, related=tuple((*path, k) for k in keys), from_schema=True)
            ]
        explained = [list(self._explained(branch, at)) for branch in branches]
        fitting = [
            found for found in explained if not any(f.rule == "type" and f.path == path for f in found)
        ]
        if not fitting:
            return [wrong_type(path, value, self.shape(path[len(at) :]).types)]
        others = self.shape(path[len(at) :]).types & {"number", "boolean"}
        if others and all(f.rule == "form" and f.path == path for found in fitting for f in found):
            # The only string allowed is an expression, which this was not meant to be.
            return [wrong_type(path, value, others)]
        if len(fitting) > 2 and all(len(found) == 1 and found[0].rule == "missing" for found in fitting):
            keys = [found[0].subject for found in fitting]
            message = f"needs {keys[0]} or {keys[1]}"
            return [
                Finding(
                    path,
                    "missing",
                    message,
                    keys[0],
                    related=tuple((*path, k) for k in keys),
                    from_schema=True,
                )
            ]
        # A key that an alternative does not know, or lacks, counts against it more than a deeper error.
        return min(
            fitting, key=lambda found: sum(f.rule in _OF_KEYS and len(f.path) <= len(path) + 1 for f in found)
        )

    def _explained_one(
        self, error: Any, details: dict[str, Any], path: Path, shape: Shape
    ) -> Iterator[Finding]:
        keyword, value = error.kind.name, error.instance
        if keyword in ("additionalProperties", "unevaluatedProperties"):
            # When one part of an allOf fails, all its keys count as unevaluated.
            known = shape.keys if keyword == "unevaluatedProperties" else ()
            for key in details["unexpected"]:
                if key not in known and not (known and key.startswith("x-")):
                    yield unknown_key((*path, key), shape.keys - value.keys())
        elif keyword == "required":
            yield missing(path, details["property"], from_schema=True)
        elif keyword == "type":
            yield wrong_type(path, value, details["types"])
        elif keyword in ("enum", "const"):
            yield wrong_choice(path, value, shape.choices)
        elif keyword == "pattern":
            wanted = self._patterns.get(details["pattern"], "in a form that is accepted here")
            yield Finding(path, "form", f"{quoted(value)} is not {wanted}", from_schema=True)
        elif keyword == "propertyNames":
            inner = details["error"]
            wanted = self._patterns.get(inner.kind.as_dict().get("pattern"), "accepted here")
            message = f"{quoted(inner.instance)} is not {wanted}"
            yield Finding((*path, inner.instance), "key-form", message, inner.instance, from_schema=True)
        elif keyword == "uniqueItems":
            again = next((at for at, item in enumerate(value[:1000]) if item in value[:at]), 0)
            yield Finding((*path, again), "listed-twice", "is listed twice", extra=True, from_schema=True)
        elif keyword == "not" and (keys := details["schema"].get("required")):
            message = f"{' and '.join(keys)} cannot be used together"
            yield Finding(
                path, "conflict", message, related=tuple((*path, k) for k in keys), from_schema=True
            )
        else:
            say = _OTHER_ERRORS.get(keyword, lambda value: f"{quoted(value)} is not allowed here")
            yield Finding(path, keyword, say(value), from_schema=True)


_OF_KEYS = ("unknown-key", "missing")
_OTHER_ERRORS: dict[str, Callable[[Any], str]] = {
    "minimum": lambda value: f"{quoted(value)} is too small",
    "maximum": lambda value: f"{quoted(value)} is too large",
    "maxLength": lambda value: f"{quoted(value)} is too long",
    "maxItems": lambda value: "has too many items",
    **dict.fromkeys(("minItems", "minProperties", "minLength"), lambda value: "must not be empty"),
}


def wrong_type(path: Path, value: Any, types: Iterable[str]) -> Finding:
    allowed = [name for name in _TYPE_NAMES if name in types]
    wanted = " or ".join(_TYPE_NAMES[name] for name in allowed) or "empty"
    if value is None:
        message = f"is empty, and must be {wanted}"
    elif isinstance(value, dict | list):
        message = f"must be {wanted}, not {quoted(value)}"
    else:
        found = {str: "string", bool: "boolean"}.get(type(value), "number")
        message = f"must be {wanted}, not the {found} {quoted(value)}"
    return Finding(path, "type", message, options=allowed, from_schema=True)


def wrong_choice(path: Path, value: Any, choices: Iterable[str]) -> Finding:
    message = f"{quoted(value)} is not one of the accepted values"
    return Finding(path, "choice", message, str(value), frozenset(choices), from_schema=True)


def unknown_key(path: Path, unused: Iterable[str]) -> Finding:
    key = str(path[-1])
    message = f"unknown key {quoted(key)}"
    return Finding(path, "unknown-key", message, key, frozenset(unused), extra=True, from_schema=True)


def missing(path: Path, key: str, *others: str, from_schema: bool = False) -> Finding:
    """The mapping at `path` needs `key`, or one of the `others`."""
    related = tuple((*path, name) for name in (key, *others))
    return Finding(
        path, "missing", f"needs {' or '.join((key, *others))}", key, related=related, from_schema=from_schema
    )
