"""Play a run's recorded actions again under today's grader, to confirm its scores or to update them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass

from truegym.core.errors import BadInput
from truegym.core.validation import validate
from truegym.envs import registry
from truegym.rollouts.plan import RunPlan
from truegym.rollouts.runners.sessions import Session, offer, open_session
from truegym.rollouts.store.records import Episode, ending_of
from truegym.rollouts.store.run_folder import Run

_ROUNDING = 1e-9


class DamagedRecord(BadInput):
    """A recorded episode doesn't fit its run, so it can't be played again."""


@dataclass(frozen=True)
class ReplayResult:
    """Both texts are None where the recorded score is confirmed."""

    task_id: str
    rollout: int
    # How the episode fails to repeat.
    mismatch: str | None = None
    # How another version of the environment has changed its score.
    change: str | None = None


class Regrader(ExitStack):
    """Scores recorded episodes again, with one session for each environment."""

    def __init__(self, plan: RunPlan, url: str | None) -> None:
        super().__init__()
        self._plan, self._url = plan, url
        self._sessions: dict[str, Session] = {}

    def regrade(self, episode: Episode) -> Episode:
        """The episode with today's rewards and score. Its messages stay what the agent saw."""
        if not 0 <= episode.number < len(self._plan):
            raise DamagedRecord("it is no episode of this run")
        job = self._plan.job(episode.number)
        if job.env not in self._sessions:
            self._sessions[job.env] = self.enter_context(closing(open_session(job.env, self._url)))
        session, action_type = self._sessions[job.env], registry.load(job.env).environment.action_type
        seen = session.reset(**job.arguments)
        if seen.task_id != episode.task_id:
            raise DamagedRecord(f"its place in the run belongs to {seen.task_id}")
        steps = []
        for fields, step in zip(episode.actions, episode.steps, strict=True):
            try:
                action = validate(action_type, fields, "a recorded action")
            except BadInput as error:
                raise DamagedRecord(str(error)) from None
            seen = session.step(action)
            today = {"reward": seen.reward or 0.0, "score": seen.score, "error": seen.error}
            steps.append(step.model_copy(update=today))
        result = {"score": seen.score, "success": seen.success, "ending": ending_of(seen.done, len(steps))}
        return episode.model_copy(update={**result, "steps": steps})


def replay(run: Run, url: str | None = None) -> Iterator[ReplayResult]:
    """One result for each recorded episode, in the order of the file."""
    version_changes = {}
    for env, recorded in run.info.env_versions.items():
        offered = offer(env, url)
        if offered.unavailable:
            raise BadInput(f"can't replay {env}: {offered.unavailable}")
        if offered.version != recorded:
            version_changes[env] = f"{env} was version {recorded}, and is now {offered.version}"
    with Regrader(run.plan(), url) as regrader:
        for episode in run.episodes():
            try:
                mismatch, change = _compare(episode, regrader, version_changes.get(episode.env))
            except DamagedRecord as error:
                mismatch, change = str(error), None
            yield ReplayResult(episode.task_id, episode.rollout, mismatch, change)


def _compare(
    recorded: Episode, regrader: Regrader, version_change: str | None
) -> tuple[str | None, str | None]:
    """The mismatch and the change. A new version explains a difference only if the new score repeats."""
    today = regrader.regrade(recorded)
    difference = _describe_difference(recorded, today)
    if difference is None or version_change is None:
        return difference, None
    if recorded.score != (recorded.steps[-1].score if recorded.steps else 0):
        return f"the score was recorded as {recorded.score:.4f}, which is not that of its last step", None
    if _describe_difference(today, again := regrader.regrade(recorded)):
        return f"one replay scored {today.score:.4f}, and the next {again.score:.4f}", None
    return None, f"{difference} ({version_change})"


def _describe_difference(before: Episode, after: Episode) -> str | None:
    if after.success != before.success:
        return f"success was recorded as {before.success}, and is now {after.success}"
    if not abs(after.score - before.score) <= registry.load(after.env).score_tolerance + _ROUNDING:
        return f"the score was recorded as {before.score:.4f}, and is now {after.score:.4f}"
    return None
