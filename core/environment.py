"""The episode, written once for every environment."""

import uuid
from typing import Any, Generic, NamedTuple, Self, cast

from openenv.core.env_server import Environment
from openenv.core.env_server.types import EnvironmentMetadata
from pydantic_core import PydanticSerializationError

from truegym.core.errors import BadInput, Refusal
from truegym.core.hooks import ActionT, Hooks, ObservationT, Start, WorldT
from truegym.core.messages import MAX_ACTION_BYTES, GymState
from truegym.core.score import ScoreRubric, Verdict
from truegym.core.snapshots import read_snapshot, write_snapshot
from truegym.core.tasks.arguments import ResetArguments
from truegym.core.tasks.choice import check_family, parse_task_id, pin_task
from truegym.core.tasks.files import strip_version
from truegym.core.tasks.ids import hash_task
from truegym.core.tasks.listing import TaskListing
from truegym.core.text import clip, escape_surrogates
from truegym.core.validation import validate

_MAX_ERROR_CHARACTERS = 2000
_NOT_RUN = b"null"


class Opening(NamedTuple):
    """What is fixed for a whole episode."""

    arguments: ResetArguments
    episode_id: str
    task_id: str
    max_steps: int


class Episode(NamedTuple, Generic[WorldT]):
    """One moment of an episode. It is a value, so keeping it is a snapshot."""

    opening: Opening
    world: WorldT
    verdict: Verdict
    done: bool
    actions: tuple[bytes, ...] = ()
    score: float = 0.0
    reward: float = 0.0
    error: str | None = None


class GymEnvironment(
    Hooks[ActionT, ObservationT, WorldT], TaskListing, Environment[ActionT, ObservationT, GymState]
):
    """An OpenEnv environment around a set of `Hooks`."""

    SUPPORTS_CONCURRENT_SESSIONS = True
    rubric: ScoreRubric

    def __init__(self) -> None:
        super().__init__(rubric=ScoreRubric())
        self._episode: Episode[WorldT] | None = None

    def reset(self, seed: int | None = None, episode_id: str | None = None, **kwargs: Any) -> ObservationT:
        """Start an episode. An argument that is None counts as left out."""
        given = {"seed": seed, "episode_id": episode_id, **kwargs}
        known = self.arguments_type.model_fields
        given = {name: value for name, value in given.items() if value is not None or name not in known}
        arguments = validate(self.arguments_type, given, "reset")
        if arguments.snapshot is None:
            arguments = self.resolve(arguments)
            check_family(self.name, self.task_source, arguments)
            self._open(arguments, episode_id)
        else:
            self._replay(arguments.snapshot, episode_id)
        return self.observation

    def step(self, action: ActionT, timeout_s: float | None = None, **kwargs: Any) -> ObservationT:
        """Carry out one action, given as the action type or as a dict of its fields."""
        if not isinstance(action, self.action_type):
            action = validate(self.action_type, action, "action")
        episode = self.snapshot()
        if episode.done:
            return self._observe(episode._replace(reward=0.0, error="the episode is over; call reset"))
        self._episode = self._apply_action(episode, action, replaying=False)
        return self._observe(self._episode)

    def evaluate(self) -> float:
        """The score if the episode were judged now. It goes on as it was."""
        episode = self.snapshot()
        return episode.score if episode.done else self.rubric.score(self.judge(self.conclude(episode.world)))

    def snapshot(self) -> Episode[WorldT]:
        """This moment, for `restore`."""
        if self._episode is None:
            raise BadInput(
                "there is no episode: call reset first (a new connection is a new session, "
                "and HTTP /step keeps none: use the WebSocket or the lease pool)"
            )
        return self._episode

    def restore(self, snapshot: Episode[WorldT]) -> ObservationT:
        """Go back to a moment that `snapshot` gave."""
        if self.world_is_value:
            self._episode = snapshot
        else:
            self._replay(self._serialize(snapshot), snapshot.opening.episode_id)
        return self.observation

    @property
    def world(self) -> WorldT:
        """The environment's own state, answers included: for references and tests, never for agents."""
        return self.snapshot().world

    @property
    def observation(self) -> ObservationT:
        """The last observation."""
        return self._observe(self.snapshot())

    @property
    def out_of_steps(self) -> bool:
        """For hooks: whether the step being carried out is the last one allowed."""
        episode = self.snapshot()
        return len(episode.actions) + 1 >= episode.opening.max_steps

    @property
    def state(self) -> GymState:
        episode = self._episode
        if episode is None:
            return GymState()
        return GymState(
            episode_id=episode.opening.episode_id,
            step_count=len(episode.actions),
            task_id=episode.opening.task_id,
            score=episode.score,
            done=episode.done,
            last_reward=episode.reward,
            observation=self.observation.model_dump(),
            snapshot=self._serialize(episode),
        )

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(name=self.name, description=self.summary, version=self.version)

    def forget(self) -> None:
        """Drop all that a session built up, keeping only what is costly to start, for the next user."""
        self._episode = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open(self, arguments: ResetArguments, episode_id: str | None) -> None:
        arguments = pin_task(self.name, self.task_source, arguments, self.variant(arguments))
        task_id, start = self._start(arguments)
        max_steps = arguments.max_steps or start.max_steps
        opening = Opening(arguments, episode_id or str(uuid.uuid4()), start.task_id or task_id, max_steps)
        verdict = self.judge(start.world)
        nothing_to_do = verdict.success or verdict.finished
        self.rubric.score(Verdict())
        self._episode = Episode(opening, start.world, Verdict(), done=nothing_to_do)

    def _start(self, arguments: ResetArguments) -> tuple[str, Start[WorldT]]:
        if arguments.task is not None:
            task = strip_version(arguments.task)
            return f"{self.name}/own/{hash_task(task)}", self.own(task, arguments)
        if task_id := parse_task_id(self.name, self.task_source, arguments):
            return str(task_id), self.draw(task_id, arguments)
        name = arguments.task_id or ""
        return name, self.named(name, arguments)

    def _replay(self, serialized: str | dict[str, Any], episode_id: str | None) -> None:
        snapshot = read_snapshot(serialized, self.name)
        arguments = validate(self.arguments_type, snapshot.arguments, "snapshot arguments")
        actions = [
            None if action is None else validate(self.action_type, action, f"snapshot action {number}")
            for number, action in enumerate(snapshot.actions, 1)
        ]
        # No `check_family`: a stored snapshot may hold a contradiction that its release ignored.
        self._open(self.resolve(arguments), episode_id)
        for action in actions:
            if not self.snapshot().done:
                self._episode = self._apply_action(self.snapshot(), action, replaying=True)

    def _apply_action(
        self, episode: Episode[WorldT], action: ActionT | None, replaying: bool
    ) -> Episode[WorldT]:
        record, error = _NOT_RUN, None
        try:
            if action is None:
                raise Refusal("the action was too large or not valid JSON, so it was not run")
            # A replay skips `prepare`, so an action that it refuses is recorded as not run.
            as_sent = _serialize_action(action)
            prepared = action if replaying else self.prepare(episode.world, action)
            action, record = prepared, as_sent if prepared is action else _serialize_action(prepared)
            world = self.advance(episode.world, action)
        except Refusal as refusal:
            action, error = None, escape_surrogates(clip(str(refusal), _MAX_ERROR_CHARACTERS))
            world = self.refused(episode.world) if refusal.world is None else cast(WorldT, refusal.world)
        last = len(episode.actions) + 1 >= episode.opening.max_steps
        if last:
            world = self.conclude(world)
        verdict = self.judge(world)
        score = self.rubric.score(verdict, action)
        reward = score - episode.score
        if episode.opening.arguments.rubric == "classic":
            classic = self.classic_reward(episode.world, action, world)
            reward = reward if classic is None else classic
        done = last or verdict.success or verdict.finished
        return Episode(
            episode.opening, world, verdict, done, (*episode.actions, record), score, reward, error
        )

    def _observe(self, episode: Episode[WorldT]) -> ObservationT:
        fields = {
            "task_id": episode.opening.task_id,
            "step_count": len(episode.actions),
            "max_steps": episode.opening.max_steps,
            "score": episode.score,
            "success": episode.verdict.success,
            "error": episode.error,
            "reward": episode.reward,
            "done": episode.done,
            **self.observe(episode.world),
        }
        # The class's own constructor would copy the fields twice more.
        observation: ObservationT = self.observation_type.__pydantic_validator__.validate_python(fields)
        return observation

    def _serialize(self, episode: Episode[WorldT]) -> str:
        return write_snapshot(self.name, self.version, episode.opening.arguments, episode.actions)


def _serialize_action(action: ActionT) -> bytes:
    """The action as JSON, which also proves that it can be stored and sent."""
    try:
        record: bytes = action.__pydantic_serializer__.to_json(action, exclude_unset=True)
    except (PydanticSerializationError, ValueError):
        raise Refusal("the action is not plain JSON: it is nested too deeply, or not valid Unicode") from None
    if len(record) > MAX_ACTION_BYTES:
        raise Refusal(f"the action has {len(record):,} bytes; the limit is {MAX_ACTION_BYTES // 1024} KB")
    return record
