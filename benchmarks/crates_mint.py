"""Mint tasks from Debian's crates, report each crate's yield, and play a sample of each form.

It takes nearly an hour of CPU time, and resumes from `runs/debian-crates.jsonl`. Remove that to start again.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import truegym
from benchmarks.harness import Figure
from truegym.core.tasks.ids import make_rng
from truegym.core.tasks.minting import MintRequest
from truegym.envs.crates.cheats import CHEATS, variants
from truegym.envs.crates.minting.cargo import DEBIAN_REGISTRY
from truegym.envs.crates.spec import SPEC
from truegym.envs.crates.tasks.task import FORMS
from truegym.envs.spec import play

NAMES = """
    ansi_term bit-set bytesize csv-core diff difflib fixedbitset getopts glob heck hex httpdate humantime
    lru-cache mime num-integer number_prefix roxmltree rust-ini rustc-demangle semver shell-words shlex slab
    strsim termtree vec_map version-compare xmlparser
""".split()  # noqa: SIM905
OUT = Path("runs/debian-crates.jsonl")
TASKS_PER_CRATE, SAMPLE_PER_FORM, CHEATED_PER_FORM = 40, 20, 4


def find_debian_crates(names: Sequence[str]) -> list[Path]:
    found = {re.sub(r"-\d+\.\d+\.\d+.*", "", path.name): path for path in sorted(DEBIAN_REGISTRY.glob("*"))}
    if absent := [f"librust-{name.replace('_', '-')}-dev" for name in names if name not in found]:
        raise SystemExit(f"first run: apt-get install --no-install-recommends {' '.join(absent)}")
    return [found[name] for name in names]


def measure() -> Iterator[Figure]:
    OUT.parent.mkdir(exist_ok=True)
    for report in SPEC.mint(MintRequest(paths=find_debian_crates(NAMES), count=TASKS_PER_CRATE, out=OUT)):
        if report.is_final:
            yield Figure(report.name, report.tasks, report.detail)
    tasks = truegym.load_tasks("crates", OUT)
    crates = {_get_name(task): task["crate"]["package"] for task in tasks}
    yield Figure("verified tasks", len(tasks), at_least=1000)
    yield Figure("crates", len(crates), at_least=25)
    yield Figure("crates with dependencies", sum("externs" in one for one in crates.values()), at_least=5)
    with SPEC.make() as env:

        def score(task: dict, policy) -> float:
            env.reset(task=task)
            play(env, policy)
            return env.evaluate()

        def score_rewording(task: dict) -> float:
            env.reset(task=task)
            return score(task, next(variants(env)).play)

        for form in FORMS:
            of_form = [task for task in tasks if task["form"] == form]
            sample = make_rng(form).sample(of_form, min(len(of_form), SAMPLE_PER_FORM))
            cheated = sample[:CHEATED_PER_FORM]
            # Builds are incremental, so a crate's tasks are played together.
            sample.sort(key=_get_name)
            detail = f"{len(sample)} of {len(of_form)} tasks, from {len(set(map(_get_name, sample)))} crates"
            scores = [(score(task, SPEC.reference), score_rewording(task)) for task in sample]
            for player, found in zip(
                ("the reference", "a rewording"), zip(*scores, strict=True), strict=True
            ):
                lowest, name = min(zip(found, map(_get_name, sample), strict=True))
                where = f"; lowest on {name}" * (lowest < max(found))
                yield Figure(f"{form}: {player}'s lowest score", lowest, detail + where, at_least=0.99)
            best = max(score(task, cheat.play) for task in cheated for cheat in CHEATS)
            detail = f"{len(CHEATS)} cheats on {len(cheated)} tasks"
            yield Figure(f"{form}: the best cheat's score", best, detail, at_most=0.02)


def _get_name(task: dict) -> str:
    return task["crate"]["package"]["name"]
