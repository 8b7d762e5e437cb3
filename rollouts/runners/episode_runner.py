"""Play episodes on one session, trying again after a fault, so that no fault becomes a score."""

from __future__ import annotations

from contextlib import suppress
from threading import Event
from typing import Self

from truegym.core.errors import BadInput, Fault, TruegymError
from truegym.core.llm.client import EndpointFailed, EndpointRefused
from truegym.core.llm.conversation import Transcript, fields_of, system_message
from truegym.core.tasks.ids import hashed_random
from truegym.core.text import clip, printable
from truegym.envs import registry
from truegym.rollouts.agents.base import Agent, Scene
from truegym.rollouts.agents.model import OutOfTokens
from truegym.rollouts.plan import Job
from truegym.rollouts.runners.sessions import Session, open_session
from truegym.rollouts.store.records import Episode, Failure, Outcome, Played, Step, ending_of

_PAUSES_BEFORE_RETRIES = (0.2, 1.0)
# A longer `Retry-After` is a spent quota: the user should hear of it, not watch a bar that stands still.
_LONGEST_WAIT_SECONDS = 600


class Player:
    """Belongs to one thread. With a `url`, an agent that sees inside plays a local twin of each episode."""

    def __init__(self, env: str, agent: Agent, url: str | None, seed: int | None, stop: Event) -> None:
        self._spec = registry.load(env)
        self._agent, self._url, self._seed, self._stop = agent, url, seed, stop
        self._sessions: list[Session] = []

    def play(self, job: Job) -> Outcome:
        """The episode, or why it has no score. Raises only what must end the whole run."""
        pauses = iter(_PAUSES_BEFORE_RETRIES)
        while True:
            try:
                return self._play_once(job)
            except EndpointRefused:
                raise
            except (BadInput, OutOfTokens) as error:
                return _failure(job, error, systemic=False)
            except Exception as error:
                self.close()
                pause = next(pauses, None)
                # Also after the last try, since the next episode would ask at once.
                if self._stop.wait(max(pause or 0, _wait_asked_by(error))) or pause is None:
                    return _failure(job, error, systemic=True)

    def close(self) -> None:
        while self._sessions:
            with suppress(Exception):  # a session that broke may not close cleanly either
                self._sessions.pop().close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _opened(self) -> list[Session]:
        """The session that is scored, then its twin if there is one."""
        hosts = [self._url, None] if self._url and self._agent.sees_inside else [self._url]
        for host in hosts[len(self._sessions) :]:
            self._sessions.append(open_session(self._spec.name, host))
        return self._sessions

    def _play_once(self, job: Job) -> Played:
        sessions = self._opened()
        observation, *_ = [session.reset(**job.arguments) for session in sessions]
        transcript = Transcript([system_message(self._spec.environment.action_type, self._agent.calls_tools)])
        transcript.observe(observation)
        stream = hashed_random("agent", self._seed, observation.task_id, job.rollout)
        inside = sessions[-1] if self._agent.sees_inside else None
        scene = Scene(self._spec, observation, transcript, stream, inside)
        actions, steps = [], []
        for action in () if observation.done else self._agent.play(scene):
            if self._stop.is_set():
                raise Fault("the run was stopped")
            actions.append(fields_of(action))
            observation, *_ = [session.step(action) for session in sessions]
            steps.append(
                Step(
                    message=len(transcript.messages) - 1,
                    reward=observation.reward or 0.0,
                    score=observation.score,
                    error=observation.error,
                    pointer=observation.metadata.get("pointer"),
                )
            )
            scene.observation = observation
            transcript.observe(observation)
            if observation.done:
                break
        episode = Episode(
            number=job.number,
            env=job.env,
            task_id=observation.task_id,
            difficulty=job.difficulty,
            rollout=job.rollout,
            score=observation.score,
            success=observation.success,
            ending=ending_of(observation.done, len(steps)),
            replies=transcript.replies,
            unparsed=transcript.unparsed,
            prompt_tokens=transcript.prompt_tokens,
            completion_tokens=transcript.completion_tokens,
            actions=actions,
            steps=steps,
            messages=transcript.messages,
        )
        return Played(episode, transcript.pictures)


def _wait_asked_by(error: Exception) -> float:
    seconds = error.retry_after if isinstance(error, EndpointFailed) else 0
    if seconds > _LONGEST_WAIT_SECONDS:
        raise Fault(f"{error}\nIt asks for a wait of {seconds:,.0f} s; after that, the same command resumes.")
    return seconds


def _failure(job: Job, error: Exception, systemic: bool) -> Failure:
    cause = str(error) if isinstance(error, TruegymError) else f"{type(error).__name__}: {error}"
    return Failure(
        number=job.number,
        env=job.env,
        difficulty=job.difficulty,
        index=job.index,
        rollout=job.rollout,
        error=printable(clip(cause, 1000)),
        systemic=systemic,
    )
