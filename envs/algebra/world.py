"""Present a problem to planners, as an implementation of their `World` protocol."""

import numpy as np

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.features import to_features
from truegym.envs.algebra.engine.nodes import Node
from truegym.envs.algebra.engine.parser import parse
from truegym.envs.algebra.engine.rewrite import apply, list_legal_moves
from truegym.envs.algebra.engine.rules import ACTION_COUNT, MAX_NODES
from truegym.envs.algebra.problem import Problem
from truegym.planning.protocol import Array, Transition, World

# A state's array is its text, padded with zeros.
STATE_BYTES = 4096


class AlgebraWorld(World[Node]):
    """A state is an expression, and a move's reward is how much it lowers the distance to the goal."""

    n_actions = ACTION_COUNT
    observation_range = (-1.0, 1.0)

    def __init__(self, problem: Problem, horizon: int = 64) -> None:
        self.start = self.state = problem.start
        self.horizon = min(horizon, 1) if problem.goal.one_move else horizon
        self._table, self._distance = problem.table, problem.goal.distance

    def legal_actions(self, state: Node) -> list[int]:
        return list_legal_moves(self._table, state)

    def step(self, action: int, state: Node) -> Transition[Node]:
        if action in state.moves:
            after = apply(self._table, state, action)
            if after.size <= MAX_NODES:
                distance = self._distance
                left = distance(after)
                return after, distance(state) - left, False, not left
        return state, 0.0, True, False

    def is_terminal(self, state: Node) -> bool:
        return not self._distance(state)

    def observe(self, state: Node) -> Array:
        return to_features(state)

    def to_array(self, state: Node) -> Array:
        if len(state.text) > STATE_BYTES:
            raise BadInput(f"an expression of over {STATE_BYTES} characters doesn't fit a state's array")
        return np.frombuffer(bytearray(state.text.encode().ljust(STATE_BYTES, b"\0")), dtype=np.uint8)

    def from_array(self, array: Array) -> Node:
        text = array.astype(np.uint8, copy=False).tobytes().rstrip(b"\0").decode("ascii", "replace")
        return self._table.find(text) or parse(self._table, text)
