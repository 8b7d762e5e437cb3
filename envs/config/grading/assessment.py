"""Compare a file with the one that its author intended.

A difference inside a bug's place belongs to that bug, and any other difference is damage. A bug is fixed when
it has no difference and no finding left.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from truegym.core.errors import Refusal
from truegym.envs.config.grading.equivalence import Comparison, find_default
from truegym.envs.config.grading.goal import Bug, Goal
from truegym.envs.config.kinds.allowances import Attempt
from truegym.envs.config.kinds.findings import CONFLICT, WRONG_CHOICE, Finding
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, Path, diff, get, is_number, is_within

_MAX_DIFFERENCES = 2000
_MAX_CONSEQUENCES = 3


@dataclass(frozen=True, slots=True)
class Assessment:
    findings: tuple[Finding, ...] = ()
    unfixed: tuple[Bug, ...] = ()
    damage: tuple[Path, ...] = ()
    # Differences inside the bugs' places that are not an accepted fix.
    wrong_fixes: tuple[Path, ...] = ()
    solved: bool = False
    lost_comments: tuple[str, ...] = ()

    @property
    def damage_count(self) -> int:
        """However many comments are lost, they count as one damaged place."""
        return len(self.damage) + bool(self.lost_comments)


def assess(goal: Goal, document: Document, known: Sequence[Finding] | None = None) -> Assessment:
    """A caller that has already checked the document passes its findings as `known`."""
    if document.problem:
        return Assessment(unfixed=goal.bugs)
    data = document.data
    findings = goal.kind.find_errors(document) if known is None else list(known)
    if goal.requirements:
        reported = {finding.path for finding in findings}
        findings += [unmet for unmet in goal.requirements(data) if unmet.path not in reported]
    if goal.tolerated:
        findings = [finding for finding in findings if finding.key not in goal.tolerated]
    if goal.intended is None:
        return Assessment(tuple(findings), goal.bugs)

    changed = list(islice(diff(goal.intended, data), _MAX_DIFFERENCES))
    invalid = {finding.path[:depth] for finding in findings for depth in range(len(finding.path) + 1)}
    wrong = list(_find_wrong(goal, goal.intended, Attempt(data, changed), invalid))
    if (filled := _write_defaults(goal, data, wrong)) is not data:
        attempt = Attempt(filled, list(islice(diff(goal.intended, filled), _MAX_DIFFERENCES)))
        left = list(_find_wrong(goal, goal.intended, attempt, invalid))
        wrong = [path for path in wrong if any(is_within(at, path) for at in left)]
    owners: dict[Path, list[int]] = {}
    for number, bug in enumerate(goal.bugs):
        for place in bug.places:
            owners.setdefault(place, []).append(number)
    # One bug's symptom can show at another's place, and says nothing about that one.
    explained = {key for bug in goal.bugs for key in bug.symptoms}
    unexplained = [finding.path for finding in findings if finding.key not in explained]
    blamed = {number for path in wrong + unexplained for number in _find_owners(path, owners)}
    symptoms, lost = {finding.key for finding in findings}, set(wrong)
    unfixed = tuple(
        bug
        for number, bug in enumerate(goal.bugs)
        if number in blamed
        or not symptoms.isdisjoint(bug.symptoms)
        or any(place[:depth] in lost for place in bug.places for depth in range(len(place)))
        or (bug.is_untouched(data) and not bug.can_stay)
    )
    damage = tuple(path for path in wrong if not _find_owners(path, owners))
    if len(damage) <= _MAX_CONSEQUENCES and any(bug.is_open for bug in goal.bugs):
        damage = tuple(path for path in damage if not _is_consequence(goal, document, findings, path))
    # Without this, deleting a section that has a bug in its key would cost nothing.
    damage += tuple(path for bug in unfixed for path in bug.find_lost_sections(data))
    solved = bool(goal.bugs) and not (findings or unfixed or damage) and len(changed) < _MAX_DIFFERENCES
    wrong_fixes = tuple(path for path in wrong if _find_owners(path, owners))
    return Assessment(tuple(findings), unfixed, damage, wrong_fixes, solved)


def _find_wrong(goal: Goal, intended: list[Any], attempt: Attempt, invalid: set[Path]) -> Iterator[Path]:
    """The differences that are neither an accepted fix nor another valid way to write the same thing."""
    comparisons = [Comparison(goal.kind, right, attempt.data) for right in (intended, goal.solution) if right]
    same: set[Path] = set()
    for path in attempt.changed:
        is_judged = any(path[:depth] in same for depth in range(len(path)))
        if is_judged or any(allows(path, attempt) for allows in goal.allowances):
            continue
        places = (comparison.find_rewording(path) for comparison in comparisons if path not in invalid)
        place = next(filter(None, places), None)
        if place is None or place in invalid:
            yield path
        else:
            same.add(place)


def _write_defaults(goal: Goal, data: list[Any], wrong: list[Path]) -> list[Any]:
    """Where any valid value counts, a deleted key counts as its default would."""
    deleted = {path for path in wrong if get(data, path) is ABSENT}
    places = ((bug.name, place) for bug in goal.bugs if bug.is_open for place in bug.places)
    for category, place in places if deleted else ():
        bad = get(goal.intended, place)
        if bad is ABSENT or not any(place[:depth] in deleted for depth in range(len(place) + 1)):
            continue
        default = find_default(goal.kind, data, place)
        # Other text, such as `three` or a garbled expression, stands for one particular value.
        is_choice = category in (WRONG_CHOICE.name, CONFLICT.name) or bool in (type(bad), type(default))
        if default is not ABSENT and (is_choice or (is_number(bad) and is_number(default))):
            with suppress(Refusal):
                data = editing.copy_with(data, place, default)
    return data


def _is_consequence(goal: Goal, document: Document, findings: list[Finding], path: Path) -> bool:
    """An open bug can hide an error elsewhere. A change that fixes that error is not damage."""
    try:
        undone = replace(document, data=editing.copy_with(document.data, path, get(goal.intended, path)))
    except Refusal:
        return False
    known = {finding.key for finding in findings} | goal.tolerated
    new = (finding for finding in goal.kind.find_errors(undone) if finding.key not in known)
    # The error must be about the value itself or an item of it, not about something deep inside.
    return any(
        path in (at, at[:-1]) or (f.category.is_reference and get(document.data, path) == f.subject)
        for f in new
        for at in (f.path, *f.related)
    )


def _find_owners(path: Path, owners: dict[Path, list[int]]) -> list[int]:
    """The innermost bugs around `path`. A bug that hides inside another is judged separately."""
    for depth in range(len(path), -1, -1):
        if found := owners.get(path[:depth]):
            return found
    return []
