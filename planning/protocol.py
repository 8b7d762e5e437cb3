"""The interface that planners need from a world, and the plan that they return."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

State = TypeVar("State", bound=Hashable)
Array: TypeAlias = NDArray[Any]

# The next state, the reward, whether the move was illegal or out of bounds, and whether it reached the goal.
# It is a plain tuple because creating a named tuple would make a fast world's step 10% slower.
Transition: TypeAlias = tuple[State, float, bool, bool]


class Transitions(TypedDict):
    """A batch of transitions as arrays, with one row per transition."""

    states: Array
    observs: Array
    rewards: NDArray[np.float64]
    oobs: NDArray[np.bool_]
    terminals: NDArray[np.bool_]


@dataclass(frozen=True)
class Plan(Generic[State]):
    """The path to the goal, or else to the best state seen. `states[i]` follows `actions[i]`."""

    solved: bool
    actions: tuple[int, ...]
    states: tuple[State, ...]
    reward: float
    transitions: int


class World(Protocol[State]):
    """Immutable states and numbered actions. A subclass inherits the batch and array methods."""

    n_actions: int
    horizon: int
    """The most moves that a plan may take."""
    observation_range: tuple[float, float] = (-np.inf, np.inf)
    start: State
    state: State
    """Where planners begin. `step` neither reads nor changes it."""

    @abstractmethod
    def legal_actions(self, state: State) -> Sequence[int]: ...

    @abstractmethod
    def step(self, action: int, state: State) -> Transition[State]:
        """Make one move. An illegal move returns the same state, flagged as out of bounds."""

    @abstractmethod
    def is_terminal(self, state: State) -> bool:
        """Whether the goal is reached."""

    @abstractmethod
    def observe(self, state: State) -> Array:
        """The state's observation, as an array with the same shape and dtype for every state."""

    @abstractmethod
    def to_array(self, state: State) -> Array:
        """The whole state as an array of a fixed shape, which can be sent to another process."""

    @abstractmethod
    def from_array(self, array: Array) -> State: ...

    def reset(self) -> tuple[State, Array]:
        self.state = self.start
        return self.state, self.observe(self.state)

    def get_state(self) -> State:
        return self.state

    def get_state_array(self) -> Array:
        return self.to_array(self.state)

    def set_state(self, state: State | Array) -> None:
        self.state = self._as_state(state)

    def action_mask(self, state: State) -> NDArray[np.bool_]:
        mask = np.zeros(self.n_actions, dtype=np.bool_)
        mask[list(self.legal_actions(state))] = True
        return mask

    def step_batch(self, actions: Iterable[int], states: Iterable[State | Array]) -> list[Transition[State]]:
        pairs = zip(actions, states, strict=True)
        return [self.step(int(action), self._as_state(state)) for action, state in pairs]

    def make_transitions(
        self, states: Iterable[State | Array], actions: Iterable[int], dt: int | Array = 1
    ) -> Transitions:
        """`step_batch` as arrays. `dt` is ignored, and exists for code written for the fragile library."""
        batch = self.step_batch(actions, states)
        return Transitions(
            states=np.array([self.to_array(state) for state, _, _, _ in batch]),
            observs=np.array([self.observe(state) for state, _, _, _ in batch]),
            rewards=np.array([reward for _, reward, _, _ in batch], dtype=np.float64),
            oobs=np.array([oob for _, _, oob, _ in batch], dtype=np.bool_),
            terminals=np.array([terminal for _, _, _, terminal in batch], dtype=np.bool_),
        )

    def _as_state(self, state: State | Array) -> State:
        return self.from_array(state) if isinstance(state, np.ndarray) else state
