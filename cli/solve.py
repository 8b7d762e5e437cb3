"""`truegym solve`: simplify an expression, solve an equation or reach a given form, step by step."""

import json
import sys
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer.core import TyperCommand

from truegym.cli.options import Encoding
from truegym.core.errors import BadInput
from truegym.core.text import clip, escape_surrogates

if TYPE_CHECKING:
    from truegym.envs.algebra.solver import Solution


class _SignedProblem(TyperCommand):
    """A command whose argument may start with a minus sign, without being taken for an option."""

    ignore_unknown_options = True


CLASS = _SignedProblem
USES_OPENENV = False


class Planner(StrEnum):
    beam = "beam"
    swarm = "swarm"


def command(
    problem: Annotated[
        str | None, typer.Argument(help='For example "4x + 2y + 3x" or "2(x - 1) = 7".')
    ] = None,
    target: Annotated[str | None, typer.Option(help='The form to reach, such as "(x + 2)(x + 3)".')] = None,
    file: Annotated[Path | None, typer.Option(help="Read one problem per line; # starts a comment.")] = None,
    encoding: Encoding = None,
    planner: Annotated[Planner, typer.Option(help="How to search.")] = Planner.beam,
    family: Annotated[
        str | None, typer.Option(help="The family whose goal to reach. Default: solve or simplify.")
    ] = None,
    max_steps: Annotated[int, typer.Option(min=1, max=1000, help="The longest solution allowed.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="The swarm's seed.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each problem.")] = False,
) -> None:
    """Simplify an expression, solve a linear equation or reach a given form, step by step."""
    from truegym.envs.algebra.grading.goals import check_family
    from truegym.envs.algebra.solver import Solution, solve
    from truegym.envs.algebra.tasks.own.problem_files import read_problems

    if problem is not None and problem.startswith("--") and len(problem) > 4 and problem[2:5].isalpha():
        raise BadInput(f"there is no option {clip(problem, 40)}")
    if (problem is None) == (file is None):
        raise BadInput('give either a problem, such as "4x + 2y + 3x", or --file')
    if encoding and file is None:
        raise BadInput("--encoding goes with --file")
    if target is not None and file is not None:
        raise BadInput("--target goes with one problem; in a file, write PROBLEM -> TARGET")
    check_family(family)
    all_solved = True
    for position, task in read_problems(file, encoding) if file else [("", {"problem": problem or ""})]:
        text, form = task["problem"], task.get("target", target)
        try:
            solution = solve(
                text, planner=planner.value, family=family, max_steps=max_steps, seed=seed, target=form
            )
        except BadInput as error:
            solution = Solution(text, solved=False, result=None, error=str(error))
        if as_json:
            print(json.dumps(asdict(solution)), flush=True)
        elif solution.result is not None:
            print(_format_solution(solution), end="\n\n" if file else "\n", flush=True)
        if solution.error:
            if file is None and solution.result is None:
                raise BadInput(solution.error)
            place = f"{file}, {position}: " if file else ""
            print(f"truegym: {place}{solution.error}", file=sys.stderr)
        all_solved &= solution.solved
    if not all_solved:
        raise typer.Exit(1)


def _format_solution(solution: "Solution") -> str:
    lines = [escape_surrogates(" ".join(solution.problem.split()))]
    lines += [
        f"{number:>4}. {step.rule:<10}  {step.expression}" for number, step in enumerate(solution.steps, 1)
    ]
    count = len(solution.steps)
    outcome = f"Solved in {count} step{'' if count == 1 else 's'}" if count else "Nothing to do"
    return "\n".join([*lines, f"{outcome if solution.solved else 'Not solved'}: {solution.result}"])
