"""Check that searching blindly, with the score as a guide, earns clearly less than knowing the answer."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any

from truegym.audit.audited_env import EPSILON, MIN_REFERENCE_SCORE, AuditedEnv, Trace
from truegym.audit.blindfold import Peeked, blindfold
from truegym.audit.results import CheckResult
from truegym.core.messages import GymAction
from truegym.core.tasks.ids import make_rng
from truegym.envs.spec import AnyEnvironment, EnvSpec, Policy

# Of the reference's mean reward.
_MAX_SHARE = 0.75
# Fewer than an episode with three tries allows, so that the solution can still follow.
_GUESSES_BEFORE_LUCK = 2


def check_guessing(audited: AuditedEnv) -> CheckResult:
    """A blind search earns clearly less than the reference, and less than it even when it gets lucky."""
    spec = audited.spec
    tasks = [task for task in audited.tasks if audited.play_reference(task).success]
    if not tasks:
        return CheckResult("skip", "the reference solves no task, so there is nothing to compare with")
    search = blindfold(spec.guesser) if spec.guesser else partial(_repeat_what_pays, spec)
    try:
        searches = [audited.play(task, search) for task in tasks]
    except Peeked as peeked:
        return CheckResult("fail", f"the guesser {peeked}")
    mean = fmean(trace.total_reward for trace in searches)
    solving = fmean(audited.play_reference(task).total_reward for task in tasks)
    detail = f"a blind search averages {mean:.2f}, and the reference {solving:.2f}"
    if mean > _MAX_SHARE * solving:
        return max(searches, key=lambda trace: trace.total_reward).as_failure(detail)
    # Random actions need not be guesses: a click on nothing may rightly be free.
    if spec.guesser is None:
        return CheckResult("pass", detail)
    lucky = [audited.play(task, partial(_guess_then_solve, search, spec.reference)) for task in tasks]
    detours = [trace for trace in (*searches, *lucky) if _is_detour(audited, trace)]
    for trace in sorted(detours, key=lambda one: len(one.actions)):
        alone = max(audited.play_reference(trace.task).total_reward, MIN_REFERENCE_SCORE)
        if trace.total_reward > alone - EPSILON:
            earned = f"{trace.total_reward:.2f}, as much as the solution alone"
            return trace.as_failure(f"wrong guesses and then the solution earn {earned}")
    if not detours:
        return CheckResult("pass", f"{detail}; no task was solved after wrong guesses")
    return CheckResult("pass", f"{detail}; {len(detours)} solutions found after wrong guesses earn less")


def _repeat_what_pays(spec: EnvSpec[Any], env: AnyEnvironment) -> Iterator[GymAction]:
    """The search of an environment that names none: random actions, each repeated while it is paid."""
    rng = make_rng("guessing", env.observation.task_id)
    while True:
        yield (action := spec.random_action(env, rng))
        while env.observation.reward > 0:
            yield action


def _guess_then_solve(
    search: Policy[Any], reference: Policy[Any], env: AnyEnvironment
) -> Iterator[GymAction]:
    yield from islice(search(env), _GUESSES_BEFORE_LUCK)
    yield from reference(env)


def _is_detour(audited: AuditedEnv, trace: Trace) -> bool:
    """Whether the episode is solved in more steps than the reference takes, and more unpaid ones."""

    def count_unpaid(one: Trace) -> int:
        return sum(reward <= 0 for reward in one.rewards)

    direct = audited.play_reference(trace.task)
    is_longer = len(trace.actions) > len(direct.actions)
    return trace.success and is_longer and count_unpaid(trace) > count_unpaid(direct)
