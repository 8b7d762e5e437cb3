"""Walk JSON."""

from collections.abc import Iterator


def leaves(value: object, place: str = "") -> Iterator[tuple[str, object]]:
    """Each scalar in `value`, with its dotted place."""
    if not isinstance(value, dict | list | tuple):
        yield place, value
        return
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(inner, f"{place}.{key}" if place else str(key))
