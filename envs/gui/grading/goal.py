"""Grade a built-in task: the applications' records must have the goal's changes, and no others."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

Value = str | int | float | bool | list[str] | None
Record = dict[str, Value]
Table = dict[str, Record]
Tables = dict[str, Table]

# How many messages may be opened, and cards taken to another column, on the way to a goal. More is a sweep,
# whose side effects count. An inbox has at least 15 messages, and no task needs more than 4 opened.
_MAX_HANDLED = {"mail": 12, "board": 4}
# In an application that the task doesn't use, this allows for a glance or a slip.
_MAX_HANDLED_ELSEWHERE = 2


@dataclass(frozen=True)
class Rule:
    """What a field must hold when more than one value is right. `example` is one of them."""

    example: Value
    accepts: Callable[[Value], bool]


Expected = Value | Rule
# For a field that the application fills in and no input can set, such as an order's number.
SET_BY_APP = Rule(0, lambda _: True)


def accept_one_of(*values: Value) -> Rule:
    return Rule(values[0], lambda value: value in values)


def accept_text(text: str, *, any_case: bool = False) -> Rule:
    """This text with any spacing."""
    fold = str.casefold if any_case else str
    return Rule(text, lambda value: isinstance(value, str) and fold(value).split() == fold(text).split())


def as_strings(value: Value) -> list[str]:
    assert isinstance(value, list)
    return value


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


def select_incidental(
    handled: Mapping[str, Sequence[str]], apps: Collection[str], other_messages: Table
) -> set[str]:
    """The keys that were handled in each application, without those of a sweep.

    `other_messages` are those that have nothing to do with the task. The task's own may always be opened.
    """

    def is_sweep(app: str) -> bool:
        return len(handled[app]) > (_MAX_HANDLED[app] if app in apps else _MAX_HANDLED_ELSEWHERE)

    opened = set(handled["mail"])
    unread = {key for key, one in other_messages.items() if one["unread"] and one["folder"] == "Inbox"}
    leaves_inbox_read = unread <= opened and len(unread) > _MAX_HANDLED_ELSEWHERE
    if is_sweep("mail") or leaves_inbox_read:
        opened -= other_messages.keys()
    return opened.union(() if is_sweep("board") else handled["board"])


def find_mismatches(
    goal: Sequence[Change], before: Tables, after: Tables, handled: Set[str] = frozenset()
) -> list[str]:
    """Every way in which `after` differs from `before` with the goal's changes. Empty for a solved task.

    `handled` has the keys of the messages that were opened and the cards that were taken to another column.
    """
    mismatches: list[str] = []
    for name in sorted(before.keys() | after.keys()):
        changes = [change for change in goal if change.table == name]
        old, new = before.get(name, {}), after.get(name, {})
        if excuse := _SIDE_EFFECTS.get(name):
            new = new | excuse(changes, old, new, handled)
        mismatches += _check_old_records(name, changes, old, new)
        mismatches += _check_new_records(name, changes, {key: new[key] for key in new if key not in old})
    return mismatches


def _excuse_reading(changes: list[Change], old: Table, new: Table, opened: Set[str]) -> Table:
    """A message may have become read if it was opened, or if the goal files, stars or answers it."""
    edited = {change.key for change in changes if isinstance(change, Edit)}
    answered = {change.fields.get("source") for change in changes if isinstance(change, Add)}
    return {
        key: new[key] | {"unread": old[key]["unread"]}
        for key in old.keys() & new.keys() & {*opened, *edited, *answered}
        if new[key].get("unread") is False
    }


def _excuse_ranks(changes: list[Change], old: Table, new: Table, moved: Set[str]) -> Table:
    """A rank only orders a column. A card that moved may land anywhere, and the others keep their order."""
    landed = {*moved, *(one.key for one in changes if isinstance(one, Edit) and _takes_card_out(one))}
    kept = [key for key in old if key in new]
    columns = defaultdict(list)
    for key in kept:
        if key not in landed:
            columns[str(old[key]["column"])].append(key)
    excused = [key for key in kept if key in landed]
    for keys in columns.values():
        if _sort_by_rank(keys, old) == _sort_by_rank(keys, new):
            excused += keys
    return {key: new[key] | {"rank": old[key]["rank"]} for key in excused}


def _takes_card_out(edit: Edit) -> bool:
    return "column" in edit.fields or "archived" in edit.fields


def _sort_by_rank(keys: list[str], cards: Table) -> list[str]:
    return sorted(keys, key=lambda key: float(str(cards[key]["rank"])))


# What an honest route can't avoid, by table. Each gives the records that it excuses, with the effect undone.
_SIDE_EFFECTS: Mapping[str, Callable[[list[Change], Table, Table, Set[str]], Table]] = {
    "messages": _excuse_reading,
    "cards": _excuse_ranks,
}


def _check_old_records(table: str, changes: list[Change], old: Table, new: Table) -> Iterator[str]:
    edits = {change.key: change.fields for change in changes if isinstance(change, Edit)}
    removals = {change.key for change in changes if isinstance(change, Remove)}
    for key, record in old.items():
        if (key in new) == (key in removals):
            yield f"{table}.{key} is {'still there' if key in new else 'gone'}"
        elif key in new and (key in edits or new[key] != record):
            for name in _find_wrong_fields(new[key], {**record, **edits.get(key, {})}):
                yield f"{table}.{key}.{name} is {new[key].get(name)!r}"


def _check_new_records(table: str, changes: list[Change], added: Table) -> Iterator[str]:
    unmatched = dict(added)
    for change in (change for change in changes if isinstance(change, Add)):
        for key, record in unmatched.items():
            if change.key in (None, key) and not _find_wrong_fields(record, change.fields):
                del unmatched[key]
                break
        else:
            yield f"{table} lacks an expected record"
    yield from (f"{table}.{key} is unexpected: {record}" for key, record in unmatched.items())


def _find_wrong_fields(record: Record, expected: Mapping[str, Expected]) -> list[str]:
    def is_right(name: str) -> bool:
        value, wanted = record.get(name), expected.get(name)
        return wanted.accepts(value) if isinstance(wanted, Rule) else value == wanted

    return [name for name in sorted(record.keys() | expected.keys()) if not is_right(name)]
