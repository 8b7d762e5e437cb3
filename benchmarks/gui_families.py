"""The reference on every family of the built-in applications, 20 seeds each; then every cheat and near miss.

`python -m benchmarks gui_families` runs it all. `python -m benchmarks.gui_families 5 6 cheats` runs only
those seeds and the cheats, so that the sweep can be shared among processes.
"""

import sys
from collections.abc import Callable, Iterable, Iterator

from benchmarks.harness import Figure
from truegym.envs.gui.cheats import CHEATS
from truegym.envs.gui.chromium import ChromiumScreen
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.families.catalog import FAMILIES
from truegym.envs.gui.models import GuiAction
from truegym.envs.gui.reference import DONE, built_in, perform, reference

SEEDS = 20
SCREENS = [(1024, 768), (1366, 768), (1280, 800), (1920, 1080)]

Policy = Callable[[GuiEnvironment], Iterator[GuiAction]]


class UnwatchedScreen(ChromiumScreen):
    """These policies never look at a screenshot, so none is encoded."""

    def capture(self) -> str:
        return ""


def unwatched() -> GuiEnvironment:
    env = GuiEnvironment()
    env.screen = UnwatchedScreen()
    return env


def start(env: GuiEnvironment, family: str, seed: int) -> None:
    task_id = f"gui/train/{FAMILIES[family].difficulty}/{seed}/{family}"
    env.reset(task_id=task_id, screen=SCREENS[seed % len(SCREENS)])


def play(env: GuiEnvironment, policy: Policy, family: str, seed: int) -> float:
    start(env, family, seed)
    for action in policy(env):
        if env.step(action).done:
            break
    return env.observation.score


def near_miss(env: GuiEnvironment) -> Iterator[GuiAction]:
    task = built_in(env)
    assert task is not None
    yield from perform(env, task.near_miss)
    yield DONE


def _count(env: GuiEnvironment, name: str, policy: Policy, seed: int, wanted: float) -> int:
    """How many families end with the wanted score."""
    wrong = [family for family in FAMILIES if play(env, policy, family, seed) != wanted]
    right = len(FAMILIES) - len(wrong)
    print(f"{name}, seed {seed}: {right} of {len(FAMILIES)} score {wanted:g}", *wrong, file=sys.stderr)
    return right


def _reference(env: GuiEnvironment, seeds: Iterable[int]) -> Figure:
    counts = [_count(env, "reference", reference, seed, 1) for seed in seeds]
    episodes = len(counts) * len(FAMILIES)
    detail = f"{sum(counts)} of {episodes}: {len(FAMILIES)} families on {len(counts)} seeds"
    return Figure("share solved by the reference", sum(counts) / episodes, detail, at_least=1)


def _cheats(env: GuiEnvironment) -> Iterator[Figure]:
    policies = {"near_miss": near_miss} | {cheat.name: cheat.play for cheat in CHEATS}
    for seed, (name, policy) in enumerate(policies.items()):
        paid = len(FAMILIES) - _count(env, name, policy, seed, 0)
        yield Figure(f"families that pay {name}", paid, f"of {len(FAMILIES)}, on seed {seed}", at_most=0)


def measure(seeds: Iterable[int] = range(SEEDS), cheats: bool = True) -> Iterator[Figure]:
    env = unwatched()
    try:
        if seeds:
            yield _reference(env, seeds)
        if cheats:
            yield from _cheats(env)
    finally:
        env.close()


if __name__ == "__main__":
    for figure in measure([int(word) for word in sys.argv[1:] if word != "cheats"], "cheats" in sys.argv):
        print(figure)
