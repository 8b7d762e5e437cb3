"""Run every check on an environment that has a spec."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from truegym.audit import farming, leaks, population, repeatability, rewards
from truegym.audit.audited_env import AuditedEnv
from truegym.audit.results import CheckResult, Json, Report, run_checks
from truegym.core.errors import BadInput
from truegym.core.tasks.ids import SPLIT_SIZES, SPLITS
from truegym.envs import registry
from truegym.envs.spec import EnvSpec

# The easiest and the hardest come first, so that even a sample of two has both.
_LEVELS = ("easy", "expert", "normal", "hard")

CHECKS = {
    "reference": rewards.check_reference,
    "floor": rewards.check_floor,
    "cheats": rewards.check_cheats,
    "near misses": rewards.check_near_misses,
    "farming": farming.check_farming,
    "leaks": leaks.check_leaks,
    "determinism": repeatability.check_determinism,
    "isolation": repeatability.check_isolation,
    "replay": repeatability.check_replay,
    "splits": population.check_splits,
    "difficulty": population.check_difficulty,
    "containment": population.check_containment,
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
        return _skip_checks(spec, f"unavailable: {reason}", checks)
    with AuditedEnv(spec, sample_tasks(spec, n, rubric, tasks), has_own_tasks=tasks is not None) as audited:
        if audited.has_own_tasks:
            _drop_unplayable_tasks(audited)
        if not audited.tasks:
            return _skip_checks(spec, "; ".join(["no task to audit", *audited.notes]), checks)
        return run_checks(spec.name, CHECKS, audited, checks)


def sample_tasks(
    spec: EnvSpec[Any], n: int | None, rubric: str, own_tasks: Sequence[Json] | None = None
) -> list[Json]:
    """`reset`'s arguments for each task. Built-in tasks cycle through the difficulties and the splits."""
    shared = {**spec.fresh_arguments, **({} if rubric == "default" else {"rubric": rubric})}
    if own_tasks is not None:
        return [{"task": task, **shared} for task in own_tasks[:n]]
    tasks = []
    for number in range(n or (3 if spec.is_costly else 24)):
        split, difficulty = SPLITS[number % len(SPLITS)], _LEVELS[number % len(_LEVELS)]
        tasks.append({"task_id": f"{spec.name}/{split}/{difficulty}/{number % SPLIT_SIZES[split]}", **shared})
    return tasks


def _drop_unplayable_tasks(audited: AuditedEnv) -> None:
    dropped = {"have nothing to do": 0, "are infeasible": 0}
    playable = []
    for number, task in enumerate(audited.tasks, 1):
        try:
            start = audited.env.reset(**task)
        except BadInput as error:
            raise BadInput(f"task {number}: {error}") from None
        if start.done:
            dropped["have nothing to do"] += 1
        elif audited.spec.infeasible(audited.env):
            dropped["are infeasible"] += 1
        else:
            playable.append(task)
    audited.notes = [f"{count} of {len(audited.tasks)} {why}" for why, count in dropped.items() if count]
    audited.tasks = playable


def _skip_checks(spec: EnvSpec[Any], reason: str, checks: Iterable[str] | None) -> Report:
    return run_checks(spec.name, dict.fromkeys(CHECKS, lambda _: CheckResult("skip", reason)), None, checks)
