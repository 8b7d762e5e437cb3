"""What mends a mistake in a user's file when the file does not show what its author meant."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from operator import eq
from typing import Any

from truegym.core.errors import Refusal
from truegym.envs.config.goal import Allowance, Attempt, accepting, accepting_one_of
from truegym.envs.config.meaning import words, words_and_keys
from truegym.envs.config.rules.findings import Finding, items, mapping, names
from truegym.envs.config.rules.kinds import COMPOSE, TRAINING, Kind
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import Document, PastLimit
from truegym.envs.config.yaml_text.paths import ABSENT, Path, get, identical, walk, within

_EMPTY: tuple[Any, ...] = (ABSENT, None, "", [], {})
# Values that are filled in later, and that the rules therefore let pass whatever their place.
_DEFERRED = re.compile(r"\$|^(auto|\?\?\?)$")
_USUALLY_COMPUTED = ("if", "runs-on", "run")


def places_of(finding: Finding) -> tuple[Path, ...]:
    """Everywhere that a fix may show."""
    return tuple(dict.fromkeys(place for each in _with_copies(finding) for place in _places(each)))


def open_fixes(kind: Kind, document: Document, findings: list[Finding]) -> list[Allowance]:
    """Any valid value at each fault's place counts, if nothing inside it is lost."""
    has_strays = any(finding.rule == "unknown-key" for finding in findings)
    vacant = _vacant_keys(kind, document.data) if has_strays else set()
    each = (copy for finding in findings for copy in _with_copies(finding))
    return [allows for finding in each for allows in _fixes(kind, document, finding, vacant)]


def _with_copies(finding: Finding) -> Iterator[Finding]:
    yield finding
    source = finding.path
    for copy in finding.copies:
        # What is related and inside the anchor lies the same way from each copy.
        shared = sum(takewhile(bool, map(eq, source[::-1], copy[::-1])))
        anchor, alias = source[: len(source) - shared], copy[: len(copy) - shared]
        related = [(*alias, *at[len(anchor) :]) if within(at, anchor) else at for at in finding.related]
        yield replace(finding, path=copy, related=tuple(related))


def _places(finding: Finding) -> tuple[Path, ...]:
    """A finding about a whole mapping is mended in the keys that it names."""
    if finding.related and all(within(place, finding.path) for place in finding.related):
        return finding.related
    return (finding.path, *finding.related)


def _fixes(kind: Kind, document: Document, finding: Finding, vacant: set[str]) -> list[Allowance]:
    intended, places, path = document.data, _places(finding), finding.path
    if finding.rule == "duplicate-key":
        with suppress(Refusal, PastLimit):
            return _either(intended, path, get(editing.delete(document, path).data, path))
        return []
    allowances = [
        _declaration(intended, place, finding.subject)
        if finding.rule == "reference" and place != path and isinstance(get(intended, place), dict | list)
        else _any_value(kind, intended, place)
        for place in places
    ]
    is_section = isinstance(get(intended, path), dict | list) and bool(words(get(intended, path)))
    has_a_place = path[-1] in vacant or _is_service_or_job(kind, intended, path)
    is_misplaced = finding.rule == "unknown-key" and is_section and has_a_place
    if (finding.extra and not is_misplaced) or (finding.rule == "conflict" and path not in places):
        allowances += [_removal(intended, place, places) for place in places]
    if finding.rule == "unknown-key" or (finding.rule == "type" and is_section):
        allowances.append(_relocation(intended, path, may_be_a_note=finding.extra and not is_misplaced))
    if finding.rule in ("reference", "key-form") and path[-1] == finding.subject:
        allowances.append(_renaming(intended, path))
    if finding.rule == "reference" and _has_no_target(intended, finding):
        allowances.append(_removal(intended, path, (path,)))
    return allowances


def _vacant_keys(kind: Kind, data: list[Any]) -> set[str]:
    """The keys that some mapping of the file could take."""
    holders = ((path, value) for path, value in walk(data) if isinstance(value, dict))
    return {key for path, holder in holders for key in kind.shape(data, path).keys - holder.keys()}


def _is_service_or_job(kind: Kind, data: list[Any], path: Path) -> bool:
    section = "services" if kind is COMPOSE else "jobs"
    return kind.fits(data, (path[0], section, "any"), get(data, path))


def _has_no_target(data: list[Any], finding: Finding) -> bool:
    """A service or job that already waits for all the others has one wait too many."""
    owner, key = finding.path[:3], finding.path[3:4]
    if key not in (("depends_on",), ("needs",)):
        return False
    listed = {name for _, name in names(mapping(get(data, owner)), str(key[0]), owner)}
    return all(name in listed or name == owner[-1] for name in finding.options)


def _is_deferred(value: Any) -> bool:
    parts = [value, *items(value), *mapping(value).values()]
    return any(isinstance(part, str) and _DEFERRED.search(part) for part in parts)


def _any_value(kind: Kind, intended: list[Any], place: Path) -> Allowance:
    old = get(intended, place)
    kept = words(old) if isinstance(old, dict | list) else set()
    # A Compose volume or network is declared by its bare name.
    may_be_empty = old is ABSENT and len(place) == 3 and place[1] in ("volumes", "networks")
    may_be_deferred = place[-1] in _USUALLY_COMPUTED or _is_deferred(old)

    def allows(path: Path, attempt: Attempt) -> bool:
        if not (within(path, place) or (within(place, path) and get(intended, path) in (ABSENT, None, {}))):
            return False
        new = get(attempt.data, place)
        # The training rules take any mapping for a section of another tool's.
        is_unjudged = (_is_deferred(new) and not may_be_deferred) or (kind is TRAINING and mapping(new))
        is_given = new is not ABSENT and (may_be_empty or new not in _EMPTY)
        return is_given and not is_unjudged and (not kept or kept <= words_and_keys(new))

    return allows


def _has_grown(old: Any, new: Any) -> bool:
    return old in _EMPTY or (isinstance(old, list) and all(item in items(new) for item in old))


def _declaration(intended: list[Any], home: Path, name: str) -> Allowance:
    """The name may be declared anew in `home`, or be given to something that is declared there."""

    def allows(path: Path, attempt: Attempt) -> bool:
        if not within(path, home):
            return False
        new = get(attempt.data, path)
        is_named = words(name) <= words_and_keys({path[-1]: new})
        return new == name or (is_named and _has_grown(get(intended, path), new))

    return allows


def _removal(intended: list[Any], place: Path, rivals: tuple[Path, ...]) -> Allowance:
    """One of several that exclude each other may go, but not all of them."""
    holder, key = get(intended, place[:-1]), place[-1]
    gone = accepting(place, lambda value: value is ABSENT)

    def allows(path: Path, attempt: Attempt) -> bool:
        data = attempt.data
        if path != place[:-1] and not within(path, place):
            return False
        if len(rivals) > 1 and not any(identical(get(data, at), get(intended, at)) for at in rivals):
            return False
        if isinstance(holder, list) and isinstance(key, int) and path == place[:-1]:
            rest = holder[:key] + holder[key + 1 :]
            return identical(get(data, path), rest) or (not rest and get(data, path) in _EMPTY)
        is_last_key = path == place[:-1] and isinstance(holder, dict) and list(holder) == [key]
        return gone(path, attempt) or (is_last_key and len(path) > 3 and get(data, path) in _EMPTY)

    return allows


def _relocation(intended: list[Any], place: Path, may_be_a_note: bool) -> Allowance:
    """What an entry holds may turn up elsewhere: under a new key, or added to a mapping or list."""
    moved = words(get(intended, place))

    def allows(path: Path, attempt: Attempt) -> bool:
        if not moved or get(attempt.data, place) is not ABSENT or not moved <= attempt.new_words:
            return False
        if path == place:
            return True
        new = get(attempt.data, path)
        has_grown = _has_grown(get(intended, path), new)
        is_note = any(str(key).startswith("x-") for key in path)
        return has_grown and (may_be_a_note or not is_note) and not moved.isdisjoint(words_and_keys(new))

    return allows


def _renaming(intended: list[Any], place: Path) -> Allowance:
    """Where the wrong name is a key, another takes its place."""
    settings, known = get(intended, place), mapping(get(intended, place[:-1])).keys()

    def allows(path: Path, attempt: Attempt) -> bool:
        if path[:-1] != place[:-1] or get(attempt.data, place) is not ABSENT:
            return False
        holder = mapping(get(attempt.data, place[:-1]))
        new = [key for key in holder if key not in known and identical(holder[key], settings)]
        return bool(new) and (path == place or path[-1] in new)

    return allows


def _either(intended: list[Any], place: Path, first: Any) -> list[Allowance]:
    """Of a key given twice, either value may stay. Two mappings may be merged, or one may get a new name."""
    last = get(intended, place)
    if not (isinstance(first, dict) and isinstance(last, dict)):
        return [accepting_one_of(place, [first])]

    def is_the_other(path: Path, attempt: Attempt) -> bool:
        if path[:-1] != place[:-1] or get(intended, path) is not ABSENT:
            return False
        return mapping(get(attempt.data, path)).keys() in (first.keys(), last.keys())

    return [accepting_one_of(place, [first, first | last, last | first]), is_the_other]
