"""Whether an honest `rust` solution's score changes while every core is kept busy."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from random import Random

from benchmarks.harness import Figure
from truegym.core.machine import count_cores
from truegym.envs.rust.grading.grade import grade
from truegym.envs.rust.tasks.builtin import problems
from truegym.envs.rust.tasks.builtin.family import instantiate, load_families


def measure() -> Iterator[Figure]:
    """The solution is not the reference, and its problem is timed on a large input."""
    family = load_families()["pair_count"]
    problem = problems.generate(instantiate(family, family.list_settings()[0]), "write", Random(0))
    code = problem.solution.replace("HashMap", "BTreeMap")
    with ExitStack() as stack:
        for _ in range(count_cores()):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy.kill)
        grades = [grade(problem, f"{code}// {number}") for number in range(100)]
    scores = {(result.success, result.parts.elegance, result.parts.efficiency) for result in grades}
    yield Figure("distinct scores in 100 gradings, all cores busy", len(scores), f"{scores}", at_most=1)
