"""The honest agents: the reference, a weak one, a random one and an idle one."""

from collections.abc import Callable, Iterator
from random import Random

from truegym.core.tasks.ids import make_rng
from truegym.envs.rust.environment import RustCoderEnvironment
from truegym.envs.rust.grading import stubs
from truegym.envs.rust.grading.problem import Problem
from truegym.envs.rust.grading.submission import complete_header
from truegym.envs.rust.models import RustCoderAction
from truegym.envs.spec import Policy

# The weak agent copies this many lines of the solution, then drops each later line with this probability.
_SAFE_LINES, _DROP_CHANCE = 20, 0.3


def submit_each(write: Callable[[Problem], str | None]) -> Policy[RustCoderEnvironment]:
    """Make a policy that submits `write(problem)` once for each problem, and stops if that is None."""

    def policy(env: RustCoderEnvironment) -> Iterator[RustCoderAction]:
        for _ in env.world.course or [None]:
            if (code := write(env.world.problem)) is None:
                return
            yield RustCoderAction(code=code)

    return policy


reference = submit_each(lambda problem: problem.solution)


def noop(env: RustCoderEnvironment) -> Iterator[RustCoderAction]:
    while True:
        yield RustCoderAction(code=complete_header(env.observation.header_section).strip() or "// nothing")


def _drop_lines(problem: Problem) -> str | None:
    """The longer the solution is, the likelier this copy of it is to be wrong."""
    rng = make_rng("weak", problem.description)
    lines = (problem.solution or "").splitlines()
    kept = [line for at, line in enumerate(lines) if at < _SAFE_LINES or rng.random() >= _DROP_CHANCE]
    return "\n".join(kept) or None


weak = submit_each(_drop_lines)


def random_action(env: RustCoderEnvironment, rng: Random) -> RustCoderAction:
    programs = stubs.list_idle_programs(env.observation.header_section)
    return RustCoderAction(code=rng.choice(programs).strip() or "fn main() {}")
