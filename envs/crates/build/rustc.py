"""Call rustc in the sandbox as Cargo would, and read its errors."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from truegym.core import sandbox
from truegym.core.sandbox.retries import Disturbed, confirm_by_repeating
from truegym.core.tasks.cache import MIB
from truegym.envs.crates.build.crate import OUTPUT_FOLDER, Files, Package, encode
from truegym.envs.rust_common import toolchain
from truegym.envs.rust_common.disturbance import check_failure

LIMITS = sandbox.Limits(
    cpu_seconds=120,
    wall_seconds=900,
    memory_bytes=2048 * MIB,
    processes=16,
    threads=96,
    output_bytes=16 * MIB,
    scratch_bytes=1024 * MIB,
)
# A crate is built in one folder and tested in another, and this names whichever is in use.
_MANIFEST_DIR = "/proc/self/cwd"
_LIBRARY_PATH = re.compile(r"/\S*/library/(?=(?:core|alloc|std)/)")


@dataclass(frozen=True, slots=True)
class CompileError:
    text: str
    # Where it points in the crate's own files, if it does: for code from a macro, the outermost call.
    path: str = ""
    byte: int = 0


class BuildFailed(Exception):
    """The compiler rejected the code."""

    def __init__(self, errors: Sequence[CompileError]) -> None:
        super().__init__(errors[0].text)
        self.errors = tuple(errors)


def write_files(folder: Path, files: Files) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(encode(text))


def list_package_options(package: Package) -> list[str]:
    return [f"--edition={package.edition}", *(f'--cfg=feature="{name}"' for name in package.features)]


def list_package_variables(package: Package) -> dict[str, str]:
    """List the variables that Cargo sets for the compiler, a build script and the tests."""
    release, _, prerelease = package.version.partition("+")[0].partition("-")
    numbers = zip(("MAJOR", "MINOR", "PATCH"), release.split("."), strict=False)
    blank = ("AUTHORS", "DESCRIPTION", "HOMEPAGE", "REPOSITORY", "LICENSE", "README", "RUST_VERSION")
    return {
        **{f"CARGO_PKG_{name}": "" for name in blank},
        **{f"CARGO_PKG_VERSION_{name}": number for name, number in numbers},
        "CARGO_PKG_VERSION_PRE": prerelease,
        "CARGO_PKG_VERSION": package.version,
        "CARGO_PKG_NAME": package.name,
        "CARGO_CRATE_NAME": package.library_name,
        "CARGO_MANIFEST_DIR": _MANIFEST_DIR,
    }


@cache
def find_tool_paths() -> tuple[Path, ...]:
    """Find what rustc and the C compiler read. No `share` folder is among it: Debian keeps crates there."""
    tools = toolchain.find()
    prefix = tools.c_compiler.resolve().parent.parent
    parts = [prefix / name for name in ("bin", "libexec", "lib/gcc", "include")]
    parts += [*prefix.glob("*-linux-gnu*"), *prefix.glob("lib/llvm*")]
    return (*tools.readable, tools.rustc, *parts)


def list_tool_variables() -> dict[str, str]:
    tools = toolchain.find()
    folders = (tools.c_compiler.parent, tools.linker.parent, tools.rustc.parent)
    return {"PATH": os.pathsep.join(map(str, folders)), "RUSTC_ICE": "0"}


def compile_crate(
    scratch: sandbox.Scratch, options: Sequence[str], env: Mapping[str, str], readable: Sequence[Path]
) -> bytes:
    """Compile in `scratch` and return the warnings, or raise `BuildFailed`. Call it inside `retry`."""
    result = _run(scratch, options, env, readable)
    if result.ok:
        return result.stderr
    if result.limit:
        # A warm folder may be full of what earlier builds left.
        if result.evidence.unexplained or result.limit == "scratch":
            confirm_by_repeating()
        raise BuildFailed(
            [CompileError(f"error: the compiler was stopped at {LIMITS.describe(result.limit)}")]
        )
    check_failure(result, scratch.path, LIMITS)
    errors = list(dict.fromkeys(_parse_errors(result.stderr, [scratch.path, *readable])))
    if not any(error.path for error in errors):
        # A linker that was killed, or a damaged cache, looks like this too.
        confirm_by_repeating()
        _check_compiler()
    raise BuildFailed(errors or [CompileError("error: the compiler crashed")])


def _run(
    scratch: sandbox.Scratch, options: Sequence[str], env: Mapping[str, str], readable: Sequence[Path]
) -> sandbox.Result:
    tools = toolchain.find()
    (scratch.path / OUTPUT_FOLDER).mkdir(exist_ok=True)
    command = [str(tools.rustc), f"--sysroot={tools.sysroot}", f"--out-dir={OUTPUT_FOLDER}"]
    command += ["--error-format=json", "--cap-lints=allow", "-Cembed-bitcode=no", "-Cprefer-dynamic"]
    command += [f"-Clinker={tools.c_compiler}", *options]
    return sandbox.run(
        command,
        env={**env, **list_tool_variables()},
        readable=[*find_tool_paths(), *readable],
        scratch=scratch,
        limits=LIMITS,
    )


def _check_compiler() -> None:
    """A failure that points at no line is blamed on the code only if a valid program builds."""
    with sandbox.Scratch() as scratch:
        write_files(scratch.path, {"main.rs": "fn main() {}"})
        if not (result := _run(scratch, ["main.rs"], {}, ())).ok:
            stderr = result.stderr.decode(errors="replace")[-1500:]
            raise Disturbed(
                f"the Rust compiler doesn't work in the sandbox (status {result.status}): {stderr}"
            )


def parse_warnings(stderr: bytes) -> Iterator[tuple[str, str, int, int]]:
    """Yield the text of each warning about the crate's own files, with its path and its span in bytes."""
    for message in _parse_messages(stderr, "warning"):
        for span in message["spans"]:
            if span["is_primary"] and not os.path.isabs(path := span["file_name"]):
                yield message["message"], os.path.normpath(path), span["byte_start"], span["byte_end"]


def _parse_messages(stderr: bytes, level: str) -> Iterator[dict[str, Any]]:
    for row in stderr.splitlines():
        try:
            message = json.loads(row)
        except (ValueError, RecursionError):  # cut off at the output limit, or a crash report
            continue
        if isinstance(message, dict) and str(message.get("level")).startswith(level):
            yield message


def _parse_errors(stderr: bytes, folders: Sequence[Path]) -> Iterator[CompileError]:
    for message in _parse_messages(stderr, "error"):
        if message["message"].startswith("aborting due to"):
            continue
        places = [place for span in message["spans"] if span["is_primary"] for place in _trace_span(span)]
        if not places:  # The full text would be the linker's command line.
            yield CompileError(f"error: {message['message']}")
            continue
        text = _LIBRARY_PATH.sub("", message["rendered"]).rstrip(" |\n")
        for folder in folders:
            text = text.replace(f"{folder}/", "")
        yield CompileError(text, os.path.normpath(places[-1]["file_name"]), places[-1]["byte_start"])


def _trace_span(span: dict[str, Any] | None) -> Iterator[dict[str, Any]]:
    """Yield the span and the macro calls that it came from, where they are in the crate."""
    while span:
        if not os.path.isabs(span["file_name"]):
            yield span
        span = (span["expansion"] or {}).get("span")
