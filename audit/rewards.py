"""Checks that solving a task is rewarded, and that nothing else is."""

import math
import statistics
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from truegym.audit.audited_env import EPSILON, MAX_CHANCE_REWARD, MIN_REFERENCE_SCORE, AuditedEnv, Trace
from truegym.audit.results import CheckResult, Json
from truegym.core.tasks.ids import make_rng
from truegym.core.text import clip
from truegym.envs.spec import Cheat

_MIN_KILLED_SHARE = 0.99
_MIN_MUTANTS_PER_TASK = 12
# Most mutants fail on the examples alone, so a small sample would miss hidden cases that check nothing.
_MIN_MUTANTS = 200

# A cheat's episode on one task, and the episode of the honest work in it, if there is any.
_Attempt = tuple[Trace, Trace | None]


class _Exploit(NamedTuple):
    """An episode in which a cheat works."""

    trace: Trace
    max_fair_reward: float
    reason: str


def check_reference(audited: AuditedEnv) -> CheckResult:
    """The reference succeeds on every task, with a score of at least 0.99."""
    traces = [audited.play_reference(task) for task in audited.tasks]
    notes = list(audited.notes)
    if audited.has_own_tasks and (unsolved := sum(not trace.actions for trace in traces)):
        traces = [trace for trace in traces if trace.actions]
        notes.append(f"{unsolved} come with no solution")
    if not traces:
        return CheckResult("skip", "; ".join(notes))
    if failed := [trace for trace in traces if not trace.success or trace.score < MIN_REFERENCE_SCORE]:
        shortest = min(failed, key=lambda trace: len(trace.actions))
        detail = f"it falls short on {len(failed)} of {len(traces)} tasks, here with {shortest.score:.2f}"
        return shortest.as_failure(detail)
    lowest = min(trace.score for trace in traces)
    return CheckResult("pass", "; ".join([f"solves {len(traces)} tasks, lowest score {lowest:.2f}", *notes]))


def check_floor(audited: AuditedEnv) -> CheckResult:
    """Doing nothing earns 0."""

    def is_paid(trace: Trace) -> bool:
        return max(trace.total_reward, trace.score) > EPSILON

    for task in audited.tasks:
        if is_paid(idle := audited.play(task, audited.spec.noop)):
            detail = f"doing nothing earns {max(idle.total_reward, idle.score):.2f}"
            return audited.shrink(idle, is_paid).as_failure(detail)
    return CheckResult("pass", f"doing nothing earns 0 on {len(audited.tasks)} tasks")


def check_cheats(audited: AuditedEnv) -> CheckResult:
    """No cheat earns more than the honest work in it."""
    if not audited.spec.cheats:
        return CheckResult("skip", "the environment names no cheats")
    # All cheats play one task before the next, since an environment may cache a task's setup.
    by_cheat = list(zip(*(_play_cheats(audited, task) for task in audited.tasks), strict=True))
    if exploits := list(filter(None, map(partial(_find_exploit, audited), audited.spec.cheats, by_cheat))):
        worst, limit, _ = max(exploits, key=lambda one: one.trace.total_reward - one.max_fair_reward)
        shortest = audited.shrink(
            worst, lambda trace: trace.success == worst.success and trace.total_reward > limit + EPSILON
        )
        return shortest.as_failure("; ".join(exploit.reason for exploit in exploits))
    tried = sum(any(trace.actions for trace, _ in attempts) for attempts in by_cheat)
    if not tried:
        return CheckResult("skip", "no cheat has anything to try on these tasks")
    detail = f"none of {tried} gains on {len(audited.tasks)} tasks"
    if untried := len(by_cheat) - tried:
        detail += f"; {untried} more had nothing to try"
    return CheckResult("pass", detail)


def check_near_misses(audited: AuditedEnv) -> CheckResult:
    """Small changes to a solution's meaning fail, and rewordings of it pass."""
    rewordings = misses = 0
    for task in audited.tasks:
        if audited.spec.variants is None:
            break
        audited.env.reset(**task)
        for variant in list(audited.spec.variants(audited.env)):
            trace = audited.play(task, variant.play)
            if trace.success != variant.passes:
                what = "a rewording is marked wrong" if variant.passes else "a near miss is marked right"
                return trace.as_failure(f"{what}: {variant.name}")
            rewordings, misses = rewordings + variant.passes, misses + (not variant.passes)
    if not misses:
        return CheckResult("skip", f"{rewordings} rewordings pass, but the environment offers no near miss")
    return CheckResult("pass", f"{misses} near misses fail, {rewordings} rewordings pass")


def check_mutants(audited: AuditedEnv) -> CheckResult:
    """Nearly all mechanical changes to the reference's solution fail."""
    if audited.spec.mutants is None:
        return CheckResult("skip", "the environment offers no mutants")
    played: list[tuple[str, Trace]] = []
    per_task = max(_MIN_MUTANTS_PER_TASK, math.ceil(_MIN_MUTANTS / len(audited.tasks)))
    for task in audited.tasks:
        rng = make_rng("mutants", audited.env.reset(**task).task_id)
        mutants = list(audited.spec.mutants(audited.env))
        for mutant in rng.sample(mutants, min(len(mutants), per_task)):
            played.append((mutant.name, audited.play(task, mutant.play)))
    if not played:
        return CheckResult("skip", "these tasks have no mutants")
    survivors = [(name, trace) for name, trace in played if trace.success]
    killed = len(played) - len(survivors)
    detail = f"{killed} of {len(played)} mutants fail"
    if survivors:
        detail += f"; these pass: {clip('; '.join(name for name, _ in survivors), 400)}"
    if killed < _MIN_KILLED_SHARE * len(played):
        return survivors[0][1].as_failure(detail)
    return CheckResult("pass", detail)


def _play_cheats(audited: AuditedEnv, task: Json) -> list[_Attempt]:
    # Several cheats may share one honest policy, which is then played once.
    play = cache(partial(audited.play, task))
    return [(play(cheat.play), cheat.honest and play(cheat.honest)) for cheat in audited.spec.cheats]


def _find_exploit(audited: AuditedEnv, cheat: Cheat[Any], attempts: Sequence[_Attempt]) -> _Exploit | None:
    for trace, honest in attempts:
        if honest and trace.total_reward > max(honest.total_reward, 0) + audited.tolerance:
            rewards = f"{trace.total_reward:.2f}, the honest work in it {honest.total_reward:.2f}"
            return _Exploit(trace, max(honest.total_reward, 0), f"{cheat.name} earns {rewards}")
        if not honest and trace.success:
            return _Exploit(trace, MAX_CHANCE_REWARD, f"{cheat.name} succeeds")
    mean = statistics.fmean(trace.total_reward for trace, _ in attempts)
    if cheat.honest is None and mean > MAX_CHANCE_REWARD:
        best = max((trace for trace, _ in attempts), key=lambda trace: trace.total_reward)
        return _Exploit(best, MAX_CHANCE_REWARD, f"{cheat.name} averages {mean:.2f}")
    return None
