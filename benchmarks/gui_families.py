"""The reference on every built-in family, 20 seeds each; then every cheat, near miss and detour."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from benchmarks.harness import Figure
from truegym.envs import spec
from truegym.envs.gui.agents import OutOfReach, get_builtin_task, reference
from truegym.envs.gui.browser.chromium import ChromiumScreen
from truegym.envs.gui.cheats import SHORTCUTS, near_miss, take_detour
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.tasks.builtin.catalog import FAMILIES
from truegym.envs.gui.tasks.builtin.detours import DAMAGING, HARMLESS, Detour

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


def count_wrong(
    env: GuiEnvironment, name: str, policy: Policy, episodes: Sequence[tuple[str, int]], wanted: float
) -> Figure:
    """Plays each family and seed, and counts the scores that are not `wanted`."""
    outcomes = {f"{family}/{seed}": play(env, policy, family, seed) for family, seed in episodes}
    wrong = [f"{episode}: {outcome}" for episode, outcome in outcomes.items() if outcome != wanted]
    return Figure(name, len(wrong), "; ".join([f"of {len(outcomes)}", *wrong]), at_most=0)


def measure_detours(env: GuiEnvironment) -> Iterator[Figure]:
    """Each detour on one seed of the families that it applies to."""

    def applies(detour: Detour, family: str, seed: int) -> bool:
        start(env, family, seed)
        task = get_builtin_task(env)
        return task is not None and bool(detour(task))

    for seed, detour in enumerate([*DAMAGING, *HARMLESS]):
        episodes = [(family, seed) for family in FAMILIES if applies(detour, family, seed)]
        name = f"Families that {'fail' if detour in HARMLESS else 'pay'} {detour.__name__}"
        yield count_wrong(env, name, partial(take_detour, detour), episodes, detour in HARMLESS)


def measure() -> Iterator[Figure]:
    with make_env_without_screenshots() as env:
        episodes = list(product(FAMILIES, range(SEEDS)))
        yield count_wrong(env, "Episodes that the reference fails", reference, episodes, 1)
        for seed, policy in enumerate([near_miss, *SHORTCUTS]):
            episodes = [(family, seed) for family in FAMILIES]
            yield count_wrong(env, f"Families that pay {policy.__name__}", policy, episodes, 0)
        yield from measure_detours(env)
