"""Checks that an episode depends on its task and its actions, and on nothing else."""

import json
import math
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial

from truegym.audit.results import Finding
from truegym.audit.subject import Subject, Trace, script, trace
from truegym.core.errors import Fault
from truegym.core.messages import GymAction
from truegym.envs.spec import AnyEnvironment

_COSTLY_SNAPSHOTS = 3
_START_REPLAY = (
    "from truegym.server.lean_openenv import defer_heavy_imports; defer_heavy_imports(); "
    "from truegym.audit.subprocess_replay import main; main()"
)


def determinism(subject: Subject) -> Finding:
    """Here and in another process, both busy at once, one id gives one task and one score."""
    episodes = _episodes(subject)
    if found := _unrepeated(subject, *episodes):
        probe = partial(_unrepeated, subject)
        return next((_shortest(subject, one, probe) for one in episodes if probe(one)), None) or found
    if not _is_importable(subject):
        return Finding("skip", "repeatable here, but another process can't import the environment's class")
    return Finding("pass", f"{len(episodes)} episodes repeat, here and in another process")


def isolation(subject: Subject) -> Finding:
    """A session is untouched by another's steps, and by its own last episode."""
    with subject.spec.make() as other:
        probe = partial(_disturbed, subject, other)
        for episode in map(subject.mixed, subject.few):
            if found := probe(episode):
                return _shortest(subject, episode, probe) or found
    return Finding("pass", f"{len(subject.few)} episodes are the same alone, beside another and after one")


def replay(subject: Subject) -> Finding:
    """A snapshot, taken at any step, continues to the same end."""
    episodes = _episodes(subject)
    with subject.spec.make() as other:
        probe = partial(_unresumed, subject, other)
        for episode in episodes:
            if found := probe(episode):
                return _shortest(subject, episode, probe) or found
    count = sum(len(_stops(subject, episode)) for episode in episodes)
    return Finding("pass", f"{count} snapshots continue to the same end")


def _episodes(subject: Subject) -> list[Trace]:
    return [one for task in subject.few for one in (subject.reference(task), subject.mixed(task))]


def _shortest(subject: Subject, episode: Trace, probe: Callable[[Trace], Finding | None]) -> Finding | None:
    """None where the failure comes and goes."""
    return probe(subject.shortest(episode, lambda shorter: probe(shorter) is not None))


def _is_importable(subject: Subject) -> bool:
    environment = subject.spec.environment
    return environment.__module__ != "__main__" and "<" not in environment.__qualname__


def _unrepeated(subject: Subject, *episodes: Trace) -> Finding | None:
    with ThreadPoolExecutor(1) as thread:
        elsewhere = thread.submit(_in_another_process, subject, episodes) if _is_importable(subject) else None
        again = [subject.play(episode.task, script(episode.actions)) for episode in episodes]
    outcomes = {"a second time": [(one.seen, one.score) for one in again]}
    if elsewhere:
        outcomes["in another process"] = elsewhere.result()
    differences = (
        _difference(subject, episode, seen, score, where)
        for where, results in outcomes.items()
        for episode, (seen, score) in zip(episodes, results, strict=True)
    )
    return next(filter(None, differences), None)


def _disturbed(subject: Subject, other: AnyEnvironment, alone: Trace) -> Finding | None:
    task = alone.task
    # Another task, or an answer that the two sessions share would be right for both.
    theirs = subject.reference(next((one for one in subject.tasks if one is not task), task))
    played = {"beside another session": subject.play(task, script(_beside(other, theirs, alone.actions)))}
    subject.play(task, script(subject.reference(task).actions))
    played["after an episode"] = subject.play(task, script(alone.actions))
    # A new session needs no arguments to be clean.
    plain = {name: value for name, value in task.items() if name not in subject.spec.fresh_arguments}
    with subject.spec.make() as new:
        played["in a new session"] = trace(new, plain, script(alone.actions))
    differences = (_difference(subject, alone, one.seen, one.score, where) for where, one in played.items())
    return next(filter(None, differences), None)


def _stops(subject: Subject, episode: Trace) -> range:
    """The steps after which a snapshot is taken."""
    moments = len(episode.actions) + 1
    return range(moments - 1, -1, -math.ceil(moments / _COSTLY_SNAPSHOTS) if subject.spec.is_costly else -1)


def _unresumed(subject: Subject, other: AnyEnvironment, episode: Trace) -> Finding | None:
    subject.env.reset(**episode.task)
    snapshots = [subject.env.state.snapshot]
    for action in episode.actions:
        subject.env.step(action)
        snapshots.append(subject.env.state.snapshot)
    for step in _stops(subject, episode):
        resumed = trace(other, {"snapshot": snapshots[step]}, script(episode.actions[step:]))
        shown = 1 if step else 0  # a fingerprint holds pictures only at the start
        lost_its_place = resumed.seen[shown:] != episode.seen[step + shown :]
        if lost_its_place or abs(resumed.score - episode.score) > subject.tolerance:
            scores = f"{resumed.score:.2f}, not {episode.score:.2f}"
            return episode.fails(f"the snapshot after step {step} goes on otherwise, to {scores}")
    return None


def _beside(other: AnyEnvironment, theirs: Trace, ours: Sequence[GymAction]) -> Iterator[GymAction]:
    """Our actions, while `other` takes one of its own before each."""
    other.reset(**theirs.task)
    for place, action in enumerate(ours):
        if place < len(theirs.actions):
            other.step(theirs.actions[place])
        yield action


def _difference(
    subject: Subject, episode: Trace, seen: Sequence[str], score: float, where: str
) -> Finding | None:
    for steps, (ours, theirs) in enumerate(zip(episode.seen, seen, strict=False)):
        if ours != theirs:
            so_far = subject.play(episode.task, script(episode.actions[:steps]))
            return so_far.fails(f"the observation after {steps} steps differs {where}")
    if abs(score - episode.score) > subject.tolerance:
        return episode.fails(f"the score is {episode.score:.2f}, and {where} {score:.2f}")
    return None


def _in_another_process(subject: Subject, episodes: Sequence[Trace]) -> list[tuple[tuple[str, ...], float]]:
    environment = subject.spec.environment
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    result = subprocess.run(
        [
            sys.executable,
            "-c",
            _START_REPLAY,
            f"{environment.__module__}:{environment.__qualname__}",
        ],
        input=json.dumps([asdict(episode.evidence()) for episode in episodes]),
        env={**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        raise Fault(f"the other process failed: {result.stderr.strip()[-300:]}")
    return [(tuple(seen), score) for seen, score in json.loads(result.stdout.splitlines()[-1])]
