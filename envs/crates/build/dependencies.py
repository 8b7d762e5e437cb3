"""Build each dependency and run each build script once, and keep the results on disk."""

import hashlib
import json
import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from threading import Lock

from truegym.core import sandbox
from truegym.core.errors import Fault
from truegym.core.sandbox.retries import retry
from truegym.core.tasks.cache import MIB, cache_by_bytes
from truegym.core.text import clip
from truegym.envs.crates.build import rustc
from truegym.envs.crates.build.crate import OUTPUT_FOLDER, Crate, Package, unpack_files
from truegym.envs.crates.build.rustc import BuildFailed, CompileError
from truegym.envs.rust_common import toolchain

# Raise it when a package would be built differently.
_RECIPE = 1
_DIRECTIVES, _SCRIPT_OUTPUT = "directives.json", "out"
_DIRECTIVE = re.compile(r"^cargo::?(?:metadata=)?([\w-]+)=([^\0\r\n]*)", re.MULTILINE)
_OPTIONS = {"rustc-cfg": "--cfg=", "rustc-link-lib": "-l", "rustc-link-search": "-L"}
_OUT_DIR = "${OUT_DIR}"

_locks: defaultdict[str, Lock] = defaultdict(Lock)


@dataclass(frozen=True, slots=True)
class Built:
    """A package's folder in the cache. That of the crate to work in has only its build script's results."""

    package: Package
    folder: Path
    # Its folder, and those of all that it needs.
    closure: tuple[Path, ...]

    @property
    def library(self) -> Path:
        suffix = "so" if self.package.is_proc_macro else "rlib"
        return self.folder / f"lib{self.package.library_name}-{self.folder.name}.{suffix}"

    def read_directives(self) -> list[tuple[str, str]]:
        return _place_directives(json.loads((self.folder / _DIRECTIVES).read_text()), self.folder)


@dataclass(frozen=True, slots=True)
class Context:
    """What the compiler needs to know about a package beside its source."""

    options: tuple[str, ...]
    env: Mapping[str, str]
    readable: tuple[Path, ...]

    def compile(self, scratch: sandbox.Scratch, *options: str) -> bytes:
        return rustc.compile_crate(scratch, [*self.options, *options], self.env, self.readable)


def prepare(crate: Crate) -> tuple[Context, Context]:
    """Return the contexts of the library and of its tests, after building whatever the cache lacks."""
    *dependencies, own = planned = _plan(crate, _choose_cache_folder())
    for built in planned:
        if built is not own or built.package.build_script:
            _ensure(built, planned, with_library=built is not own)
    directives = own.read_directives() if own.package.build_script else []
    library, tests = (
        _make_context(own.package, {**own.package.externs, **more}, dependencies, directives, own.folder)
        for more in ({}, crate.test_externs)
    )
    return library, tests


@cache_by_bytes(64 * MIB, key=lambda crate, root: (crate.digest, root))
def _plan(crate: Crate, root: Path) -> tuple[Built, ...]:
    tools = toolchain.find()
    planned: list[Built] = []
    for package in (*crate.dependencies, crate.package):
        needed = [
            (name, planned[at]) for name, at in (*package.externs.items(), *package.build_externs.items())
        ]
        key = [_RECIPE, tools.version, tools.sysroot, package is crate.package]
        key += [package.model_dump_json(exclude={"externs", "build_externs"}), len(package.externs)]
        key += [(name, built.folder.name) for name, built in needed]
        folder = root / hashlib.blake2b(repr(key).encode(), digest_size=12).hexdigest()
        closure = dict.fromkeys([folder, *(path for _, built in needed for path in built.closure)])
        planned.append(Built(package, folder, tuple(closure)))
    return tuple(planned)


def explain_unavailable() -> str | None:
    """Return the reason why no crate can be built on this machine, or None if one can."""
    try:
        toolchain.find()
        _choose_cache_folder()
        with sandbox.Scratch() as scratch:
            if os.statvfs(scratch.path).f_flag & os.ST_NOEXEC:
                return f"programs can't run from {scratch.path.parents[1]}; mount it `exec`, or set TMPDIR"
    except Fault as fault:
        return str(fault)
    return None


def _choose_cache_folder() -> Path:
    for parent in toolchain.list_cache_folders():
        with suppress(OSError):
            parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            is_ours = {parent.lstat().st_uid, parent.stat().st_uid} <= {0, os.geteuid()}
            if is_ours and not os.statvfs(parent).f_flag & os.ST_NOEXEC:
                (folder := parent / "crates").mkdir(exist_ok=True)
                if os.access(folder, os.W_OK):
                    return folder
    raise Fault(
        "there is nowhere to keep built dependencies; "
        "set XDG_CACHE_HOME to a folder of your own that programs can run from"
    )


def _make_context(
    package: Package,
    externs: Mapping[str, int],
    planned: Sequence[Built],
    directives: Iterable[tuple[str, str]] = (),
    folder: Path | None = None,
) -> Context:
    """`folder` is where the build script's output is, if it has run."""
    used = {name: planned[index] for name, index in externs.items()}
    readable = list(dict.fromkeys(path for built in used.values() for path in built.closure))
    options = rustc.list_package_options(package)
    options += [f"--extern={name}={built.library}" for name, built in used.items()]
    options += [f"-Ldependency={path}" for path in readable]
    env = rustc.list_package_variables(package)
    for key, value in directives:
        if key in _OPTIONS:
            options.append(_OPTIONS[key] + value)
        elif key == "rustc-env" and (variable := value.partition("="))[0]:
            env[variable[0]] = variable[2]
    if folder and package.build_script:
        env["OUT_DIR"] = str(folder / _SCRIPT_OUTPUT)
        readable.append(folder)
    return Context(tuple(options), env, tuple(readable))


def _ensure(built: Built, planned: Sequence[Built], with_library: bool) -> None:
    def is_intact() -> bool:
        return (built.folder / _DIRECTIVES).exists() and (not with_library or built.library.exists())

    with _locks[built.folder.name]:
        if is_intact():
            return
        shutil.rmtree(built.folder, ignore_errors=True)
        try:
            retry(partial(_build, built, planned, with_library))
        except BuildFailed as failure:
            name = f"{built.package.name} {built.package.version}"
            raise DependencyFailed(
                built.package, f"{name} doesn't build: {clip(str(failure), 600)}"
            ) from None


class DependencyFailed(Fault):
    """A dependency or a build script fails. No agent can change those, so it is never the agent's mistake."""

    def __init__(self, package: Package, message: str) -> None:
        super().__init__(message)
        self.package = package


def _build(built: Built, planned: Sequence[Built], with_library: bool) -> None:
    package = built.package
    with sandbox.Scratch() as scratch, tempfile.TemporaryDirectory(dir=built.folder.parent) as aside:
        rustc.write_files(scratch.path, unpack_files(package.archive))
        target = scratch.path / OUTPUT_FOLDER
        (target / _SCRIPT_OUTPUT).mkdir(parents=True)
        directives = _run_script(scratch, package, planned) if package.build_script else []
        (result := Path(aside, "result")).mkdir()
        if with_library:
            placed = _place_directives(directives, target)
            kind = ["proc-macro", "--extern=proc_macro"] if package.is_proc_macro else ["rlib"]
            _make_context(package, package.externs, planned, placed, target).compile(
                scratch,
                package.library_path,
                f"--crate-name={package.library_name}",
                f"-Cmetadata={built.folder.name}",
                f"-Cextra-filename=-{built.folder.name}",
                f"--remap-path-prefix={scratch.path}=/{package.name}",
                f"--remap-path-prefix==/{package.name}",
                "--crate-type",
                *kind,
            )
            shutil.copy(target / built.library.name, result)
        shutil.copytree(target / _SCRIPT_OUTPUT, result / _SCRIPT_OUTPUT)
        (result / _DIRECTIVES).write_text(json.dumps(directives))
        # Moved in whole, so that other processes never see a part. One of them may have been first.
        try:
            result.rename(built.folder)
        except OSError:
            if not built.folder.exists():
                raise


def _place_directives(directives: Iterable[Sequence[str]], folder: Path) -> list[tuple[str, str]]:
    return [(key, value.replace(_OUT_DIR, str(folder / _SCRIPT_OUTPUT))) for key, value in directives]


def _run_script(
    scratch: sandbox.Scratch, package: Package, planned: Sequence[Built]
) -> list[tuple[str, str]]:
    context = _make_context(package, package.build_externs, planned)
    context.compile(scratch, str(package.build_script), "--crate-name=build_script")
    out_dir = str(scratch.path / OUTPUT_FOLDER / _SCRIPT_OUTPUT)
    env = {**context.env, **_list_script_variables(), "OUT_DIR": out_dir}
    env |= {f"CARGO_FEATURE_{_to_variable(name)}": "1" for name in package.features}
    env |= {"CARGO_MANIFEST_DIR": str(scratch.path)}
    env |= {"CARGO_MANIFEST_LINKS": package.links} if package.links else {}
    for built in (planned[index] for index in package.externs.values()):
        for key, value in built.read_directives() if built.package.links else ():
            env[_to_variable(f"DEP_{built.package.links}_{key}")] = value
    readable = [
        *rustc.find_tool_paths(),
        *(path for at in package.externs.values() for path in planned[at].closure),
    ]
    program = scratch.path / OUTPUT_FOLDER / "build_script"
    result = sandbox.run([program], env=env, readable=readable, scratch=scratch, limits=rustc.LIMITS)
    if not result.ok:
        reason = (
            rustc.LIMITS.describe(result.limit) if result.limit else result.stderr.decode(errors="replace")
        )
        raise BuildFailed([CompileError(f"its build script failed: {reason.strip()[-500:]}")])
    return _DIRECTIVE.findall(result.stdout.decode(errors="replace").replace(out_dir, _OUT_DIR))


def _to_variable(name: str) -> str:
    return name.upper().replace("-", "_")


@cache
def find_host() -> str:
    """Return the target triple of this machine."""
    return toolchain.find().libraries.parent.name


@cache
def _list_script_variables() -> dict[str, str]:
    tools = toolchain.find()
    settings: defaultdict[str, list[str]] = defaultdict(list)
    for line in toolchain.run_tool(tools.rustc, "--print=cfg").splitlines():
        key, _, value = line.partition("=")
        settings[f"CARGO_CFG_{key.upper()}"].append(value.strip('"'))
    return {
        **{name: ",".join(values) for name, values in settings.items()},
        **rustc.list_tool_variables(),
        "TARGET": find_host(),
        "HOST": find_host(),
        "RUSTC": str(tools.rustc),
        "CC": str(tools.c_compiler),
        "PROFILE": "debug",
        "OPT_LEVEL": "0",
        "DEBUG": "false",
        "NUM_JOBS": "1",
        "CARGO_ENCODED_RUSTFLAGS": "",
        "LD_LIBRARY_PATH": str(tools.libraries),
    }
