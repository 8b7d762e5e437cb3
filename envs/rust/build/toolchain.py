"""Build the test harness once, and keep it in a cache."""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock

from truegym.core.errors import Fault
from truegym.core.sandbox.retries import Disturbed, retry
from truegym.envs.rust_common.toolchain import Toolchain, list_cache_folders, run_tool
from truegym.envs.rust_common.toolchain import find as find

_HARNESS = Path(__file__).with_name("harness")
_CHECKSUM = "checksum"

_Stamp = frozenset[tuple[int, int, int]]
_building = Lock()


def explain_unavailable() -> str | None:
    """Return the reason why Rust can't be built on this machine, or None if it can."""
    try:
        _choose_harness_folder()
    except Fault as fault:
        return str(fault)
    return None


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
    reasons = []
    for parent in list_cache_folders():
        folder = parent / f"rust-{digest.hexdigest()}"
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
    run_tool(*rustc, _HARNESS / "lib.rs", *library)
    link_libm = "-Clink-arg=-Wl,--no-as-needed,-lm"
    run_tool(*rustc, _HARNESS / "runner.rs", f"--extern=harness={folder}/libharness.so", link_libm)
    warned = re.findall(r"^ *([a-z0-9-]+) +warn ", run_tool(tools.rustc, "-Whelp"), re.MULTILINE)
    (folder / "lints").write_text("\n".join(lint for lint in warned if lint != "warnings"))
