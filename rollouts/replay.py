"""Carry out a run's recorded actions again, and confirm each score."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass

from truegym.core.errors import BadInput
from truegym.core.validation import validated
from truegym.envs import registry
from truegym.rollouts.plan import Job
from truegym.rollouts.records import Episode
from truegym.rollouts.run_folder import Run
from truegym.rollouts.sessions import Session, offer, open_session

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Check:
    """`mismatch` says how the replay differed from the record, or is None."""

    task_id: str
    rollout: int
    mismatch: str | None


def replay(run: Run, url: str | None = None) -> Iterator[Check]:
    """One check for each recorded episode, in the order of the file."""
    for env, recorded in run.info.env_versions.items():
        offered = offer(env, url)
        if offered.unavailable:
            raise BadInput(f"can't replay {env}: {offered.unavailable}")
        if offered.version != recorded:
            raise BadInput(f"the run played version {recorded} of {env}, and this is {offered.version}")
    plan = run.plan()
    sessions: dict[str, Session] = {}
    with ExitStack() as stack:
        for episode in run.episodes():
            if not 0 <= episode.number < len(plan):
                yield Check(episode.task_id, episode.rollout, "it is no episode of this run")
                continue
            job = plan.job(episode.number)
            if job.env not in sessions:
                sessions[job.env] = stack.enter_context(closing(open_session(job.env, url)))
            yield Check(episode.task_id, episode.rollout, _mismatch(episode, job, sessions[job.env]))


def _mismatch(episode: Episode, job: Job, session: Session) -> str | None:
    spec = registry.load(job.env)
    observation = session.reset(**job.arguments)
    if observation.task_id != episode.task_id:
        return f"its place in the run belongs to {observation.task_id}"
    for fields in episode.actions:
        try:
            action = validated(spec.environment.action_type, fields, "a recorded action")
        except BadInput as error:
            return str(error)
        observation = session.step(action)
    if observation.success != episode.success:
        return f"success was recorded as {episode.success}, and is now {observation.success}"
    if not abs(observation.score - episode.score) <= spec.score_tolerance + _ROUNDING:
        return f"the score was recorded as {episode.score:.4f}, and is now {observation.score:.4f}"
    return None
