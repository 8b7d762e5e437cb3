"""Checks of the tasks as a whole, and of the sandbox that they run in."""

import itertools
import math
import statistics

from truegym.audit.results import Evidence, Finding, Json
from truegym.audit.subject import Subject, Trace, is_costly
from truegym.core.task_ids import DIFFICULTIES, SPLIT_SIZES, SPLITS

_OWN = Finding("skip", "your own tasks have no splits or difficulties")
_MOST_WEAK_EPISODES = 32


def splits(subject: Subject) -> Finding:
    """No content is shared between splits."""
    content = subject.spec.content
    if subject.own:
        return _OWN
    if content is None:
        return Finding("skip", "the environment doesn't say what a task's content is")
    first_seen: dict[int, tuple[str, str]] = {}
    places = range(min(len(subject.tasks), SPLIT_SIZES["test"]))
    for index, split in itertools.product(places, SPLITS):
        task = _built_in(subject, split, index, DIFFICULTIES[index % len(DIFFICULTIES)])
        task_id = subject.env.reset(**task).task_id
        earlier_split, earlier = first_seen.setdefault(hash(content(subject.env)), (split, task_id))
        if earlier_split != split:
            return Finding("fail", f"{task_id} is the same task as {earlier}", Evidence(task))
    count = len(places) * len(SPLITS)
    return Finding("pass", f"none of {count} tasks is shared; {len(first_seen) / count:.0%} are distinct")


def difficulty(subject: Subject) -> Finding:
    """A weak agent succeeds less at `expert` than at `easy`, and never clearly more at the next level."""
    weak = subject.spec.weak
    if subject.own:
        return _OWN
    if weak is None:
        return Finding("skip", "the environment has no weak agent")
    count = max(3 if is_costly(subject.spec) else 25, len(subject.tasks) // len(DIFFICULTIES))
    played: list[list[Trace]] = [[] for _ in DIFFICULTIES]
    while True:
        for level, traces in zip(DIFFICULTIES, played, strict=True):
            traces += [
                subject.play(_built_in(subject, "train", index, level), weak)
                for index in range(len(traces), count)
            ]
        rates = [statistics.fmean(trace.success for trace in traces) for traces in played]
        shown = ", ".join(f"{level} {rate:.0%}" for level, rate in zip(DIFFICULTIES, rates, strict=True))
        noise = 2 * math.sqrt(0.5 / count)  # twice the largest standard error of a difference
        if rates[0] > rates[-1] and all(
            harder - easier < noise for easier, harder in itertools.pairwise(rates)
        ):
            return Finding("pass", f"a weak agent solves {shown}, of {count} each")
        if count >= _MOST_WEAK_EPISODES:
            example = min(played[-1], key=lambda trace: (not trace.success, len(trace.actions)))
            return example.fails(f"a weak agent's success doesn't fall: {shown}, of {count} each")
        count *= 2  # a small sample can tie by chance


def containment(subject: Subject) -> Finding:
    """The sandbox's probes are all blocked."""
    if not subject.spec.sandboxed:
        return Finding("skip", "it runs no code of the agent's")
    from truegym.core import sandbox

    probes = sandbox.run_probes()
    if through := [probe.name for probe in probes if not probe.blocked]:
        return Finding("fail", f"with the sandbox {sandbox.level()}, code can {', '.join(through)}")
    return Finding("pass", f"{len(probes)} probes are blocked")


def _built_in(subject: Subject, split: str, index: int, level: str) -> Json:
    return {"split": split, "index": index, "difficulty": level, **subject.spec.fresh_arguments}
