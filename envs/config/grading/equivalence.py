"""Decide whether two ways to write a part of a file make its tool behave the same."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Generic, TypeVar

from truegym.envs.config import datafiles
from truegym.envs.config.grading import forms
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_dict, diff, get, is_identical

T = TypeVar("T")


class _Table(Generic[T]):
    """Rows that are found by the end of a path. defaults.yaml explains the patterns."""

    def __init__(self, rows: Mapping[str, T]) -> None:
        self._by_key: dict[str, list[tuple[list[str], T]]] = {}
        for patterns, row in rows.items():
            for steps in (pattern.split(".") for pattern in patterns.split()):
                self._by_key.setdefault(steps[-1].partition("^")[0] or "^", []).append((steps, row))

    def find(self, data: list[Any], path: Path) -> list[T]:
        key = str(path[-1]) if len(path) > 1 else "^"
        rows = self._by_key.get(key, []) + self._by_key.get("*", [])
        return [row for steps, row in rows if _ends_with(data, path, steps)] if rows else []


def _is_single(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _ends_with(data: list[Any], path: Path, steps: list[str]) -> bool:
    first = len(path) - len(steps)
    return first >= 0 and all(_fits(step, data, path, at) for at, step in enumerate(steps, first))


def _fits(step: str, data: list[Any], path: Path, at: int) -> bool:
    if step.startswith("^"):
        return at == 0 and step[1:] in ("", get(data, (path[0], "kind")))
    return at > 0 and step in ("*", path[at])


@cache
def _load_tables(kind: str) -> tuple[_Table[Any], _Table[forms.Rewrite], _Table[tuple[forms.Merge, ...]]]:
    defaults = datafiles.load("grading/defaults.yaml")[kind] | forms.COMPUTED_DEFAULTS.get(kind, {})
    return _Table(defaults), _Table(forms.REWRITES[kind]), _Table(forms.MERGES.get(kind, {}))


class Comparison:
    """The intended values and the agent's. Each place is compared at most once."""

    def __init__(self, kind: Kind, old: list[Any], new: list[Any]) -> None:
        self.kind, self.old, self.new = kind, old, new
        self._defaults, self._rewrites, self._merges = _load_tables(kind.name)
        self._unlike: set[Path] = set()

    def find_rewording(self, path: Path) -> Path | None:
        """The place, at or above `path`, whose old and new values mean the same."""
        for depth in range(len(path), 1, -1):
            place = path[:depth]
            if place not in self._unlike:
                has_forms = place == path or self._has_forms(place)
                if (has_forms and self._is_same_at(place)) or self._is_same_with_siblings(place):
                    return place
                self._unlike.add(place)
        return None

    def _has_forms(self, place: Path) -> bool:
        return bool(self.kind.get_value_type(place).normalize or self._rewrites.find(self.old, place))

    def _is_same_at(self, place: Path) -> bool:
        was, now = get(self.old, place), get(self.new, place)
        # Most edits swap one single value for another, and then no default can matter.
        if not (_is_single(was) and _is_single(now)) or self._rewrites.find(self.old, place):
            was, now = self._simplify(self.old, place, was), self._simplify(self.new, place, now)
        return self._is_same(place, was, now)

    def _is_same_with_siblings(self, place: Path) -> bool:
        """Some settings can be given under either of two keys of one mapping."""
        parent = place[:-1]
        for merges in self._merges.find(self.old, parent):
            for keys in (merge.keys for merge in merges if place[-1] in merge.keys):
                was, now = (
                    self._simplify(data, parent, {key: found[key] for key in keys if key in found})
                    for data in (self.old, self.new)
                    for found in [as_dict(get(data, parent))]
                )
                if self._is_same(parent, was, now):
                    return True
        return False

    def _is_same(self, place: Path, was: Any, now: Any) -> bool:
        if is_identical(was, now) or all(value is None or value == {} for value in (was, now)):
            return True
        form = self.kind.normalize_scalar(was) if _is_single(was) else None
        if form is not None and form == self.kind.normalize_scalar(now):
            return True
        normalize = self.kind.get_value_type(place).normalize
        if normalize and (form := normalize(was)) is not None and form == normalize(now):
            return True
        if isinstance(was, dict | list) and next(diff(was, now)) != ():
            keys = was | now if isinstance(was, dict) else range(len(was))
            return all(self._is_same((*place, key), get(was, (key,)), get(now, (key,))) for key in keys)
        return False

    def _simplify(self, data: list[Any], path: Path, value: Any) -> Any:
        """The value in one of its forms, without the settings that only repeat a default."""
        if value is ABSENT:
            return value
        for rewrite in self._rewrites.find(data, path):
            value = rewrite(value, self.old, path)
        if isinstance(value, dict):
            for merges in self._merges.find(data, path):
                for merge in merges:
                    value = merge.apply(value)
            parts = ((key, self._simplify(data, (*path, key), part)) for key, part in value.items())
            value = {key: part for key, part in parts if part is not ABSENT}
        elif isinstance(value, list):
            value = [self._simplify(data, (*path, at), item) for at, item in enumerate(value)]
        return ABSENT if self._is_default(data, path, value) else value

    def _is_default(self, data: list[Any], path: Path, value: Any) -> bool:
        rows = self._defaults.find(data, path)
        defaults = (row(data, path) if callable(row) else row for row in rows)
        is_default = any(self._is_same(path, default, value) for default in defaults)
        return is_default and forms.has_plain_defaults(self.kind, data, path)


def find_default(kind: Kind, data: list[Any], path: Path) -> Any:
    """The single value that the tool assumes at `path`, or ABSENT if we know of none."""
    rows = _load_tables(kind.name)[0].find(data, path) if forms.has_plain_defaults(kind, data, path) else []
    defaults = (row(data, path) if callable(row) else row for row in rows)
    return next(filter(_is_single, defaults), ABSENT)


def can_be_left_out(kind: Kind, data: list[Any], path: Path) -> bool:
    """Whether the setting at `path` only repeats what its tool would assume."""
    return Comparison(kind, data, data)._simplify(data, path, get(data, path)) is ABSENT
