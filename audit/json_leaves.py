"""Walk the scalar values of a JSON document."""

from collections.abc import Iterator


def walk_leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    """Yield each scalar in `value` with its dotted path."""
    if not isinstance(value, dict | list | tuple):
        yield path, value
        return
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from walk_leaves(inner, f"{path}.{key}" if path else str(key))
