"""Paths into a file's values. Inside this package, a path always starts with the number of its document."""

import json
import re
from collections.abc import Iterator
from enum import Enum
from typing import Any, Final

from truegym.core.errors import Refusal
from truegym.core.text import clip

Path = tuple[str | int, ...]
MAX_DEPTH = 100


class _Absent(Enum):
    ABSENT = "absent"


ABSENT: Final = _Absent.ABSENT
"""What `get` returns for a path that does not exist. `None` can't be used, because it is a YAML value."""

_STEP = re.compile(r"""\.?\[(?:("(?:[^"\\]|\\.)*")|'([^']*)'|(\d+))\]|(?:^|\.)([^.\[\]]+)""")
_BARE_KEY = re.compile(r"[^.\[\]\s]+")
_INDEX = re.compile(r"[0-9]{1,18}")


def parse_path(written: str, documents: list[Any]) -> Path:
    """Parse an action's path. A number is a list index, unless the value that it indexes is a mapping."""
    path: list[str | int] = [0] if len(documents) <= 1 else []
    value = get(documents, tuple(path))
    position = 0
    while position < len(written):
        step = _STEP.match(written, position)
        if step is None:
            raise Refusal(
                f'"{clip(written, 80)}" is not a path: write keys and list indexes between dots, as in '
                'spec.containers.0.image, and a key with dots as ["app.kubernetes.io/name"]'
            )
        position = step.end()
        key = _parse_key(step, value)
        if isinstance(value, list) and isinstance(key, str):
            if not path:
                raise Refusal(
                    f"the file has {len(value)} documents: start the path with a number, as in 0.spec"
                )
            where = show(tuple(path), documents)
            raise Refusal(f'{where} is a list: "{clip(key, 40)}" is not an index (0, 1, 2, ...)')
        path.append(key)
        if len(path) > MAX_DEPTH:
            raise Refusal(f"the path is more than {MAX_DEPTH} keys deep")
        value = get(value, (key,))
    if not written:
        raise Refusal("the path is empty: name the place to change, as in services.web.image")
    return tuple(path)


def _parse_key(step: re.Match[str], parent: Any) -> str | int:
    double, single, index, bare = step.groups()
    if double is not None:
        try:
            return str(json.loads(double))
        except ValueError:
            return double[1:-1]
    if single is not None:
        return single
    word = index or bare
    return int(word) if _INDEX.fullmatch(word) and not isinstance(parent, dict) else word


def show(path: Path, documents: list[Any]) -> str:
    """Format a path as an action would write it."""
    steps = path[1:] if len(documents) <= 1 else path
    written = "".join(
        f".{key}"
        if isinstance(key, int) or _BARE_KEY.fullmatch(key)
        else f"[{json.dumps(key, ensure_ascii=False)}]"
        for key in steps
    )
    return written.removeprefix(".") or "the file"


def get(value: Any, path: Path) -> Any:
    for key in path:
        if isinstance(value, dict):
            value = value.get(key, ABSENT)
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
        else:
            return ABSENT
    return value


# Checks also run on files that fail their schema, so they read values through these four functions.
def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def find_dicts(parent: dict[str, Any], key: str, path: Path) -> list[tuple[Path, dict[str, Any]]]:
    """The mappings in the list or mapping under `key`, each with its path."""
    value = parent.get(key)
    if not value:
        return []
    children = value.items() if isinstance(value, dict) else enumerate(as_list(value))
    return [((*path, key, at), child) for at, child in children if isinstance(child, dict)]


def find_names(parent: dict[str, Any], key: str, path: Path) -> list[tuple[Path, str]]:
    """The names under `key`, each with its path. They may be one string, a list, or a mapping's keys."""
    value = parent.get(key)
    if isinstance(value, str):
        return [((*path, key), value)]
    if isinstance(value, dict):
        return [((*path, key, name), name) for name in value]
    return [((*path, key, at), name) for at, name in enumerate(as_list(value)) if isinstance(name, str)]


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def to_text(value: Any) -> Any:
    """Convert a scalar to text as a tool would. Any other value is returned unchanged."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def is_within(path: Path, ancestor: Path) -> bool:
    """Whether `path` is `ancestor` or lies under it."""
    return path[: len(ancestor)] == ancestor


def walk(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield everything under `value` with its path, parents first, in the order of the file."""
    if isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            place = (*path, key)
            yield place, child
            if isinstance(child, dict | list):
                yield from walk(child, place)


def is_identical(left: Any, right: Any) -> bool:
    """Like `==`, except that `true` does not equal 1."""
    if left is right:
        return True
    if left != right:
        return False
    # Comparing reprs avoids a slow walk. Unequal reprs prove nothing: 1 is 1.0, and key order is ignored.
    if isinstance(left, str) or repr(left) == repr(right):
        return True
    if isinstance(left, dict):
        return all(map(is_identical, left.values(), map(right.get, left)))
    if isinstance(left, list):
        return all(map(is_identical, left, right))
    return isinstance(left, bool) == isinstance(right, bool)


def diff(old: Any, new: Any, path: Path = ()) -> Iterator[Path]:
    """Yield the deepest paths at which two values differ. Lists of unequal length differ as a whole."""
    if is_identical(old, new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            if (was := old.get(key, ABSENT)) is not (now := new.get(key, ABSENT)):
                yield from diff(was, now, (*path, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from diff(*pair, (*path, index))
    else:
        yield path
