"""Actions made from a JSON Schema."""

import math
from random import Random
from typing import Any

from truegym.audit.results import Json

_TEXTS = ("hello", "0", "a", "yes", "1 + 1", "The quick brown fox jumps over the lazy dog. " * 5)
_MAX_DEPTH = 5
_MAX_ITEMS = 64


class ActionSchema:
    def __init__(self, schema: Json) -> None:
        self._root = schema
        top = self._resolved(schema)
        self.fields: Json = {
            name: part for name, part in top.get("properties", {}).items() if name != "metadata"
        }
        self._required = [name for name in top.get("required", []) if name in self.fields]

    def sample(self, stream: Random) -> Json:
        chosen = [name for name in self.fields if name in self._required or stream.random() < 0.7]
        return {name: self._value(self.fields[name], stream, 0) for name in chosen}

    def empty(self) -> Json | None:
        """The action that says nothing, where there is one: a number or a choice always says something."""
        blanks: Json = {"string": "", "array": [], "object": {}, "null": None}
        action = {}
        for name in self._required:
            options = [
                option for option in self._options(self.fields[name]) if not {"enum", "const"} & option.keys()
            ]
            kind = next((option["type"] for option in options if option.get("type") in blanks), None)
            if kind is None:
                return None
            action[name] = blanks[kind]
        return action if self._required or not self.fields else None

    def _resolved(self, schema: Any) -> Json:
        for _ in range(_MAX_DEPTH):
            if not isinstance(schema, dict):
                break
            if "$ref" in schema:
                keys, schema = schema["$ref"].split("/")[1:], self._root
                for key in keys:
                    schema = schema.get(key, {})
            elif schema.get("allOf"):
                schema = schema["allOf"][0]
            else:
                return schema
        return {}

    def _options(self, schema: Any) -> list[Json]:
        schema = self._resolved(schema)
        if isinstance(schema.get("type"), list):
            return [{**schema, "type": kind} for kind in schema["type"]]
        return [self._resolved(option) for option in schema.get("anyOf") or schema.get("oneOf") or [schema]]

    def _value(self, schema: Any, stream: Random, depth: int) -> Any:
        options = self._options(schema)
        schema = stream.choice([option for option in options if option.get("type") != "null"] or options)
        if "const" in schema:
            return schema["const"]
        if choices := schema.get("enum") or schema.get("examples"):
            return stream.choice(choices)
        match schema.get("type", "string") if depth < _MAX_DEPTH else "null":
            case "string":
                return stream.choice(_TEXTS).ljust(min(schema.get("minLength", 0), 10_000), "a")[
                    : schema.get("maxLength")
                ]
            case "boolean":
                return stream.random() < 0.5
            case "integer" | "number" as kind:
                return _number(schema, stream, whole=kind == "integer")
            case "array":
                parts = schema.get("prefixItems") or [schema.get("items")] * min(
                    schema.get("minItems") or 1, _MAX_ITEMS
                )
                return [self._value(part, stream, depth + 1) for part in parts]
            case "object":
                return {
                    name: self._value(part, stream, depth + 1)
                    for name, part in schema.get("properties", {}).items()
                }
        return None


def _number(schema: Json, stream: Random, whole: bool) -> float:
    margin = 1 if whole else 1e-3
    low = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf) + margin)
    high = schema.get("maximum", schema.get("exclusiveMaximum", math.inf) - margin)
    low = min(0, high) if low == -math.inf else low
    high = low + 3 if high == math.inf else high
    return stream.randint(math.ceil(low), math.floor(high)) if whole else round(stream.uniform(low, high), 4)
