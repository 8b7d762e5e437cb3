"""The whole audit of one environment that has a spec."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from truegym.audit import farming, leaks, population, repeatability, rewards
from truegym.audit.results import Finding, Json, Report, run_checks
from truegym.audit.subject import Subject
from truegym.core.errors import BadInput
from truegym.core.tasks.ids import SPLIT_SIZES, SPLITS
from truegym.envs import registry
from truegym.envs.spec import EnvSpec

# The extremes first, so that the smallest sample has both.
_LEVELS = ("easy", "expert", "normal", "hard")

CHECKS = {
    "reference": rewards.reference,
    "floor": rewards.floor,
    "cheats": rewards.cheats,
    "near misses": rewards.near_misses,
    "farming": farming.farming,
    "leaks": leaks.leaks,
    "determinism": repeatability.determinism,
    "isolation": repeatability.isolation,
    "replay": repeatability.replay,
    "splits": population.splits,
    "difficulty": population.difficulty,
    "containment": population.containment,
}


def check_env(
    env: str | EnvSpec[Any],
    *,
    n: int | None = None,
    rubric: Literal["default", "classic"] = "default",
    tasks: Sequence[Json] | None = None,
    checks: Iterable[str] | None = None,
) -> Report:
    """Audit an environment, given by name or by spec, on `n` built-in tasks or on your own `tasks`."""
    spec = registry.load(env) if isinstance(env, str) else env
    if n is not None and n < 1:
        raise BadInput("n must be at least 1")
    if reason := spec.unavailable():
        return _skipped(spec, f"unavailable: {reason}", checks)
    with Subject(spec, sample(spec, n, rubric, tasks), own=tasks is not None) as subject:
        if subject.own:
            _set_aside_unplayable(subject)
        if not subject.tasks:
            return _skipped(spec, "; ".join(["no task to audit", *subject.notes]), checks)
        return run_checks(spec.name, CHECKS, subject, checks)


def sample(spec: EnvSpec[Any], n: int | None, rubric: str, own: Sequence[Json] | None = None) -> list[Json]:
    """`reset`'s arguments for each task. Built-in ones take turns through difficulties and splits."""
    shared = {**spec.fresh_arguments, **({} if rubric == "default" else {"rubric": rubric})}
    if own is not None:
        return [{"task": task, **shared} for task in own[:n]]
    tasks = []
    for number in range(n or (3 if spec.is_costly else 24)):
        split, difficulty = SPLITS[number % len(SPLITS)], _LEVELS[number % len(_LEVELS)]
        tasks.append({"task_id": f"{spec.name}/{split}/{difficulty}/{number % SPLIT_SIZES[split]}", **shared})
    return tasks


def _set_aside_unplayable(subject: Subject) -> None:
    apart = {"have nothing to do": 0, "are infeasible": 0}
    playable = []
    for number, task in enumerate(subject.tasks, 1):
        try:
            start = subject.env.reset(**task)
        except BadInput as error:
            raise BadInput(f"task {number}: {error}") from None
        if start.done:
            apart["have nothing to do"] += 1
        elif subject.spec.infeasible(subject.env):
            apart["are infeasible"] += 1
        else:
            playable.append(task)
    subject.notes = [f"{count} of {len(subject.tasks)} {why}" for why, count in apart.items() if count]
    subject.tasks = playable


def _skipped(spec: EnvSpec[Any], why: str, checks: Iterable[str] | None) -> Report:
    return run_checks(spec.name, dict.fromkeys(CHECKS, lambda _: Finding("skip", why)), None, checks)
