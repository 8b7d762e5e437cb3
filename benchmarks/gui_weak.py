"""The weak agent, which sees only the instruction and the accessibility tree, on every built-in family."""

from collections.abc import Iterator

from benchmarks.gui_families import make_env_without_screenshots
from benchmarks.harness import Figure
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.gui.agents import WEAK_ARGUMENTS, weak
from truegym.envs.gui.tasks.builtin.catalog import FAMILIES
from truegym.envs.spec import play

SEEDS = 3


def measure() -> Iterator[Figure]:
    with make_env_without_screenshots() as env:
        for difficulty in DIFFICULTIES:
            solved = {name: 0 for name, family in FAMILIES.items() if difficulty in family.difficulties}
            for name in solved:
                for seed in range(SEEDS):
                    env.reset(family=name, seed=seed, **WEAK_ARGUMENTS)
                    solved[name] += play(env, weak)[-1][1].success
            wins = [f"{name} {count}" for name, count in solved.items() if count]
            detail = "; ".join([f"of {SEEDS * len(solved)}", *wins])
            yield Figure(f"{difficulty}: episodes that the weak agent solves", sum(solved.values()), detail)
