"""The cost of `test` after an edit beside a warm `cargo test` on Debian's crates, and processes held."""

import itertools
import os
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import psutil

import truegym
from benchmarks.crates_mint import find_debian_crates
from benchmarks.harness import Figure, side_by_side, tree_cpu_seconds
from truegym.core import sandbox
from truegym.core.tasks.ids import make_rng
from truegym.envs.crates.build.rustc import write_files
from truegym.envs.crates.minting import baseline, cargo
from truegym.envs.crates.source.items import read_outline
from truegym.envs.crates.tasks.task import Recipe
from truegym.envs.rust_common import toolchain

# Plain `cargo test` must work on each: it needs every dev-dependency, and obeys `deny(warnings)`.
NAMES = ["strsim", "lexopt", "version-compare", "heck", "shlex", "shell-words", "difflib", "getopts"]
NAMES += ["bytesize", "vec_map"]
_serial = itertools.count()


def _compare(folder: Path) -> tuple[float, float]:
    """Both sides get the same files, with every test visible, and the same edits to one function's body."""
    crate = baseline.establish(cargo.find_members(folder)[0]).crate
    recipe = Recipe(
        form="repair", level=1, split="test", description="", max_steps=1000, hidden=(), crate=crate
    )
    functions = [
        (path, one.item) for path in crate.sources for one in read_outline(crate.files[path]).list_functions()
    ]
    path, function = make_rng(folder.name).choice([one for one in functions if not one[1].attributes])
    source, brace = crate.files[path], function.tokens[-1].start + 1

    def edit() -> str:
        return f"{source[:brace]} let _changed = {next(_serial)};{source[brace:]}"

    env = truegym.make("crates")
    env.reset(task=recipe.model_dump(mode="json"))

    def ours() -> None:
        env.step({"operation": "edit", "path": path, "new": edit()})
        assert f"{len(crate.tests)} of {len(crate.tests)} visible" in env.step({"operation": "test"}).output

    with tempfile.TemporaryDirectory() as copy:
        # Cargo runs the docs' examples itself, so it doesn't get our file of them.
        write_files(
            Path(copy), {name: text for name, text in crate.files.items() if "doc_examples" not in name}
        )
        rustc = toolchain.find().rustc
        command = [str(rustc.with_name("cargo")), "test", "--offline", "--quiet", "--no-fail-fast"]
        command += ['--config=source.crates-io.replace-with="debian"']
        command += [f'--config=source.debian.directory="{cargo.DEBIAN_REGISTRY}"']
        variables = {**os.environ, "PATH": f"{rustc.parent}{os.pathsep}{os.environ['PATH']}"}

        def theirs() -> None:
            Path(copy, path).write_text(edit())
            done = subprocess.run(command, cwd=copy, env=variables, capture_output=True, text=True)
            assert "test result: ok" in done.stdout, done.stderr[-2000:]

        first, second = side_by_side(ours, theirs, calls=1, rounds=3, clock=tree_cpu_seconds)
    return first, second


def _count_starts() -> int:
    """Count the processes that 30 new sessions start or hold, as they reset, view, search and edit."""
    sessions = [truegym.make("crates") for _ in range(30)]
    before = len(psutil.Process().children(recursive=True))
    with patch.object(sandbox, "run") as run, patch.object(subprocess, "Popen") as popen:
        for seed, env in enumerate(sessions):
            env.reset(split="test", index=seed, difficulty=1 + seed % 12)
            env.step({"operation": "view", "path": "src/lib.rs"})
            env.step({"operation": "search", "pattern": "fn "})
            env.step({"operation": "edit", "path": "src/new.rs", "new": "fn new() {}"})
    for env in sessions[:3]:
        env.step({"operation": "test"})
    held = len(psutil.Process().children(recursive=True)) - before
    return run.call_count + popen.call_count + max(0, held)


def measure(names: list[str] = NAMES) -> Iterator[Figure]:
    ratios = []
    for folder in find_debian_crates(names):
        ours, theirs = _compare(folder)
        ratios.append(ours / theirs)
        yield Figure(folder.name, ratios[-1], f"{ours:.2f} against {theirs:.2f} s")
    yield Figure(
        "`test` after an edit, in warm `cargo test`s (median)", statistics.median(ratios), at_most=0.5
    )
    yield Figure("processes started or held by 30 sessions between tests", _count_starts(), at_most=0)
