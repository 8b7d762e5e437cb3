"""Work out the goal for a user's file as it is: what its bugs are, and what counts as fixing each."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from truegym.core.errors import Refusal
from truegym.core.tasks.spelling import correct_spelling
from truegym.envs.config.grading.assessment import assess
from truegym.envs.config.grading.goal import Bug, Goal, get_bad_values
from truegym.envs.config.kinds import allowances
from truegym.envs.config.kinds.allowances import Allowance
from truegym.envs.config.kinds.findings import Finding
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.tasks.own import syntax_repair
from truegym.envs.config.yaml_text.document import Document, LimitExceeded
from truegym.envs.config.yaml_text.paths import Path, diff, get

Propose = Callable[[Finding, Kind, Document], Iterator[Document]]
# Each candidate fix parses the whole file. After this many characters, the remaining bugs count as open.
_MAX_PARSED = 4 * 1024 * 1024
_MIN_COST = 8 * 1024
# Searching for a fix takes time even when none is found. This many searches cost as much as one parse.
_SEARCHES_PER_PARSE = 8


def diagnose(kind: Kind, document: Document, description: str) -> Goal:
    if not document.problem:
        return _Diagnosis(kind, document).make_goal(description)
    # The file's meaning is unknown until it parses, and the agent may make it parse in its own way.
    goal = Goal(kind, description, None, (Bug("syntax", ()),), (document.text,), has_solution=False)
    if parsing := syntax_repair.repair(kind, document):
        rest = _Diagnosis(kind, parsing).make_goal(description)
        return replace(goal, texts=(document.text, *rest.texts), has_solution=rest.has_solution)
    return goal


def complete_goal(goal: Goal, document: Document) -> Goal:
    """Diagnose a file that did not parse at the start, now that the agent has changed it.

    The agent's version is adopted only if it is as likely as our own repair. Otherwise the agent could make
    the file parse in a way that hides the other bugs, for example by indenting them into `environment`.
    """
    if document.problem:
        return goal
    start, ours = goal.texts[0], document.reread(goal.texts[1]) if len(goal.texts) > 1 else None
    is_adopted = syntax_repair.is_only_repunctuated(start, document.text) and (
        ours is None or syntax_repair.is_as_likely(goal.kind, start, document, ours)
    )
    reading = document if is_adopted else ours
    if reading is None:
        return goal
    rest = _Diagnosis(goal.kind, reading).make_goal(goal.description)
    lines = syntax_repair.find_changed_lines(start, reading.text)[:100]
    syntax_bug = Bug("syntax", tuple(dict.fromkeys(map(reading.find_path_at, lines))))
    return replace(rest, bugs=(syntax_bug, *rest.bugs))


class _Diagnosis:
    """Applies the findings' own fixes one after another. The evident ones lead to the intended file."""

    def __init__(self, kind: Kind, document: Document) -> None:
        self.kind, self.start, self.document = kind, document, document
        self.findings = kind.find_errors(document)
        self.texts = [document.text]
        self.parsed = 0

    def make_goal(self, description: str) -> Goal:
        at_start = self.findings
        fixed = self._repair(Finding.propose_fixes, lambda finding: finding.category.fix is not None)
        intended, unclear = self.document, self.findings
        bugs, allowed = self._allow_other_fixes(fixed)
        allowed += allowances.allow_open_fixes(self.kind, intended, unclear)
        for finding in unclear:
            category, places = finding.category, allowances.list_places(finding)
            bad_values = () if category.hides_copy else get_bad_values(intended.data, places)
            bugs.append(Bug(category.name, places, frozenset([finding.key]), bad_values, is_open=True))
        # Guesses only extend the reference solution. They don't change the intended file.
        open_categories = {finding.category.name for finding in unclear}
        self._repair(Finding.propose_guesses, lambda finding: finding.category.name in open_categories)
        goal = Goal(self.kind, description, intended.data, tuple(bugs), tuple(self.texts), tuple(allowed))
        # An error that one of our own fixes caused is not in the user's file, so it must not earn a reward.
        goal = replace(goal, bugs=assess(goal, self.start, at_start).unfixed)
        has_solution = not bugs or assess(goal, self.document, self.findings).solved
        solution = self.document.data if has_solution and unclear else None
        return replace(goal, has_solution=has_solution, solution=solution)

    def _allow_other_fixes(self, fixed: list[tuple[Finding, Bug]]) -> tuple[list[Bug], list[Allowance]]:
        intended = self.document.data
        has_references = any(finding.category.is_reference for finding, _ in fixed)
        uses = self.kind.find_references(self.start.data) if has_references else ()
        in_use = {use.name for use in uses if use.name in use.declared}
        bugs, allowed = [], []
        misspelt: dict[tuple[str, str], list[Path]] = {}
        for finding, bug in fixed:
            allowed += allowances.allow_other_fixes(self.kind, intended, bug.places, bug.bad_values)
            declared = finding.category.is_reference and correct_spelling(finding.subject, finding.options)
            # If nothing uses the name as it is declared, the typo may just as well be in the declaration.
            if declared and declared not in in_use:
                misspelt.setdefault((declared, finding.subject), []).extend(bug.places)
                bug = replace(bug, can_stay=True)
            bugs.append(bug)
        for names, places in misspelt.items():
            allowed.append(allowances.allow_renamed_declaration(intended, *names, places))
        return bugs, allowed

    def _repair(self, propose: Propose, is_wanted: Callable[[Finding], bool]) -> list[tuple[Finding, Bug]]:
        fixed, tried = [], set()
        while self.parsed < _MAX_PARSED:
            untried = [f for f in self._list_visible() if f.key not in tried and is_wanted(f)]
            if not untried:
                break
            moving = {f.path for f in untried if f.category.moves_children}
            outermost = (f for f in untried if not _is_below(f.path, moving))
            finding = min(outermost, key=lambda f: f.category.order)
            tried.add(finding.key)
            self.parsed += max(len(self.document.text) // _SEARCHES_PER_PARSE, _MIN_COST)
            with suppress(Refusal, LimitExceeded):
                if bug := self._apply_first_fix(finding, propose(finding, self.kind, self.document)):
                    fixed.append((finding, bug))
        return fixed

    def _list_visible(self) -> list[Finding]:
        """A repeated key below another repeated key may be in the hidden copy, where no path reaches it."""
        hiding = {finding.path for finding in self.findings if finding.category.hides_copy}
        return [f for f in self.findings if not (f.category.hides_copy and _is_below(f.path, hiding))]

    def _apply_first_fix(self, finding: Finding, candidates: Iterator[Document]) -> Bug | None:
        data, before = self.document.data, self.findings
        is_section = isinstance(get(data, finding.path), dict | list)
        for edited in candidates:
            self.parsed += max(len(edited.text), _MIN_COST)
            if edited.problem:
                continue
            after = self.kind.find_errors(edited)
            is_gone = all(other.key != finding.key for other in after)
            if is_gone and not finding.category.is_bad_fix(finding, is_section, before, after):
                self.document, self.findings = edited, after
                self.texts.append(edited.text)
                places = tuple(diff(data, edited.data)) or (finding.path,)
                bad_values = get_bad_values(data, places, edited.data)
                return Bug(finding.category.name, places, frozenset([finding.key]), bad_values)
        return None


def _is_below(path: Path, ancestors: set[Path]) -> bool:
    return any(path[:length] in ancestors for length in range(len(path)))
