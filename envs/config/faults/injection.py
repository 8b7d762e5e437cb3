"""Put faults into a valid file, one at a time, keeping only those that show and can be mended."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from random import Random

from truegym.core.errors import Refusal
from truegym.core.tasks.spelling import correct_spelling
from truegym.envs.config.faults import compose, general, kubernetes, syntax, training, workflow
from truegym.envs.config.faults.slips import Family, Slip, Survey
from truegym.envs.config.goal import Allowance, Flaw, values_at
from truegym.envs.config.other_fixes import other_fixes
from truegym.envs.config.rules.findings import Finding
from truegym.envs.config.rules.kinds import COMPOSE, KUBERNETES, TRAINING, WORKFLOW, Kind
from truegym.envs.config.yaml_text.document import Document, PastLimit
from truegym.envs.config.yaml_text.paths import Path, differences, within

_OWN = {COMPOSE: compose, KUBERNETES: kubernetes, WORKFLOW: workflow, TRAINING: training}
FAMILIES: dict[Kind, dict[str, Family]] = {
    kind: {name: family for name, (family, kinds) in general.FAMILIES.items() if kind in kinds}
    | module.FAMILIES
    for kind, module in _OWN.items()
}
_TRIES_A_FAMILY = 4
_ROUNDS = 6
_FRESH_STARTS = 8
_SMALL_FILE = 4096
# Each try parses the whole file. This many characters are some seconds' work.
_READING_BUDGET = 16 * 1024 * 1024
_DECOYS = 2


@dataclass
class Injection:
    """A file on its way from valid to broken."""

    file: Survey
    document: Document
    findings: list[Finding]
    # Whether a fault may be put around another, or silence its error.
    hiding: bool
    # Places to stay clear of: the user's own errors.
    avoided: list[Path]
    flaws: list[Flaw] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    allowances: list[Allowance] = field(default_factory=list)
    requirements: list[str] = field(default_factory=list)
    read: int = 0

    def add(self, name: str, family: Family, breaks_syntax: bool = False) -> bool:
        """Make one mistake of this family, if the file has a place for it."""
        if self.read > _READING_BUDGET:
            return False
        free = (slip for slip in family(self.file) if self._is_free(slip.path, slip, breaks_syntax))
        for slip in islice(free, _TRIES_A_FAMILY):
            try:
                edited = slip.make(self.document)
            except (Refusal, PastLimit):
                continue
            self.read += len(edited.text)
            if bool(edited.problem) == breaks_syntax and self._keep(name, slip, edited):
                return True
        return False

    def _is_free(self, place: Path, slip: Slip, breaks_syntax: bool = False) -> bool:
        may_surround = slip.is_around and (self.hiding or breaks_syntax)
        if any(within(place, other) or within(other, place) for other in self.avoided):
            return False
        taken = (other for flaw in self.flaws for other in flaw.places)
        return not any(within(place, other) or (within(other, place) and not may_surround) for other in taken)

    def _keep(self, name: str, slip: Slip, edited: Document) -> bool:
        places, symptoms = [slip.path], []
        if not edited.problem:
            findings = self.file.kind.findings(edited)
            before = {finding.key for finding in self.findings}
            symptoms = [finding for finding in findings if finding.key not in before]
            places += [at for at in differences(self.document.data, edited.data) if not within(at, slip.path)]
            hides = len(findings) - len(symptoms) < len(before)
            if (
                not symptoms
                or (hides and not self.hiding)
                or not all(self._is_free(at, slip) for at in places)
            ):
                return False
            if slip.evident and not any(
                correct_spelling(f.subject, f.options) == slip.evident for f in symptoms
            ):
                return False
            self.findings = findings
        faulty = () if edited.problem else values_at(edited.data, places, unless=self.document.data)
        flaw = Flaw(name, tuple(places), frozenset(finding.key for finding in symptoms), faulty)
        self.flaws.append(flaw)
        self.allowances += [*slip.allowances, *other_fixes(self.file.kind, flaw, self.file.data)]
        self.requirements += [slip.requirement] * bool(slip.requirement)
        self.texts.insert(0, self.document.text)
        self.document = edited
        return True


def inject(
    file: Survey,
    own_errors: list[Finding],
    avoided: list[Path],
    count: int,
    hiding: bool,
    breaks_syntax: bool,
) -> Injection:
    """Up to `count` faults, of as many different kinds as the file allows."""
    best = Injection(file, file.document, own_errors, hiding, avoided)
    _fill(best, count, breaks_syntax)
    # In a small file an early fault can leave no room for the rest: start again, and let them nest.
    for _ in range(_FRESH_STARTS):
        if len(best.flaws) == count or len(file.document.text) > _SMALL_FILE:
            break
        again = Injection(file, file.document, own_errors, True, avoided)
        _fill(again, count, breaks_syntax)
        best = max(best, again, key=lambda injection: len(injection.flaws))
    return best


def _fill(injection: Injection, count: int, breaks_syntax: bool) -> None:
    families, rng = FAMILIES[injection.file.kind], injection.file.rng
    for name in _in_rounds(list(families), rng):
        if len(injection.flaws) >= count - breaks_syntax:
            break
        injection.add(name, families[name])
    if len(injection.flaws) < count:
        for name in _in_rounds(list(syntax.FAMILIES), rng):
            if injection.add(name, syntax.FAMILIES[name], breaks_syntax=True):
                break


def _in_rounds(names: list[str], rng: Random) -> Iterator[str]:
    for _ in range(_ROUNDS):
        yield from rng.sample(names, len(names))


def stated_requirements(injection: Injection) -> list[str]:
    """What the faults need said, among true statements about sound places, so that none points at a fault."""
    stated, file = set(injection.requirements), injection.file
    wanted = len(stated) + _DECOYS
    for family in file.shuffled(_OWN[file.kind].STATED.values()):
        if len(stated) >= wanted:
            break
        if slip := next(iter(family(file)), None):
            stated.add(slip.requirement)
    return sorted(stated)
