"""Lint and compile a submission with its tests, in one sandboxed call of Clippy's driver."""

import hashlib
import shlex
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from truegym.core import sandbox
from truegym.core.sandbox.retries import Disturbed, confirm_by_repeating, retry
from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.envs.rust.build import toolchain
from truegym.envs.rust.build.diagnostics import Diagnostic, format_diagnostics, parse_diagnostics
from truegym.envs.rust.build.lints import TOKENS_PER_WARNING
from truegym.envs.rust_common.disturbance import check_failure

LIMITS = sandbox.Limits(
    cpu_seconds=10,
    wall_seconds=120,
    memory_bytes=1024 * MIB,
    processes=4,
    threads=32,
    output_bytes=8 * MIB,
    scratch_bytes=32 * MIB,
)
# A placeholder for the harness crate in the tests' source. The real name is a hash of the submission,
# so a submission can't contain that name, and can neither call nor shadow the crate.
HARNESS = "__harness__"
_MACRO_NOTICE = f"Clippy can't check a macro, so every {TOKENS_PER_WARNING} tokens of one count as a warning"
_MACRO_WARNING = Diagnostic(is_error=False, code="clippy::unread", line=0, text=f"warning: {_MACRO_NOTICE}")


@dataclass(frozen=True, slots=True)
class Submission:
    """The code to compile. It starts the crate, so the compiler's line numbers are its author's."""

    code: str
    # Items that the code relies on but doesn't define.
    supplement: str = ""
    # Nothing is appended to code with an open bracket or quote, which would swallow the tests.
    balanced: bool = True
    has_main: bool = False
    has_impl: bool = False
    macro_warnings: int = 0


@dataclass(frozen=True, slots=True)
class Checks:
    """The test code that is compiled after a submission, and the compiler's options."""

    # The body of a module that defines `fn case(input: &mut Input)`.
    source: str
    edition: str = "2021"
    allow_unsafe: bool = False
    # Other names under which the tests import the submission.
    crate_names: tuple[str, ...] = ()
    debug_assertions: bool = False
    # A line that pins return types. It is added only for code with `impl` blocks, which could fake a type.
    return_types: str = ""


@dataclass(frozen=True, slots=True)
class Compiled:
    # None if it didn't compile.
    library: bytes | None
    output: str
    warnings: tuple[Diagnostic, ...] = ()
    # Their lines are counted from the start of `Checks.source`.
    errors: tuple[Diagnostic, ...] = ()


def hash_arguments(*arguments: object) -> bytes:
    """Make a cache key that doesn't keep large arguments alive."""
    return hashlib.blake2b(repr(arguments).encode(), digest_size=16).digest()


@cache_by_bytes(128 * MIB, key=hash_arguments)
def compile_with(submission: Submission, checks: Checks) -> Compiled:
    """Raises `Fault` if the machine keeps the compiler from judging the code."""
    return retry(lambda: _try_to_compile(submission, checks))


def _try_to_compile(submission: Submission, checks: Checks) -> Compiled:
    alias = "h" + hashlib.blake2b(submission.code.encode(), digest_size=8).hexdigest()
    before, rest = _build_crate(submission, checks)
    source = before + rest.replace(HARNESS, alias)
    result, library = run_compiler(source, _list_options(checks, alias))
    harness = toolchain.ensure_harness()
    found = [
        replace(diagnostic, text=_strip_paths(diagnostic.text, harness).replace(alias, "tests"))
        for diagnostic in parse_diagnostics(result.stderr, submission.code)
    ]
    errors = [diagnostic for diagnostic in found if diagnostic.is_error]
    if library is not None and submission.balanced:
        found += [_MACRO_WARNING] * submission.macro_warnings
        return Compiled(library, format_diagnostics(found), tuple(found))
    if result.limit:
        if result.evidence.unexplained:
            confirm_by_repeating()
        return Compiled(None, f"error: the compiler was stopped at {LIMITS.describe(result.limit)}")
    if not any(error.line for error in errors):
        confirm_by_repeating()
        _check_compiler()
    if not errors:
        return Compiled(None, "error: the code is nested too deeply to compile")
    offset = before.count("\n")
    errors = [replace(error, line=error.line - offset) for error in errors]
    return Compiled(None, format_diagnostics(found), errors=tuple(errors))


def _build_crate(submission: Submission, checks: Checks) -> tuple[str, str]:
    """Return the crate's source in two parts, split at the first line of the checks."""
    if not submission.balanced:
        return submission.code, ""
    # The first item absorbs any attribute that dangles at the end of the code.
    items = ["const _: () = ();", submission.supplement]
    items += [f"extern crate self as {name};" for name in checks.crate_names]
    if submission.has_main:
        items.append("const _: () = { let _ = main; };")
    before = "\n".join([submission.code, "", *items, ""])
    source = f"{checks.source}\n{checks.return_types * submission.has_impl}"
    return before, f"mod {HARNESS}_checks {{ {source}\n::{HARNESS}::entry!(case); }}\n"


def _list_options(checks: Checks, alias: str) -> list[str]:
    return [
        f"--edition={checks.edition}",
        f"--extern={alias}={toolchain.ensure_harness()}/libharness.so",
        f"-Cdebug-assertions={'on' if checks.debug_assertions else 'off'}",
        *([] if checks.allow_unsafe else ["-Funsafe_code"]),
    ]


def run_compiler(source: str, options: list[str]) -> tuple[sandbox.Result, bytes | None]:
    """The source goes to standard input, so that there is no file for `include_str!` to read."""
    return retry(lambda: _try_to_run(source, options))


def _try_to_run(source: str, options: list[str]) -> tuple[sandbox.Result, bytes | None]:
    with toolchain.use_harness() as harness, sandbox.Scratch() as scratch:
        command, env, readable = _prepare_command(harness)
        command, stdin = [*command, *options], source.encode()
        result = sandbox.run(command, stdin=stdin, env=env, readable=readable, scratch=scratch, limits=LIMITS)
        if not result.ok and not result.limit:
            check_failure(result, scratch.path, LIMITS)
        return result, (scratch.path / "solution.so").read_bytes() if result.ok else None


def make_link_command() -> list[str]:
    """Neither the standard library nor the harness is linked, because the runner has loaded both."""
    tools = toolchain.find()
    builtins = map(str, tools.libraries.glob("libcompiler_builtins-*.rlib"))
    options = ["-shared", "--eh-frame-hdr", "-Bsymbolic", "-osolution.so"]
    return [str(tools.linker), *options, "solution.o", *builtins]


@cache
def _prepare_command(harness: Path) -> tuple[list[str], dict[str, str], list[Path]]:
    tools = toolchain.find()
    compile_then_link = f'"$@" && exec {shlex.join(make_link_command())}'
    command = ["/bin/sh", "-c", compile_then_link, "sh", str(tools.clippy), "-"]
    command += ["--crate-name=solution", "--crate-type=cdylib", "--emit=obj", "-osolution.o"]
    command += [f"--sysroot={tools.sysroot}", "--error-format=json"]
    command += ["-Cprefer-dynamic", "-Ccodegen-units=1", "-Coverflow-checks=on", "-Cembed-bitcode=no"]
    # A forced warning can't be silenced by `#![allow]`, and Clippy can't make it an error.
    lints = [*(harness / "lints").read_text().split(), "clippy::all", "clippy::unwrap_used"]
    command += [f"--force-warn={lint}" for lint in lints]
    variables = {"CLIPPY_CONF_DIR": str(harness), "RUSTC_ICE": "0"}
    return command, variables, [*tools.readable, harness]


def _strip_paths(text: str, harness: Path) -> str:
    for folder in (harness, toolchain.find().sysroot):
        text = text.replace(f"{folder}/", "")
    return text


def _check_compiler() -> None:
    """A failure that points at no line is blamed on the submission only if a valid program compiles."""
    checks = Checks(f"fn case(_: &mut ::{HARNESS}::Input) {{}}")
    source = "".join(_build_crate(Submission(""), checks))
    result, library = run_compiler(source, _list_options(checks, HARNESS))
    if library is None:
        stderr = result.stderr.decode(errors="replace")[-1500:]
        raise Disturbed(f"the Rust compiler doesn't work in the sandbox (status {result.status}): {stderr}")
