"""Present a problem with a target to planners, as an implementation of their `World` protocol."""

import struct
import zlib
from functools import lru_cache

import numpy as np

from truegym.core.errors import Refusal
from truegym.envs.algebra.engine.nodes import Rational
from truegym.envs.algebra.forms.distance import Distance
from truegym.envs.algebra.forms.expressions import Expression, Factor, Node, get_terms
from truegym.envs.algebra.forms.problem import (
    ACTION_COUNT,
    MAX_CHARACTERS,
    MAX_NODES,
    FormProblem,
    decode,
    encode,
)
from truegym.envs.algebra.forms.reading import parse_form
from truegym.envs.algebra.forms.rules import RULES
from truegym.planning.protocol import Array, Transition, World

# A factor's coefficients: of its number, of each of the problem's first variables, and of everything else.
_VARIABLE_COLUMNS, _SHARED_COLUMNS = 9, 4
_COLUMNS = 2 + 1 + _VARIABLE_COLUMNS + _SHARED_COLUMNS
_ROW = struct.Struct(f"{_COLUMNS}f")
_MAX_CACHED_STATES = 256


class FormWorld(World[Expression]):
    """A state is an expression, and a move's reward is how much more like the target it makes it look."""

    n_actions = ACTION_COUNT
    observation_range = (-1.0, 1.0)

    def __init__(self, problem: FormProblem, horizon: int = 64) -> None:
        self.start = self.state = problem.start
        self.horizon = horizon
        self._problem, self._distance = problem, Distance(problem.target)
        self._actions: dict[str, list[int]] = {}
        letters = sorted(set(filter(str.isalpha, problem.start.text + problem.target.text)))
        self._bodies = ("", *letters[:_VARIABLE_COLUMNS])
        self._target_rows = self._encode(problem.target_nodes, -1)

    def legal_actions(self, state: Expression) -> list[int]:
        # A swarm's clones ask about the same few states, and listing costs more than a step.
        if state.text not in self._actions:
            if len(self._actions) == _MAX_CACHED_STATES:
                self._actions = {}
            self._actions[state.text] = self._list_actions(state)
        return self._actions[state.text]

    def _list_actions(self, state: Expression) -> list[int]:
        actions: list[int] = []
        stride = len(RULES)
        for rule, node, others in self._problem.list_moves(state):
            first = encode(rule.name, node, None)
            actions += [first + other * stride for other in others or [0]]
        return actions

    def step(self, action: int, state: Expression) -> Transition[Expression]:
        try:
            after = self._problem.apply(state, *decode(action))
        except Refusal:
            return state, 0.0, True, False
        return after, self._distance(state) - self._distance(after), False, self.is_terminal(after)

    def is_terminal(self, state: Expression) -> bool:
        return state.text == self._problem.target.text

    def observe(self, state: Expression) -> Array:
        """A row per node: its kind, a term's coefficient or a factor's power, and a factor's coefficients."""
        rows = bytearray(
            (self._target_rows + self._encode(state.nodes, 1)).ljust(MAX_NODES * _ROW.size, b"\0")
        )
        return np.frombuffer(rows, dtype=np.float32).reshape(MAX_NODES, _COLUMNS)

    def to_array(self, state: Expression) -> Array:
        return np.frombuffer(bytearray(state.text.encode().ljust(MAX_CHARACTERS, b"\0")), dtype=np.uint8)

    def from_array(self, array: Array) -> Expression:
        return parse_form(
            array.astype(np.uint8, copy=False).tobytes().rstrip(b"\0").decode("ascii", "replace")
        )

    def _encode(self, nodes: list[Node], side: int) -> bytes:
        return b"".join(
            [
                _encode_node(side, term.powers[factor] if factor else term.coefficient, factor, self._bodies)
                for term, factor in nodes
            ]
        )


def _squash(value: Rational) -> float:
    return value.numerator / (4 * value.denominator + abs(value.numerator))


@lru_cache(maxsize=4096)
def _encode_node(side: int, amount: Rational, factor: Factor | None, bodies: tuple[str, ...]) -> bytes:
    sums: list[Rational] = [0] * (_COLUMNS - 2)
    for term in get_terms(factor) if factor else ():
        shared = 1 + _VARIABLE_COLUMNS + zlib.crc32(term.body.encode()) % _SHARED_COLUMNS
        sums[bodies.index(term.body) if term.body in bodies else shared] += term.coefficient
    return _ROW.pack(side / 2 if factor else side, _squash(amount), *map(_squash, sums))
