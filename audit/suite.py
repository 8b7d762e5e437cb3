"""Run every check on an environment that has a spec."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from truegym.audit import farming, guessing, leaks, population, repeatability, rewards
from truegym.audit.audited_env import AuditedEnv
from truegym.audit.results import CheckResult, Json, Report, run_checks
from truegym.audit.sampling import describe_coverage, sample_tasks
from truegym.core.errors import BadInput
from truegym.envs import registry
from truegym.envs.spec import EnvSpec

_Check = Callable[[AuditedEnv], CheckResult]


def _add_coverage(check: _Check, *, plays_few: bool = False) -> _Check:
    """Make a pass say what share of the families it rests on."""

    def run(audited: AuditedEnv) -> CheckResult:
        result = check(audited)
        coverage = describe_coverage(audited.spec, audited.few_tasks if plays_few else audited.tasks)
        return result._replace(detail=result.detail + coverage) if result.status == "pass" else result

    return run


CHECKS: dict[str, _Check] = {
    "reference": _add_coverage(rewards.check_reference),
    "floor": _add_coverage(rewards.check_floor),
    "cheats": _add_coverage(rewards.check_cheats),
    "near misses": _add_coverage(rewards.check_near_misses),
    "mutants": _add_coverage(rewards.check_mutants),
    "guessing": _add_coverage(guessing.check_guessing),
    "farming": _add_coverage(farming.check_farming, plays_few=True),
    "leaks": _add_coverage(leaks.check_leaks),
    "determinism": _add_coverage(repeatability.check_determinism, plays_few=True),
    "isolation": _add_coverage(repeatability.check_isolation, plays_few=True),
    "replay": _add_coverage(repeatability.check_replay, plays_few=True),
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
