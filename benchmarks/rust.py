"""What a `rust` step costs beside a grader that compiles for each test, and an empty compile."""

import itertools
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import truegym
from benchmarks.harness import Figure, side_by_side, tree_cpu_seconds
from truegym.envs.rust.build import compiler, toolchain

SOLUTION = """pub fn sum_of_evens(numbers: &[i32]) -> i32 {
    numbers.iter().filter(|&&n| n % 2 == 0).sum()
}
"""
EMPTY = "fn main() {}"
TUNED = "prefer-dynamic, one codegen unit and rust-lld called directly"
# The clock ticks every 10 ms, so the short jobs are timed in batches.
BATCH = 8
_serial = itertools.count()


def _make_unique(code: str) -> str:
    """Add a comment, so that no cache has seen the program."""
    return f"{code}// {next(_serial)}\n"


def _write_assertions(count: int) -> list[str]:
    lists = [list(range(n, n + 4)) for n in range(count)]
    return [f"assert_eq!(sum_of_evens(&{row}), {sum(n for n in row if n % 2 == 0)});" for row in lists]


def _make_step(**arguments: object) -> Callable[[], None]:
    """Make a job that takes a whole step, sandbox included, with a solution that must earn 1."""
    env = truegym.make("rust")
    env.reset(**arguments)
    start, solution = env.snapshot(), env.world.problem.solution

    def step() -> None:
        env.restore(start)
        assert env.step({"code": _make_unique(solution)}).score == 1

    return step


def _make_own_step(tests: int) -> Callable[[], None]:
    listed = [{"test_assertion": assertion} for assertion in _write_assertions(tests)]
    return _make_step(task={"description": "Add up the even numbers.", "tests": listed, "solution": SOLUTION})


def _compile(folder: Path, source: str, *options: str) -> None:
    (folder / "main.rs").write_text(source)
    command = [toolchain.find().rustc, "--edition=2021", "main.rs", "-o", "main", *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def _make_per_test_grader(folder: Path, tests: int) -> Callable[[], None]:
    """One compile to check, a compile and a run for each test, and one to time: no shim, no sandbox."""

    def step() -> None:
        _compile(folder, SOLUTION, "--crate-type=lib")
        for body in [*_write_assertions(tests), "sum_of_evens(&[1, 2]);"]:
            _compile(folder, f"{SOLUTION}fn main() {{ {body} }}")
            subprocess.run([folder / "main"], check=True)

    return step


def _make_empty_compiles(folder: Path) -> dict[str, Callable[[], None]]:
    """Make jobs that compile an empty program, slowest first. None uses Clippy or a sandbox, or runs it."""
    cheap = ["--crate-type=cdylib", "-Cprefer-dynamic", "-Ccodegen-units=1", "-Awarnings"]
    ways = {"plain rustc": partial(_compile, folder, EMPTY)}
    if (lld := toolchain.find().libraries.parent / "bin" / "rust-lld").exists():
        # Empty archives stand in for the system's libraries, which only a C compiler would find.
        (stand_ins := folder / "stand-ins").mkdir()
        for name in ("c", "dl", "gcc_s", "m", "pthread", "rt", "util"):
            (stand_ins / f"lib{name}.a").write_bytes(b"!<arch>\n")
        direct = [f"-Clinker={lld}", "-Clinker-flavor=ld.lld", "-Clink-arg=--threads=1", f"-L{stand_ins}"]
        ways[TUNED] = partial(_compile, folder, EMPTY, *cheap, *direct)

    def compile_and_link() -> None:
        _compile(folder, EMPTY, *cheap, "--emit=obj=solution.o")
        subprocess.run(compiler.make_link_command(), cwd=folder, check=True)

    return ways | {"our own two commands": compile_and_link}


def _to_ratio(name: str, cost: float, base: float, **target: float) -> Figure:
    return Figure(name, cost / base, f"{cost * 1000:.0f} ms against {base * 1000:.0f} ms of CPU", **target)


def _run_batch(job: Callable[[], None]) -> None:
    for _ in range(BATCH):
        job()


def _measure_costs(folder: Path) -> Iterator[Figure]:
    easy = _make_step(task_id="rust/train/easy/0/scaled_multiples")
    hard = _make_step(task_id="rust/train/hard/0/linked_stack")
    empties = _make_empty_compiles(folder)
    short = _make_own_step(4), _make_own_step(20), easy, hard, *empties.values()
    per_test = _make_per_test_grader(folder, 4), _make_per_test_grader(folder, 20)
    jobs = *per_test, *(partial(_run_batch, job) for job in short)
    per_test_four, per_test_twenty, *batches = side_by_side(*jobs, calls=1, rounds=5, clock=tree_cpu_seconds)
    four, twenty, easy_step, hard_step, *rest = (seconds / BATCH for seconds in batches)
    empty = dict(zip(empties, rest, strict=True))
    yield _to_ratio("a compile for each test / step, 4 tests", per_test_four, four, at_least=5)
    yield _to_ratio("a compile for each test / step, 20 tests", per_test_twenty, twenty, at_least=20)
    for way, seconds in empty.items():
        target = {"at_most": 2} if way in ("plain rustc", TUNED) else {}
        yield _to_ratio(f"step, 4 tests / empty program, {way}", four, seconds, **target)
    for name, seconds in {"easy": easy_step, "hard": hard_step}.items():
        yield _to_ratio(
            f"{name} built-in step, 83 tests / empty program, plain rustc", seconds, empty["plain rustc"]
        )


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _measure_costs(Path(folder))
