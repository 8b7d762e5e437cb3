"""Random legal moves on general expressions, each checked against SymPy; and planning on the same kind."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from benchmarks.harness import Figure
from tests.envs.algebra.oracle import general_problem, meaning, random_walks
from truegym.core.errors import BadInput
from truegym.envs.algebra.solver import solve

MOVES = 120_000
PROBLEMS = 1000


def measure() -> Iterator[Figure]:
    walked = list(random_walks(Random(20), MOVES))
    errors = [error for _, error in walked if error]
    rules = Counter(rule for rule, _ in walked)
    detail = f"of {len(walked):,} moves; {len(rules)} rules, the rarest used {min(rules.values())} times"
    yield Figure(
        "moves that change the value or don't read back",
        len(errors),
        "; ".join([detail, *errors[:3]]),
        at_most=0,
    )

    rng, refused, failed = Random(21), 0, []
    for _ in range(PROBLEMS):
        text, _ = general_problem(rng)
        try:
            solution = solve(text)
        except BadInput:
            refused += 1
            continue
        if not solution.solved or meaning(solution.result) != meaning(text):
            failed.append(text)
    detail = f"of {PROBLEMS:,}; {refused} more were refused as past a limit"
    yield Figure(
        "general problems that `solve` fails", len(failed), "; ".join([detail, *failed[:3]]), at_most=0
    )
