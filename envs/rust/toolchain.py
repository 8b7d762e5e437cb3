"""Find rustc, Clippy and a linker, and build the harness with them once."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from truegym.core.errors import Fault

OLDEST = (1, 85)  # the first with edition 2024
_HARNESS = Path(__file__).with_name("harness")
_INSTALL = "install Rust with Clippy (`make`, or `rustup toolchain install stable`), or set TRUEGYM_RUSTC"
_BUILDING = threading.Lock()


@dataclass(frozen=True, slots=True)
class Toolchain:
    """The real programs, never rustup's shims, which cost time and can't run in the sandbox."""

    version: str
    sysroot: Path
    rustc: Path
    clippy: Path
    # Where the standard library's shared object is.
    libraries: Path
    linker: Path
    # Links the harness, once.
    c_compiler: Path

    @property
    def readable(self) -> tuple[Path, ...]:
        """What the compiler needs to see. A sysroot such as /usr or a conda prefix holds much else."""
        shared = {file.resolve() for file in (self.sysroot / "lib").glob("lib*.so*") if file.exists()}
        return (self.sysroot / "lib" / "rustlib", self.libraries, self.clippy, self.linker, *sorted(shared))


def unavailable() -> str | None:
    try:
        _harness_folder()
    except Fault as fault:
        return str(fault)
    return None


@cache
def find() -> Toolchain:
    """The first complete toolchain, or a `Fault` that says what the first one found lacks."""
    if sys.platform != "linux":
        raise Fault("Rust tasks are graded on Linux only; use the Docker image")
    faults = []
    for rustc in _candidates():
        try:
            return _inspect(rustc)
        except Fault as fault:
            faults.append(fault)
    raise Fault(f"{faults[0] if faults else 'rustc was not found'}; {_INSTALL}")


def _candidates() -> Iterator[Path]:
    if chosen := os.environ.get("TRUEGYM_RUSTC"):
        yield Path(shutil.which(chosen) or chosen)
        return
    cargo = Path(os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo"))
    folders = [Path(sys.prefix, "bin"), Path(sys.prefix, "tools", "bin"), cargo / "bin"]
    for path in (None, *folders):
        if found := shutil.which("rustc", path=path):
            yield Path(found)


def _output(*command: str | Path, cwd: Path | None = None) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, cwd=cwd, input="")
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Fault(f"{command[0]} can't be run: {error}") from error
    if done.returncode:
        raise Fault(f"{command[0]} failed: {done.stderr.strip()[-1500:]}")
    return done.stdout


def _program(names: list[str], folders: list[Path], search_path: bool = True) -> Path | None:
    places = [*map(str, folders), *([os.environ.get("PATH", os.defpath)] if search_path else [])]
    found = (shutil.which(name, path=os.pathsep.join(places)) for name in names)
    return next((Path(path) for path in found if path), None)


def _inspect(found: Path) -> Toolchain:
    places = _output(found, "--print", "sysroot", "--print", "target-libdir").splitlines()
    sysroot, libraries = (Path(place).resolve() for place in places)
    folders = [sysroot / "bin", found.resolve().parent]
    rustc = _program(["rustc"], folders, search_path=False) or found
    version = _output(rustc, "--version").strip()
    release = re.search(r"(\d+)\.(\d+)", version)
    if not release or (int(release[1]), int(release[2])) < OLDEST:
        raise Fault(f"{version} is older than {OLDEST[0]}.{OLDEST[1]}")
    if not (clippy := _program(["clippy-driver"], folders, search_path=False)):
        raise Fault(f"{version} has no Clippy (`rustup component add clippy`)")
    conda = f"{os.uname().machine}-conda-linux-gnu-"
    if not (c_compiler := _program(["cc", "gcc", f"{conda}cc", "clang"], folders)):
        raise Fault("Rust needs a C compiler to link with, and none was found (`apt-get install gcc`)")
    # GNU ld links one small object in less time than lld takes to start.
    if not (linker := _program(["ld.bfd", "ld", f"{conda}ld", "ld.lld"], folders)):
        raise Fault("no linker was found (`apt-get install binutils`)")
    return Toolchain(version, sysroot, rustc.resolve(), clippy.resolve(), libraries, linker, c_compiler)


def harness() -> Path:
    """The folder with the built harness: `libharness.so`, `runner` and the list of `lints`."""
    with _BUILDING:
        return _built_harness()


@cache
def _built_harness() -> Path:
    folder = _harness_folder()
    if not folder.is_dir():
        with tempfile.TemporaryDirectory(dir=folder.parent) as building:
            _build(find(), built := Path(building, "built"))
            try:
                built.rename(folder)
            except OSError:
                if not folder.is_dir():  # else another process was quicker
                    raise
    return folder


@cache
def _harness_folder() -> Path:
    """Where the harness is or can be built. An image has it in a cache that is root's and read-only."""
    tools = find()
    digest = hashlib.blake2b(f"{tools.version} {tools.sysroot}".encode(), digest_size=8)
    for file in [Path(__file__), *sorted(_HARNESS.glob("*.rs"))]:
        digest.update(file.read_bytes())
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    reasons = []
    for parent in (Path(home, "truegym"), Path(tempfile.gettempdir(), f"truegym-cache-{os.geteuid()}")):
        folder = parent.absolute() / f"rust-{digest.hexdigest()}"
        if not (reason := _unfit(folder)):
            return folder
        reasons.append(f"{parent}: {reason}")
    raise Fault(
        f"there is nowhere to build the test harness ({'; '.join(reasons)}); "
        "set XDG_CACHE_HOME to a folder of your own that programs can run from"
    )


def _unfit(folder: Path) -> str | None:
    """Why the harness can't be run from `folder`, if it can't."""
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        owners = {folder.parent.lstat().st_uid, folder.parent.stat().st_uid}
        if not owners <= {0, os.geteuid()}:
            return "it belongs to another user"
        if os.statvfs(folder.parent).f_flag & os.ST_NOEXEC:
            return "it is mounted noexec"
        usable = os.access(folder / "runner", os.R_OK | os.X_OK) or os.access(folder.parent, os.W_OK)
    except OSError as error:
        return error.strerror
    return None if usable else "it is read-only"


def _build(tools: Toolchain, folder: Path) -> None:
    folder.mkdir()
    rustc: list[str | Path] = [tools.rustc, "--edition=2021", "--cap-lints=allow", f"--out-dir={folder}"]
    rustc += ["-Cprefer-dynamic", "-Cdebug-assertions=off", "-Coverflow-checks=on", "-Cstrip=debuginfo"]
    rustc += [f"-Clinker={tools.c_compiler}", f"--remap-path-prefix={_HARNESS}=harness"]
    # Binding its own symbols now saves looking thousands up at every start.
    library = ["--crate-name=harness", "--crate-type=dylib", "-Clink-arg=-Wl,-Bsymbolic"]
    _output(*rustc, _HARNESS / "lib.rs", *library)
    mathematics = "-Clink-arg=-Wl,--no-as-needed,-lm"
    _output(*rustc, _HARNESS / "runner.rs", f"--extern=harness={folder}/libharness.so", mathematics)
    warned = re.findall(r"^ *([a-z0-9-]+) +warn ", _output(tools.rustc, "-Whelp"), re.MULTILINE)
    (folder / "lints").write_text("\n".join(lint for lint in warned if lint != "warnings"))
