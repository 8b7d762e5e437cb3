"""Run an evaluation into a folder, or resume it where it stopped."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from truegym.core.errors import BadInput, Fault
from truegym.core.machine import cores
from truegym.core.text import without_secrets
from truegym.envs import registry
from truegym.rollouts.agents.catalog import sees_inside, why_it_cannot_play
from truegym.rollouts.plan import RunPlan
from truegym.rollouts.replay import Regrader
from truegym.rollouts.runners.ray_batches import cluster_cores, play_on_ray
from truegym.rollouts.runners.ray_cluster import LOCAL, ray_cluster
from truegym.rollouts.runners.sessions import Offer, offer
from truegym.rollouts.runners.threads import Execution, play_on_threads
from truegym.rollouts.store.records import Failure, Outcome, RunInfo
from truegym.rollouts.store.run_folder import Run
from truegym.rollouts.store.writer import RunWriter, open_for_writing

# This many failures in a row mean that the endpoint or the server is down, not that tasks are unlucky.
_MAX_FAILURES_IN_A_ROW = 10

# Told the number of episodes that have an outcome, and how many of them failed.
Progress = Callable[[int, int], None]


def evaluate(plan: RunPlan, out: Path, execution: Execution, progress: Progress = lambda *_: None) -> Run:
    """Play every episode of `plan` that `out` doesn't hold yet."""
    settings = plan.settings
    plan.check()
    with ExitStack() as stack:
        agent = stack.enter_context(closing(execution.agent(settings)))
        offers = {env: _playable(env, settings.agent, execution.url) for env in settings.envs}
        info = _describe_run(plan, offers, execution.url)
        with Regrader(plan, execution.url) as regrader:
            writer = stack.enter_context(open_for_writing(out, info, plan, regrader.regrade))
        recorder = _Recorder(writer, progress)
        ray = stack.enter_context(ray_cluster(execution.ray)) if execution.ray else None
        wanted = execution.concurrency or (cluster_cores(ray) if ray else cores())
        for env in settings.envs:
            jobs = plan.jobs(env, skipping=writer.finished)
            limits = _capacities(execution, env, offers[env], agent.sees_inside)
            fitted = replace(execution, concurrency=min([wanted, *limits]))
            if ray:
                play_on_ray(ray, jobs, settings, fitted, recorder.record)
            else:
                play_on_threads(jobs, agent, fitted, settings.seed, recorder.record)
    return Run(out)


def why_not_playable(env: str, agent: str, url: str | None) -> str | None:
    spec = registry.load(env)
    if reason := why_it_cannot_play(agent, spec):
        return reason
    offered = offer(env, url)
    if offered.unavailable or url is None or not sees_inside(agent):
        return offered.unavailable
    if offered.version != spec.environment.version:
        return f"the server has version {offered.version}, and {agent} knows {spec.environment.version}"
    reason = spec.unavailable()
    return reason and f"{agent} needs it on this machine too: {reason}"


def _playable(env: str, agent: str, url: str | None) -> Offer:
    if reason := why_not_playable(env, agent, url):
        raise BadInput(f"can't play {env}: {reason}")
    return offer(env, url)


def _capacities(execution: Execution, env: str, offered: Offer, plays_locally: bool) -> Iterator[int]:
    """The most sessions that each machine in use can hold."""
    on_this_machine = execution.ray in (None, LOCAL)
    if execution.url or on_this_machine:
        yield offered.capacity
    if execution.url and on_this_machine and plays_locally:
        yield registry.load(env).capacity()


def _describe_run(plan: RunPlan, offers: dict[str, Offer], url: str | None) -> RunInfo:
    levels = [offered.sandbox for offered in offers.values() if offered.sandbox]
    return RunInfo(
        settings=plan.settings,
        env_versions={env: offered.version for env, offered in offers.items()},
        sandbox_level=levels[0] if levels else None,
        own_tasks_digest=plan.tasks_digest(),
        url=url and without_secrets(url),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
    )


class _Recorder:
    """Stores and counts outcomes, and ends a run in which everything fails."""

    def __init__(self, writer: RunWriter, progress: Progress) -> None:
        self._writer, self._progress = writer, progress
        self._settled = writer.finished.count(1)
        self._failed = self._failed_in_a_row = 0
        progress(self._settled, 0)

    def record(self, outcome: Outcome) -> None:
        self._writer.write(outcome)
        self._settled += 1
        self._failed += isinstance(outcome, Failure)
        self._progress(self._settled, self._failed)
        if not isinstance(outcome, Failure):
            self._failed_in_a_row = 0
        elif outcome.systemic:
            self._failed_in_a_row += 1
            if self._failed_in_a_row >= _MAX_FAILURES_IN_A_ROW:
                raise Fault(
                    f"stopped after {_MAX_FAILURES_IN_A_ROW} failures in a row; the same command resumes. "
                    f"The last: {outcome.error}"
                )
