"""`truegym mint crates`: survey each crate, compose tasks from it, and keep those that are verified."""

import fcntl
import json
import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from threading import Lock, Thread
from typing import BinaryIO

from truegym.core import sandbox
from truegym.core.errors import BadInput, TruegymError
from truegym.core.tasks.ids import SPLITS, Split, make_rng
from truegym.core.tasks.levels import check_level, get_level
from truegym.core.tasks.loading import load_tasks
from truegym.core.tasks.minting import MintProgress, MintRequest, Skipped
from truegym.core.tasks.source import Family, find_family
from truegym.envs.crates.build.crate import Crate
from truegym.envs.crates.minting import baseline, cargo
from truegym.envs.crates.minting.surveying import survey_crate
from truegym.envs.crates.minting.verifying import find_flaw
from truegym.envs.crates.tasks.composing import Material, compose
from truegym.envs.crates.tasks.levels import LEVELS, TOP_LEVEL
from truegym.envs.crates.tasks.own.task_file import TASK_FORMAT, write_line
from truegym.envs.crates.tasks.task import FORMS, Form, Recipe

# A form is given up at a level after this many draws in a row that are no new task, or that fail to verify.
_MAX_EMPTY_DRAWS, _MAX_FLAWED_DRAWS = 20, 3
_SPLIT_WEIGHTS = (8, 1, 1)
_LINE_START = b'{"format_version"'

_log = logging.getLogger("truegym.mint")


@dataclass(frozen=True, slots=True)
class _Kind:
    form: Form
    level: int


def choose_split(name: str) -> Split:
    """It depends on the crate's name alone, so that no version of a test crate is ever trained on."""
    return make_rng("split", name).choices(SPLITS, _SPLIT_WEIGHTS)[0]


def mint(request: MintRequest) -> Iterator[MintProgress]:
    kinds = _list_kinds(request)
    with _open_output(request.out) as file:
        output = _Output(file, request.out)
        inputs = list(_find_inputs(request.paths).items())

        def follow(position: int, label: str, member: cargo.Member | Skipped) -> Iterator[MintProgress]:
            try:
                if isinstance(member, Skipped):
                    raise member
                for detail in _mint_crate(member, kinds, request.count, output):
                    yield MintProgress(label, position, len(inputs), output.count(label), detail)
            except Skipped as reason:
                detail = f"skipped: {reason}"
            except (TruegymError, OSError):
                raise
            except Exception as error:  # Rust that we misread must not cost the user the other crates.
                _log.exception("Minting %s failed", label)
                detail = f"skipped: truegym has a bug here, please report it: {error!r:.200}"
            yield MintProgress(label, position, len(inputs), output.count(label), detail, is_final=True)

        yield from _interleave([follow(position, *one) for position, one in enumerate(inputs)])


def _interleave(jobs: Sequence[Iterator[MintProgress]]) -> Iterator[MintProgress]:
    """Advance one job for each core. Its threads are daemons, so that Ctrl-C waits for no survey."""
    steps: SimpleQueue[tuple[Iterator[MintProgress], MintProgress | BaseException]] = SimpleQueue()

    def advance(job: Iterator[MintProgress]) -> None:
        try:
            steps.put((job, next(job)))
        except BaseException as error:
            steps.put((job, error))

    waiting, unfinished = list(jobs), len(jobs)
    for _ in jobs[: sandbox.slots()]:
        Thread(target=advance, args=[waiting.pop(0)], daemon=True).start()
    while unfinished:
        job, report = steps.get()
        if isinstance(report, BaseException):
            raise report
        yield report
        unfinished -= report.is_final
        if not report.is_final or waiting:
            Thread(target=advance, args=[waiting.pop(0) if report.is_final else job], daemon=True).start()


def _list_kinds(request: MintRequest) -> list[_Kind]:
    for name in request.families:
        find_family({form: Family(form) for form in FORMS}, name, "family")
    for difficulty in request.difficulties:
        check_level("crates", TOP_LEVEL, difficulty)
    levels = [get_level(difficulty) for difficulty in request.difficulties] or LEVELS
    return [_Kind(form, level) for level in levels for form in FORMS if form in (request.families or FORMS)]


def _find_inputs(paths: Sequence[Path]) -> dict[str, cargo.Member | Skipped]:
    """Map each package's label to it, and each path that holds none to the reason."""
    found: dict[str, cargo.Member | Skipped] = {}
    for path in paths:
        try:
            for member in cargo.find_members(path):
                first = found.setdefault(member.label, member)
                if isinstance(first, cargo.Member) and not first.folder.samefile(member.folder):
                    found[str(member.folder)] = Skipped(f"{first.folder} has the same name and version")
        except Skipped as reason:
            found[str(path)] = reason
    return found


def _open_output(path: Path) -> BinaryIO:
    if path.suffix.lower() not in (".jsonl", ".ndjson"):
        raise BadInput(f"--out: {path} must end in .jsonl")
    try:
        file = path.open("ab+")
    except OSError as error:
        raise BadInput(f"--out: can't write {path}: {error.strerror}") from None
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        raise BadInput(f"--out: another command is writing {path}") from None
    return file


class _Output:
    """The task file, and what it holds of each crate."""

    def __init__(self, file: BinaryIO, path: Path) -> None:
        self._file, self._path, self._lock = file, path, Lock()
        self._identities: defaultdict[str, set[str]] = defaultdict(set)
        self._crates: set[str] = set()
        file.seek(0)
        whole, _, last = file.read().rpartition(b"\n")
        if last.startswith(_LINE_START[: len(last)]) and not _is_json(last):  # A run was stopped as it wrote.
            file.truncate(len(whole) + bool(whole))
            last = b""
        for task in load_tasks(TASK_FORMAT, path) if whole.strip() or last else ():
            self._note(Recipe.model_validate(task))
        self._line_end = b"\n" * bool(last)

    def count(self, label: str) -> int:
        return len(self._identities[label])

    def holds(self, recipe: Recipe) -> bool:
        return _identify(recipe) in self._identities[_label(recipe.crate)]

    def add(self, recipe: Recipe) -> None:
        line = write_line(recipe, recipe.crate.digest not in self._crates).encode()
        with self._lock:
            try:
                self._file.write(self._line_end + line)
                self._file.flush()
            except OSError as error:
                raise BadInput(f"--out: can't write {self._path}: {error.strerror}") from None
            self._line_end = b""
            self._note(recipe)

    def _note(self, recipe: Recipe) -> None:
        self._identities[_label(recipe.crate)].add(_identify(recipe))
        self._crates.add(recipe.crate.digest)


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def _label(crate: Crate) -> str:
    return f"{crate.package.name} {crate.package.version}"


def _identify(recipe: Recipe) -> str:
    """Two tasks that differ only in their wording, or in which tests are hidden, count as one."""
    return repr((sorted(recipe.given), recipe.damage))


def _mint_crate(member: cargo.Member, kinds: list[_Kind], wanted: int, output: _Output) -> Iterator[str]:
    """Yield what is going on, and last of all a summary."""
    if output.count(member.label) >= wanted:
        yield "already in the file"
        return
    yield "building and testing"
    found = baseline.establish(member)
    yield "trying mutants and migrations"
    survey = survey_crate(found.crate, {kind.form for kind in kinds})
    material = Material(found.crate, survey, choose_split(found.crate.package.name))
    rng, waiting = make_rng("mint", member.label), list(kinds)
    kept, flaws, failures = Counter[str](), Counter[str](), Counter[_Kind]()
    # The kinds take turns, so a crate that is stopped early still has every form.
    while waiting and output.count(member.label) < wanted:
        kind = waiting.pop(0)
        draws = (compose(material, kind.form, kind.level, rng) for _ in range(_MAX_EMPTY_DRAWS))
        if not (recipe := next((one for one in draws if one and not output.holds(one)), None)):
            continue
        yield "verifying"
        if flaw := find_flaw(recipe):
            flaws[flaw] += 1
        else:
            output.add(recipe)
            kept[kind.form] += 1
        failures[kind] = failures[kind] + 1 if flaw else 0
        waiting += [kind] * (failures[kind] < _MAX_FLAWED_DRAWS)
    notes = [f"added {', '.join(f'{kept[form]} {form}' for form in FORMS)}", material.split]
    notes += [f"dropped {number} because {flaw}" for flaw, number in flaws.items()]
    if output.count(member.label) < wanted:
        notes.append(
            "it has no more: too few of its mutants and migrations are caught by tests that can be hidden"
        )
    yield "; ".join([*notes, *found.notes])
