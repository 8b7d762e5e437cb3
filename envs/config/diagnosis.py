"""The goal for a user's file as it is: what is wrong with it, and what would count as mending each thing."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from truegym.core.errors import Refusal
from truegym.core.tasks.spelling import correct_spelling
from truegym.envs.config import repairs, syntax_repair
from truegym.envs.config.goal import Allowance, Flaw, Goal, assess, values_at
from truegym.envs.config.open_fixes import open_fixes, places_of
from truegym.envs.config.other_fixes import other_fixes, renamed_declaration
from truegym.envs.config.rules.findings import OF_STRUCTURE, Finding
from truegym.envs.config.rules.kinds import Kind
from truegym.envs.config.yaml_text.document import Document, PastLimit
from truegym.envs.config.yaml_text.paths import Path, differences, get, within

# Each candidate fix parses the whole file. Past this many characters, what is left counts as not evident.
_READING_BUDGET = 4 * 1024 * 1024
_LEAST_READING = 8 * 1024
# Looking for a fix costs something too, even when none is found.
_SEARCHES_A_READING = 8
# Fixes that move things come first, so that the paths of later ones hold.
_FIRST = ("duplicate-key", "conflict", "listed-twice", "api-version", "unknown-key", "type")


def diagnose(kind: Kind, document: Document, description: str) -> Goal:
    if not document.problem:
        return _Diagnosis(kind, document).goal(description)
    # What the file means is open until it parses, which the agent may bring about in its own way.
    goal = Goal(kind, description, None, (Flaw("syntax", ()),), (document.text,), has_solution=False)
    if parsing := syntax_repair.mended(kind, document):
        rest = _Diagnosis(kind, parsing).goal(description)
        return replace(goal, texts=(document.text, *rest.texts), has_solution=rest.has_solution)
    return goal


def settled(goal: Goal, document: Document) -> Goal:
    """The goal of a file that did not parse, now that the agent has changed it.

    Its own reading is adopted only if it is as likely as the one found here. Otherwise it could make
    the file parse in a way that hides the other faults, say by indenting them into `environment`.
    """
    if document.problem:
        return goal
    start, found = goal.texts[0], document.reread(goal.texts[1]) if len(goal.texts) > 1 else None
    is_adopted = syntax_repair.is_only_repunctuated(start, document.text) and (
        found is None or syntax_repair.is_as_likely(goal.kind, start, document, found)
    )
    reading = document if is_adopted else found
    if reading is None:
        return goal
    rest = _Diagnosis(goal.kind, reading).goal(goal.description)
    places = tuple(dict.fromkeys(map(reading.path_on, syntax_repair.new_lines(start, reading.text)[:100])))
    return replace(rest, flaws=(Flaw("syntax", places), *rest.flaws))


class _Diagnosis:
    def __init__(self, kind: Kind, document: Document) -> None:
        self.kind, self.start, self.document = kind, document, document
        self.findings = kind.findings(document)
        self.texts = [document.text]
        self.read = 0

    def goal(self, description: str) -> Goal:
        mended = list(self._mend(repairs.EVIDENT))
        intended, unclear = self.document, self.findings
        flaws, allowances = self._with_other_fixes(mended)
        allowances += open_fixes(self.kind, intended, unclear)
        for finding in unclear:
            places = places_of(finding)
            faulty = () if finding.rule == "duplicate-key" else values_at(intended.data, places)
            flaws.append(Flaw(finding.rule, places, frozenset([finding.key]), faulty, is_open=True))
        list(self._mend({finding.rule: repairs.plausible for finding in unclear}))
        goal = Goal(self.kind, description, intended.data, tuple(flaws), tuple(self.texts), tuple(allowances))
        # An error that only one of these fixes brought about is not there to be mended, and must not pay.
        goal = replace(goal, flaws=assess(goal, self.start).unmended)
        return replace(goal, has_solution=not flaws or assess(goal, self.document).solved)

    def _with_other_fixes(self, mended: list[tuple[Finding, Flaw]]) -> tuple[list[Flaw], list[Allowance]]:
        intended = self.document.data
        flaws = []
        allowances = [allows for _, flaw in mended for allows in other_fixes(self.kind, flaw, intended)]
        uses = self.kind.references(self.start.data) if any(f.rule == "reference" for f, _ in mended) else ()
        in_use = {use.name for use in uses if use.name in use.declared}
        misspelt: dict[tuple[str, str], list[Path]] = {}
        for finding, flaw in mended:
            declared = (
                correct_spelling(finding.subject, finding.options) if finding.rule == "reference" else None
            )
            # If nothing uses the name as it is declared, the slip may as well be in the declaration.
            if declared and declared not in in_use:
                misspelt.setdefault((declared, finding.subject), []).extend(flaw.places)
                flaw = replace(flaw, faulty_values=())
            flaws.append(flaw)
        allowances += [renamed_declaration(intended, *names, places) for names, places in misspelt.items()]
        return flaws, allowances

    def _mend(self, table: dict[str, repairs.Repair]) -> Iterator[tuple[Finding, Flaw]]:
        tried = set()
        while self.read < _READING_BUDGET:
            untried = [f for f in self._in_sight() if f.key not in tried and f.rule in table]
            if not untried:
                return
            moving = {f.path for f in untried if f.rule in ("unknown-key", "type")}
            outermost = (f for f in untried if not any(f.path[:n] in moving for n in range(len(f.path))))
            finding = min(outermost, key=lambda f: _FIRST.index(f.rule) if f.rule in _FIRST else len(_FIRST))
            tried.add(finding.key)
            self.read += max(len(self.document.text) // _SEARCHES_A_READING, _LEAST_READING)
            with suppress(Refusal, PastLimit):
                if flaw := self._settle(finding, table[finding.rule](self.kind, self.document, finding)):
                    yield finding, flaw

    def _in_sight(self) -> Iterator[Finding]:
        """A key repeated below a repeated key may be in the copy that the later one hides."""
        repeated = {finding.path for finding in self.findings if finding.rule == "duplicate-key"}
        for finding in self.findings:
            ancestors = (finding.path[:length] for length in range(len(finding.path)))
            if finding.rule != "duplicate-key" or repeated.isdisjoint(ancestors):
                yield finding

    def _settle(self, finding: Finding, candidates: Iterator[Document]) -> Flaw | None:
        for edited in candidates:
            self.read += max(len(edited.text), _LEAST_READING)
            if edited.problem:
                continue
            findings = self.kind.findings(edited)
            if all(other.key != finding.key for other in findings) and not self._spoils(finding, findings):
                places = tuple(differences(self.document.data, edited.data)) or (finding.path,)
                faulty = values_at(self.document.data, places, unless=edited.data)
                self.document, self.findings = edited, findings
                self.texts.append(edited.text)
                return Flaw(finding.rule, places, frozenset([finding.key]), faulty)
        return None

    def _spoils(self, finding: Finding, after: list[Finding]) -> bool:
        """A fix may bring errors inside to light, but must leave none of its own."""
        if finding.rule == "duplicate-key":
            return sum(f.rule == "missing" for f in after) > sum(f.rule == "missing" for f in self.findings)
        known = {other.key for other in self.findings}
        new = [other for other in after if other.key not in known and within(other.path, finding.path)]
        if isinstance(get(self.document.data, finding.path), dict | list):
            return finding.rule == "type" and any(
                f.rule in OF_STRUCTURE or f.path == finding.path for f in new
            )
        return finding.rule != "unknown-key" and bool(new)
