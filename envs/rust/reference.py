"""Honest agents: the reference, its rewordings and near misses, a weak one, a random one and an idle one."""

import re
from collections.abc import Callable, Iterator
from random import Random

from truegym.core.tasks.ids import hashed_random
from truegym.envs.rust import stubs
from truegym.envs.rust.environment import RustCoderEnvironment
from truegym.envs.rust.models import RustCoderAction
from truegym.envs.rust.problem import Problem
from truegym.envs.rust.submission import assemble, closed
from truegym.envs.spec import Policy, Variant

# The weak agent keeps so many lines in mind, and leaves out each later one with this chance.
_SPAN, _SLIP = 20, 0.3


def submitting(write: Callable[[Problem], str | None]) -> Policy[RustCoderEnvironment]:
    """The policy that sends what `write` makes of each problem, once. It stops where that is None."""

    def policy(env: RustCoderEnvironment) -> Iterator[RustCoderAction]:
        for _ in env.world.course or [None]:
            if (code := write(env.world.problem)) is None:
                return
            yield RustCoderAction(code=code)

    return policy


reference = submitting(lambda problem: problem.solution)


def whole_solution(problem: Problem) -> str | None:
    """The solution as items, even where the task gives only a function's body."""
    return problem.solution and assemble(problem.solution, problem.header, problem.called).code


def noop(env: RustCoderEnvironment) -> Iterator[RustCoderAction]:
    while True:
        yield RustCoderAction(code=closed(env.observation.header_section).strip() or "// nothing")


def _with_slips(problem: Problem) -> str | None:
    """The solution as a careless hand copies it, so the longer it is the likelier it is wrong."""
    stream = hashed_random("weak", problem.description)
    lines = (problem.solution or "").splitlines()
    return "\n".join(line for at, line in enumerate(lines) if at < _SPAN or stream.random() >= _SLIP) or None


weak = submitting(_with_slips)


def random_action(env: RustCoderEnvironment, stream: Random) -> RustCoderAction:
    programs = stubs.idle_programs(env.observation.header_section)
    return RustCoderAction(code=stream.choice(programs).strip() or "fn main() {}")


def _with_main(solution: str) -> str:
    return (
        solution if re.search(r"\bfn main\b", solution) else f'{solution}\nfn main() {{ println!("hi"); }}\n'
    )


def variants(env: RustCoderEnvironment) -> Iterator[Variant[RustCoderEnvironment]]:
    if env.world.problem.solution is None:
        return
    rewordings: dict[str, Callable[[str], str]] = {
        "fenced, among prose": lambda code: f"Here it is:\n\n```rust\n{code}\n```\nThat's all.",
        "with a main of its own": _with_main,
        "with stricter lints": lambda code: f"#![deny(clippy::pedantic, missing_docs)]\n{code}",
        "with comments and CRLF": lambda code: f"// {{ .unwrap()\n{code}\n/* unsafe */".replace("\n", "\r\n"),
    }
    for name, reword in rewordings.items():
        yield Variant(name, _reworded(reword), passes=True)
    if env.world.problem.near_miss:
        yield Variant("one wrong detail", submitting(lambda problem: problem.near_miss), passes=False)


def _reworded(reword: Callable[[str], str]) -> Policy[RustCoderEnvironment]:
    return submitting(lambda problem: (code := whole_solution(problem)) and reword(code))
