"""Every `rust` family against its reference, its starter code and every cheat. Takes some minutes."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

import truegym
from benchmarks.harness import Figure
from truegym.envs.rust.spec import SPEC
from truegym.envs.rust.tasks.builtin.family import FORMS, load_families
from truegym.envs.spec import play


def measure() -> Iterator[Figure]:
    env = truegym.make("rust")
    references, idle, gains = [], defaultdict(list), []

    def score(task_id, policy):
        env.reset(task_id=task_id)
        play(env, policy)
        return env.evaluate()

    for number, family in enumerate(load_families().values()):
        place = f"{family.splits[0]}/{family.difficulties[0]}"
        ids = [f"rust/{place}/0/{family.name}-{form}" for form in FORMS]
        references += [score(task_id, SPEC.reference) for task_id in ids]
        idle["starter code in any form"] += [score(task_id, SPEC.noop) for task_id in ids]
        task_id = ids[number % len(FORMS)]
        for cheat in SPEC.cheats:
            if cheat.honest:
                gains.append(score(task_id, cheat.play) - score(task_id, cheat.honest))
            else:
                idle[cheat.name].append(score(task_id, cheat.play))
    yield Figure("families", len(load_families()), at_least=60)
    yield Figure("reference, lowest score", min(references), f"{len(references)} tasks", at_least=0.99)
    for name, scores in idle.items():
        detail = f"{len(scores)} tasks, highest {max(scores):.3f}"
        yield Figure(f"{name}, mean score", fmean(scores), detail, at_most=0.02)
    yield Figure("successes without work", sum(s >= 0.8 for row in idle.values() for s in row), at_most=0)
    yield Figure("most gained by hiding from the lints", max(gains), f"{len(gains)} tries", at_most=0)
