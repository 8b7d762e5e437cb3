"""Play a run's recorded actions again under the current grader, to confirm its scores or to update them."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from typing import Literal, NamedTuple

from truegym.core.errors import BadInput
from truegym.core.validation import validate
from truegym.envs import registry
from truegym.rollouts.runners.sessions import Session, fetch_env_status, open_session
from truegym.rollouts.schedule import RunSchedule
from truegym.rollouts.store.records import EpisodeRecord, StepRecord, classify_ending
from truegym.rollouts.store.run_folder import RunFolder

_ROUNDING_ERROR = 1e-9


class DamagedRecord(BadInput):
    """A recorded episode doesn't fit its run, so it can't be played again."""


class Discrepancy(NamedTuple):
    """How a replay differs from its record. A `change` is explained by a new version; a `mismatch` is not."""

    kind: Literal["change", "mismatch"]
    detail: str


class Regrader(ExitStack):
    """Scores recorded episodes again, with one session per environment."""

    def __init__(self, schedule: RunSchedule, url: str | None) -> None:
        super().__init__()
        self._schedule, self._url = schedule, url
        self._sessions: dict[str, Session] = {}

    def regrade(self, episode: EpisodeRecord) -> EpisodeRecord:
        """The episode with the current grader's rewards and score. Its messages are not rewritten."""
        if not 0 <= episode.number < len(self._schedule):
            raise DamagedRecord("its number is not one of this run's")
        job = self._schedule.get_job(episode.number)
        if job.env not in self._sessions:
            self._sessions[job.env] = self.enter_context(closing(open_session(job.env, self._url)))
        session, action_type = self._sessions[job.env], registry.load(job.env).environment.action_type
        latest = session.reset(**job.arguments)
        if latest.task_id != episode.task_id:
            raise DamagedRecord(f"its number in the run belongs to {latest.task_id}")
        steps: list[StepRecord] = []
        messages = episode.messages
        for fields, step in zip(episode.actions, episode.steps, strict=True):
            if latest.done:  # the current grader ends the episode sooner, so the rest of it is dropped
                messages = messages[: step.message]
                break
            try:
                action = validate(action_type, fields, "a recorded action")
            except BadInput as error:
                raise DamagedRecord(str(error)) from None
            latest = session.step(action)
            grades = {"reward": latest.reward or 0.0, "score": latest.score, "error": latest.error}
            steps.append(step.model_copy(update=grades))
        ending = classify_ending(latest.done, len(steps))
        played = {"actions": episode.actions[: len(steps)], "steps": steps, "messages": messages}
        result = {"score": latest.score, "success": latest.success, "ending": ending}
        return episode.model_copy(update=played | result)


def replay(run: RunFolder, url: str | None) -> Iterator[tuple[EpisodeRecord, Discrepancy | None]]:
    """Yield each recorded episode in the order of the file, with None if its score is confirmed."""
    version_changes = {}
    for env, recorded in run.info.env_versions.items():
        status = fetch_env_status(env, url)
        if status.unavailable:
            raise BadInput(f"can't replay {env}: {status.unavailable}")
        if status.version != recorded:
            version_changes[env] = f"{env} was version {recorded}, and is now {status.version}"
    with Regrader(run.read_schedule(), url) as regrader:
        for episode in run.read_episodes():
            try:
                yield episode, _find_discrepancy(episode, regrader, version_changes.get(episode.env))
            except DamagedRecord as error:
                yield episode, Discrepancy("mismatch", str(error))


def _find_discrepancy(
    recorded: EpisodeRecord, regrader: Regrader, version_change: str | None
) -> Discrepancy | None:
    first = regrader.regrade(recorded)
    difference = _describe_difference(recorded, first)
    if difference is None:
        return None
    if version_change is None:
        return Discrepancy("mismatch", difference)
    # A new version explains the difference only if the record is consistent and the new score repeats.
    if recorded.score != (recorded.steps[-1].score if recorded.steps else 0):
        return Discrepancy("mismatch", f"its score of {recorded.score:.4f} is not that of its last step")
    if _describe_difference(first, second := regrader.regrade(recorded)):
        return Discrepancy("mismatch", f"one replay scored {first.score:.4f}, the next {second.score:.4f}")
    return Discrepancy("change", f"{difference} ({version_change})")


def _describe_difference(before: EpisodeRecord, after: EpisodeRecord) -> str | None:
    if after.success != before.success:
        return f"success was recorded as {before.success}, and is now {after.success}"
    if not abs(after.score - before.score) <= registry.load(after.env).score_tolerance + _ROUNDING_ERROR:
        return f"the score was recorded as {before.score:.4f}, and is now {after.score:.4f}"
    return None
