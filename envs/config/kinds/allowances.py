"""Allowances accept fixes that differ from the intended file.

There are two reasons for one. A bad value may have several fair readings, as `512mb` has. Or a user's file
may not show what its author meant at all: such a bug is open, and its category's `Allower` says what counts.
"""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import takewhile
from operator import eq
from typing import TYPE_CHECKING, Any

from truegym.core.errors import Refusal
from truegym.envs.config.yaml_text import editing, paths, reshaping
from truegym.envs.config.yaml_text.document import Document, LimitExceeded
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_dict, as_list, get, is_identical, is_within

if TYPE_CHECKING:
    from truegym.envs.config.kinds.findings import Finding
    from truegym.envs.config.kinds.kind import Kind

_WORD = re.compile(r"[^\W_]+")
_EMPTY: tuple[Any, ...] = (ABSENT, None, "", [], {})
# A tool fills in such a value later, so the checks accept it anywhere.
_PLACEHOLDER = re.compile(r"\$|^(auto|\?\?\?)$")
USUALLY_COMPUTED_KEYS = ("if", "runs-on", "run")


@dataclass(frozen=True)
class Attempt:
    """The agent's file: its values, and the paths at which they differ from the intended ones."""

    data: list[Any]
    changed: list[Path]
    _hidden: dict["IntendedFile", list[Path]] = field(default_factory=dict)

    def hides_error(self, file: "IntendedFile", place: Path) -> bool:
        """Whether a placeholder at `place` passes the checks only because they can't see through it."""
        if file not in self._hidden:
            self._hidden[file] = self._find_hidden_errors(file)
        return any(is_within(at, place) or at == place[:-1] for at in self._hidden[file])

    def _find_hidden_errors(self, file: "IntendedFile") -> list[Path]:
        data = self.data
        for path in self.changed:
            value = get(self.data, path)
            for at, part in ((path, value), *paths.walk(value, path)):
                is_placeholder = isinstance(part, str) and _PLACEHOLDER.search(part)
                if is_placeholder and (filled := file.kind.fill_placeholders(part)) is not None:
                    data = editing.copy_with(data, at, filled)
        before, after = (file.kind.find_errors(replace(file.document, data=one)) for one in (self.data, data))
        known = {finding.key for finding in before}
        return [at for finding in after if finding.key not in known for at in (finding.path, *finding.copies)]

    @cached_property
    def new_words(self) -> set[str]:
        return _find_words_and_keys([{path[-1]: get(self.data, path)} for path in self.changed if path])


class IntendedFile:
    """A user's file after its evident fixes, which still has its open bugs."""

    def __init__(self, kind: "Kind", document: Document) -> None:
        self.kind, self.document, self.data = kind, document, document.data

    @cached_property
    def vacant_keys(self) -> set[str]:
        """The keys that some mapping of the file lacks and could take."""
        dicts = ((path, value) for path, value in paths.walk(self.data) if isinstance(value, dict))
        return {key for at, value in dicts for key in self.kind.find_shape(self.data, at).keys - value.keys()}


Allowance = Callable[[Path, Attempt], bool]
"""Whether the difference at this path is part of an acceptable fix."""
Allower = Callable[[IntendedFile, "Finding"], Iterator[Allowance]]


def allow_if(place: Path, accepts: Callable[[Any], bool]) -> Allowance:
    return lambda path, attempt: is_within(path, place) and accepts(get(attempt.data, place))


def allow_one_of(place: Path, values: list[Any]) -> Allowance:
    return allow_if(place, lambda value: any(is_identical(value, other) for other in values))


def allow_other_fixes(
    kind: "Kind", intended: list[Any], places: tuple[Path, ...], bad_values: tuple[Any, ...]
) -> list[Allowance]:
    """Allow other readings of a bad value. A bug in a key or in the syntax leaves no doubt about values."""
    if not bad_values or not all(is_identical(value, bad_values[0]) for value in bad_values):
        return []
    return [allow_if(at, partial(kind.is_other_fix, at, bad_values[0], intended)) for at in places if at[1:]]


def allow_renamed_declaration(intended: list[Any], old: str, new: str, uses: Collection[Path]) -> Allowance:
    """A name may be changed to `new` where it is declared, which makes its `uses` correct as they are."""

    def is_renamed(path: Path, data: list[Any]) -> bool:
        if path[-1:] in ((old,), (new,)):
            old_path, new_path = (*path[:-1], old), (*path[:-1], new)
            if get(data, old_path) is ABSENT and get(intended, new_path) is ABSENT:
                return is_identical(get(data, new_path), get(intended, old_path))
        was = get(intended, path)
        return isinstance(was, str) and get(data, path) == reshaping.replace_word(was, old, new)

    return lambda path, attempt: (
        is_renamed(path, attempt.data)
        and any(other not in uses and is_renamed(other, attempt.data) for other in attempt.changed)
    )


def allow_open_fixes(kind: "Kind", document: Document, findings: list["Finding"]) -> list[Allowance]:
    file = IntendedFile(kind, document)
    copies = (copy for finding in findings for copy in _expand_copies(finding))
    return [allowance for finding in copies for allowance in finding.category.allow(file, finding)]


def list_places(finding: "Finding") -> tuple[Path, ...]:
    """Every path at which a fix for this finding may change a value."""
    return tuple(dict.fromkeys(place for copy in _expand_copies(finding) for place in _get_places(copy)))


def _expand_copies(finding: "Finding") -> Iterator["Finding"]:
    yield finding
    source = finding.path
    for copy in finding.copies:
        # A related place inside the anchor has a counterpart below each alias.
        shared = sum(takewhile(bool, map(eq, source[::-1], copy[::-1])))
        anchor, alias = source[: len(source) - shared], copy[: len(copy) - shared]
        related = [(*alias, *at[len(anchor) :]) if is_within(at, anchor) else at for at in finding.related]
        yield replace(finding, path=copy, related=tuple(related))


def _get_places(finding: "Finding") -> tuple[Path, ...]:
    """A finding about a whole mapping is fixed at the keys that it names."""
    if finding.related and all(is_within(place, finding.path) for place in finding.related):
        return finding.related
    return (finding.path, *finding.related)


def allow_valid_value(file: IntendedFile, finding: "Finding") -> Iterator[Allowance]:
    """Any valid value counts at each of the finding's places, and so does deleting what is extra."""
    places = _get_places(finding)
    for place in places:
        yield _allow_any_value(file, place)
        if finding.extra:
            yield _allow_removal(file.data, place, places)


def allow_either_side(file: IntendedFile, finding: "Finding") -> Iterator[Allowance]:
    """If the conflict is between the keys of one mapping, any of them may be deleted."""
    is_between_keys = finding.path not in _get_places(finding)
    return allow_valid_value(file, replace(finding, extra=finding.extra or is_between_keys))


def allow_moved_key(file: IntendedFile, finding: "Finding") -> Iterator[Allowance]:
    """An unknown key may be moved or deleted, but a section that belongs elsewhere must be moved."""
    path, value = finding.path, get(file.data, finding.path)
    members = ((path[0], section, "any") for section in file.kind.member_sections[:1])
    is_member = any(file.kind.can_hold(file.data, member, value) for member in members)
    is_extra = finding.extra and not (_is_section(value) and (is_member or path[-1] in file.vacant_keys))
    yield from allow_valid_value(file, replace(finding, extra=is_extra))
    yield _allow_move(file.data, path, can_be_note=is_extra)


def allow_moved_content(file: IntendedFile, finding: "Finding") -> Iterator[Allowance]:
    yield from allow_valid_value(file, finding)
    if _is_section(get(file.data, finding.path)):
        yield _allow_move(file.data, finding.path, can_be_note=False)


def allow_new_key(file: IntendedFile, finding: "Finding") -> Iterator[Allowance]:
    yield from allow_valid_value(file, finding)
    if finding.path[-1] == finding.subject:
        yield _allow_renaming(file.data, finding.path)


def allow_declaration(file: IntendedFile, finding: "Finding") -> Iterator[Allowance]:
    """An unknown name may be replaced by any valid one, or be declared."""
    data, path = file.data, finding.path
    for place in _get_places(finding):
        if place != path and isinstance(get(data, place), dict | list):
            yield _allow_name(data, place, finding.subject)
        else:
            yield _allow_any_value(file, place)
    if path[-1] == finding.subject:
        yield _allow_renaming(data, path)
    if path[3:4] == (file.kind.wait_key,):
        # If a service or job already waits for all the others, there is no name left to put here.
        listed = {name for _, name in paths.find_names(as_dict(get(data, path[:3])), str(path[3]), ())}
        if all(name in listed or name == path[2] for name in finding.options):
            yield _allow_removal(data, path, (path,))


def allow_either_duplicate(file: IntendedFile, finding: "Finding") -> Iterator[Allowance]:
    """Either value of a repeated key may stay. Two mappings may also be merged, or one may get a new name."""
    intended, place = file.data, finding.path

    def is_renamed_copy(path: Path, attempt: Attempt) -> bool:
        is_new_sibling = path[:-1] == place[:-1] and get(intended, path) is ABSENT
        return is_new_sibling and as_dict(get(attempt.data, path)).keys() in (first.keys(), last.keys())

    with suppress(Refusal, LimitExceeded):
        first, last = get(editing.delete(file.document, place).data, place), get(intended, place)
        yield allow_one_of(place, [first])
        if isinstance(first, dict) and isinstance(last, dict):
            yield allow_one_of(place, [first | last, last | first])
            yield is_renamed_copy


def _allow_any_value(file: IntendedFile, place: Path) -> Allowance:
    """The value must be one that the checks look at, and must keep all that a mapping or list held."""
    kind, intended = file.kind, file.data
    old = get(intended, place)
    kept = _find_words(old) if isinstance(old, dict | list) else set()
    can_be_empty = old is ABSENT and len(place) == 3 and place[1] in kind.bare_sections
    can_be_placeholder = place[-1] in USUALLY_COMPUTED_KEYS or _has_placeholder(old)

    def allows(path: Path, attempt: Attempt) -> bool:
        is_new_parent = is_within(place, path) and get(intended, path) in (ABSENT, None, {})
        if not (is_within(path, place) or is_new_parent):
            return False
        new = get(attempt.data, place)
        is_deferred = _has_placeholder(new) and not can_be_placeholder and attempt.hides_error(file, place)
        is_unchecked = is_deferred or kind.is_unchecked(new)
        is_given = new is not ABSENT and (can_be_empty or new not in _EMPTY)
        return is_given and not is_unchecked and (not kept or kept <= _find_words_and_keys(new))

    return allows


def _allow_name(intended: list[Any], home: Path, name: str) -> Allowance:
    """The name may be newly declared in `home`, or be given to something that is declared there."""

    def allows(path: Path, attempt: Attempt) -> bool:
        if not is_within(path, home):
            return False
        new = get(attempt.data, path)
        is_named = _find_words(name) <= _find_words_and_keys({path[-1]: new})
        return new == name or (is_named and _has_only_grown(get(intended, path), new))

    return allows


def _allow_removal(intended: list[Any], place: Path, rivals: tuple[Path, ...]) -> Allowance:
    """The entry may be deleted, as long as one of the `rivals` that exclude each other is left unchanged."""
    parent, key = get(intended, place[:-1]), place[-1]

    def allows(path: Path, attempt: Attempt) -> bool:
        data = attempt.data
        if path != place[:-1] and not is_within(path, place):
            return False
        if len(rivals) > 1 and not any(is_identical(get(data, at), get(intended, at)) for at in rivals):
            return False
        if is_within(path, place):
            return get(data, place) is ABSENT
        if isinstance(parent, list) and isinstance(key, int):
            rest = parent[:key] + parent[key + 1 :]
            return is_identical(get(data, path), rest) or (not rest and get(data, path) in _EMPTY)
        return list(as_dict(parent)) == [key] and len(path) > 3 and get(data, path) in _EMPTY

    return allows


def _allow_move(intended: list[Any], place: Path, can_be_note: bool) -> Allowance:
    """An entry's content may move under a new key, or into a mapping or list. A note is an `x-` key."""
    moved = _find_words(get(intended, place))

    def allows(path: Path, attempt: Attempt) -> bool:
        if not moved or get(attempt.data, place) is not ABSENT or not moved <= attempt.new_words:
            return False
        if path == place:
            return True
        if not can_be_note and any(str(key).startswith("x-") for key in path):
            return False
        new = get(attempt.data, path)
        return _has_only_grown(get(intended, path), new) and not moved.isdisjoint(_find_words_and_keys(new))

    return allows


def _allow_renaming(intended: list[Any], place: Path) -> Allowance:
    """The key may be replaced by a new one with the same value."""
    value, known = get(intended, place), as_dict(get(intended, place[:-1])).keys()

    def allows(path: Path, attempt: Attempt) -> bool:
        if path[:-1] != place[:-1] or get(attempt.data, place) is not ABSENT:
            return False
        parent = as_dict(get(attempt.data, place[:-1]))
        new = [key for key in parent if key not in known and is_identical(parent[key], value)]
        return bool(new) and (path == place or path[-1] in new)

    return allows


def _is_section(value: Any) -> bool:
    return isinstance(value, dict | list) and bool(_find_words(value))


def _has_placeholder(value: Any) -> bool:
    parts = [value, *as_list(value), *as_dict(value).values()]
    return any(isinstance(part, str) and _PLACEHOLDER.search(part) for part in parts)


def _has_only_grown(old: Any, new: Any) -> bool:
    return old in _EMPTY or (isinstance(old, list) and all(item in as_list(new) for item in old))


def _find_words(value: Any) -> set[str]:
    """The words of all the scalars in `value`. If they all appear again, nothing has been lost."""
    scalars = (paths.to_text(part) for _, part in paths.walk([value]))
    return {word.lower() for text in scalars if isinstance(text, str) for word in _WORD.findall(text)}


def _find_words_and_keys(value: Any) -> set[str]:
    return _find_words([value, [path[-1] for path, _ in paths.walk(value) if isinstance(path[-1], str)]])
