"""Generate actions from a JSON Schema."""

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
        top = self._resolve(schema)
        self._fields = {name: part for name, part in top.get("properties", {}).items() if name != "metadata"}
        self._required = [name for name in top.get("required", []) if name in self._fields]

    def sample(self, rng: Random) -> Json:
        chosen = [name for name in self._fields if name in self._required or rng.random() < 0.7]
        return {name: self._sample_value(self._fields[name], rng, 0) for name in chosen}

    def make_empty_action(self) -> Json | None:
        """An action whose required fields are blank. None if one is a number or a choice, which can't be."""
        blanks: Json = {"string": "", "array": [], "object": {}, "null": None}
        action = {}
        for name in self._required:
            options = self._list_options(self._fields[name])
            kinds = [option.get("type") for option in options if not {"enum", "const"} & option.keys()]
            kind = next((kind for kind in kinds if kind in blanks), None)
            if kind is None:
                return None
            action[name] = blanks[kind]
        return action if self._required or not self._fields else None

    def _resolve(self, schema: Any) -> Json:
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

    def _list_options(self, schema: Any) -> list[Json]:
        schema = self._resolve(schema)
        if isinstance(schema.get("type"), list):
            return [{**schema, "type": kind} for kind in schema["type"]]
        return [self._resolve(option) for option in schema.get("anyOf") or schema.get("oneOf") or [schema]]

    def _sample_value(self, schema: Any, rng: Random, depth: int) -> Any:
        options = self._list_options(schema)
        schema = rng.choice([option for option in options if option.get("type") != "null"] or options)
        if "const" in schema:
            return schema["const"]
        if choices := schema.get("enum") or schema.get("examples"):
            return rng.choice(choices)
        match schema.get("type", "string") if depth < _MAX_DEPTH else "null":
            case "string":
                text = rng.choice(_TEXTS).ljust(min(schema.get("minLength", 0), 10_000), "a")
                return text[: schema.get("maxLength")]
            case "boolean":
                return rng.random() < 0.5
            case "integer" | "number" as kind:
                return _sample_number(schema, rng, is_integer=kind == "integer")
            case "array":
                length = min(schema.get("minItems") or 1, _MAX_ITEMS)
                parts = schema.get("prefixItems") or [schema.get("items")] * length
                return [self._sample_value(part, rng, depth + 1) for part in parts]
            case "object":
                fields = schema.get("properties", {})
                return {name: self._sample_value(part, rng, depth + 1) for name, part in fields.items()}
        return None


def _sample_number(schema: Json, rng: Random, is_integer: bool) -> float:
    margin = 1 if is_integer else 1e-3
    low = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf) + margin)
    high = schema.get("maximum", schema.get("exclusiveMaximum", math.inf) - margin)
    low = min(0, high) if low == -math.inf else low
    high = low + 3 if high == math.inf else high
    return rng.randint(math.ceil(low), math.floor(high)) if is_integer else round(rng.uniform(low, high), 4)
