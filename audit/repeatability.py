"""Checks that an episode depends on its task and its actions, and on nothing else."""

import json
import math
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial

from truegym.audit.audited_env import AuditedEnv, Trace, as_policy, record_trace
from truegym.audit.results import CheckResult
from truegym.core.errors import Fault
from truegym.core.messages import GymAction
from truegym.envs.spec import AnyEnvironment

# Each snapshot replays a whole episode, so trying all of a long one's would take quadratic time.
_MAX_SNAPSHOTS, _MAX_COSTLY_SNAPSHOTS = 12, 3
_SUBPROCESS_CODE = (
    "from truegym.server.lean_openenv import defer_heavy_imports; defer_heavy_imports(); "
    "from truegym.audit.subprocess_replay import main; main()"
)

# An episode's fingerprints and its score.
_Outcome = tuple[tuple[str, ...], float]


def check_determinism(audited: AuditedEnv) -> CheckResult:
    """An episode repeats in this process and in another one, while both are running."""
    episodes = _play_episodes(audited)
    compare = partial(_compare_repeats, audited)
    if failure := compare(*episodes):
        return _find_shortest_failure(audited, episodes, compare) or failure
    if not _is_importable(audited):
        return CheckResult("skip", "repeatable here, but another process can't import the environment")
    return CheckResult("pass", f"{len(episodes)} episodes repeat, here and in another process")


def check_isolation(audited: AuditedEnv) -> CheckResult:
    """A session is affected neither by another session's steps nor by its own previous episode."""
    tasks = audited.few_tasks
    with audited.spec.make() as other:
        compare = partial(_compare_sessions, audited, other)
        failure = _find_shortest_failure(audited, map(audited.play_mixed, tasks), compare)
    detail = f"{len(tasks)} episodes are the same alone, beside another and after one"
    return failure or CheckResult("pass", detail)


def check_replay(audited: AuditedEnv) -> CheckResult:
    """An episode that is resumed from a snapshot of any step reaches the same end."""
    episodes = _play_episodes(audited)
    with audited.spec.make() as other:
        failure = _find_shortest_failure(audited, episodes, partial(_compare_resumed, audited, other))
    count = sum(len(_choose_snapshot_steps(audited, episode)) for episode in episodes)
    return failure or CheckResult("pass", f"{count} snapshots continue to the same end")


def _play_episodes(audited: AuditedEnv) -> list[Trace]:
    return [play(task) for task in audited.few_tasks for play in (audited.play_reference, audited.play_mixed)]


def _find_shortest_failure(
    audited: AuditedEnv, episodes: Iterable[Trace], compare: Callable[[Trace], CheckResult | None]
) -> CheckResult | None:
    """The first episode's failure, shrunk. An intermittent failure may have to stay at its full length."""
    for episode in episodes:
        if failure := compare(episode):
            return compare(audited.shrink(episode, lambda shorter: compare(shorter) is not None)) or failure
    return None


def _is_importable(audited: AuditedEnv) -> bool:
    environment = audited.spec.environment
    return environment.__module__ != "__main__" and "<" not in environment.__qualname__


def _compare_repeats(audited: AuditedEnv, *episodes: Trace) -> CheckResult | None:
    with ThreadPoolExecutor(1) as thread:
        child = thread.submit(_play_in_subprocess, audited, episodes) if _is_importable(audited) else None
        repeats = [audited.play_actions(episode.task, episode.actions) for episode in episodes]
    outcomes = {"a second time": [(repeat.fingerprints, repeat.score) for repeat in repeats]}
    if child:
        outcomes["in another process"] = child.result()
    differences = (
        _find_difference(audited, episode, fingerprints, score, where)
        for where, results in outcomes.items()
        for episode, (fingerprints, score) in zip(episodes, results, strict=True)
    )
    return next(filter(None, differences), None)


def _compare_sessions(audited: AuditedEnv, other: AnyEnvironment, alone: Trace) -> CheckResult | None:
    task = alone.task
    # The other session needs a different task. On the same one, shared state would be right for both.
    theirs = audited.play_reference(next((one for one in audited.tasks if one is not task), task))
    interleaved = _interleave(other, theirs, alone.actions)
    repeats = {"beside another session": audited.play_actions(task, interleaved)}
    audited.play_actions(task, audited.play_reference(task).actions)
    repeats["after an episode"] = audited.play_actions(task, alone.actions)
    # A new session must start clean even without the arguments that clear a session.
    plain_task = {name: value for name, value in task.items() if name not in audited.spec.fresh_arguments}
    with audited.spec.make() as new:
        repeats["in a new session"] = record_trace(new, plain_task, as_policy(alone.actions))
    differences = (
        _find_difference(audited, alone, one.fingerprints, one.score, where) for where, one in repeats.items()
    )
    return next(filter(None, differences), None)


def _choose_snapshot_steps(audited: AuditedEnv, episode: Trace) -> range:
    """The steps after which a snapshot is tried, the last one first."""
    steps = len(episode.actions)
    most = _MAX_COSTLY_SNAPSHOTS if audited.spec.is_costly else _MAX_SNAPSHOTS
    return range(steps, -1, -math.ceil((steps + 1) / most))


def _compare_resumed(audited: AuditedEnv, other: AnyEnvironment, episode: Trace) -> CheckResult | None:
    audited.env.reset(**episode.task)
    snapshots = [audited.env.state.snapshot]
    for action in episode.actions:
        audited.env.step(action)
        snapshots.append(audited.env.state.snapshot)
    for step in _choose_snapshot_steps(audited, episode):
        resumed = record_trace(other, {"snapshot": snapshots[step]}, as_policy(episode.actions[step:]))
        # Only a trace's first fingerprint covers pictures, so it can't be compared with a later one.
        first = 1 if step else 0
        has_diverged = resumed.fingerprints[first:] != episode.fingerprints[step + first :]
        if has_diverged or abs(resumed.score - episode.score) > audited.tolerance:
            outcome = f"scoring {resumed.score:.2f} against {episode.score:.2f}"
            return episode.as_failure(f"the snapshot after step {step} continues differently, {outcome}")
    return None


def _interleave(other: AnyEnvironment, theirs: Trace, ours: Sequence[GymAction]) -> Iterator[GymAction]:
    """Yield our actions, and before each one let the `other` session take a step of its own."""
    other.reset(**theirs.task)
    for index, action in enumerate(ours):
        if index < len(theirs.actions):
            other.step(theirs.actions[index])
        yield action


def _find_difference(
    audited: AuditedEnv, episode: Trace, fingerprints: Sequence[str], score: float, where: str
) -> CheckResult | None:
    for steps, (ours, theirs) in enumerate(zip(episode.fingerprints, fingerprints, strict=False)):
        if ours != theirs:
            so_far = audited.play_actions(episode.task, episode.actions[:steps])
            return so_far.as_failure(f"the observation after {steps} steps differs {where}")
    if abs(score - episode.score) > audited.tolerance:
        return episode.as_failure(f"the score is {episode.score:.2f}, but {score:.2f} {where}")
    return None


def _play_in_subprocess(audited: AuditedEnv, episodes: Sequence[Trace]) -> list[_Outcome]:
    """Play the episodes in a process that has a different hash seed."""
    environment = audited.spec.environment
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    result = subprocess.run(
        [sys.executable, "-c", _SUBPROCESS_CODE, f"{environment.__module__}:{environment.__qualname__}"],
        input=json.dumps([asdict(episode.to_evidence()) for episode in episodes]),
        env={**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        raise Fault(f"the other process failed: {result.stderr.strip()[-300:]}")
    return [
        (tuple(fingerprints), score) for fingerprints, score in json.loads(result.stdout.splitlines()[-1])
    ]
