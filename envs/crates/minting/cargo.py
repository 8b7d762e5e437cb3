"""Ask Cargo, offline, what a package is made of and what it depends on. Cargo runs none of its code."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from truegym.core.errors import BadInput
from truegym.core.tasks.cache import MIB
from truegym.core.tasks.minting import Skipped
from truegym.core.text import clip
from truegym.core.validation import describe
from truegym.envs.crates.build.crate import UNIT_TARGET, Crate, Package, decode, is_safe_path, pack_files
from truegym.envs.crates.build.dependencies import find_host
from truegym.envs.rust_common import toolchain

DEBIAN_REGISTRY = Path("/usr/share/cargo/registry")
MAX_FILES = 2000
MAX_CRATE_BYTES = 8 * MIB
# A task must fit into one message to a server.
MAX_PACKED_BYTES = 12 * MIB
_PROBE = "truegym-probe"
_LIBRARY_KINDS = {"lib", "rlib", "dylib", "cdylib", "staticlib", "proc-macro"}
# No task needs these, and benchmarks often hold a copy of the code that they measure.
_LEFT_OUT = ("benches", "debian", "fuzz", "vendor", "Cargo.lock", "Cargo.toml.orig")
_LEFT_OUT_OF_DEPENDENCIES = (*_LEFT_OUT, "tests", "examples")

# Cargo's own JSON.
_Json = dict[str, Any]


@dataclass(frozen=True)
class Member:
    """A package that a user named, alone or through its workspace."""

    manifest: _Json
    workspace: Path

    @property
    def label(self) -> str:
        return f"{self.manifest['name']} {self.manifest['version']}"

    @property
    def folder(self) -> Path:
        return Path(self.manifest["manifest_path"]).parent


def find_members(path: Path) -> list[Member]:
    """Find the package at `path`, or all the members if it is the root of a workspace."""
    manifest = (path if path.name == "Cargo.toml" else path / "Cargo.toml").absolute()
    if not manifest.is_file():
        raise Skipped("it has no Cargo.toml" if path.exists() else "there is no such folder")
    with tempfile.TemporaryDirectory() as empty:
        found = _ask_cargo(Path(empty), "--no-deps", f"--manifest-path={manifest}")
    workspace, folder = Path(found["workspace_root"]), manifest.parent.resolve()
    members = [Member(package, workspace) for package in found["packages"]]
    return [one for one in members if folder in (workspace.resolve(), one.folder.resolve())]


def read_crate(member: Member, without: Sequence[str] = ()) -> tuple[Crate, list[str]]:
    """Return the crate as it is, and the names of the dev-dependencies that had to be left out."""
    if "proc-macro" in _find_library(member.manifest)["kind"]:
        raise Skipped("it is a procedural macro, so an agent's code would run inside the compiler")
    files = _read_files(member.folder, _LEFT_OUT)
    if len(files) > MAX_FILES or sum(map(len, files.values())) > MAX_CRATE_BYTES:
        raise Skipped(f"it is past the size limit of {MAX_FILES:,} files and {MAX_CRATE_BYTES // MIB} MiB")
    wanted = [one for one in member.manifest["dependencies"] if one["kind"] == "dev"]
    graph, kept = _resolve_most(member, [one for one in wanted if one["name"] not in without])
    try:
        crate = _assemble(member, graph, files)
    except ValidationError as error:
        raise Skipped(f"it can't be stored: {describe(error, Crate)}") from None
    if len(crate.model_dump_json()) > MAX_PACKED_BYTES:
        raise Skipped(
            f"with its dependencies, it is past the size limit of {MAX_PACKED_BYTES // MIB} MiB packed"
        )
    return crate, [one["name"] for one in wanted if one not in kept]


@cache
def _find_cargo() -> Path:
    folders = [str(toolchain.find().rustc.parent), os.environ.get("PATH", os.defpath)]
    if not (found := shutil.which("cargo", path=os.pathsep.join(folders))):
        raise BadInput("minting needs Cargo, and it was not found; playing the tasks doesn't")
    return Path(found)


def _ask_cargo(folder: Path, *options: str) -> _Json:
    """Run it in a folder of ours: a crate's `.cargo/config.toml` can name programs to run."""
    command = [str(_find_cargo()), "metadata", "--offline", "--format-version=1", *options]
    env = {**os.environ, "RUSTC": str(toolchain.find().rustc), "CARGO_TERM_COLOR": "never"}
    # Cargo also reads the settings in every folder above ours, such as a shared /tmp.
    env |= {"RUSTC_WRAPPER": "", "RUSTC_WORKSPACE_WRAPPER": ""}
    try:
        done = subprocess.run(
            command, cwd=folder, env=env, capture_output=True, text=True, timeout=300, input=""
        )
    except subprocess.TimeoutExpired:
        raise Skipped("Cargo gave no answer in five minutes") from None
    if done.returncode:
        reason = done.stderr.partition("error: ")[2].partition("\nAs a reminder")[0] or done.stderr
        raise Skipped(f"Cargo says: {clip(' '.join(reason.split()), 300)}")
    found: _Json = json.loads(done.stdout)
    return found


def _resolve_most(member: Member, wanted: list[_Json]) -> tuple[_Json, list[_Json]]:
    """Resolve from the source that has the most of the `wanted` dev-dependencies."""
    vendor = member.workspace / "vendor"
    sources = [*filter(Path.is_dir, [vendor]), None, *filter(Path.is_dir, [DEBIAN_REGISTRY])]
    if member.folder.parent == DEBIAN_REGISTRY:
        sources.reverse()
    results, failures = [], []
    for source in sources:
        try:
            graph, kept = _resolve(member, source, []), list[_Json]()
        except Skipped as failure:
            failures.append(failure)
            continue
        for dependency in wanted:
            try:
                graph, kept = _resolve(member, source, [*kept, dependency]), [*kept, dependency]
            except Skipped:
                continue
        results.append((graph, kept))
        if kept == wanted:
            break
    if not results:
        raise Skipped(f"a dependency is not available offline (try `cargo fetch`). {failures[0]}")
    return max(results, key=lambda result: len(result[1]))


def _resolve(member: Member, source: Path | None, for_tests: list[_Json]) -> _Json:
    """Resolve through a package that depends on the crate, so that optional dependencies may be absent."""
    lines = [
        "[package]",
        f'name = "{_PROBE}"',
        'version = "0.0.0"',
        "[lib]",
        'path = "lib.rs"',
        "[workspace]",
    ]
    lines += [f"[dependencies.{member.manifest['name']}]", f"path = {json.dumps(str(member.folder))}"]
    for dependency in for_tests:
        lines += _write_dependency(dependency)
    options = [f"--filter-platform={find_host()}"]
    if source:
        options += ['--config=source.crates-io.replace-with="truegym"']
        options += [f"--config=source.truegym.directory={json.dumps(str(source))}"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Cargo.toml").write_text("\n".join(lines))
        if (lock := member.workspace / "Cargo.lock").is_file():
            shutil.copyfile(lock, Path(folder, lock.name))
        graph = _ask_cargo(Path(folder), *options)
    users = [one for one in graph["packages"] if one["name"] == member.manifest["name"]]
    own_id = next(one["id"] for one in users if Path(one["manifest_path"]).parent == member.folder)
    needs_it = [node for node in graph["resolve"]["nodes"] if own_id in node["dependencies"]]
    if for_tests and (len(users) > 1 or len(needs_it) > 1):
        raise Skipped("a dev-dependency would bring a finished copy of the crate")
    return {**graph, "own_id": own_id}


def _write_dependency(dependency: _Json) -> Iterator[str]:
    platform = f"target.{json.dumps(dependency['target'])}." if dependency["target"] else ""
    yield f"[{platform}dev-dependencies.{dependency['rename'] or dependency['name']}]"
    fields = {"features": dependency["features"], "default-features": dependency["uses_default_features"]}
    fields |= {"package": dependency["name"]} if dependency["rename"] else {}
    fields |= {"path": dependency["path"]} if "path" in dependency else {"version": dependency["req"]}
    yield from (f"{key} = {json.dumps(value)}" for key, value in fields.items())


def _assemble(member: Member, graph: _Json, files: Mapping[str, str]) -> Crate:
    manifests = {one["id"]: one for one in graph["packages"]}
    nodes = {one["id"]: one for one in graph["resolve"]["nodes"]}
    indices: dict[str, int] = {}
    dependencies: list[Package] = []

    def link(package_id: str, kind: str | None) -> dict[str, int]:
        edges = [
            edge for edge in nodes[package_id]["deps"] if kind in (one["kind"] for one in edge["dep_kinds"])
        ]
        return {edge["name"]: add(edge["pkg"]) for edge in edges if edge["pkg"] != graph["own_id"]}

    def describe_package(package_id: str, files: Mapping[str, str]) -> Package:
        externs = {"externs": link(package_id, None), "build_externs": link(package_id, "build")}
        return _make_package(manifests[package_id], nodes[package_id]["features"], externs, files)

    def add(package_id: str) -> int:
        if package_id not in indices:
            folder = Path(manifests[package_id]["manifest_path"]).parent
            package = describe_package(package_id, _read_files(folder, _LEFT_OUT_OF_DEPENDENCIES))
            indices[package_id] = len(dependencies)
            dependencies.append(package)
        return indices[package_id]

    package, test_externs = describe_package(graph["own_id"], files), link(graph["resolve"]["root"], "dev")
    targets = {
        target["name"]: path
        for target in member.manifest["targets"]
        if target["kind"] == ["test"]
        and target["name"] != UNIT_TARGET
        and set(target.get("required-features", ())) <= set(package.features)
        and (path := os.path.relpath(target["src_path"], member.folder)) in files
    }
    return Crate(
        package=package, dependencies=tuple(dependencies), test_externs=test_externs, test_targets=targets
    )


def _find_library(manifest: _Json) -> _Json:
    """Find the library's target. A program without one is worked on through its unit tests."""
    for kinds in (_LIBRARY_KINDS, {"bin"}):
        for target in manifest["targets"]:
            if kinds & set(target["kind"]):
                return dict(target)
    raise Skipped("it has neither a library nor a program")


def _make_package(
    manifest: _Json, features: list[str], externs: Mapping[str, object], files: Mapping[str, str]
) -> Package:
    folder, library = Path(manifest["manifest_path"]).parent, _find_library(manifest)
    scripts = [one["src_path"] for one in manifest["targets"] if one["kind"] == ["custom-build"]]
    licence_file = manifest["license_file"] and f"see {manifest['license_file']}"
    return Package.model_validate(
        {
            **{key: manifest[key] for key in ("name", "version", "links")},
            **externs,
            "license": manifest["license"] or licence_file or "not stated",
            "edition": library["edition"],
            "library_name": library["name"].replace("-", "_"),
            "library_path": os.path.relpath(library["src_path"], folder),
            "is_proc_macro": "proc-macro" in library["kind"],
            "build_script": os.path.relpath(scripts[0], folder) if scripts else None,
            "features": features,
            "archive": pack_files(files),
        }
    )


def _read_files(root: Path, left_out: Sequence[str]) -> dict[str, str]:
    """Read a package's files. Hidden ones, other packages and links that lead outside are not among them."""
    files, total = {}, 0
    for folder, subfolders, names in os.walk(root):
        here = Path(folder)

        def is_wanted(name: str, here: Path = here) -> bool:
            path = (here / name).relative_to(root).as_posix()
            return not name.startswith(".") and path not in left_out and is_safe_path(path)

        subfolders[:] = [
            name for name in subfolders if is_wanted(name) and not (here / name / "Cargo.toml").exists()
        ]
        for file in (here / name for name in names if is_wanted(name)):
            if file.is_file() and file.resolve().is_relative_to(root.resolve()):
                if (total := total + file.stat().st_size) > 4 * MAX_CRATE_BYTES:
                    raise Skipped(f"{root.name} is past the size limit of {MAX_CRATE_BYTES // MIB} MiB")
                text = decode(file.read_bytes())
                # The compiler reads both line ends as one, and an agent couldn't tell them apart.
                text = text.replace("\r\n", "\n").removeprefix("\ufeff") if file.suffix == ".rs" else text
                files[file.relative_to(root).as_posix()] = text
    return files
