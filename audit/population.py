"""Checks of the tasks as a whole, and of the sandbox that they run in."""

import math
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Any

from truegym.audit.audited_env import AuditedEnv, Trace
from truegym.audit.blindfold import Peeked, blindfold
from truegym.audit.results import CheckResult, Evidence
from truegym.audit.sampling import describe_coverage, draw_ids, list_families, list_numbered_levels
from truegym.core.tasks.ids import SPLIT_SIZES, SPLITS, TaskId
from truegym.core.tasks.levels import DIFFICULTIES, Difficulty, get_level
from truegym.envs.spec import Policy

_SKIP_OWN_TASKS = CheckResult("skip", "your own tasks have no splits or difficulties")
_EASY_DRAWS = 50
_MAX_SAMPLE_DOUBLINGS = 3
_SIGNIFICANCE = 0.01


def check_splits(audited: AuditedEnv) -> CheckResult:
    """No task appears in two splits."""
    content = audited.spec.content
    if audited.has_own_tasks:
        return _SKIP_OWN_TASKS
    if content is None:
        return CheckResult("skip", "the environment doesn't say what a task's content is")
    first_seen: dict[int, TaskId] = {}
    # Easy tasks are the fewest and so the likeliest to collide. Most draws go to them.
    harder = max(len(audited.tasks), len(list_families(audited.spec)))
    draws: list[tuple[Sequence[Difficulty], int]] = [
        (DIFFICULTIES[:1], _EASY_DRAWS),
        (DIFFICULTIES[1:], harder),
    ]
    if numbered := list_numbered_levels(audited.spec):
        draws.append((numbered, len(audited.tasks)))
    task_ids = [
        task_id
        for split in SPLITS
        for levels, count in draws
        for task_id in islice(draw_ids(audited.spec, levels, [split]), min(count, SPLIT_SIZES[split]))
    ]
    for task_id in task_ids:
        earlier = first_seen.setdefault(hash(content(task_id)), task_id)
        if earlier.split != task_id.split:
            evidence = Evidence({"task_id": str(task_id)})
            return CheckResult("fail", f"{task_id} is the same task as {earlier}", evidence)
    detail = f"none of {len(task_ids)} tasks is shared; {len(first_seen) / len(task_ids):.0%} are distinct"
    return CheckResult(
        "pass", detail + describe_coverage(audited.spec, ({"task_id": str(one)} for one in task_ids))
    )


def check_difficulty(audited: AuditedEnv) -> CheckResult:
    """A weak agent does significantly worse at `expert` than at `easy`, and never better a level up."""
    if audited.has_own_tasks:
        return _SKIP_OWN_TASKS
    if audited.spec.weak is None:
        return CheckResult("skip", "the environment has no weak agent")
    try:
        played = _play_levels(audited, blindfold(audited.spec.weak))
    except Peeked as peeked:
        return CheckResult("skip", f"the weak agent {peeked}")
    rates = ", ".join(
        f"{_name(level)} {_count_solved(traces)}/{len(traces)}" for level, traces in played.items()
    )
    rises = [above for below, above in pairwise(played.values()) if _is_solved_more(above, below)]
    if rises or not _is_solved_more(played["easy"], played["expert"]):
        example = min((*rises, played["expert"])[0], key=lambda one: (not one.success, len(one.actions)))
        return example.as_failure(f"a weak agent's success doesn't fall by more than chance: {rates}")
    coverage = describe_coverage(audited.spec, (trace.task for traces in played.values() for trace in traces))
    return CheckResult("pass", f"a weak agent solves {rates}{coverage}")


def _play_levels(audited: AuditedEnv, weak: Policy[Any]) -> dict[Difficulty, list[Trace]]:
    """Play training tasks of each level, and more of the two ends until their difference is significant."""
    spec = audited.spec
    ladder = [*DIFFICULTIES, *sorted(list_numbered_levels(spec), key=get_level)]
    played: dict[Difficulty, list[Trace]] = {level: [] for level in ladder}
    task_ids = {level: draw_ids(spec, [level], ["train"]) for level in ladder}

    def play_up_to(count: int, *levels: Difficulty) -> None:
        for level in levels:
            for task_id in islice(task_ids[level], count - len(played[level])):
                task = {"task_id": str(task_id), **spec.fresh_arguments, **spec.weak_arguments}
                played[level].append(audited.play(task, weak))

    count = max(5 if spec.is_costly else 25, len(audited.tasks) // len(ladder))
    play_up_to(count, *ladder)
    for doubling in range(1, _MAX_SAMPLE_DOUBLINGS + 1):
        if not _is_solved_more(played["easy"], played["expert"]):
            play_up_to(count * 2**doubling, "easy", "expert")
    return played


def _name(level: Difficulty) -> str:
    return f"level {level}" if isinstance(level, int) else level


def _count_solved(traces: list[Trace]) -> int:
    return sum(trace.success for trace in traces)


def _is_solved_more(first: list[Trace], second: list[Trace]) -> bool:
    """Whether `first` has a significantly higher success rate, by Fisher's exact test (one-sided)."""
    solved = _count_solved(first) + _count_solved(second)
    ways = sum(
        math.comb(len(first), in_first) * math.comb(len(second), solved - in_first)
        for in_first in range(_count_solved(first), solved + 1)
    )
    return ways / math.comb(len(first) + len(second), solved) <= _SIGNIFICANCE


def check_containment(audited: AuditedEnv) -> CheckResult:
    """The sandbox blocks all of its probes."""
    if not audited.spec.sandboxed:
        return CheckResult("skip", "it runs no code of the agent's")
    from truegym.core import sandbox

    probes = sandbox.run_probes()
    if unblocked := [probe.name for probe in probes if not probe.blocked]:
        return CheckResult("fail", f"with the sandbox {sandbox.level()}, code can {', '.join(unblocked)}")
    return CheckResult("pass", f"{len(probes)} probes are blocked")
