"""One call of Clippy's driver, in the sandbox, lints and compiles a submission with its tests."""

import hashlib
import shlex
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from truegym.core import sandbox
from truegym.core.errors import Fault
from truegym.core.sandbox.limits import MIB
from truegym.envs.rust import diagnostics, toolchain
from truegym.envs.rust.diagnostics import Diagnostic
from truegym.envs.rust.lints import TOKENS_A_WARNING
from truegym.envs.rust.memo import Memo
from truegym.envs.rust.submission import Submission

LIMITS = sandbox.Limits(
    cpu_seconds=10,
    wall_seconds=120,
    memory_bytes=1024 * MIB,
    processes=4,
    threads=32,
    output_bytes=8 * MIB,
    scratch_bytes=32 * MIB,
)
# Stands for the harness crate in the tests' source. Its real name comes from a hash of the
# submission, so no submission can spell it, to call it or to shadow it.
HARNESS = "__harness__"
_UNREAD = Diagnostic(
    is_error=False,
    code="clippy::unread",
    line=0,
    text=f"warning: Clippy can't check a macro, so every {TOKENS_A_WARNING} tokens of one count as a warning",
)


@dataclass(frozen=True, slots=True)
class Checks:
    """What is compiled after a submission, and how."""

    # The inside of a module, which defines `fn case(input: &mut Input)`.
    source: str
    edition: str = "2021"
    allow_unsafe: bool = False
    # Other names under which the tests import the submission.
    crate_names: tuple[str, ...] = ()
    debug_assertions: bool = False
    # One more line of the module, for code with `impl` blocks: only those can fake a standard type.
    return_types: str = ""


@dataclass(frozen=True, slots=True)
class Compiled:
    # None if it didn't compile.
    library: bytes | None
    output: str
    warnings: tuple[Diagnostic, ...] = ()
    # Their lines are counted from the start of `Checks.source`.
    errors: tuple[Diagnostic, ...] = ()


_COMPILED: Memo[Compiled] = Memo(128 * MIB, lambda compiled: len(compiled.library or b"") + 8192)


def compile_with(submission: Submission, checks: Checks) -> Compiled:
    key = hashlib.blake2b(repr((submission, checks)).encode(), digest_size=16).digest()
    return _COMPILED.get(key, lambda: _compile(submission, checks))


def _compile(submission: Submission, checks: Checks) -> Compiled:
    alias = "h" + hashlib.blake2b(submission.code.encode(), digest_size=8).hexdigest()
    before, rest = _crate(submission, checks)
    source = before + rest.replace(HARNESS, alias)
    result, library = run_compiler(source, _options(checks, alias))
    found = [
        replace(diagnostic, text=_without_paths(diagnostic.text).replace(alias, "tests"))
        for diagnostic in diagnostics.read(result.stderr, submission.code)
    ]
    errors = [diagnostic for diagnostic in found if diagnostic.is_error]
    if library is not None and submission.balanced:
        found += [_UNREAD] * submission.unread
        return Compiled(library, diagnostics.output(found), tuple(found))
    if result.limit:
        return Compiled(None, f"error: the compiler was stopped at {LIMITS.describe(result.limit)}")
    if not any(error.line for error in errors):
        _prove_the_compiler_works()
    if not errors:
        return Compiled(None, "error: the code is nested too deeply to compile")
    offset = before.count("\n")
    return Compiled(
        None, diagnostics.output(found), (), tuple(replace(e, line=e.line - offset) for e in errors)
    )


def _crate(submission: Submission, checks: Checks) -> tuple[str, str]:
    """The crate, in two parts: up to the first line of the checks, and from there on."""
    if not submission.balanced:
        return submission.code, ""
    # The first item takes any attribute that the code left dangling.
    items = ["const _: () = ();", submission.supplement]
    items += [f"extern crate self as {name};" for name in checks.crate_names]
    if submission.has_main:
        items.append("const _: () = { let _ = main; };")
    before = "\n".join([submission.code, "", *items, ""])
    source = f"{checks.source}\n{checks.return_types * submission.has_impl}"
    return before, f"mod {HARNESS}_checks {{ {source}\n::{HARNESS}::entry!(case); }}\n"


def _options(checks: Checks, alias: str) -> list[str]:
    return [
        f"--edition={checks.edition}",
        f"--extern={alias}={toolchain.harness()}/libharness.so",
        f"-Cdebug-assertions={'on' if checks.debug_assertions else 'off'}",
        *([] if checks.allow_unsafe else ["-Funsafe_code"]),
    ]


def run_compiler(source: str, options: list[str]) -> tuple[sandbox.Result, bytes | None]:
    """The source goes in on standard input, so that there is no file for `include_str!` to read."""
    command, variables, readable = _invocation()
    with sandbox.Scratch() as scratch:
        result = sandbox.run(
            [*command, *options],
            stdin=source.encode(),
            env=variables,
            readable=readable,
            scratch=scratch,
            limits=LIMITS,
        )
        return result, (scratch.path / "solution.so").read_bytes() if result.ok else None


def link_command() -> list[str]:
    """Links nothing of the standard library or the harness: the runner has both loaded already."""
    tools = toolchain.find()
    builtins = map(str, tools.libraries.glob("libcompiler_builtins-*.rlib"))
    return [
        str(tools.linker),
        "-shared",
        "--eh-frame-hdr",
        "-Bsymbolic",
        "-osolution.so",
        "solution.o",
        *builtins,
    ]


@cache
def _invocation() -> tuple[list[str], dict[str, str], list[Path]]:
    tools, harness = toolchain.find(), toolchain.harness()
    command = ["/bin/sh", "-c", f'"$@" && exec {shlex.join(link_command())}', "sh", str(tools.clippy), "-"]
    command += ["--crate-name=solution", "--crate-type=cdylib", "--emit=obj", "-osolution.o"]
    command += [f"--sysroot={tools.sysroot}", "--error-format=json"]
    command += ["-Cprefer-dynamic", "-Ccodegen-units=1", "-Coverflow-checks=on", "-Cembed-bitcode=no"]
    # A forced warning can't be silenced by `#![allow]`, nor made an error by Clippy.
    lints = [*(harness / "lints").read_text().split(), "clippy::all", "clippy::unwrap_used"]
    command += [f"--force-warn={lint}" for lint in lints]
    variables = {"CLIPPY_CONF_DIR": str(harness), "RUSTC_ICE": "0"}
    return command, variables, [*tools.readable, harness]


def _without_paths(text: str) -> str:
    for folder in (toolchain.harness(), toolchain.find().sysroot):
        text = text.replace(f"{folder}/", "")
    return text


@cache
def _prove_the_compiler_works() -> None:
    """A failure that points at no line is the submission's only if a right program does compile."""
    checks = Checks(f"fn case(_: &mut ::{HARNESS}::Input) {{}}")
    result, library = run_compiler("".join(_crate(Submission(""), checks)), _options(checks, HARNESS))
    if library is None:
        said = result.stderr.decode(errors="replace")[-1500:]
        raise Fault(f"the Rust compiler doesn't work in the sandbox (status {result.status}): {said}")
