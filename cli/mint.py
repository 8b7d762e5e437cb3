"""`truegym mint`: make verified tasks from your own material."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from truegym.cli.options import parse_difficulties, split_words
from truegym.core.errors import BadInput
from truegym.core.tasks.minting import MintRequest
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
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    spec = registry.load(env)
    if spec.mint is None:
        raise BadInput(f"{env} mints no tasks; its page says how to write your own")
    if reason := spec.unavailable():
        raise BadInput(f"{env} is unavailable: {reason}")
    levels = parse_difficulties(difficulty) if difficulty else ()
    request = MintRequest(
        paths=paths, count=count, out=out, difficulties=levels, families=split_words(family)
    )
    console = Console(stderr=True, highlight=False)
    columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    yields: dict[str, int] = {}
    shares: dict[int, float] = {}
    with Progress(*columns, console=console, transient=True, redirect_stdout=console.is_terminal) as bar:
        row = bar.add_task("reading the manifests", total=None)
        for report in spec.mint(request):
            said = f"{report.name}: {report.tasks:,} tasks; {report.detail}"
            shares[report.position] = 1 if report.is_final else min(1, report.tasks / count)
            done = sum(shares.values())
            bar.update(row, total=report.inputs, completed=done, description=said.partition("\n")[0])
            if report.is_final:
                yields[report.name] = report.tasks
                print(said, flush=True)
    if not any(yields.values()):
        raise BadInput("no task could be made; the lines above say why")
    used = sum(map(bool, yields.values()))
    print(f"{out} has {sum(yields.values()):,} tasks from {used:,} of {len(yields):,} inputs")
