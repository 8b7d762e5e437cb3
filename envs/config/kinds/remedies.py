"""Report a conflict together with the changes that resolve it, for checks that know more than "any value"."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from truegym.envs.config.kinds.allowances import Allowance, Attempt, IntendedFile
from truegym.envs.config.kinds.findings import Category, Finding
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, Path, get, is_identical, is_within


@dataclass(frozen=True, slots=True)
class Remedy:
    """What may happen at one place. The checks must also pass afterwards."""

    place: Path
    accepts: Callable[[Any], bool] = lambda value: False
    # Whether the setting may be deleted, emptied or turned off. Only one side of a conflict may.
    can_drop: bool = False
    # The reference agent's new value, where ABSENT deletes.
    example: Any = None
    # For a change that only goes with another: whether the agent's file has that other one.
    only_if: Callable[[list[Any]], bool] | None = None


def conflict(path: Path, rule: str, message: str, *remedies: Remedy) -> Finding:
    """`rule` tells apart the conflicts at one path. The remedies' places become the related ones."""
    category = Category("conflict", guess=partial(_guess, remedies), allow=partial(_allow, remedies))
    return Finding(path, category, message, rule, related=tuple(remedy.place for remedy in remedies))


def drop(place: Path) -> Remedy:
    return Remedy(place, can_drop=True, example=ABSENT)


def is_one_of(*values: Any) -> Callable[[Any], bool]:
    return lambda value: any(is_identical(value, other) for other in values)


def is_text(value: Any) -> bool:
    """Whether this is text, and no placeholder that a tool fills in later."""
    return isinstance(value, str) and value not in ("", "auto", "???") and "$" not in value


def is_off(value: Any) -> bool:
    return value is ABSENT or value is None or value is False or value in ("", [], {})


def _guess(
    remedies: tuple[Remedy, ...], kind: Kind, document: Document, finding: Finding
) -> Iterator[Document]:
    # A finding's places may have been moved since it was made, as they are for an alias.
    examples = [pair for pair in zip(finding.related, remedies, strict=True) if pair[1].example is not None]
    for place, remedy in examples:
        if not remedy.only_if:
            edited = _apply(document, place, remedy.example)
            for other, follower in examples:
                if follower.only_if and follower.only_if(edited.data):
                    edited = _apply(edited, other, follower.example)
            yield edited


def _apply(document: Document, place: Path, value: Any) -> Document:
    if get(document.data, place) is ABSENT:
        return document if value is ABSENT else editing.set_value(document, place, value)
    source = document.find_source(place)
    return editing.delete(document, source) if value is ABSENT else editing.set_value(document, source, value)


def _allow(remedies: tuple[Remedy, ...], file: IntendedFile, finding: Finding) -> Iterator[Allowance]:
    intended, placed = file.data, list(zip(finding.related, remedies, strict=True))
    # A setting that comes from an anchor may also be changed there.
    anchored = [
        (file.document.find_source(at), remedy) for at, remedy in placed if get(intended, at) is not ABSENT
    ]

    def is_dropped(place: Path, data: list[Any]) -> bool:
        return is_off(get(data, place)) and not is_off(get(intended, place))

    def is_accepted(place: Path, remedy: Remedy, data: list[Any]) -> bool:
        if remedy.only_if and not remedy.only_if(data):
            return False
        if remedy.can_drop and is_off(get(data, place)):
            return sum(is_dropped(at, data) for at, other in placed if not other.only_if) <= 1
        return remedy.accepts(get(data, place))

    def allows(path: Path, attempt: Attempt) -> bool:
        near = (pair for pair in placed + anchored if is_within(path, pair[0]) or is_within(pair[0], path))
        places = [place for place, remedy in near if is_accepted(place, remedy, attempt.data)]
        changes = find_changed_settings(get(intended, path), get(attempt.data, path), path) if places else ()
        return bool(places) and all(any(is_within(change, at) for at in places) for change in changes)

    yield allows


def find_changed_settings(old: Any, new: Any, path: Path) -> Iterator[Path]:
    """Like `diff`, but a mapping that was added or removed differs only in the settings inside it."""
    sides: list[Any] = [{} if side is ABSENT or side is None else side for side in (old, new)]
    if all(isinstance(side, dict) for side in sides):
        for key in sides[0] | sides[1]:
            yield from find_changed_settings(get(old, (key,)), get(new, (key,)), (*path, key))
    elif not is_identical(old, new):
        yield path
