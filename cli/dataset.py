"""`truegym dataset`: write successful episodes as chat JSON Lines for supervised training."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def command(
    runs: Annotated[list[Path], typer.Argument(help="Folders that `truegym eval` wrote.")],
    out: Annotated[Path | None, typer.Option(help="Default: dataset.jsonl in the first run.")] = None,
    min_score: Annotated[float, typer.Option(min=0, max=1, help="Keep only this score and above.")] = 0,
    tools: Annotated[bool, typer.Option("--tools", help="Write actions as tool calls, for GRPO.")] = False,
) -> None:
    """Write the successful episodes as conversations that TRL's SFTTrainer loads."""
    from truegym.rollouts.store.dataset import write_dataset
    from truegym.rollouts.store.run_folder import RunFolder

    folders = [RunFolder(path) for path in runs]
    written = write_dataset(folders, out or folders[0].path / "dataset.jsonl", min_score, tools)
    for path, lines in written.items():
        print(f"Wrote {lines:,} episodes to {path}")
    for run in folders:
        if (split := run.info.settings.split) != "train" and not run.info.own_tasks_digest:
            print(f"Warning: {run.path} played {split}; training on it spoils that split.", file=sys.stderr)
