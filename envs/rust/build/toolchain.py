"""Find rustc, Clippy and a linker, and build the harness with them once."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from threading import Lock

from truegym.core.errors import Fault
from truegym.core.sandbox.retries import Disturbed, retry

MIN_VERSION = (1, 85)  # The first with edition 2024.
_HARNESS = Path(__file__).with_name("harness")
_ADVICE = "install Rust with Clippy (`make`, or `rustup toolchain install stable`), or set TRUEGYM_RUSTC"
_CHECKSUM = "checksum"

_Stamp = frozenset[tuple[int, int, int]]
_building = Lock()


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
    # Used only to link the harness.
    c_compiler: Path

    @property
    def readable(self) -> tuple[Path, ...]:
        """The paths that the compiler needs. The whole sysroot may be /usr, which would expose too much."""
        shared = {file.resolve() for file in (self.sysroot / "lib").glob("lib*.so*") if file.exists()}
        return (self.sysroot / "lib" / "rustlib", self.libraries, self.clippy, self.linker, *sorted(shared))


def explain_unavailable() -> str | None:
    """Return the reason why Rust can't be built on this machine, or None if it can."""
    try:
        _choose_harness_folder()
    except Fault as fault:
        return str(fault)
    return None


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


def _run(*command: str | Path) -> str:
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
    places = _run(found, "--print", "sysroot", "--print", "target-libdir").splitlines()
    sysroot, libraries = (Path(place).resolve() for place in places)
    folders = [sysroot / "bin", found.resolve().parent]
    rustc = _find_program(["rustc"], folders, search_path=False) or found
    version = _run(rustc, "--version").strip()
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


def ensure_harness() -> Path:
    """Return the folder with `libharness.so`, `runner` and the list of `lints`.

    It is built if it is missing or damaged, which a cleaner of caches can make it at any time.
    """
    return retry(_check_or_build)[0]


@contextmanager
def use_harness() -> Iterator[Path]:
    """Yield the harness's folder, and raise `Disturbed` afterwards if its files have changed meanwhile."""
    folder, stamp = retry(_check_or_build)
    yield folder
    if _read_stamp(folder) != stamp:
        raise Disturbed(f"the Rust test harness in {folder} was deleted or changed while it was in use")


def _check_or_build() -> tuple[Path, _Stamp]:
    with _building:
        folder = _choose_harness_folder()
        if not _is_intact(folder, stamp := _read_stamp(folder)):
            if _explain_unusable(folder):  # This also makes the parent again.
                _choose_harness_folder.cache_clear()
                folder = _choose_harness_folder()
            _install(folder)
            stamp = _read_stamp(folder)
        return folder, stamp


def _install(folder: Path) -> None:
    """Build the harness aside and move it in, so that other processes never see a part of it."""
    if _is_intact(folder, _read_stamp(folder)):
        return
    with tempfile.TemporaryDirectory(dir=folder.parent) as building:
        _build(find(), built := Path(building, "built"))
        (built / _CHECKSUM).write_bytes(_hash_files(built))
        if not _is_intact(folder, _read_stamp(folder)):  # Otherwise another process built it first.
            with suppress(FileNotFoundError):
                folder.rename(Path(building, "damaged"))
            built.rename(folder)


def _read_stamp(folder: Path) -> _Stamp:
    """Read what changes when any file in the folder does. That is much faster than reading the files."""
    try:
        with os.scandir(folder) as entries:
            statuses = [entry.stat() for entry in entries]
    except OSError:
        return frozenset()
    return frozenset((status.st_ino, status.st_size, status.st_ctime_ns) for status in statuses)


def _is_intact(folder: Path, stamp: _Stamp) -> bool:
    try:
        return _matches_checksum(folder, stamp)
    except OSError:
        return False


@lru_cache(maxsize=1)
def _matches_checksum(folder: Path, _stamp: _Stamp) -> bool:
    return (folder / _CHECKSUM).read_bytes() == _hash_files(folder) and os.access(folder / "runner", os.X_OK)


def _hash_files(folder: Path) -> bytes:
    digest = hashlib.blake2b()
    for file in sorted(folder.iterdir()):
        if file.name != _CHECKSUM:
            digest.update(file.read_bytes())
    return digest.hexdigest().encode()


@cache
def _choose_harness_folder() -> Path:
    """Choose where the harness is or can be built. A Docker image has it in root's read-only cache."""
    tools = find()
    digest = hashlib.blake2b(f"{tools.version} {tools.sysroot}".encode(), digest_size=8)
    for file in [Path(__file__), *sorted(_HARNESS.glob("*.rs"))]:
        digest.update(file.read_bytes())
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    reasons = []
    for parent in (Path(home, "truegym"), Path(tempfile.gettempdir(), f"truegym-cache-{os.geteuid()}")):
        folder = parent.absolute() / f"rust-{digest.hexdigest()}"
        if not (reason := _explain_unusable(folder)):
            return folder
        reasons.append(f"{parent}: {reason}")
    raise Fault(
        f"there is nowhere to build the test harness ({'; '.join(reasons)}); "
        "set XDG_CACHE_HOME to a folder of your own that programs can run from"
    )


def _explain_unusable(folder: Path) -> str | None:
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
    # Binding the library's own symbols at link time saves thousands of lookups at every start.
    library = ["--crate-name=harness", "--crate-type=dylib", "-Clink-arg=-Wl,-Bsymbolic"]
    _run(*rustc, _HARNESS / "lib.rs", *library)
    link_libm = "-Clink-arg=-Wl,--no-as-needed,-lm"
    _run(*rustc, _HARNESS / "runner.rs", f"--extern=harness={folder}/libharness.so", link_libm)
    warned = re.findall(r"^ *([a-z0-9-]+) +warn ", _run(tools.rustc, "-Whelp"), re.MULTILINE)
    (folder / "lints").write_text("\n".join(lint for lint in warned if lint != "warnings"))
