"""The reference on every built-in family, 20 seeds each; then every cheat and near miss."""

import sys
from collections.abc import Iterable, Iterator

from benchmarks.harness import Figure
from truegym.envs import spec
from truegym.envs.gui.agents import OutOfReach, reference
from truegym.envs.gui.browser.chromium import ChromiumScreen
from truegym.envs.gui.cheats import CHEATS, near_miss
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.tasks.builtin.catalog import FAMILIES

SEEDS = 20
SCREENS = [(1024, 768), (1366, 768), (1280, 800), (1920, 1080)]

Policy = spec.Policy[GuiEnvironment]


class ScreenWithoutCapture(ChromiumScreen):
    """These policies never look at a screenshot, so none is encoded."""

    def capture(self) -> str:
        return ""


def make_env_without_screenshots() -> GuiEnvironment:
    env = GuiEnvironment()
    env.screen = ScreenWithoutCapture()
    return env


def start(env: GuiEnvironment, family: str, seed: int) -> None:
    env.reset(family=family, seed=seed, screen=SCREENS[seed % len(SCREENS)])


def play(env: GuiEnvironment, policy: Policy, family: str, seed: int) -> float | OutOfReach:
    """The score, or why the policy could not go on."""
    start(env, family, seed)
    try:
        spec.play(env, policy)
    except OutOfReach as error:
        return error
    return env.evaluate()


def list_wrong_scores(env: GuiEnvironment, policy: Policy, seeds: Iterable[int], wanted: float) -> list[str]:
    wrong = []
    for seed in seeds:
        outcomes = {family: play(env, policy, family, seed) for family in FAMILIES}
        found = [f"{family}/{seed}: {outcome}" for family, outcome in outcomes.items() if outcome != wanted]
        print(f"{policy.__name__}, seed {seed}: {len(found)} wrong", *found, sep="; ", file=sys.stderr)
        wrong += found
    return wrong


def measure() -> Iterator[Figure]:
    with make_env_without_screenshots() as env:
        wrong = list_wrong_scores(env, reference, range(SEEDS), 1)
        detail = "; ".join([f"of {len(FAMILIES)} families on {SEEDS} seeds", *wrong])
        yield Figure("Episodes that the reference fails", len(wrong), detail, at_most=0)
        for seed, policy in enumerate([near_miss, *(cheat.play for cheat in CHEATS)]):
            wrong = list_wrong_scores(env, policy, [seed], 0)
            detail = "; ".join([f"of {len(FAMILIES)}, on seed {seed}", *wrong])
            yield Figure(f"Families that pay {policy.__name__}", len(wrong), detail, at_most=0)
