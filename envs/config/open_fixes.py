"""What mends a mistake in a user's file when the file does not show what its author meant."""

import re
from contextlib import suppress
from typing import Any

from truegym.core.errors import Refusal
from truegym.envs.config.goal import Allowance, Attempt, accepting, accepting_one_of
from truegym.envs.config.meaning import words, words_and_keys
from truegym.envs.config.rules.findings import Finding, items, mapping, names
from truegym.envs.config.rules.kinds import TRAINING, Kind
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import Document, PastLimit
from truegym.envs.config.yaml_text.paths import ABSENT, Path, get, identical, within

_EMPTY: tuple[Any, ...] = (ABSENT, None, "", [], {})
# Values that are filled in later, and that the rules therefore let pass whatever their place.
_DEFERRED = re.compile(r"\$|^(auto|\?\?\?)$")
_USUALLY_COMPUTED = ("if", "runs-on", "run")


def places_of(finding: Finding) -> tuple[Path, ...]:
    """A finding about a whole mapping is mended in the keys that it names."""
    if finding.related and all(within(place, finding.path) for place in finding.related):
        return finding.related
    return (finding.path, *finding.related)


def open_fixes(kind: Kind, document: Document, finding: Finding) -> list[Allowance]:
    """Any valid value at the fault's place counts, if nothing inside it is lost."""
    intended, places, path = document.data, places_of(finding), finding.path
    if finding.rule == "duplicate-key":
        with suppress(Refusal, PastLimit):
            return _either(intended, path, get(editing.delete(document, path).data, path))
        return []
    allowances = [_any_value(kind, intended, place) for place in places]
    is_section = isinstance(get(intended, path), dict | list) and bool(words(get(intended, path)))
    is_misplaced = finding.rule == "unknown-key" and is_section and _is_named_by_schema(kind, intended, path)
    if (finding.extra and not is_misplaced) or (finding.rule == "conflict" and path not in places):
        allowances += [_removal(intended, place, places) for place in places]
    if finding.rule == "unknown-key" or (finding.rule == "type" and is_section):
        allowances.append(_relocation(intended, path, may_be_a_note=finding.extra and not is_misplaced))
    if finding.rule == "reference" and path[-1] == finding.subject:
        allowances.append(_renaming(intended, path))
    if finding.rule == "reference" and _has_no_target(intended, finding):
        allowances.append(_removal(intended, path, (path,)))
    return allowances


def _is_named_by_schema(kind: Kind, data: list[Any], path: Path) -> bool:
    schema = kind.schema(get(data, path[:1]))
    return schema is not None and path[-1] in schema.keys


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
        old, new = get(intended, path), get(attempt.data, path)
        has_grown = old in _EMPTY or (isinstance(old, list) and all(item in items(new) for item in old))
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
