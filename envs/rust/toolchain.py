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
# rustc names these on every link line. A submission's library is loaded into a process that has them
# already, so empty archives stand in, and the linker reads nothing of the system's.
_SYSTEM_LIBRARIES = ("c", "dl", "gcc_s", "m", "pthread", "rt", "util")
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
    linker_flavor: str
    # Links the harness, once.
    c_compiler: Path

    @property
    def readable(self) -> tuple[Path, ...]:
        """What the compiler needs to see. A sysroot such as /usr or a conda prefix holds much else."""
        shared = {file.resolve() for file in (self.sysroot / "lib").glob("lib*.so*") if file.exists()}
        return (self.sysroot / "lib" / "rustlib", self.libraries, self.linker, *sorted(shared))


def unavailable() -> str | None:
    try:
        find()
    except Fault as fault:
        return str(fault)
    return None


@cache
def find() -> Toolchain:
    """The first complete toolchain, or a `Fault` that says what the first one found lacks."""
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
    linker = _program(["rust-lld", "ld.lld", "ld", f"{conda}ld"], [libraries.parent / "bin", *folders])
    if not linker:
        raise Fault("no linker was found (`apt-get install binutils`)")
    flavor = "ld.lld" if linker.name.endswith("lld") else "ld"
    real = rustc.resolve(), clippy.resolve()
    return Toolchain(version, sysroot, *real, libraries, linker.resolve(), flavor, c_compiler)


def harness() -> Path:
    """The folder with the built harness: `libharness.so`, `runner`, `lints` and the stand-in archives."""
    with _BUILDING:
        return _built_harness()


@cache
def _built_harness() -> Path:
    tools = find()
    digest = hashlib.blake2b(f"{tools.version} {tools.sysroot}".encode(), digest_size=8)
    for file in [Path(__file__), *sorted(_HARNESS.glob("*.rs"))]:
        digest.update(file.read_bytes())
    folder = _cache_folder() / f"rust-{digest.hexdigest()}"
    if not folder.is_dir():
        with tempfile.TemporaryDirectory(dir=folder.parent) as building:
            _build(tools, built := Path(building, "built"))
            try:
                built.rename(folder)
            except OSError:
                if not folder.is_dir():  # else another process was quicker
                    raise
    return folder


def _cache_folder() -> Path:
    """A folder of this user's alone. A container may have no home, or a read-only one."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for folder in (Path(home, "truegym"), Path(tempfile.gettempdir(), f"truegym-cache-{os.getuid()}")):
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError:
            continue
        if folder.is_absolute() and folder.lstat().st_uid == os.getuid() and os.access(folder, os.W_OK):
            return folder
    return Path(tempfile.mkdtemp(prefix="truegym-cache-"))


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
    (folder / "stand-ins").mkdir()
    for name in _SYSTEM_LIBRARIES:
        (folder / "stand-ins" / f"lib{name}.a").write_bytes(b"!<arch>\n")
    warned = re.findall(r"^ *([a-z0-9-]+) +warn ", _output(tools.rustc, "-Whelp"), re.MULTILINE)
    (folder / "lints").write_text("\n".join(lint for lint in warned if lint != "warnings"))
