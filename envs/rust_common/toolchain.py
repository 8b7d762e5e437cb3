"""Find rustc, Clippy and a linker, and the folders in which to keep what they build."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from truegym.core.errors import Fault
from truegym.core.sandbox.retries import Disturbed, retry

MIN_VERSION = (1, 85)  # The first with edition 2024.
_ADVICE = "install Rust with Clippy (`make`, or `rustup toolchain install stable`), or set TRUEGYM_RUSTC"


@dataclass(frozen=True, slots=True)
class Toolchain:
    """The paths of the real programs. rustup's shims are slower and can't run in the sandbox."""

    version: str
    sysroot: Path
    rustc: Path
    clippy: Path
    # The folder of the standard library's shared object.
    libraries: Path
    linker: Path
    # Links whole programs, which need the C library's start files.
    c_compiler: Path

    @property
    def readable(self) -> tuple[Path, ...]:
        """The paths that the compiler needs. The whole sysroot may be /usr, which would expose too much."""
        shared = {file.resolve() for file in (self.sysroot / "lib").glob("lib*.so*") if file.exists()}
        return (self.sysroot / "lib" / "rustlib", self.libraries, self.clippy, self.linker, *sorted(shared))


@cache
def find() -> Toolchain:
    """Return the first complete toolchain, or raise a `Fault` that says what the first candidate lacks."""
    if sys.platform != "linux":
        raise Fault("Rust tasks are graded on Linux only; use the Docker image")
    faults = []
    for rustc in _find_candidates():
        try:
            return retry(partial(_inspect, rustc))
        except Fault as fault:
            faults.append(fault)
    raise Fault(f"{faults[0] if faults else 'rustc was not found'}; {_ADVICE}")


def _find_candidates() -> Iterator[Path]:
    if chosen := os.environ.get("TRUEGYM_RUSTC"):
        yield Path(shutil.which(chosen) or chosen)
        return
    cargo = Path(os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo"))
    folders = [Path(sys.prefix, "bin"), Path(sys.prefix, "tools", "bin"), cargo / "bin"]
    for path in (None, *folders):
        if found := shutil.which("rustc", path=path):
            yield Path(found)


def run_tool(*command: str | Path) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, input="")
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Fault(f"{command[0]} can't be run: {error}") from error
    if done.returncode:
        raise Disturbed(f"{command[0]} failed (status {done.returncode}): {done.stderr.strip()[-1500:]}")
    return done.stdout


def _find_program(names: list[str], folders: list[Path], search_path: bool = True) -> Path | None:
    places = [*map(str, folders), *([os.environ.get("PATH", os.defpath)] if search_path else [])]
    found = (shutil.which(name, path=os.pathsep.join(places)) for name in names)
    return next((Path(path) for path in found if path), None)


def _inspect(found: Path) -> Toolchain:
    places = run_tool(found, "--print", "sysroot", "--print", "target-libdir").splitlines()
    sysroot, libraries = (Path(place).resolve() for place in places)
    folders = [sysroot / "bin", found.resolve().parent]
    rustc = _find_program(["rustc"], folders, search_path=False) or found
    version = run_tool(rustc, "--version").strip()
    release = re.search(r"(\d+)\.(\d+)", version)
    if not release or (int(release[1]), int(release[2])) < MIN_VERSION:
        raise Fault(f"{version} is older than {MIN_VERSION[0]}.{MIN_VERSION[1]}")
    if not (clippy := _find_program(["clippy-driver"], folders, search_path=False)):
        raise Fault(f"{version} has no Clippy (`rustup component add clippy`)")
    conda = f"{os.uname().machine}-conda-linux-gnu-"
    if not (c_compiler := _find_program(["cc", "gcc", f"{conda}cc", "clang"], folders)):
        raise Fault("Rust needs a C compiler to link with, and none was found (`apt-get install gcc`)")
    # GNU ld links one small object in less time than lld takes to start.
    if not (linker := _find_program(["ld.bfd", "ld", f"{conda}ld", "ld.lld"], folders)):
        raise Fault("no linker was found (`apt-get install binutils`)")
    return Toolchain(version, sysroot, rustc.resolve(), clippy.resolve(), libraries, linker, c_compiler)


def list_cache_folders() -> list[Path]:
    """List the places for what is built once, the preferred one first. They may not exist yet."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    spare = Path(tempfile.gettempdir(), f"truegym-cache-{os.geteuid()}")
    return [Path(home, "truegym").absolute(), spare.absolute()]
