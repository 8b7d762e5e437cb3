"""The tree of paths that a search has taken."""

from __future__ import annotations

from typing import Generic, NamedTuple

from truegym.planning.protocol import Plan, State


class Branch(NamedTuple, Generic[State]):
    """A move, linked to the one before it. Links point only to the root, so dead branches are freed."""

    parent: Branch[State] | None
    action: int
    state: State


def trace(tip: Branch[State] | None, *, solved: bool, reward: float, transitions: int) -> Plan[State]:
    """Follow the links back from `tip`, and return the plan that ends there."""
    path = []
    while tip is not None:
        path.append(tip)
        tip = tip.parent
    path.reverse()
    actions, states = tuple(move.action for move in path), tuple(move.state for move in path)
    return Plan(solved, actions, states, reward, transitions)
