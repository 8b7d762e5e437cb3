"""Build a crate's test programs from a set of files, and run them."""

import hashlib
import re
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from truegym.core import sandbox
from truegym.core.sandbox.retries import retry
from truegym.envs.crates.build import dependencies, libtest, warm_folders
from truegym.envs.crates.build.crate import OUTPUT_FOLDER, UNIT_TARGET, Crate, Files, encode
from truegym.envs.crates.build.dependencies import Context
from truegym.envs.crates.build.libtest import Outcome
from truegym.envs.crates.build.merging import MERGED, can_merge, merge
from truegym.envs.crates.build.rustc import BuildFailed, CompileError
from truegym.envs.crates.build.warm_folders import WarmFolder

# Builds for an agent never share a folder with those that hold hidden tests. Minting keeps two more
# apart, because a build costs less the more it is like the last one in its folder.
Audience = Literal["agent", "grader", "original", "broken"]

_CHECK = "--emit=metadata"
_HAS_UNIT_TESTS = re.compile(r"#\[[^\]]*\btest\b")
_INTEGRATION_TEST = re.compile(r"tests/([A-Za-z_]\w*)\.rs", re.ASCII)


@dataclass(frozen=True, slots=True)
class SuiteRun:
    """The errors of a build that failed, or else the outcome of each test that ran."""

    errors: tuple[CompileError, ...] = ()
    outcomes: Mapping[str, Outcome] = field(default_factory=dict)
    # The test targets of the program that failed to build. Empty if the library itself did.
    failed_targets: tuple[str, ...] = ()
    # Of the slowest program.
    cpu_seconds: float = 0.0

    @property
    def passed(self) -> set[str]:
        return {name for name, outcome in self.outcomes.items() if outcome.status == "passed"}

    @property
    def stopped(self) -> list[str]:
        return [name for name, outcome in self.outcomes.items() if outcome.status == "stopped"]


@dataclass(frozen=True, slots=True)
class Program:
    name: str
    root: str
    targets: tuple[str, ...]

    @property
    def prefix(self) -> str:
        """What goes before the names that it prints. In the merged program, they start with their target."""
        return "" if self.name == MERGED else f"{self.targets[0]}::"

    @property
    def file_name(self) -> str:
        return f"{self.name}-test"

    def select(self, tests: Collection[str]) -> list[str]:
        """Return those of the tests that it holds, by its own names for them."""
        return [name.removeprefix(self.prefix) for name in tests if name.partition("::")[0] in self.targets]


def run_suite(
    crate: Crate, files: Files, audience: Audience, only: Collection[str] | None = None
) -> SuiteRun:
    """Build and run all the tests in `files`, or `only` some. Raises `Fault` if the machine prevents it."""
    return retry(lambda: _try_suite(crate, files, audience, only))


def list_library_files(crate: Crate) -> list[str]:
    """Ask the compiler which files the library is made of. Raises `BuildFailed`."""

    def attempt() -> list[str]:
        context, _ = dependencies.prepare(crate)
        with warm_folders.borrow((crate.package.name, "listing")) as folder:
            folder.sync(crate.files)
            options = [f"--crate-name={crate.package.library_name}", "--crate-type=rlib"]
            context.compile(folder.scratch, crate.package.library_path, *options, "--emit=dep-info,metadata")
            rules = (folder.scratch.path / OUTPUT_FOLDER / f"{crate.package.library_name}.d").read_text()
        return [line[:-1].replace("\\ ", " ") for line in rules.splitlines() if line.endswith(".rs:")]

    return retry(attempt)


def export_programs(crate: Crate, files: Files, folder: Path) -> list[Program]:
    """Build the test programs into `folder`, for many calls of `run_programs`. Raises `BuildFailed`."""

    def attempt() -> list[Program]:
        programs = list(_plan_programs(crate, files))
        with sandbox.Scratch() as scratch:
            list(_build(WarmFolder(None, scratch), crate, files, programs))
            for program in programs:
                shutil.copy(scratch.path / OUTPUT_FOLDER / program.file_name, folder)
        return programs

    return retry(attempt)


def check(crate: Crate, files: Files, *options: str, only: Collection[str] | None = None) -> bytes:
    """Compile the tests as `cargo check` does. Return the warnings, or raise `BuildFailed`."""

    def attempt() -> bytes:
        programs = _choose_programs(crate, files, only)
        with warm_folders.borrow((crate.digest, "check", options)) as folder:
            folder.built_from.clear()  # A build that is left out gives no warnings.
            return b"".join(_build(folder, crate, files, programs, [_CHECK, *options]))

    return retry(attempt)


def _try_suite(crate: Crate, files: Files, audience: Audience, only: Collection[str] | None) -> SuiteRun:
    programs, built = _choose_programs(crate, files, only), 0
    try:
        with warm_folders.borrow((crate.digest, audience)) as folder:
            for _ in _build(folder, crate, files, programs):
                built += 1
            return run_programs(crate, files, programs, folder.scratch.path / OUTPUT_FOLDER, only)
    except BuildFailed as failure:
        return SuiteRun(failure.errors, failed_targets=programs[built - 1].targets if built else ())


def _build(
    folder: WarmFolder, crate: Crate, files: Files, programs: list[Program], more: Sequence[str] = ()
) -> Iterator[bytes]:
    """Build the library and then each program, with `more` options, and yield the warnings of each."""
    library_context, test_context = dependencies.prepare(crate)
    merged = [target for program in programs if program.name == MERGED for target in program.targets]
    paths = _list_test_targets(crate, files)
    folder.sync(merge(files, {target: paths[target] for target in merged}))
    package, inputs = crate.package, hash_files(files)
    library = f"{OUTPUT_FOLDER}/lib{package.library_name}.{'rmeta' if _CHECK in more else 'rlib'}"
    # What was built from other files may be another session's, and code can make the compiler read it.
    for stale in [output for output, source in folder.built_from.items() if source != inputs]:
        del folder.built_from[stale]
        (folder.scratch.path / stale).unlink()

    def compile_output(context: Context, output: str, *options: str) -> bytes:
        if folder.built_from.pop(output, None) == inputs:
            warnings = b""
        else:
            # A folder with no key is not used again.
            cache = [f"-Cincremental={output}.cache"] if folder.key else []
            warnings = context.compile(folder.scratch, *options, *cache, *more)
        folder.built_from[output] = inputs
        return warnings

    if programs and all(program.targets == (UNIT_TARGET,) for program in programs):
        yield b""
    else:
        options = [package.library_path, f"--crate-name={package.library_name}", "--crate-type=rlib"]
        yield compile_output(library_context, library, *options)
    for program in programs:
        options = [program.root, "--test", f"--crate-name={program.name}", "-Cextra-filename=-test"]
        options.append("-Cstrip=symbols")
        if program.targets != (UNIT_TARGET,):
            options.append(f"--extern={package.library_name}={library}")
        yield compile_output(test_context, f"{OUTPUT_FOLDER}/{program.file_name}", *options)


def _list_test_targets(crate: Crate, files: Files) -> dict[str, str]:
    """List the crate's own, and those that an agent has added."""
    added = (_INTEGRATION_TEST.fullmatch(path) for path in sorted(files.keys() - crate.files.keys()))
    return {
        **{match[1]: match[0] for match in added if match and match[1] != UNIT_TARGET},
        **crate.test_targets,
    }


def _choose_programs(crate: Crate, files: Files, only: Collection[str] | None) -> list[Program]:
    return [program for program in _plan_programs(crate, files) if only is None or program.select(only)]


def _plan_programs(crate: Crate, files: Files) -> Iterator[Program]:
    """Plan as few programs as will do: each costs a start of the compiler and of the linker."""
    package = crate.package
    is_skipped = UNIT_TARGET in crate.skipped_tests
    if not is_skipped and any(_HAS_UNIT_TESTS.search(files[path]) for path in crate.sources):
        yield Program(package.library_name, package.library_path, (UNIT_TARGET,))
    merged = []
    for number, (target, path) in enumerate(_list_test_targets(crate, files).items()):
        if can_merge(crate, target, files[path]):
            merged.append(target)
        else:
            yield Program(f"test{number}", path, (target,))
    if merged:
        yield Program(MERGED, f"{MERGED}.rs", tuple(merged))


def hash_files(files: Files) -> bytes:
    digest = hashlib.blake2b()
    for path in sorted(files):
        digest.update(encode(f"{path}\0{len(files[path])}\0{files[path]}"))
    return digest.digest()


def run_programs(
    crate: Crate,
    files: Files,
    programs: list[Program],
    folder: Path,
    only: Collection[str] | None = None,
    variables: Mapping[str, str] | None = None,
    confirms_crashes: bool = True,
) -> SuiteRun:
    """Run all the tests that aren't skipped, or `only` some. Call it inside `retry`."""
    # No source is there when the tests run, so the code can't read the hidden ones.
    data = {path: text for path, text in files.items() if not path.endswith(".rs")}
    outcomes: dict[str, Outcome] = {}
    slowest = 0.0
    for program in programs:
        if only is None:
            arguments = [word for name in program.select(crate.skipped_tests) for word in ("--skip", name)]
        elif not (arguments := program.select(only)):
            continue
        path = folder / program.file_name
        found, seconds = libtest.run_program(
            path, crate, data, ["--exact", *arguments], variables or {}, confirms_crashes
        )
        # Code can print any name, so a later program must not be able to undo an earlier one's failure.
        outcomes |= {
            program.prefix + name: outcome
            for name, outcome in found.items()
            if outcome.status != "passed" or program.prefix + name not in outcomes
        }
        slowest = max(slowest, seconds)
    return SuiteRun(outcomes=outcomes, cpu_seconds=slowest)
