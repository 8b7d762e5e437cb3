"""Reduce a crate to the tests that build here and pass twice."""

import math
import os
from collections import defaultdict
from dataclasses import dataclass

from truegym.core.tasks.minting import Skipped
from truegym.core.text import clip
from truegym.envs.crates.build.crate import UNIT_TARGET, Crate, count_characters
from truegym.envs.crates.build.dependencies import DependencyFailed
from truegym.envs.crates.build.rustc import BuildFailed
from truegym.envs.crates.build.suite import SuiteRun, list_library_files, run_suite
from truegym.envs.crates.minting import cargo
from truegym.envs.crates.minting.doc_examples import write_doc_tests
from truegym.envs.crates.source.items import cut_item, read_outline, requires_test
from truegym.envs.crates.source.test_code import DOC_PATH, DOC_TARGET, list_hideable, restore_tests
from truegym.envs.rust_common.syntax.tokens import Edit, Unbalanced, apply_edits, to_texts

MAX_SOURCE_LINES = 30_000
MAX_TEST_SECONDS = 10
_MAX_ROUNDS = 40
# A solution may be this many times slower than the original, and any may take the minimum.
_SLOWDOWN, _MIN_CPU_SECONDS = 10, 3


@dataclass(frozen=True, slots=True)
class Baseline:
    crate: Crate
    # What was left out, for the user to read.
    notes: tuple[str, ...]


def establish(member: cargo.Member) -> Baseline:
    """Raises `Skipped` for a crate that no task can be made from."""
    crate, missing = _read_buildable(member)
    if examples := write_doc_tests(crate):
        crate = crate.revise(
            {**crate.files, DOC_PATH: examples}, test_targets={**crate.test_targets, DOC_TARGET: DOC_PATH}
        )
    count = _count_test_attributes(crate)
    crate, first = _prune(crate.revise(cpu_seconds=MAX_TEST_SECONDS))
    second = run_suite(crate, crate.files, "grader")
    if unsteady := sorted(first.passed ^ second.passed):
        raise Skipped(f"its tests are flaky: {clip(', '.join(unsteady), 200)} passed in only one of two runs")
    if not first.passed:
        raise Skipped("none of its tests builds and passes here" if count else "it has no tests")
    passing = first.passed - _list_fragile(crate)
    failing = sorted(first.outcomes.keys() - passing)
    crate = crate.revise(
        tests=sorted(passing),
        skipped_tests=[*crate.skipped_tests, *failing],
        cpu_seconds=max(_MIN_CPU_SECONDS, math.ceil(_SLOWDOWN * min(first.cpu_seconds, second.cpu_seconds))),
    )
    unbuilt = count - _count_test_attributes(crate)
    notes = [f"dev-dependencies left out: {', '.join(missing)}"] * bool(missing)
    notes += [f"tests that don't build here: {unbuilt}"] * bool(unbuilt)
    notes += ["its unit tests don't build here"] * (UNIT_TARGET in crate.skipped_tests)
    skipped = [name for name in crate.skipped_tests if name != UNIT_TARGET]
    notes += [f"tests that fail or take too long here: {len(skipped)}"] * bool(skipped)
    if not list_hideable(crate):
        reason = "it has no tests that can be hidden: only examples in its docs, or tests that macros write"
        raise Skipped("; ".join([reason, *notes]))
    return Baseline(crate, tuple(notes))


def _list_fragile(crate: Crate) -> set[str]:
    """List the tests that fail once they are put back into a changed library, as by counting its lines."""
    changed = {path: f"{crate.files[path]}\n// changed\n" for path in crate.sources}
    run = run_suite(crate, restore_tests(crate, changed, crate.files), "grader")
    if run.errors or run.stopped:
        reason = run.errors[0].text if run.errors else f"{run.stopped[0]} doesn't finish"
        raise Skipped(f"its tests can't be taken out of its files and put back: {clip(reason, 600)}")
    return run.outcomes.keys() - run.passed


def _count_test_attributes(crate: Crate) -> int:
    return sum(text.count("#[test]") for path, text in crate.files.items() if path.endswith(".rs"))


def _read_buildable(member: cargo.Member) -> tuple[Crate, list[str]]:
    """Read the crate without the dev-dependencies that don't build, and find its library's files."""
    without: list[str] = []
    while True:
        crate, missing = cargo.read_crate(member, without)
        if (
            sum(text.count("\n") for path, text in crate.files.items() if path.endswith(".rs"))
            > MAX_SOURCE_LINES
        ):
            raise Skipped(f"it is past the size limit of {MAX_SOURCE_LINES:,} lines of Rust")
        try:
            paths = {os.path.normpath(path) for path in list_library_files(crate)} & crate.files.keys()
            return crate.revise(
                sources=sorted(path for path in paths if not _is_all_tests(crate.files[path]))
            ), missing
        except BuildFailed as failure:
            raise Skipped(f"it doesn't build: {clip(str(failure), 600)}") from None
        except Unbalanced as error:
            raise Skipped(f"a source file can't be read: {error}") from None
        except DependencyFailed as failure:
            users = [name for name in _list_test_users(crate, failure) if name not in without]
            if not users:
                raise Skipped(str(failure)) from None
            without += users


def _list_test_users(crate: Crate, failure: DependencyFailed) -> list[str]:
    """List the dev-dependencies that need the package that failed."""
    affected: set[int] = set()
    for index, package in enumerate(crate.dependencies):
        if package == failure.package or affected & {
            *package.externs.values(),
            *package.build_externs.values(),
        }:
            affected.add(index)
    return [crate.dependencies[index].name for index in crate.test_externs.values() if index in affected]


def _is_all_tests(source: str) -> bool:
    tokens = read_outline(source).tokens
    return to_texts(tokens[:3]) == ["#", "!", "["] and requires_test(tokens[2])


def _prune(crate: Crate) -> tuple[Crate, SuiteRun]:
    """Remove the test code that errors point at, and skip the tests that stop their program."""
    for _ in range(_MAX_ROUNDS):
        run = run_suite(crate, crate.files, "grader")
        if run.errors and not run.failed_targets:
            raise Skipped(f"it doesn't build: {clip(run.errors[0].text, 600)}")
        if run.errors:
            crate = _remove_items(crate, run) or _remove_targets(crate, run.failed_targets)
        elif any(name.endswith("(start)") for name in run.stopped):
            raise Skipped(f"a test program doesn't start: {run.outcomes[run.stopped[0]].message}")
        elif run.stopped:
            crate = crate.revise(skipped_tests=[*crate.skipped_tests, *run.stopped])
        else:
            return crate, run
    raise Skipped(f"its tests still don't build and finish after {_MAX_ROUNDS} rounds of leaving some out")


def _remove_items(crate: Crate, run: SuiteRun) -> Crate | None:
    edits: defaultdict[str, list[Edit]] = defaultdict(list)
    for error in run.errors:
        if (source := crate.files.get(error.path)) is None:
            continue
        offset = count_characters(source, error.byte)
        try:
            around = [one for one in read_outline(source).items if one.item.start <= offset < one.item.end]
        except Unbalanced:
            continue
        around = [
            one for one in around if not one.owner and (one.is_test_code or error.path not in crate.sources)
        ]
        if around:
            edits[error.path].append(cut_item(source, around[-1].item))
    changed = {path: apply_edits(crate.files[path], found) for path, found in edits.items()}
    return crate.revise({**crate.files, **changed}) if changed else None


def _remove_targets(crate: Crate, targets: tuple[str, ...]) -> Crate:
    if targets == (UNIT_TARGET,):
        return crate.revise(skipped_tests=[*crate.skipped_tests, UNIT_TARGET])
    paths = {crate.test_targets[name] for name in targets} - set(crate.sources)
    kept = {name: path for name, path in crate.test_targets.items() if name not in targets}
    return crate.revise(
        {path: text for path, text in crate.files.items() if path not in paths}, test_targets=kept
    )
