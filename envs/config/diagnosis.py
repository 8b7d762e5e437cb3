"""The goal for a user's file as it is: what is wrong with it, and what would count as mending each thing."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from truegym.core.errors import Refusal
from truegym.envs.config import repairs, syntax_repair
from truegym.envs.config.goal import (
    Allowance,
    Flaw,
    Goal,
    accepting,
    accepting_one_of,
    other_fixes,
    values_at,
)
from truegym.envs.config.meaning import text_of
from truegym.envs.config.rules.findings import Finding
from truegym.envs.config.rules.kinds import Kind
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import Document, PastLimit
from truegym.envs.config.yaml_text.paths import ABSENT, Path, differences, get, identical, walk, within

# Each candidate fix parses the whole file. Past this many characters, what is left counts as not evident.
_READING_BUDGET = 4 * 1024 * 1024
_LEAST_READING = 8 * 1024
# Fixes that move things come first, so that the paths of later ones hold.
_FIRST = ("duplicate-key", "conflict", "listed-twice", "api-version", "unknown-key", "type")


def diagnose(kind: Kind, document: Document, description: str) -> Goal:
    if not document.problem:
        return _Diagnosis(kind, document).goal(description)
    # What the file means is open until it parses, which the agent may bring about in its own way.
    parsing = syntax_repair.mended(kind, document)
    rest = _Diagnosis(kind, parsing).goal(description).texts if parsing else ()
    return Goal(kind, description, None, (Flaw("syntax", ()),), (document.text, *rest))


def settled(goal: Goal, document: Document) -> Goal:
    """The goal of a file that did not parse, now that the agent has changed it."""
    if document.problem or not syntax_repair.is_only_repunctuated(goal.texts[0], document.text):
        return goal
    found = _Diagnosis(goal.kind, document).goal(goal.description)
    # A text that parses only because its structure was wrecked must not become what is intended.
    if len(goal.texts) > 1 and document.text != goal.texts[1]:
        best = _Diagnosis(goal.kind, document.reread(goal.texts[1])).goal(goal.description)
        if len(best.flaws) < len(found.flaws):
            wrecked = tuple(differences(best.intended, found.intended))
            return replace(best, flaws=(Flaw("syntax", wrecked), *best.flaws))
    return replace(found, flaws=(Flaw("syntax", ()), *found.flaws))


class _Diagnosis:
    def __init__(self, kind: Kind, document: Document) -> None:
        self.kind, self.document = kind, document
        self.findings = kind.findings(document)
        self.texts = [document.text]
        self.read = 0

    def goal(self, description: str) -> Goal:
        flaws = list(self._mend(repairs.EVIDENT))
        intended, unclear = self.document, self.findings
        allowances = [a for flaw in flaws for a in other_fixes(self.kind, flaw.places, intended.data)]
        for finding in unclear:
            allowances += open_allowances(intended, finding)
            places = _places(finding)
            faulty = () if finding.rule == "duplicate-key" else values_at(intended.data, places)
            flaws.append(Flaw(finding.rule, places, frozenset([finding.key]), faulty, is_open=True))
        list(self._mend({finding.rule: repairs.plausible for finding in unclear}))
        return Goal(self.kind, description, intended.data, tuple(flaws), tuple(self.texts), tuple(allowances))

    def _mend(self, table: dict[str, repairs.Repair]) -> Iterator[Flaw]:
        tried = set()
        while self.read < _READING_BUDGET:
            untried = [f for f in self.findings if f.key not in tried and f.rule in table]
            if not untried:
                return
            finding = min(untried, key=lambda f: _FIRST.index(f.rule) if f.rule in _FIRST else len(_FIRST))
            tried.add(finding.key)
            with suppress(Refusal, PastLimit):
                if flaw := self._settle(finding, table[finding.rule](self.kind, self.document, finding)):
                    yield flaw

    def _settle(self, finding: Finding, candidates: Iterator[Document]) -> Flaw | None:
        for edited in candidates:
            self.read += max(len(edited.text), _LEAST_READING)
            if edited.problem:
                continue
            findings, known = self.kind.findings(edited), {other.key for other in self.findings}
            places = tuple(differences(self.document.data, edited.data)) or (finding.path,)
            # A fix may bring errors inside to light, but must leave none of its own.
            new = {other.path for other in findings if other.key not in known}
            is_scalar = not isinstance(get(self.document.data, finding.path), dict | list)
            is_spoilt = (
                finding.rule not in ("unknown-key", "duplicate-key")
                and is_scalar
                and any(within(at, finding.path) for at in new)
            )
            if not is_spoilt and all(other.key != finding.key for other in findings):
                faulty = values_at(self.document.data, places, unless=edited.data)
                self.document, self.findings = edited, findings
                self.texts.append(edited.text)
                return Flaw(finding.rule, places, frozenset([finding.key]), faulty)
        return None


def _places(finding: Finding) -> tuple[Path, ...]:
    """A finding about a whole mapping is mended in the keys that it names."""
    if finding.related and all(within(place, finding.path) for place in finding.related):
        return finding.related
    return (finding.path, *finding.related)


def _words(value: Any) -> set[str]:
    scalars = (text_of(part) for _, part in walk([value]))
    return {
        word.lower() for text in scalars if isinstance(text, str) for word in re.findall(r"[^\W_]+", text)
    }


def _all_words(value: Any) -> set[str]:
    return _words([value, [path[-1] for path, _ in walk(value) if isinstance(path[-1], str)]])


def open_allowances(document: Document, finding: Finding) -> list[Allowance]:
    """With no evident intent, any value at the fault's place counts, if nothing inside it is lost."""
    intended, places = document.data, _places(finding)
    if finding.rule == "duplicate-key":
        with suppress(Refusal):
            return [
                accepting_one_of(
                    finding.path, [get(editing.delete(document, finding.path).data, finding.path)]
                )
            ]
        return []
    allowances = [_any_value(intended, place) for place in places]
    if finding.extra or (finding.rule == "conflict" and finding.path not in places):
        allowances += [_removal(intended, place, places) for place in places]
    if finding.rule == "unknown-key":
        allowances.append(_relocation(intended, finding.path))
    return allowances


def _any_value(intended: list[Any], place: Path) -> Allowance:
    old = get(intended, place)
    kept = _words(old) if isinstance(old, dict | list) else set()
    # A Compose volume or network is declared by its bare name.
    may_be_empty = old is ABSENT and len(place) == 3 and place[1] in ("volumes", "networks")

    def allows(path: Path, data: list[Any]) -> bool:
        if not (within(path, place) or (within(place, path) and get(intended, path) in (ABSENT, None, {}))):
            return False
        new = get(data, place)
        return (
            new is not ABSENT and (may_be_empty or new not in (None, "", [], {})) and kept <= _all_words(new)
        )

    return allows


def _removal(intended: list[Any], place: Path, rivals: tuple[Path, ...]) -> Allowance:
    """One of several that exclude each other may go, but not all of them."""
    holder, key = get(intended, place[:-1]), place[-1]
    gone, empty = accepting(place, lambda value: value is ABSENT), (ABSENT, None, [], {})

    def allows(path: Path, data: list[Any]) -> bool:
        if len(rivals) > 1 and not any(identical(get(data, at), get(intended, at)) for at in rivals):
            return False
        if isinstance(holder, list) and isinstance(key, int) and path == place[:-1]:
            rest = holder[:key] + holder[key + 1 :]
            return identical(get(data, path), rest) or (not rest and get(data, path) in empty)
        is_last_key = path == place[:-1] and isinstance(holder, dict) and list(holder) == [key]
        return gone(path, data) or (is_last_key and len(path) > 3 and get(data, path) in empty)

    return allows


def _relocation(intended: list[Any], place: Path) -> Allowance:
    """An unknown key's value may turn up under any new key."""
    words = _words(get(intended, place))

    def allows(path: Path, data: list[Any]) -> bool:
        is_moved = get(data, place) is ABSENT and get(intended, path) is ABSENT
        return is_moved and bool(words) and words <= _all_words(get(data, path))

    return allows
