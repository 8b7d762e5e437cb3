"""A problem with its par and its step limit."""

from collections.abc import Callable
from dataclasses import dataclass, field

from truegym.envs.algebra.forms.problem import FormProblem
from truegym.envs.algebra.problem import Problem

MAX_STEPS = 64


@dataclass(frozen=True, slots=True)
class Task:
    """Sessions share a cached task, and making moves adds nodes to its table, so each plays on a copy."""

    problem: Problem
    # The length of the direct route.
    par: int
    max_steps: int
    start_distance: float

    def copy(self) -> "Task":
        problem = Problem(self.problem.table.copy(), self.problem.start, self.problem.goal)
        return Task(problem, self.par, self.max_steps, self.start_distance)


@dataclass(frozen=True, slots=True)
class FormTask:
    problem: FormProblem
    par: int
    max_steps: int
    # The actions of one route of `par` moves.
    find_route: Callable[[], list[int]] = field(compare=False)
