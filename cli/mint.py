"""`truegym mint`: make verified tasks from your own material."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from truegym.cli.options import parse_difficulties, split_words
from truegym.core.errors import BadInput
from truegym.core.tasks.minting import MintProgress, MintRequest
from truegym.envs import registry


def command(
    env: Annotated[str, Argument(help="The environment: crates.")],
    paths: Annotated[list[Path], Argument(help="Folders of Cargo packages or workspaces.")],
    out: Annotated[Path, Option(help="The task file, ending in .jsonl. Tasks that it holds are kept.")],
    count: Annotated[int, Option("-n", min=1, help="Tasks per crate.")] = 36,
    difficulty: Annotated[list[str] | None, Option(help="Only these levels, such as 1-4,8.")] = None,
    family: Annotated[list[str] | None, Option(help="Only this form; or several, with commas.")] = None,
) -> None:
    """Make verified tasks from your own crates. Run it again to go on where it stopped."""
    spec = registry.load(env)
    if spec.mint is None:
        raise BadInput(f"{env} mints no tasks; its page says how to write your own")
    if reason := spec.unavailable():
        raise BadInput(f"{env} is unavailable: {reason}")
    levels = parse_difficulties(difficulty) if difficulty else ()
    request = MintRequest(
        paths=paths, count=count, out=out, difficulties=levels, families=split_words(family)
    )
    try:
        yields = _show_progress(spec.mint(request), count)
    except KeyboardInterrupt:
        print(f"Stopped. {out} has the finished tasks; the same command resumes.", file=sys.stderr)
        raise Exit(130) from None
    if not any(yields):
        raise BadInput("no task could be made; the lines above say why")
    print(f"{out} has {sum(yields):,} tasks from {sum(map(bool, yields)):,} of {len(yields):,} inputs")


def _show_progress(reports: Iterator[MintProgress], count: int) -> list[int]:
    """Print a line for each input as it ends, and return the number of tasks of each."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True, highlight=False)
    columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    yields, shares = [], {}
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        row = bar.add_task("reading the manifests", total=None)
        for report in reports:
            said = f"{report.name}: {report.tasks:,} tasks; {report.detail}"
            shares[report.position] = 1 if report.is_final else min(1, report.tasks / count)
            done = sum(shares.values())
            bar.update(row, total=report.inputs, completed=done, description=said.partition("\n")[0])
            if report.is_final:
                yields.append(report.tasks)
                print(said, flush=True)
    return yields
