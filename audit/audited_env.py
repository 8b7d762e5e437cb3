"""An environment under audit: its sample of tasks, and the ways in which the checks play them."""

import contextlib
import hashlib
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from truegym.audit.json_leaves import walk_leaves
from truegym.audit.results import CheckResult, Evidence, Json
from truegym.audit.sampling import add_numbered_share, list_families
from truegym.audit.shrinking import MAX_REPLAYS, shrink
from truegym.core.messages import GymAction, GymObservation
from truegym.core.tasks.ids import make_rng
from truegym.envs.spec import AnyEnvironment, EnvSpec, Policy

EPSILON = 1e-6
# The mean reward that a policy with no honest work in it may get by luck.
MAX_CHANCE_REWARD = 0.02
MIN_REFERENCE_SCORE = 0.99
# For shrinking an episode of an environment whose steps are costly.
_MAX_COSTLY_REPLAYS = 24


def _hash_observation(observation: GymObservation, with_pictures: bool) -> str:
    """Floats are left out, since they may measure time. Scores are compared separately."""
    ignored = () if with_pictures else observation.images()
    leaves = walk_leaves(observation.model_dump())
    kept = [(path, value) for path, value in leaves if not isinstance(value, float) and value not in ignored]
    return hashlib.blake2b(ascii(kept).encode(), digest_size=8).hexdigest()


def dump_own_fields(observation: GymObservation) -> Json:
    """Without the fields that every environment has, such as the score and the step count."""
    return observation.model_dump(exclude=GymObservation.model_fields.keys() - {"metadata"})


def _hash_own_fields(observation: GymObservation) -> dict[str, int]:
    return {name: hash(repr(value)) for name, value in dump_own_fields(observation).items()}


@dataclass(frozen=True)
class Trace:
    """An episode that was played. `total_reward` is what a trainer that sums the rewards would get."""

    task: Json
    # A hash of each observation. Only the first covers pictures: later ones may catch a blinking caret.
    fingerprints: tuple[str, ...]
    # For each observation, a hash of each of the environment's own fields.
    views: tuple[dict[str, int], ...]
    actions: tuple[GymAction, ...]
    rewards: tuple[float, ...]
    total_reward: float
    score: float
    success: bool

    def to_evidence(self) -> Evidence:
        return _make_evidence(self.task, self.actions, self.rewards)

    def as_failure(self, detail: str) -> CheckResult:
        return CheckResult("fail", detail, self.to_evidence())


def _make_evidence(task: Json, actions: Iterable[GymAction], rewards: Iterable[float]) -> Evidence:
    return Evidence(task, tuple(action.model_dump(exclude_unset=True) for action in actions), tuple(rewards))


def as_policy(actions: Iterable[GymAction]) -> Policy[Any]:
    """The policy that sends these actions, whatever it observes."""
    return lambda env: iter(actions)


def record_trace(env: AnyEnvironment, task: Json, policy: Policy[Any]) -> Trace:
    """Reset `env` with `task`, and play `policy` until it stops or the episode ends."""
    actions: list[GymAction] = []
    rewards: list[float] = []
    try:
        last = env.reset(**task)
        fingerprints = [_hash_observation(last, with_pictures=True)]
        views = [_hash_own_fields(last)]
        for action in () if last.done else policy(env):
            actions.append(action)
            last = env.step(action)
            rewards.append(float(last.reward))
            fingerprints.append(_hash_observation(last, with_pictures=False))
            views.append(_hash_own_fields(last))
            if last.done:
                break
        score = env.evaluate()
    except Exception as error:
        error.episode = _make_evidence(task, actions, rewards)  # type: ignore[attr-defined]
        raise
    # An environment that judges only at the end would pay the rest of the score then.
    total = sum(rewards) + score - last.score
    return Trace(
        task, tuple(fingerprints), tuple(views), tuple(actions), tuple(rewards), total, score, last.success
    )


class AuditedEnv(contextlib.ExitStack):
    """One open environment and the tasks to play on it. A task here is all of `reset`'s arguments."""

    def __init__(self, spec: EnvSpec[Any], tasks: Sequence[Json], has_own_tasks: bool) -> None:
        super().__init__()
        self.spec = spec
        self.has_own_tasks = has_own_tasks
        self.tasks = list(tasks)
        self.tolerance = spec.score_tolerance + EPSILON
        self.notes: list[str] = []
        self.env: AnyEnvironment = self.enter_context(spec.make())
        # Episodes that several checks use, by the `id` of their entry in `tasks`.
        self._reference_traces: dict[int, Trace] = {}
        self._mixed_traces: dict[int, Trace] = {}

    @property
    def few_tasks(self) -> list[Json]:
        """For checks that play a task many times: the sample's square root, or one of each cheap family."""
        count = math.isqrt(len(self.tasks) - 1) + 1
        if self.has_own_tasks:
            return make_rng("few").sample(self.tasks, count)
        one_of_each = add_numbered_share(self.spec, len(list_families(self.spec)))
        return self.tasks[: count if self.spec.is_costly else max(count, one_of_each)]

    def play(self, task: Json, policy: Policy[Any]) -> Trace:
        return record_trace(self.env, task, policy)

    def play_actions(self, task: Json, actions: Iterable[GymAction]) -> Trace:
        return self.play(task, as_policy(actions))

    def play_reference(self, task: Json) -> Trace:
        if id(task) not in self._reference_traces:
            self._reference_traces[id(task)] = self.play(task, self.spec.reference)
        return self._reference_traces[id(task)]

    def play_mixed(self, task: Json) -> Trace:
        """Play an idle step, the solution without its last step, and two random steps."""
        if id(task) not in self._mixed_traces:
            self.env.reset(**task)
            idle = list(itertools.islice(self.spec.noop(self.env), 1))
            actions = [*idle, *self.play_reference(task).actions[:-1], *self.draw_random_actions(task, 2)]
            self._mixed_traces[id(task)] = self.play_actions(task, actions)
        return self._mixed_traces[id(task)]

    def draw_random_actions(self, task: Json, count: int) -> tuple[GymAction, ...]:
        self.env.reset(**task)
        rng = make_rng("audit", self.env.observation.task_id)
        return tuple(self.spec.random_action(self.env, rng) for _ in range(count))

    def shrink(self, trace: Trace, still_fails: Callable[[Trace], bool]) -> Trace:
        """`trace` without the actions that its failure doesn't need."""
        replays = _MAX_COSTLY_REPLAYS if self.spec.is_costly else MAX_REPLAYS
        return shrink(trace, partial(self.play_actions, trace.task), still_fails, replays)
