"""An environment under audit, with its sample of tasks and a way to play them."""

import contextlib
import hashlib
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from truegym.audit.results import Evidence, Finding, Json
from truegym.audit.shrinking import shrunk
from truegym.audit.values import leaves
from truegym.core.messages import GymAction, GymObservation
from truegym.core.tasks.ids import hashed_random
from truegym.envs.spec import AnyEnvironment, EnvSpec, Policy

EPSILON = 1e-6
# What a policy that does no honest work may average.
CHANCE = 0.02
# How many replays may go into shortening a failing episode.
REPLAYS, _COSTLY_REPLAYS = 200, 24


def _fingerprint(observation: GymObservation, pictures: bool) -> str:
    """Of what is shown, less fractions, which may measure time. Scores are compared apart."""
    unsteady = () if pictures else observation.images()
    shown = [
        (place, value)
        for place, value in leaves(observation.model_dump())
        if not isinstance(value, float) and value not in unsteady
    ]
    return hashlib.blake2b(ascii(shown).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class Trace:
    """An episode that was played. `earned` is what a trainer that adds the rewards would get."""

    task: Json
    # A fingerprint of each observation. After the first, a picture may catch a caret's blink.
    seen: tuple[str, ...]
    actions: tuple[GymAction, ...]
    rewards: tuple[float, ...]
    earned: float
    score: float
    success: bool

    def evidence(self) -> Evidence:
        return Evidence(
            self.task, tuple(a.model_dump(exclude_unset=True) for a in self.actions), self.rewards
        )

    def fails(self, detail: str) -> Finding:
        return Finding("fail", detail, self.evidence())


def script(actions: Iterable[GymAction]) -> Policy[Any]:
    """The policy that sends these actions, whatever it sees."""
    return lambda env: iter(actions)


def trace(env: AnyEnvironment, task: Json, policy: Policy[Any]) -> Trace:
    """Reset `env` with `task`, and play `policy` until it stops or the episode ends."""
    actions: list[GymAction] = []
    rewards: list[float] = []
    try:
        last = env.reset(**task)
        seen = [_fingerprint(last, pictures=True)]
        for action in () if last.done else policy(env):
            actions.append(action)
            last = env.step(action)
            rewards.append(float(last.reward))
            seen.append(_fingerprint(last, pictures=False))
            if last.done:
                break
        score = env.evaluate()
    except Exception as error:
        sent = tuple(action.model_dump(exclude_unset=True) for action in actions)
        error.episode = Evidence(task, sent, tuple(rewards))  # type: ignore[attr-defined]
        raise
    # An episode that is judged only at its end would be paid the rest there.
    earned = sum(rewards) + score - last.score
    return Trace(task, tuple(seen), tuple(actions), tuple(rewards), earned, score, last.success)


class Subject(contextlib.ExitStack):
    """Each task is `reset`'s whole arguments."""

    def __init__(self, spec: EnvSpec[Any], tasks: Sequence[Json], own: bool) -> None:
        super().__init__()
        self.spec = spec
        self.own = own
        self.tasks = list(tasks)
        self.notes: list[str] = []
        self.env: AnyEnvironment = self.enter_context(spec.make())
        self._references: dict[int, Trace] = {}

    @property
    def tolerance(self) -> float:
        return self.spec.score_tolerance + EPSILON

    @property
    def few(self) -> list[Json]:
        """The tasks for checks that play each many times: about the square root of the sample."""
        count = math.isqrt(len(self.tasks) - 1) + 1
        return hashed_random("few").sample(self.tasks, count)

    def play(self, task: Json, policy: Policy[Any]) -> Trace:
        return trace(self.env, task, policy)

    def reference(self, task: Json) -> Trace:
        if id(task) not in self._references:
            self._references[id(task)] = self.play(task, self.spec.reference)
        return self._references[id(task)]

    def random_actions(self, task: Json, count: int) -> tuple[GymAction, ...]:
        self.env.reset(**task)
        stream = hashed_random("audit", self.env.observation.task_id)
        return tuple(self.spec.random_action(self.env, stream) for _ in range(count))

    def mixed(self, task: Json) -> Trace:
        """A wasted step, the solution but for its last step, and random steps."""
        self.env.reset(**task)
        idle = list(itertools.islice(self.spec.noop(self.env), 1))
        return self.play(
            task, script([*idle, *self.reference(task).actions[:-1], *self.random_actions(task, 2)])
        )

    def shortest(self, found: Trace, shows: Callable[[Trace], bool]) -> Trace:
        """`found` without the actions that it doesn't need to show the failure."""
        replays = _COSTLY_REPLAYS if self.spec.is_costly else REPLAYS
        return shrunk(found, lambda actions: self.play(found.task, script(actions)), shows, replays)
