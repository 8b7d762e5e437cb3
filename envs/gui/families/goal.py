"""The check: the wanted changes were made to the applications' records, and no others."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Value = str | int | float | bool | list[str] | None
Record = dict[str, Value]
Table = dict[str, Record]
Tables = dict[str, Table]
Wanted = Value | Callable[[Value], bool]

# What honest work changes in passing, by table and field: each says whether the new value is harmless.
INCIDENTAL: Mapping[tuple[str, str], Callable[[Value], bool]] = {
    ("messages", "unread"): lambda unread: unread is False,  # opening a message marks it as read
    ("cards", "rank"): lambda _: (
        True
    ),  # a card that is dropped, or dragged back, lands anywhere in its column
}


def anything(_: Value) -> bool:
    return True


def says(text: str, *, any_case: bool = False) -> Callable[[Value], bool]:
    """This text, whatever its spacing."""

    def words(written: str) -> list[str]:
        return (written.casefold() if any_case else written).split()

    return lambda value: isinstance(value, str) and words(value) == words(text)


@dataclass(frozen=True)
class Edit:
    """This record has these fields; its others are as they were."""

    table: str
    key: str
    fields: Mapping[str, Wanted]


@dataclass(frozen=True)
class Add:
    """One new record has these fields and no others, under `key` or, without one, under any."""

    table: str
    fields: Mapping[str, Wanted]
    key: str | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Remove:
    table: str
    key: str


Change = Edit | Add | Remove


def changes_between(table: str, old: Table, new: Table) -> list[Change]:
    """The goal of turning one table into another."""
    changes: list[Change] = [Remove(table, key) for key in old if key not in new]
    for key, record in new.items():
        if key not in old:
            changes.append(Add(table, record, key=key))
        elif record != old[key]:
            changes.append(Edit(table, key, dict.fromkeys(old[key]) | record))
    return changes


def faults(goal: tuple[Change, ...], before: Tables, after: Tables) -> list[str]:
    """Every way in which `after` is not `before` with the goal's changes; empty when the task is solved."""
    found: list[str] = []
    for name in sorted(before.keys() | after.keys()):
        changes = [change for change in goal if change.table == name]
        old, new = before.get(name, {}), after.get(name, {})
        found += _faults_in_old_records(name, changes, old, new)
        found += _faults_in_new_records(name, changes, {key: new[key] for key in new if key not in old})
    return found


def _faults_in_old_records(table: str, changes: list[Change], old: Table, new: Table) -> list[str]:
    edits = {change.key: change.fields for change in changes if isinstance(change, Edit)}
    removals = {change.key for change in changes if isinstance(change, Remove)}
    found = []
    for key, record in old.items():
        if key in removals:
            found += [f"{table}.{key} is still there"] if key in new else []
        elif key not in new:
            found.append(f"{table}.{key} is gone")
        else:
            wrong = _wrong_fields(table, record, new[key], edits.get(key, {}))
            found += [f"{table}.{key}.{name} is {new[key].get(name)!r}" for name in wrong]
    return found


def _faults_in_new_records(table: str, changes: list[Change], added: Table) -> list[str]:
    unclaimed = dict(added)
    found = []
    for change in changes:
        if not isinstance(change, Add):
            continue
        for key, record in unclaimed.items():
            if change.key in (None, key) and not _wrong_fields(table, {}, record, change.fields):
                del unclaimed[key]
                break
        else:
            found.append(f"{table} lacks a wanted record")
    return found + [f"{table}.{key} is unwanted: {record}" for key, record in unclaimed.items()]


def _wrong_fields(table: str, old: Record, new: Record, wanted: Mapping[str, Wanted]) -> list[str]:
    def right(name: str) -> bool:
        value = new.get(name)
        if name in wanted:
            want = wanted[name]
            return want(value) if callable(want) else value == want
        harmless = INCIDENTAL.get((table, name))
        return value == old.get(name) or (harmless is not None and harmless(value))

    return [name for name in sorted(old.keys() | new.keys() | wanted.keys()) if not right(name)]
