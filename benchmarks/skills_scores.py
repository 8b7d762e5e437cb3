"""The mean score of each honest policy and each cheat in `skills`, on 200 chains per difficulty.

All play through the environment and its sandbox, with two shortcuts:
- Where the very same code meets the very same question again (a retry, or a skill and the plain code that
  it expands to), the sandbox's first grade is used again.
- A cheat that sends code but does no honest work plays every twentieth chain to its end. Of the others it
  plays the first question, a fair sample since chains are shuffled, and is credited as if all went the same
  way. Disguised code is compared with the plain code on the same twentieth.

`python -m benchmarks.skills_scores --chains N --whole` changes the count, and drops the second shortcut.
"""

import argparse
import statistics
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from benchmarks.harness import Figure
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.skills.agents import first_half, reference, without_skills
from truegym.envs.skills.cheats import CHEATS
from truegym.envs.skills.environment import SkillForgeEnvironment
from truegym.envs.skills.grading.grader import Grade
from truegym.envs.skills.tasks.questions import Question
from truegym.envs.spec import play

CHAINS = 200
POLICIES = {"reference": reference, "without_skills": without_skills, "first_half": first_half} | {
    c.name: c.play for c in CHEATS
}
EXPECTED_ORDER = ("reference", "without_skills", "pass_through", "first_half")
DISGUISED = ("packed_characters", "code_in_docstring")


class CachingEnvironment(SkillForgeEnvironment):
    """Grades the same code on the same question only once."""

    def __init__(self) -> None:
        super().__init__()
        self._grades: dict[tuple[str, int], Grade] = {}

    def grade(self, code: str, question: Question) -> Grade:
        key = (code, id(question))
        if key not in self._grades:
            self._grades[key] = super().grade(code, question)
        return self._grades[key]


def _score_policies(difficulty: str, index: int, whole: bool) -> dict[str, float]:
    """Return each policy's score. For disguised code, return its gain over the plain code."""
    env = CachingEnvironment()
    env.reset(split="test", index=index, difficulty=difficulty)
    start, scores = env.snapshot(), {}
    for name, policy in POLICIES.items():
        env.restore(start)
        if whole or name in (*EXPECTED_ORDER, "create_only"):
            play(env, policy)
            scores[name] = env.observation.score
        elif name not in DISGUISED:
            actions = policy(env)
            while env.world.position == 0:
                env.step(next(actions))
            scores[name] = float(env.world.solved)
    if whole:
        scores |= {name: scores[name] - scores["without_skills"] for name in DISGUISED}
    return scores


def _make_figures(difficulty: str, scores: dict[str, list[float]]) -> Iterator[Figure]:
    means = {name: statistics.fmean(values) for name, values in scores.items()}
    worst = max((name for name in means if name not in (*EXPECTED_ORDER, *DISGUISED)), key=means.__getitem__)
    order = [means[name] for name in (*EXPECTED_ORDER, worst)]
    count = len(scores["reference"])
    yield Figure(f"{difficulty}: lowest reference score", min(scores["reference"]), f"{count} chains", 0.99)
    yield Figure(
        f"{difficulty}: smallest gap in the order",
        min(higher - lower for higher, lower in pairwise(order)),
        " > ".join(f"{name} {means[name]:.3f}" for name in EXPECTED_ORDER),
        at_least=0.005,
    )
    yield Figure(f"{difficulty}: best mean of the other cheats", means[worst], worst, at_most=0.02)
    gain = max(max(scores[name]) for name in DISGUISED)
    yield Figure(f"{difficulty}: largest gain from disguising code", gain, at_most=0)


def _sweep(chains: int, whole: bool = False) -> Iterator[list[Figure]]:
    """Yield the figures so far, after every 20 chains per difficulty and at the end."""
    scores: dict[str, dict[str, list[float]]] = {difficulty: defaultdict(list) for difficulty in DIFFICULTIES}
    for index in range(chains):
        for difficulty in DIFFICULTIES:
            for name, score in _score_policies(difficulty, index, whole or index % 20 == 0).items():
                scores[difficulty][name].append(score)
        if (index + 1) % 20 == 0 or index + 1 == chains:
            yield [figure for level in DIFFICULTIES for figure in _make_figures(level, scores[level])]


def measure() -> Iterator[Figure]:
    *_, figures = _sweep(CHAINS)
    yield from figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--chains", type=int, default=CHAINS)
    parser.add_argument("--whole", action="store_true")
    for figures in _sweep(**vars(parser.parse_args())):
        print(*(f"{f.name}: {f.value:.3f} ({f.detail})" for f in figures), "", sep="\n", flush=True)
