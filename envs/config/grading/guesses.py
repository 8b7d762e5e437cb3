"""Tell wrong guesses from the steps of a repair that takes several edits.

Both leave the file wrong for a while, so they differ only in hindsight: a repair keeps what it wrote, and a
guess is overwritten or undone. Only the files are compared, so it doesn't matter which operation was used.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from truegym.envs.config.grading.assessment import Assessment
from truegym.envs.config.grading.goal import Bug, Goal
from truegym.envs.config.kinds.findings import DUPLICATE_KEY
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, Path, get, is_identical, is_within, walk

# A single value with the keys above it. List indexes are left out, because items shift.
Leaf = tuple[tuple[str | None, ...], str]
_MAX_PLACES = 200
_BLANK = {"None", "[]", "{}"}
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Guess:
    """A change of the agent's that is wrong as the file stands."""

    place: Path
    # The bug that the place belongs to. Without one, the change is damage.
    bug: Bug | None
    written: frozenset[Leaf]
    erased: frozenset[Leaf]
    # Guesses with the same subject count as one: those at one bug, and the copies that aliases make.
    subject: Path


@dataclass(frozen=True, slots=True)
class Record:
    """What the agent has tried so far."""

    # The values of the file when it last parsed, and the guesses in them.
    data: list[Any]
    guesses: tuple[Guess, ...] = ()
    # The numbers of the bugs that stand as they were made, and of those that did and were then changed.
    untouched: frozenset[int] = frozenset()
    touched: frozenset[int] = frozenset()
    # While the file does not parse: the lines that each step wrote, and whether that step broke the file.
    drafts: tuple[tuple[frozenset[str], bool], ...] = ()
    # How many guesses have been taken back, and how many edits that broke the syntax have been redone.
    retracted: int = 0
    typos: int = 0

    @property
    def count(self) -> int:
        """The guesses that were taken back, and those that are still in the file."""
        # A wrongly renamed key is both a deletion and a new value, but it is one guess.
        written = {guess.subject for guess in self.guesses if guess.written}
        deleted = {guess.subject for guess in self.guesses if not guess.written}
        return self.retracted + max(len(written), len(deleted))


def start_record(goal: Goal, document: Document) -> Record:
    return Record(document.data, untouched=_find_untouched(goal, document))


def update_record(record: Record, goal: Goal, old: Document, new: Document, state: Assessment) -> Record:
    record = _update_drafts(record, goal, old, new)
    if new.problem or goal.intended is None:
        return record
    untouched = _find_untouched(goal, new)
    touched = (record.touched | record.untouched) - untouched
    taken_back = {guess.subject for guess in record.guesses if _is_taken_back(guess, goal, record.data, new)}
    retracted = max(len(taken_back), len(untouched & record.touched))
    if retracted and _is_further_indentation(goal, old, new):
        retracted = 0
    guesses = tuple(_find_guesses(goal, new, state, untouched, touched))
    return Record(
        new.data, guesses, untouched, touched, record.drafts, record.retracted + retracted, record.typos
    )


def _find_untouched(goal: Goal, document: Document) -> frozenset[int]:
    bugs = () if document.problem else goal.bugs
    return frozenset(number for number, bug in enumerate(bugs) if bug.is_untouched(document.data))


def _find_leaves(value: Any, place: Path) -> frozenset[Leaf]:
    parts = walk(value, place) if value and isinstance(value, dict | list) else [(place, value)]
    return frozenset(
        (tuple([key if type(key) is str else None for key in path]), repr(part))
        for path, part in parts
        if part is not ABSENT and not (part and isinstance(part, dict | list))
    )


def _read_leaves(data: Any, place: Path) -> frozenset[Leaf]:
    return _find_leaves(get(data, place), place)


def _list_wrong_places(data: list[Any], state: Assessment) -> Iterator[Path]:
    yield from state.wrong_fixes + state.damage
    # Where any valid value counts, only a finding shows that a value is wrong.
    for finding in state.findings:
        if not any(is_within(place, finding.path) for place in finding.related):
            yield finding.path
        yield from (place for place in finding.related if not isinstance(get(data, place), dict | list))


def _find_guesses(
    goal: Goal, document: Document, state: Assessment, untouched: frozenset[int], touched: frozenset[int]
) -> Iterator[Guess]:
    data, intended = document.data, goal.intended
    as_given = {place for number in untouched for place in goal.bugs[number].places}
    deleted = [goal.bugs[number] for number in touched if _is_deleted(goal.bugs[number], data)]
    places = (place for place in dict.fromkeys(_list_wrong_places(data, state)) if place not in as_given)
    changed = (place for place in places if not is_identical(get(data, place), get(intended, place)))
    given: set[Leaf] | None = None
    for place in islice(changed, _MAX_PLACES):
        if given is None:
            pairs = (pair for bug in goal.bugs for pair in zip(bug.places, bug.bad_values, strict=False))
            given = {leaf for at, value in pairs for leaf in _find_leaves(value, at)}
        owners = [(len(at), bug) for bug in goal.bugs for at in bug.places if is_within(place, at)]
        bug = max(owners, key=lambda owner: owner[0])[1] if owners else None
        now, wanted = _read_leaves(data, place), _read_leaves(intended, place)
        written = now - wanted - given
        erased = frozenset() if bug or _can_be_rebuilt(place, goal) else wanted - now
        if (written or erased or bug in deleted) and not _is_partly_fixed(place, goal, state):
            yield Guess(place, bug, written, erased, document.find_source(bug.places[0] if bug else place))


def _is_deleted(bug: Bug, data: list[Any]) -> bool:
    return all(get(data, place) is ABSENT for place in bug.places)


def _can_be_rebuilt(place: Path, goal: Goal) -> bool:
    """Deleting what holds a bug, or one copy of a repeated key, also takes correct values for a while."""
    copies = (at for bug in goal.bugs for name, at, _ in bug.symptoms if name == DUPLICATE_KEY.name)
    holds_bug = any(is_within(at, place) for bug in goal.bugs for at in bug.places)
    return holds_bug or any(is_within(place, at) for at in copies)


def _is_partly_fixed(place: Path, goal: Goal, state: Assessment) -> bool:
    """One value, such as a script, can hold several bugs, which may be fixed one at a time."""
    bugs = sum(bug.places == (place,) and bool(bug.symptoms) for bug in goal.bugs)
    return bugs > 1 and 0 < sum(finding.path == place for finding in state.findings) < bugs


def _is_taken_back(guess: Guess, goal: Goal, old: list[Any], new: Document) -> bool:
    place = _widen_to_resized_list(guess.place, old, new.data)
    now = _read_leaves(new.data, place)
    if not guess.written and _is_single_value_again(guess, new.data):
        return True
    if guess.written <= now:
        return not guess.erased.isdisjoint(now)
    # An empty mapping or list that has been filled is still there.
    parents = {keys[:depth] for keys, _ in now for depth in range(len(keys))}
    gone = {value for keys, value in guess.written - now if not (value in _BLANK and keys in parents)}
    if isinstance(get(old, place), list):
        gone.discard("[]")
    if guess.bug and not now and get(goal.intended, place) is ABSENT:
        # A value that was fixed under a misspelt key moves with that key.
        gone -= {value for at in guess.bug.places for _, value in _read_leaves(new.data, at)}
    return bool(gone) or not guess.erased.isdisjoint(now)


def _is_single_value_again(guess: Guess, data: list[Any]) -> bool:
    """One edit replaces a single value, so deleting its key first was a try at the default."""
    if not (guess.bug and guess.bug.places == (guess.place,) and isinstance(guess.place[-1], str)):
        return False
    values = (*guess.bug.bad_values, get(data, guess.place))
    return all(isinstance(value, str | int | float) for value in values)


def _widen_to_resized_list(place: Path, old: list[Any], new: list[Any]) -> Path:
    for depth in (depth for depth in range(1, len(place)) if isinstance(place[depth], int)):
        was, now = get(old, place[:depth]), get(new, place[:depth])
        if isinstance(was, list) and isinstance(now, list) and len(was) != len(now):
            return place[:depth]
    return place


def _is_further_indentation(goal: Goal, old: Document, new: Document) -> bool:
    """A block that is indented line by line passes through wrong files, but no line is changed twice."""
    if old.text.split() != new.text.split():
        return False
    replaced = set(old.text.splitlines()) - set(new.text.splitlines())
    return replaced <= set(goal.texts[0].splitlines())


def _update_drafts(record: Record, goal: Goal, old: Document, new: Document) -> Record:
    """A file that does not parse has no values, so its lines are followed instead."""
    if not (new.problem or record.drafts):
        return record
    lines = set(new.text.splitlines())
    redone = [is_typo for written, is_typo in record.drafts if not written <= lines]
    drafts = [draft for draft in record.drafts if draft[0] <= lines] if new.problem else []
    if new.problem:
        given, right = (set(goal.texts[at].splitlines()) for at in (0, -1))
        # A line may get its right words before it gets its right punctuation.
        fixed = {_get_words(line) for line in right - given} - {_get_words(line) for line in given - right}
        added = lines - set(old.text.splitlines()) - given - right
        if written := frozenset(line for line in added if _get_words(line) not in fixed):
            drafts.append((written, not old.problem))
    typos = sum(redone)
    retracted = record.retracted + len(redone) - typos
    return replace(record, drafts=tuple(drafts), retracted=retracted, typos=record.typos + typos)


def _get_words(line: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(line))
