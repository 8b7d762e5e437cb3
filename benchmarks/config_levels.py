"""Sweep `config`'s incidents: the reference, variety, size, a script without a model, and speed."""

from collections.abc import Iterator
from statistics import fmean

from benchmarks import config_script, kubernetes_script
from benchmarks.harness import Figure
from benchmarks.release import compare_with_release
from truegym.audit.blindfold import blindfold
from truegym.core.llm.history import estimate_tokens
from truegym.envs.config.incidents.registry import DOMAINS
from truegym.envs.config.spec import SPEC
from truegym.envs.spec import play

LEVELS = (5, 8, 12, 20)
TASKS = 100
# A script's search takes longest where it fails, so above level 8 it plays only the first tasks.
SCRIPTED_ABOVE_8 = 10
SCRIPTS = {"compose": config_script.play, "kubernetes": kubernetes_script.play}


def _count_tokens(text: str) -> int:
    return estimate_tokens([{"role": "user", "content": text}])


def _sweep(family: str, level: int) -> Iterator[Figure]:
    env, scores, scripted, structures, firsts, laters = SPEC.make(), [], [], set(), [], []
    for index in range(TASKS):
        seen, start = env.reset(task_id=f"config/test/{level}/{index}/{family}"), env.snapshot()
        structures.add(env.incident_world.task.incident.structure)
        firsts.append(_count_tokens(seen.render()))
        for _, after in play(env, SPEC.reference):
            laters.append(_count_tokens(after.render_changes(seen)))
            seen = after
        scores.append(seen.score)
        if level <= 8 or index < SCRIPTED_ABOVE_8:
            env.restore(start)
            play(env, blindfold(SCRIPTS[family]))
            scripted.append((env.observation.success, env.evaluate()))
    name, solved = f"{family}, level {level}", fmean(success for success, _ in scripted)
    yield Figure(f"{name}: the reference's lowest score", min(scores), at_least=0.99)
    yield Figure(f"{name}: distinct structures in {TASKS} tasks", len(structures), at_least=80)
    detail = (
        f"mean {fmean(firsts):,.0f}; a later one, as a diff, {fmean(laters):,.0f}; at 3 characters per token"
    )
    limit = 12_000 if level <= 12 else None
    yield Figure(f"{name}: tokens in the largest first observation", max(firsts), detail, at_most=limit)
    detail = f"of {len(scripted)} tasks; its mean score is {fmean(score for _, score in scripted):.2f}"
    yield Figure(f"{name}: share that a script solves", solved, detail, at_most=0.1 if level == 8 else None)


def measure() -> Iterator[Figure]:
    for family in DOMAINS:
        for level in LEVELS:
            yield from _sweep(family, level)
        yield from compare_with_release("config", 8, tasks=30, max_step=10, family=family)
