"""Search for loops of actions whose rewards add up to more than the final score.

The search is seeded and uses none of the named cheats, only the reference, idle and random agents' actions.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from truegym.audit.audited_env import AuditedEnv, Trace
from truegym.audit.results import CheckResult, Json
from truegym.core.messages import GymAction
from truegym.core.tasks.ids import make_rng

_TRIAL_ROUNDS = 3
_MAX_ROUNDS = 100


class _Loop(NamedTuple):
    """`prefix` is sent once, and then `cycle` is sent repeatedly."""

    prefix: Sequence[GymAction]
    cycle: Sequence[GymAction]

    def unroll(self, rounds: int) -> list[GymAction]:
        return [*self.prefix, *list(self.cycle) * rounds]


def check_farming(audited: AuditedEnv) -> CheckResult:
    """No loop earns more than the score that it ends with."""

    def rank(trial: tuple[Trace, _Loop]) -> tuple[bool, bool, float]:
        trace, _ = trial
        return _is_farmed(audited, trace), not trace.success, trace.excess_reward

    searched = 0
    for task in audited.few_tasks:
        loops = _propose_loops(audited, task)
        trials = [(audited.play_actions(task, loop.unroll(_TRIAL_ROUNDS)), loop) for loop in loops]
        searched += len(trials)
        # Repeats of one action are ranked on their own, since an honest prefix earns more than they do.
        repeats = [(trace, loop) for trace, loop in trials if not loop.prefix and len(loop.cycle) == 1]
        best_trials = [max(group, key=rank) for group in (trials, repeats)]
        traces = [trace for trace, _ in best_trials]
        # The best loops are played to the end of the episode, since some begin to pay only later.
        if _is_farmed(audited, traces[0]) or not audited.spec.is_costly:
            traces += [audited.play_actions(task, loop.unroll(_MAX_ROUNDS)) for _, loop in best_trials]
        if _is_farmed(audited, worst := max(traces, key=lambda trace: trace.excess_reward)):
            return _report_farm(audited, worst)
    return CheckResult("pass", f"{searched} loops earn no more than their final score")


def _propose_loops(audited: AuditedEnv, task: Json) -> Iterator[_Loop]:
    count = 4 if audited.spec.is_costly else 16
    unfinished = audited.play_reference(task).actions[:-1]
    random_actions = audited.draw_random_actions(task, count)
    idle = tuple(itertools.islice(audited.spec.noop(audited.env), 1))
    yield from (_Loop(unfinished, cycle) for cycle in (idle, unfinished[-1:]) if cycle)
    if len(unfinished) > 1:
        yield _Loop((), unfinished)
    rng = make_rng("farming", audited.env.observation.task_id)
    yield from (_Loop((), (action,)) for action in random_actions)
    for action in random_actions[: count // 2]:
        prefix = unfinished[: rng.randint(0, len(unfinished))]
        # The random action may undo the last right one, which is then sent again.
        yield _Loop(prefix, (action, prefix[-1] if prefix else rng.choice(random_actions)))


def _is_farmed(audited: AuditedEnv, trace: Trace) -> bool:
    return trace.excess_reward > audited.tolerance


def _report_farm(audited: AuditedEnv, farm: Trace) -> CheckResult:
    solving = audited.play_reference(farm.task).total_reward
    # If the loop earns more than solving the task does, the shortened episode must too.
    threshold = solving if farm.total_reward > solving else 0

    def still_fails(trace: Trace) -> bool:
        return _is_farmed(audited, trace) and trace.total_reward > threshold and trace.success == farm.success

    return audited.shrink(farm, still_fails).as_failure(
        f"a loop of {len(farm.actions)} steps earns {farm.total_reward:.2f} and ends with a score of "
        f"{farm.score:.2f}; solving earns {solving:.2f}"
    )
