"""The agents: the reference, a weak one, a guesser, a random one and an idle one."""

from collections.abc import Callable, Iterator
from random import Random

from truegym.core.tasks.ids import make_rng
from truegym.envs.rust import guessing
from truegym.envs.rust.environment import RustCoderEnvironment
from truegym.envs.rust.grading import stubs
from truegym.envs.rust.grading.problem import Problem
from truegym.envs.rust.grading.submission import complete_header
from truegym.envs.rust.models import RustCoderAction
from truegym.envs.spec import Policy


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


def weak(env: RustCoderEnvironment) -> Iterator[RustCoderAction]:
    """Try one-word repairs of the starter code at random. Longer code has more of them to get through."""
    seen = env.observation
    repairs = guessing.list_repairs(seen.header_section, "doesn't compile" not in seen.problem_description)
    make_rng("weak", seen.problem_description).shuffle(repairs)
    yield from (RustCoderAction(code=code) for code in repairs)


def guesser(env: RustCoderEnvironment) -> Iterator[RustCoderAction]:
    """Hard-code the examples, try their answers on all other inputs, and end with the one that paid best."""
    seen = env.observation
    known = guessing.read_examples(seen.problem_description)
    fallbacks = [answer for _, answer in known] or ["Default::default()"]
    scores = {}
    for fallback in fallbacks[: max(1, seen.max_steps - 1)]:
        code = guessing.write_lookup(seen.header_section, known, fallback).strip() or "// nothing"
        yield RustCoderAction(code=code)
        scores[code] = env.observation.score
    yield RustCoderAction(code=max(scores, key=scores.__getitem__))


def random_action(env: RustCoderEnvironment, rng: Random) -> RustCoderAction:
    programs = stubs.list_idle_programs(env.observation.header_section)
    return RustCoderAction(code=rng.choice(programs).strip() or "fn main() {}")
