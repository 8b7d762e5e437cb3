"""Grade a built-in task: the applications' records must have the goal's changes, and no others."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

Value = str | int | float | bool | list[str] | None
Record = dict[str, Value]
Table = dict[str, Record]
Tables = dict[str, Table]
Predicate = Callable[[Value], bool]
Expected = Value | Predicate


def accept_any(_: Value) -> bool:
    return True


def accept_text(text: str, *, any_case: bool = False) -> Predicate:
    """A predicate that accepts this text with any spacing."""
    fold = str.casefold if any_case else str
    return lambda value: isinstance(value, str) and fold(value).split() == fold(text).split()


def as_strings(value: Value) -> list[str]:
    assert isinstance(value, list)
    return value


# The side effects that a correct solution may have, by table and field.
_ALLOWED_SIDE_EFFECTS: Mapping[tuple[str, str], Predicate] = {
    # Opening a message marks it as read.
    ("messages", "unread"): lambda unread: unread is False,
    # A card that is dropped, or dragged back, can land anywhere in its column.
    ("cards", "rank"): accept_any,
}


@dataclass(frozen=True)
class Edit:
    """The record has these fields, and its other fields are unchanged."""

    table: str
    key: str
    fields: Mapping[str, Expected]


@dataclass(frozen=True)
class Add:
    """One new record has exactly these fields. If `key` is None, it may have any key."""

    table: str
    fields: Mapping[str, Expected]
    key: str | None = None


@dataclass(frozen=True)
class Remove:
    table: str
    key: str


Change = Edit | Add | Remove


def diff_tables(table: str, old: Table, new: Table) -> list[Change]:
    """The changes that turn one table into another."""
    changes: list[Change] = [Remove(table, key) for key in old if key not in new]
    for key, record in new.items():
        if key not in old:
            changes.append(Add(table, record, key=key))
        elif record != old[key]:
            changes.append(Edit(table, key, dict.fromkeys(old[key]) | record))
    return changes


def find_mismatches(goal: Sequence[Change], before: Tables, after: Tables) -> list[str]:
    """Every way in which `after` differs from `before` with the goal's changes. Empty for a solved task."""
    mismatches: list[str] = []
    for name in sorted(before.keys() | after.keys()):
        changes = [change for change in goal if change.table == name]
        old, new = before.get(name, {}), after.get(name, {})
        mismatches += _check_old_records(name, changes, old, new)
        mismatches += _check_new_records(name, changes, {key: new[key] for key in new if key not in old})
    return mismatches


def _check_old_records(table: str, changes: list[Change], old: Table, new: Table) -> Iterator[str]:
    edits = {change.key: change.fields for change in changes if isinstance(change, Edit)}
    removals = {change.key for change in changes if isinstance(change, Remove)}
    for key, record in old.items():
        if (key in new) == (key in removals):
            yield f"{table}.{key} is {'still there' if key in new else 'gone'}"
        elif key in new:
            for name in _find_wrong_fields(table, record, new[key], edits.get(key, {})):
                yield f"{table}.{key}.{name} is {new[key].get(name)!r}"


def _check_new_records(table: str, changes: list[Change], added: Table) -> Iterator[str]:
    unmatched = dict(added)
    for change in (change for change in changes if isinstance(change, Add)):
        for key, record in unmatched.items():
            if change.key in (None, key) and not _find_wrong_fields(table, {}, record, change.fields):
                del unmatched[key]
                break
        else:
            yield f"{table} lacks an expected record"
    yield from (f"{table}.{key} is unexpected: {record}" for key, record in unmatched.items())


def _find_wrong_fields(table: str, old: Record, new: Record, expected: Mapping[str, Expected]) -> list[str]:
    def is_right(name: str) -> bool:
        value = new.get(name)
        if name in expected:
            return wanted(value) if callable(wanted := expected[name]) else value == wanted
        is_allowed = _ALLOWED_SIDE_EFFECTS.get((table, name))
        return value == old.get(name) or (is_allowed is not None and is_allowed(value))

    return [name for name in sorted(old.keys() | new.keys() | expected.keys()) if not is_right(name)]
