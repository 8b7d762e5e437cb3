"""What a task asks for, and how far a file has come.

The file is compared with the one that its author intended. Each difference belongs to the fault whose place
it is in, or is damage. A fault is mended when it has no difference and no finding left.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from truegym.core.errors import Refusal
from truegym.envs.config import meaning
from truegym.envs.config.rules.findings import Finding
from truegym.envs.config.rules.kinds import Kind
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, Path, differences, get, identical, within


@dataclass(frozen=True)
class Attempt:
    """A file's values, and the places where they differ from the intended ones."""

    data: list[Any]
    changed: list[Path]

    @cached_property
    def new_words(self) -> set[str]:
        return meaning.words_and_keys([{path[-1]: get(self.data, path)} for path in self.changed if path])


Allowance = Callable[[Path, Attempt], bool]
"""Whether the difference at this path is part of an acceptable fix."""
Symptom = tuple[str, Path, str]
_MOST_DIFFERENCES = 2000
_MOST_CONSEQUENCES = 3


@dataclass(frozen=True, slots=True)
class Flaw:
    """One fault of a task."""

    name: str
    places: tuple[Path, ...]
    symptoms: frozenset[Symptom] = frozenset()
    # What the fault left at its places. Silencing the error from elsewhere does not mend it.
    faulty_values: tuple[Any, ...] = ()
    # With no evident intent, the intended file still has the fault, and any valid value mends it.
    is_open: bool = False

    def is_untouched(self, data: list[Any]) -> bool:
        pairs = zip(self.places, self.faulty_values, strict=False)
        return bool(self.faulty_values) and all(identical(get(data, at), value) for at, value in pairs)

    def lost_sections(self, data: list[Any]) -> list[Path]:
        """Where it had a mapping or list, if nothing is left at any of its places."""
        pairs = zip(self.places, self.faulty_values, strict=False)
        sections = [at for at, value in pairs if value and isinstance(value, dict | list)]
        return sections if sections and all(get(data, at) is ABSENT for at in self.places) else []


@dataclass(frozen=True, slots=True)
class Goal:
    kind: Kind
    description: str
    # None until a user's file that does not parse has been made to.
    intended: list[Any] | None
    flaws: tuple[Flaw, ...]
    # The text as it starts, and after each of the reference's fixes.
    texts: tuple[str, ...]
    allowances: tuple[Allowance, ...] = ()
    # Errors that the user's file had before faults were put in.
    tolerated: frozenset[Symptom] = frozenset()
    requirements: Callable[[list[Any]], Iterable[Finding]] | None = None
    # Whether the last of `texts` solves it. A user's file may need a value that nothing in it suggests.
    has_solution: bool = True


@dataclass(frozen=True, slots=True)
class Assessment:
    findings: tuple[Finding, ...] = ()
    unmended: tuple[Flaw, ...] = ()
    damage: tuple[Path, ...] = ()
    # Differences inside the faults' own places that are no accepted fix.
    amiss: tuple[Path, ...] = ()
    solved: bool = False


def values_at(data: list[Any], places: Iterable[Path], unless: list[Any] | None = None) -> tuple[Any, ...]:
    """Nothing, if they are the same in `unless`: a repeated key, say, leaves no trace in the values."""
    values = [get(data, place) for place in places]
    return () if unless and identical(values, [get(unless, place) for place in places]) else tuple(values)


def accepting(place: Path, accepts: Callable[[Any], bool]) -> Allowance:
    return lambda path, attempt: within(path, place) and accepts(get(attempt.data, place))


def accepting_one_of(place: Path, values: list[Any]) -> Allowance:
    return accepting(place, lambda value: any(identical(value, other) for other in values))


def assess(goal: Goal, document: Document) -> Assessment:
    if document.problem:
        return Assessment(unmended=goal.flaws)
    data = document.data
    findings = goal.kind.findings(document)
    if goal.requirements:
        reported = {finding.path for finding in findings}
        findings += [unmet for unmet in goal.requirements(data) if unmet.path not in reported]
    if goal.tolerated:
        findings = [finding for finding in findings if finding.key not in goal.tolerated]
    if goal.intended is None:
        return Assessment(tuple(findings), goal.flaws)

    changed = list(islice(differences(goal.intended, data), _MOST_DIFFERENCES))
    faulty = {finding.path[:depth] for finding in findings for depth in range(len(finding.path) + 1)}
    wrong = list(_unacceptable(goal, goal.intended, Attempt(data, changed), faulty))
    owners: dict[Path, list[int]] = {}
    for number, flaw in enumerate(goal.flaws):
        for place in flaw.places:
            owners.setdefault(place, []).append(number)
    troubled = {number for path in wrong + [f.path for f in findings] for number in _owners(path, owners)}
    symptoms, lost = {finding.key for finding in findings}, set(wrong)
    unmended = tuple(
        flaw
        for number, flaw in enumerate(goal.flaws)
        if number in troubled
        or not symptoms.isdisjoint(flaw.symptoms)
        or any(place[:depth] in lost for place in flaw.places for depth in range(len(place)))
        or flaw.is_untouched(data)
    )
    damage = tuple(path for path in wrong if not _owners(path, owners))
    if len(damage) <= _MOST_CONSEQUENCES and any(flaw.is_open for flaw in goal.flaws):
        damage = tuple(path for path in damage if not _is_consequence(goal, document, findings, path))
    # Otherwise a section with a fault in its key could be thrown away for nothing.
    damage += tuple(path for flaw in unmended for path in flaw.lost_sections(data))
    solved = bool(goal.flaws) and not (findings or unmended or damage) and len(changed) < _MOST_DIFFERENCES
    amiss = tuple(path for path in wrong if _owners(path, owners))
    return Assessment(tuple(findings), unmended, damage, amiss, solved)


def _unacceptable(goal: Goal, intended: list[Any], attempt: Attempt, faulty: set[Path]) -> Iterator[Path]:
    """The differences that are neither an accepted fix nor another valid way to write the same thing."""
    unlike: set[Path] = set()
    same: set[Path] = set()
    for path in attempt.changed:
        is_judged = any(path[:depth] in same for depth in range(len(path)))
        if is_judged or any(allows(path, attempt) for allows in goal.allowances):
            continue
        place = None if path in faulty else meaning.reworded(goal.kind, path, intended, attempt.data, unlike)
        if place is None or place in faulty:
            yield path
        else:
            same.add(place)


def _is_consequence(goal: Goal, document: Document, findings: list[Finding], path: Path) -> bool:
    """An open fault can hide an error elsewhere. A change that the file needs is no damage."""
    try:
        undone = replace(document, data=editing.with_value(document.data, path, get(goal.intended, path)))
    except Refusal:
        return False
    known = {finding.key for finding in findings} | goal.tolerated
    new = (finding for finding in goal.kind.findings(undone) if finding.key not in known)
    # The error must be about the value itself or an item of it, not about something deep inside.
    return any(
        path in (at, at[:-1]) or (f.rule == "reference" and get(document.data, path) == f.subject)
        for f in new
        for at in (f.path, *f.related)
    )


def _owners(path: Path, owners: dict[Path, list[int]]) -> list[int]:
    """The innermost fault around `path`: one that hides behind another is judged by itself."""
    for depth in range(len(path), -1, -1):
        if found := owners.get(path[:depth]):
            return found
    return []
