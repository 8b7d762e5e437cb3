"""A value type says how to check, compare and repair one sort of value. Each kind has a table of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from truegym.envs.config.kinds import fixes, units
from truegym.envs.config.kinds.findings import Category, Finding, quote
from truegym.envs.config.yaml_text.paths import ABSENT, Path, to_text

Check = Callable[[Path, Any], Iterable[Finding]]
Normalizer = Callable[[Any], Any]


@dataclass(frozen=True, slots=True)
class ValueType:
    """A function that returns None has no answer for that value."""

    # Parses a value and reports what is wrong with it. Each finding carries its own fixes.
    check: Check = lambda path, value: ()
    # Two values with the same normal form mean the same.
    normalize: Normalizer | None = None
    # Fixes a value that is reported as malformed, usually by the schema.
    repair: fixes.Fix | None = None
    # Gives what a value of the wrong type stands for.
    convert: Callable[[Any], Any] = lambda value: None
    # From the mapping that lacks the key, these give its evident value and a plausible one.
    infer: Callable[[dict[str, Any]], Any] = lambda parent: None
    guess: Callable[[dict[str, Any]], Any] = lambda parent: None
    # See `Kind.is_other_fix`.
    is_other_fix: Callable[[Path, Any, list[Any], Any], bool] = lambda path, bad, intended, value: False
    # For a mapping, the types of the values inside it.
    fields: Mapping[str, "ValueType"] = field(default_factory=dict)


def make_table(rows: Mapping[str, Any]) -> dict[str, ValueType]:
    """A row's keys are separated by spaces, and `ports.*` means each item of `ports`. Tables may nest."""
    return {
        key: row if isinstance(row, ValueType) else ValueType(fields=make_table(row))
        for keys, row in rows.items()
        for key in keys.split()
    }


def flatten_table(table: Mapping[str, ValueType]) -> dict[str, ValueType]:
    nested = (flatten_table(value_type.fields) for value_type in table.values())
    return {key: value_type for part in (table, *nested) for key, value_type in part.items()}


def make_parsed(parse: Normalizer, category: Category, wanted: str) -> ValueType:
    """Make a type that is checked and compared with `parse`, and is repaired by the category's fix."""
    return ValueType(check_text(parse, category, wanted), parse)


def check_text(parse: Callable[[str], Any], category: Category, wanted: str) -> Check:
    """Make a check that reports a string for which `parse` returns None."""

    def check(path: Path, value: Any) -> Iterator[Finding]:
        if isinstance(value, str) and parse(value) is None:
            yield Finding(path, category, f"{quote(value)} is not {wanted}")

    return check


def ignore_order(normalize_item: Normalizer = to_text) -> Normalizer:
    """Make a normalizer for a list whose order means nothing. A single value is a list of one."""

    def normalize(value: Any) -> Any:
        items = [normalize_item(item) for item in (value if isinstance(value, list) else [value])]
        return None if None in items else sorted(map(repr, items))

    return normalize


def apply_defaults(**defaults: Any) -> Normalizer:
    """Make a normalizer for names that are given as a list, or as a mapping from each to its settings."""

    def normalize(value: Any) -> Any:
        if value is ABSENT or value is None:
            return {}
        if isinstance(value, list | str):
            value = dict.fromkeys(map(str, [value] if isinstance(value, str) else value))
        if not isinstance(value, dict):
            return None
        return {name: defaults | v if isinstance(v, dict) else v or defaults for name, v in value.items()}

    return normalize


def normalize_port(value: Any) -> Any:
    return units.parse_port(value) or to_text(value)


def make_schedule(shorthands: tuple[str, ...] = ()) -> ValueType:
    """Make the type of a cron schedule, for a tool that also accepts these shorthands."""

    def check(path: Path, value: Any) -> Iterator[Finding]:
        has_fields = isinstance(value, str) and not value.startswith(shorthands)
        if has_fields and (message := units.find_cron_error(value)):
            yield Finding(path, _BAD_SCHEDULE, message)

    return ValueType(check, units.normalize_cron)


_BAD_SCHEDULE = Category("cron")
_BAD_IMAGE = Category("image", fixes.substitute((r"^[^:]+", lambda found: found[0].lower()), (r"\s+", "")))
BAD_PORT = Category("port", fixes.substitute((r"^(\d+)\s*(?:->|=>|[-;=,:])\s*(\d+)$", r"\1:\2")))

ANY_VALUE = ValueType()
UNORDERED = ValueType(normalize=ignore_order())
IMAGE = ValueType(check_text(units.match_image, _BAD_IMAGE, "a valid image reference"))
