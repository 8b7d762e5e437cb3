"""Inject bugs into a valid file, one at a time, keeping only those that show and can be fixed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from random import Random

from truegym.core.errors import Refusal
from truegym.core.tasks.levels import Difficulty
from truegym.core.tasks.spelling import correct_spelling
from truegym.envs.config.grading.assessment import assess
from truegym.envs.config.grading.goal import INSTRUCTION, Bug, Goal, get_bad_values
from truegym.envs.config.kinds.allowances import Allowance, allow_open_fixes, allow_other_fixes, list_places
from truegym.envs.config.kinds.findings import Finding
from truegym.envs.config.kinds.mutate import FileIndex, Injector, Mutation
from truegym.envs.config.kinds.syntax_bugs import SYNTAX_BUGS
from truegym.envs.config.tasks.task import Task
from truegym.envs.config.yaml_text.document import Document, LimitExceeded
from truegym.envs.config.yaml_text.paths import Path, diff, is_within

_TRIES_PER_INJECTOR = 4
_MAX_ROUNDS = 6
_MAX_RESTARTS = 8
_MAX_LENGTH_FOR_RESTARTS = 4096
# Each try parses the whole file. Parsing this many characters takes a few seconds.
_MAX_PARSED = 16 * 1024 * 1024
_DECOYS = 2


@dataclass(frozen=True)
class Level:
    # The size of a generated file, from 0 to 3.
    size: int
    bugs: range
    # The share of tasks whose file does not parse.
    syntax_share: float
    # Whether a bug may be put around another, or silence another's error.
    can_hide: bool
    max_steps: int


LEVELS: dict[Difficulty, Level] = {
    "easy": Level(0, range(1, 2), 0.1, False, 15),
    "normal": Level(1, range(2, 4), 0.2, False, 15),
    "hard": Level(2, range(4, 6), 0.4, True, 15),
    "expert": Level(3, range(6, 9), 0.6, True, 25),
}


def inject_bugs(file: FileIndex, old_errors: list[Finding], opening: str, count: int, level: Level) -> Task:
    """Make a task with up to `count` bugs, of as many different sorts as the file allows."""
    breaks_syntax = file.rng.random() < level.syntax_share
    best = Injection(file, old_errors, level.can_hide).fill(count, breaks_syntax)
    # In a small file an early bug can leave no room for the rest, so start again and let them nest.
    for _ in range(_MAX_RESTARTS):
        if len(best.bugs) == count or len(file.document.text) > _MAX_LENGTH_FOR_RESTARTS:
            break
        again = Injection(file, old_errors, can_hide=True).fill(count, breaks_syntax)
        best = max(best, again, key=lambda injection: len(injection.bugs))
    stated = "".join(f"\n- {requirement}" for requirement in _add_decoys(file, set(best.requirements)))
    goal = Goal(
        file.kind,
        f"{opening} {INSTRUCTION}" + (f" Among other things:{stated}" if stated else ""),
        file.data,
        tuple(best.bugs),
        tuple(reversed(best.texts)),
        # Fixing an error that the file already had is not required, and is not damage either.
        (*best.allowances, *allow_open_fixes(file.kind, file.document, old_errors)),
        frozenset(finding.key for finding in old_errors),
    )
    return Task(goal, best.document, assess(goal, best.document, best.findings), level.max_steps)


class Injection:
    """A file with the bugs that have been injected so far."""

    def __init__(self, file: FileIndex, old_errors: list[Finding], can_hide: bool) -> None:
        self.file, self.document, self.findings, self.can_hide = file, file.document, old_errors, can_hide
        self.bugs: list[Bug] = []
        self.texts = [file.document.text]
        self.allowances: list[Allowance] = []
        self.requirements: list[str] = []
        self._avoided = [place for finding in old_errors for place in list_places(finding)]
        self._parsed = 0

    def fill(self, count: int, breaks_syntax: bool) -> "Injection":
        for name, injector in _shuffle_in_rounds(self.file.kind.injectors, self.file.rng):
            if len(self.bugs) >= count - breaks_syntax:
                break
            self.add(name, injector)
        if len(self.bugs) < count:
            for name, injector in _shuffle_in_rounds(SYNTAX_BUGS, self.file.rng):
                if self.add(name, injector, breaks_syntax=True):
                    break
        return self

    def add(self, name: str, injector: Injector, breaks_syntax: bool = False) -> bool:
        """Inject one bug of this sort, if the file has a place for it."""
        if self._parsed > _MAX_PARSED:
            return False
        free = (one for one in injector(self.file) if self._is_free(one.path, one, breaks_syntax))
        for mutation in islice(free, _TRIES_PER_INJECTOR):
            try:
                edited = mutation.apply(self.document)
            except (Refusal, LimitExceeded):
                continue
            self._parsed += len(edited.text)
            if bool(edited.problem) == breaks_syntax and self._keep(name, mutation, edited):
                return True
        return False

    def _is_free(self, place: Path, mutation: Mutation, breaks_syntax: bool = False) -> bool:
        if any(is_within(place, other) or is_within(other, place) for other in self._avoided):
            return False
        can_wrap = mutation.is_around and (self.can_hide or breaks_syntax)
        taken = (other for bug in self.bugs for other in bug.places)
        return not any(is_within(place, at) or (is_within(at, place) and not can_wrap) for at in taken)

    def _keep(self, name: str, mutation: Mutation, edited: Document) -> bool:
        path, old = mutation.path, self.document.data
        bug = Bug(name, (path,))
        if not edited.problem:
            findings = self.file.kind.find_errors(edited)
            before = {finding.key for finding in self.findings}
            symptoms = [finding for finding in findings if finding.key not in before]
            hides = len(findings) - len(symptoms) < len(before)
            if not symptoms or (hides and not self.can_hide):
                return False
            places = (path, *(at for at in diff(old, edited.data) if not is_within(at, path)))
            if not all(self._is_free(at, mutation) for at in places):
                return False
            corrections = (correct_spelling(finding.subject, finding.options) for finding in symptoms)
            if mutation.evident and mutation.evident not in corrections:
                return False
            self.findings = findings
            keys = frozenset(finding.key for finding in symptoms)
            bug = Bug(name, places, keys, get_bad_values(edited.data, places, old))
        self.bugs.append(bug)
        self.allowances += mutation.allowances
        self.allowances += allow_other_fixes(self.file.kind, self.file.data, bug.places, bug.bad_values)
        self.requirements += [mutation.requirement] if mutation.requirement else []
        self.texts.append(edited.text)
        self.document = edited
        return True


def _shuffle_in_rounds(injectors: Mapping[str, Injector], rng: Random) -> Iterator[tuple[str, Injector]]:
    for _ in range(_MAX_ROUNDS):
        yield from rng.sample(list(injectors.items()), len(injectors))


def _add_decoys(file: FileIndex, stated: set[str]) -> list[str]:
    """Add true statements about correct places, so that a requirement does not give away where a bug is."""
    wanted = len(stated) + _DECOYS
    for injector in file.shuffle(file.kind.stated_injectors.values()):
        if len(stated) >= wanted:
            break
        if mutation := next(iter(injector(file)), None):
            stated.add(mutation.requirement)
    return sorted(stated)
