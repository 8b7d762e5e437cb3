"""`truegym replay`: confirm a run's scores by carrying out its actions again."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from truegym.core.errors import BadInput


def command(
    run: Annotated[Path, typer.Argument(help="A folder that `truegym eval` wrote.")],
    url: Annotated[str | None, typer.Option(help="A running truegym server.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Play a run's recorded actions again and confirm each score. Exits 1 if one differs."""
    from truegym.rollouts.progress import progress_bar
    from truegym.rollouts.replay import Check, replay
    from truegym.rollouts.run_folder import Run

    recorded = Run(run)
    total = sum(1 for _ in recorded.episodes())
    if not total:
        raise BadInput(f"{run} holds no episodes")
    mismatches: list[Check] = []
    replayed = 0
    with progress_bar("replay", total) as progress:
        for check in replay(recorded, url):
            progress(replayed, len(mismatches))
            replayed += 1
            if check.mismatch:
                mismatches.append(check)
        progress(replayed, len(mismatches))
    if as_json:
        print(json.dumps({"episodes": replayed, "mismatches": [asdict(check) for check in mismatches]}))
    else:
        for check in mismatches:
            print(f"{check.task_id}, rollout {check.rollout}: {check.mismatch}")
        print(f"Confirmed {replayed - len(mismatches):,} of {replayed:,} scores.")
    if mismatches:
        raise typer.Exit(1)
