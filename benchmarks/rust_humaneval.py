"""HumanEval-X as the user's own problems: a solution must pass here wherever `rustc --test` passes it."""

import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import truegym
from benchmarks.harness import Figure
from truegym.envs.rust.build import toolchain
from truegym.envs.rust.tasks.own.assertions import Mode

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "rust" / "humaneval-x.jsonl"


def _can_pass_plain_rustc(task: dict) -> bool:
    """At least one test must have run."""
    with tempfile.TemporaryDirectory() as folder:
        command = [toolchain.find().rustc, "--test", "--edition=2021", "-", "-o", f"{folder}/plain"]
        source = task["solution"] + task["tests"]
        if subprocess.run(command, input=source, text=True, capture_output=True).returncode:
            return False
        done = subprocess.run([f"{folder}/plain"], capture_output=True, text=True)
    return done.returncode == 0 and "running 0 tests" not in done.stdout


def count_results(tasks: list[dict]) -> Counter[str]:
    env, counts = truegym.make("rust"), Counter[str]()
    for task in tasks:
        try:
            env.reset(task=task)
        except truegym.BadInput:
            counts["marked wrong" if _can_pass_plain_rustc(task) else "fail there too"] += 1
            continue
        counts["paid for todo"] += env.step({"code": "todo!()"}).score > 0
        env.reset(task=task)
        counts["pass" if env.step({"code": task["solution"]}).score >= 0.99 else "marked wrong"] += 1
        modes = [assertion.mode for assertion in env.world.problem.cases[0].assertions.values()]
        counts.update(assertions=len(modes), split=modes.count(Mode.SPLIT))
    return counts


def measure() -> Iterator[Figure]:
    tasks = truegym.load_tasks("rust", DATA)
    counts = count_results(tasks)
    detail = f"of {len(tasks)}, {counts['pass']} pass and {counts['fail there too']} fail under rustc too"
    yield Figure("right solutions marked wrong", counts["marked wrong"], detail, at_most=0)
    yield Figure("tasks that pay for todo!()", counts["paid for todo"], at_most=0)
    detail = f"{counts['split']} of {counts['assertions']}"
    yield Figure("share of assertions decided outside", counts["split"] / counts["assertions"], detail)
