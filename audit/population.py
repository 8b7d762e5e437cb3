"""Checks of the tasks as a whole, and of the sandbox that they run in."""

import itertools
import math

from truegym.audit.audited_env import AuditedEnv, Trace
from truegym.audit.results import CheckResult, Evidence
from truegym.core.tasks.ids import DIFFICULTIES, SPLIT_SIZES, SPLITS, TaskId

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
    indices = range(min(max(_EASY_DRAWS, len(audited.tasks)), SPLIT_SIZES["test"]))
    for index, split in itertools.product(indices, SPLITS):
        # Easy tasks are the fewest and so the likeliest to collide. Most draws go to them.
        level = "easy" if index < _EASY_DRAWS else DIFFICULTIES[index % len(DIFFICULTIES)]
        task_id = TaskId(audited.spec.name, split, level, index)
        earlier = first_seen.setdefault(hash(content(task_id)), task_id)
        if earlier.split != split:
            evidence = Evidence({"task_id": str(task_id)})
            return CheckResult("fail", f"{task_id} is the same task as {earlier}", evidence)
    count = len(indices) * len(SPLITS)
    return CheckResult("pass", f"none of {count} tasks is shared; {len(first_seen) / count:.0%} are distinct")


def check_difficulty(audited: AuditedEnv) -> CheckResult:
    """A weak agent does significantly worse at `expert` than at `easy`, and never better a level up."""
    spec, weak = audited.spec, audited.spec.weak
    if audited.has_own_tasks:
        return _SKIP_OWN_TASKS
    if weak is None:
        return CheckResult("skip", "the environment has no weak agent")
    played: dict[str, list[Trace]] = {level: [] for level in DIFFICULTIES}
    easy, expert = played["easy"], played["expert"]

    def play_up_to(count: int, *levels: str) -> None:
        for level in levels:
            for seed in range(len(played[level]), count):
                task = {"seed": seed, "difficulty": level, **spec.fresh_arguments}
                played[level].append(audited.play(task, weak))

    count = max(5 if spec.is_costly else 25, len(audited.tasks) // len(DIFFICULTIES))
    play_up_to(count, *DIFFICULTIES)
    for doubling in range(1, _MAX_SAMPLE_DOUBLINGS + 1):
        if not _is_solved_more(easy, expert):
            play_up_to(count * 2**doubling, "easy", "expert")
    rates = ", ".join(f"{level} {_count_solved(traces)}/{len(traces)}" for level, traces in played.items())
    rises = [above for below, above in itertools.pairwise(played.values()) if _is_solved_more(above, below)]
    if rises or _count_solved(expert) >= _count_solved(easy):
        example = min(rises[0] if rises else expert, key=lambda one: (not one.success, len(one.actions)))
        return example.as_failure(f"a weak agent's success doesn't fall: {rates}")
    if not _is_solved_more(easy, expert):
        return CheckResult("skip", f"a weak agent solves {rates}, which may be chance; raise -n")
    return CheckResult("pass", f"a weak agent solves {rates}")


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
