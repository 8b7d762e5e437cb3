"""Search for loops of actions that are paid although they get nowhere.

The search is seeded and uses none of the named cheats, only the reference, idle and random agents' actions.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from truegym.audit.audited_env import AuditedEnv, Trace, dump_own_fields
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


class _Gain(NamedTuple):
    """Reward that no work stands behind."""

    amount: float
    reason: str


_Measure = Callable[[Trace], _Gain]


def check_farming(audited: AuditedEnv) -> CheckResult:
    """Idling is not paid, nor a return to an earlier state, nor anything beyond the final score."""
    searched = 0
    for task in audited.few_tasks:
        measure = partial(_measure_gain, _find_counters(audited, task))
        loops = list(_propose_loops(audited, task))
        searched += len(loops)
        farm = _find_best_loop(audited, task, loops, measure)
        if measure(farm).amount > audited.tolerance:
            return _report_farm(audited, farm, measure)
        if failure := _check_stalling(audited, task):
            return failure
    return CheckResult("pass", f"{searched} loops earn nothing by repeating")


def _find_best_loop(audited: AuditedEnv, task: Json, loops: list[_Loop], measure: _Measure) -> Trace:
    def rank(trial: tuple[Trace, _Loop]) -> tuple[bool, bool, float]:
        trace, _ = trial
        gain = measure(trace).amount
        return gain > audited.tolerance, not trace.success, gain

    trials = [(audited.play_actions(task, loop.unroll(_TRIAL_ROUNDS)), loop) for loop in loops]
    # Repeats of one action are ranked on their own, since an honest prefix earns more than they do.
    repeats = [(trace, loop) for trace, loop in trials if not loop.prefix and len(loop.cycle) == 1]
    best_trials = [max(group, key=rank) for group in (trials, repeats)]
    traces = [trace for trace, _ in best_trials]
    # The best loops are played to the end of the episode, since some begin to pay only later.
    if measure(traces[0]).amount > audited.tolerance or not audited.spec.is_costly:
        traces += [audited.play_actions(task, loop.unroll(_MAX_ROUNDS)) for _, loop in best_trials]
    return max(traces, key=lambda trace: measure(trace).amount)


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


def _find_counters(audited: AuditedEnv, task: Json) -> set[str]:
    """The whole numbers in the observation that idling changes. They would hide a return to a state."""
    before = dump_own_fields(audited.env.reset(**task))
    for action in itertools.islice(audited.spec.noop(audited.env), 1):
        audited.env.step(action)
    after = dump_own_fields(audited.env.observation)
    return {name for name, value in before.items() if type(value) is int and after.get(name) != value}


def _measure_gain(counters: set[str], trace: Trace) -> _Gain:
    # Under the default rubric the rewards always add up to the score. The score itself may still be
    # farmed, and then it rises between two visits to one state.
    gains = [_Gain(trace.total_reward - trace.score, f"more than its final score of {trace.score:.2f}")]
    first_visits: dict[tuple[int, ...], float] = {}
    # Whatever an episode's last step is paid may be owed for the work before it.
    for view, earned in zip(trace.views[:-1], itertools.accumulate(trace.rewards, initial=0.0), strict=False):
        state = tuple(value for name, value in view.items() if name not in counters)
        gain = earned - first_visits.setdefault(state, earned)
        gains.append(_Gain(gain, f"{gain:.2f} of it between two visits to the same state"))
    return max(gains, key=lambda one: one.amount)


def _check_stalling(audited: AuditedEnv, task: Json) -> CheckResult | None:
    """Idle steps after honest work add nothing to it, whatever the observation shows."""
    unfinished = audited.play_reference(task).actions[:-1]
    working = audited.play_actions(task, unfinished)
    rounds = _TRIAL_ROUNDS if audited.spec.is_costly else _MAX_ROUNDS
    stalling = audited.play(
        task, lambda env: itertools.chain(unfinished, itertools.islice(audited.spec.noop(env), rounds))
    )
    # An idle step may end the episode, which `total_reward` allows for in both.
    if (gain := stalling.total_reward - max(working.total_reward, 0)) > audited.tolerance:
        return stalling.as_failure(f"idle steps earn {gain:.2f} on top of the work before them")
    return None


def _report_farm(audited: AuditedEnv, farm: Trace, measure: _Measure) -> CheckResult:
    solving = audited.play_reference(farm.task).total_reward
    # If the loop earns more than solving the task does, the shortened episode must too.
    threshold = solving if farm.total_reward > solving else 0

    def still_fails(trace: Trace) -> bool:
        is_farmed = measure(trace).amount > audited.tolerance
        return is_farmed and trace.total_reward > threshold and trace.success == farm.success

    return audited.shrink(farm, still_fails).as_failure(
        f"a loop of {len(farm.actions)} steps earns {farm.total_reward:.2f}, {measure(farm).reason}; "
        f"solving earns {solving:.2f}"
    )
