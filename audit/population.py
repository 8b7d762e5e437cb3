"""Checks of the tasks as a whole, and of the sandbox that they run in."""

import itertools
import math

from truegym.audit.results import Evidence, Finding, Json
from truegym.audit.subject import Subject, Trace
from truegym.core.tasks.ids import DIFFICULTIES, SPLIT_SIZES, SPLITS, TaskId

_OWN = Finding("skip", "your own tasks have no splits or difficulties")
_EASY_DRAWS = 50
_DOUBLINGS = 3
_SIGNIFICANCE = 0.01


def splits(subject: Subject) -> Finding:
    """No content is shared between splits."""
    content = subject.spec.content
    if subject.own:
        return _OWN
    if content is None:
        return Finding("skip", "the environment doesn't say what a task's content is")
    first_seen: dict[int, TaskId] = {}
    places = range(min(max(_EASY_DRAWS, len(subject.tasks)), SPLIT_SIZES["test"]))
    for index, split in itertools.product(places, SPLITS):
        # There are fewest easy tasks, so most draws go to them.
        level = "easy" if index < _EASY_DRAWS else DIFFICULTIES[index % len(DIFFICULTIES)]
        task_id = TaskId(subject.spec.name, split, level, index)
        earlier = first_seen.setdefault(hash(content(task_id)), task_id)
        if earlier.split != split:
            return Finding(
                "fail", f"{task_id} is the same task as {earlier}", Evidence({"task_id": str(task_id)})
            )
    count = len(places) * len(SPLITS)
    return Finding("pass", f"none of {count} tasks is shared; {len(first_seen) / count:.0%} are distinct")


def difficulty(subject: Subject) -> Finding:
    """A weak agent succeeds clearly less at `expert` than at `easy`, and never clearly more a level up."""
    weak = subject.spec.weak
    if subject.own:
        return _OWN
    if weak is None:
        return Finding("skip", "the environment has no weak agent")
    played: dict[str, list[Trace]] = {level: [] for level in DIFFICULTIES}

    def play_up_to(count: int, *levels: str) -> None:
        for level in levels:
            indices = range(len(played[level]), count)
            played[level] += [subject.play(_training_task(subject, at, level), weak) for at in indices]

    count = max(5 if subject.spec.is_costly else 25, len(subject.tasks) // len(DIFFICULTIES))
    play_up_to(count, *DIFFICULTIES)
    for doubling in range(1, _DOUBLINGS + 1):
        if not _clearly_more(played["easy"], played["expert"]):
            play_up_to(count * 2**doubling, "easy", "expert")
    shown = ", ".join(f"{level} {_solved(traces)}/{len(traces)}" for level, traces in played.items())
    rises = [
        harder for easier, harder in itertools.pairwise(played.values()) if _clearly_more(harder, easier)
    ]
    if rises or _solved(played["expert"]) >= _solved(played["easy"]):
        example = min([*rises, played["expert"]][0], key=lambda one: (not one.success, len(one.actions)))
        return example.fails(f"a weak agent's success doesn't fall: {shown}")
    if not _clearly_more(played["easy"], played["expert"]):
        return Finding("skip", f"a weak agent solves {shown}, which may be chance; raise -n")
    return Finding("pass", f"a weak agent solves {shown}")


def _solved(traces: list[Trace]) -> int:
    return sum(trace.success for trace in traces)


def _clearly_more(these: list[Trace], those: list[Trace]) -> bool:
    """Fisher's exact test, one-sided."""
    solved = _solved(these) + _solved(those)
    ways = sum(
        math.comb(len(these), here) * math.comb(len(those), solved - here)
        for here in range(_solved(these), solved + 1)
    )
    return ways / math.comb(len(these) + len(those), solved) <= _SIGNIFICANCE


def containment(subject: Subject) -> Finding:
    """The sandbox's probes are all blocked."""
    if not subject.spec.sandboxed:
        return Finding("skip", "it runs no code of the agent's")
    from truegym.core import sandbox

    probes = sandbox.run_probes()
    if through := [probe.name for probe in probes if not probe.blocked]:
        return Finding("fail", f"with the sandbox {sandbox.level()}, code can {', '.join(through)}")
    return Finding("pass", f"{len(probes)} probes are blocked")


def _training_task(subject: Subject, index: int, level: str) -> Json:
    return {"seed": index, "difficulty": level, **subject.spec.fresh_arguments}
