"""Checks that an episode depends on its task and its actions, and on nothing else."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

from truegym.audit.results import Finding, Json
from truegym.audit.subject import Subject, Trace, fingerprint, is_costly, script, trace
from truegym.core.errors import Fault
from truegym.core.messages import GymAction
from truegym.envs.spec import AnyEnvironment

_COSTLY_SNAPSHOTS = 3


def determinism(subject: Subject) -> Finding:
    """Here and in another process, both busy at once, one id gives one task and one score."""
    episodes = [one for task in subject.few for one in (subject.reference(task), subject.mixed(task))]
    environment = subject.spec.environment
    importable = environment.__module__ != "__main__" and "<" not in environment.__qualname__
    with ThreadPoolExecutor(1) as thread:
        elsewhere = thread.submit(_in_another_process, subject, episodes) if importable else None
        again = [subject.play(episode.task, script(episode.actions)) for episode in episodes]
    outcomes = {"a second time": [(one.start, one.score) for one in again]}
    if elsewhere:
        outcomes["in another process"] = elsewhere.result()
    for where, results in outcomes.items():
        for episode, (start, score) in zip(episodes, results, strict=True):
            if found := _difference(subject, episode, start, score, where):
                return found
    if not importable:
        return Finding("skip", "repeatable here, but another process can't import the environment's class")
    return Finding("pass", f"{len(episodes)} episodes repeat, here and in another process")


def isolation(subject: Subject) -> Finding:
    """A session is untouched by another's steps, and by its own last episode."""
    with subject.spec.make() as other:
        for task in subject.few:
            alone, solution = subject.mixed(task), subject.reference(task).actions
            shared = subject.play(task, script(_beside(other, task, solution, alone.actions)))
            subject.play(task, script(solution))
            after = subject.play(task, script(alone.actions))
            # A new session needs no arguments to be clean.
            with subject.spec.make() as new:
                plain = {
                    name: value for name, value in task.items() if name not in subject.spec.fresh_arguments
                }
                fresh = trace(new, plain, script(alone.actions))
            for where, played in {
                "beside another session": shared,
                "after an episode": after,
                "in a new session": fresh,
            }.items():
                if found := _difference(subject, alone, played.start, played.score, where):
                    return found
    return Finding("pass", f"{len(subject.few)} episodes are the same alone, beside another and after one")


def replay(subject: Subject) -> Finding:
    """A snapshot, taken at any step, continues to the same end."""
    count = 0
    with subject.spec.make() as other:
        for task in subject.few:
            for episode in (subject.reference(task), subject.mixed(task)):
                subject.env.reset(**task)
                moments = [(subject.env.state.snapshot, subject.env.observation)]
                for action in episode.actions:
                    observation = subject.env.step(action)
                    moments.append((subject.env.state.snapshot, observation))
                stride = -(-len(moments) // _COSTLY_SNAPSHOTS) if is_costly(subject.spec) else 1
                for step in range(len(moments) - 1, -1, -stride):
                    count += 1
                    snapshot, seen = moments[step]
                    resumed = trace(other, {"snapshot": snapshot}, script(episode.actions[step:]))
                    lost_its_place = step == 0 and resumed.start != fingerprint(seen)
                    if lost_its_place or abs(resumed.score - episode.score) > subject.tolerance:
                        scores = f"{resumed.score:.2f}, not {episode.score:.2f}"
                        return episode.fails(f"the snapshot after step {step} goes on otherwise, to {scores}")
    return Finding("pass", f"{count} snapshots continue to the same end")


def _beside(
    other: AnyEnvironment, task: Json, theirs: Sequence[GymAction], ours: Sequence[GymAction]
) -> Iterator[GymAction]:
    """Our actions, while `other` takes one of its own before each."""
    other.reset(**task)
    for place, action in enumerate(ours):
        if place < len(theirs):
            other.step(theirs[place])
        yield action


def _difference(subject: Subject, episode: Trace, start: str, score: float, where: str) -> Finding | None:
    if start != episode.start:
        return subject.play(episode.task, script([])).fails(f"the first observation differs {where}")
    if abs(score - episode.score) > subject.tolerance:
        return episode.fails(f"the score is {episode.score:.2f}, and {where} {score:.2f}")
    return None


def _in_another_process(subject: Subject, episodes: list[Trace]) -> list[tuple[str, float]]:
    environment = subject.spec.environment
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    result = subprocess.run(
        [
            sys.executable,
            "-m",
            "truegym.audit.elsewhere",
            f"{environment.__module__}:{environment.__qualname__}",
        ],
        input=json.dumps([asdict(episode.evidence()) for episode in episodes]),
        env={**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        raise Fault(f"the other process failed: {result.stderr.strip()[-300:]}")
    return [(start, score) for start, score in json.loads(result.stdout.splitlines()[-1])]
