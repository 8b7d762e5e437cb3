"""Problems from Mathy's generators (`mathy-envs`), with the move budget that Mathy gives each."""

import importlib.util
import random
import sys
from pathlib import Path
from typing import NamedTuple

# Mathy is kept out of site-packages: its wheels hold a `tests` package that would shadow ours.
sys.path.append(str(Path(__file__).resolve().parent.parent / ".venv" / "tools" / "mathy"))
if importlib.util.find_spec("mathy_envs") is None:
    sys.exit("This benchmark needs Mathy in .venv/tools/mathy; `make bench` installs it.")

MATHY_ENVIRONMENTS = {
    "poly": "PolySimplify",
    "blockers": "PolySimplifyBlockers",
    "combine": "PolyCombineInPlace",
    "complex": "ComplexSimplify",
    "binomial": "BinomialDistribute",
    "commute": "PolyCommuteLikeTerms",
    "grouping": "PolyGroupLikeTerms",
    "haystack": "PolyHaystackLikeTerms",
}


class MathyProblem(NamedTuple):
    family: str
    difficulty: str
    text: str
    budget: int


def mathy_environment(family: str):
    from mathy_envs import envs

    # Mathy sometimes refuses a move that its own mask offered; by default that would raise.
    return getattr(envs, MATHY_ENVIRONMENTS[family])(invalid_action_response="penalize")


def draw_problems(count: int, seed: int) -> list[MathyProblem]:
    """Draw `count` per family and difficulty. Mathy iterates over sets, so PYTHONHASHSEED matters too."""
    from mathy_envs import MathyEnvDifficulty, MathyEnvProblemArgs

    random.seed(seed)
    problems = []
    for family in MATHY_ENVIRONMENTS:
        env = mathy_environment(family)
        for difficulty in MathyEnvDifficulty:
            arguments = MathyEnvProblemArgs(difficulty=difficulty)
            for _ in range(count):
                problem = env.problem_fn(arguments)
                problems.append(
                    MathyProblem(family, difficulty.name, problem.text, env.max_moves_fn(problem, arguments))
                )
    return problems
