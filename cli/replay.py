"""`truegym replay`: confirm a run's scores by playing its actions again."""

import json
from pathlib import Path
from typing import Annotated

import typer

from truegym.core.errors import BadInput


def command(
    run: Annotated[Path, typer.Argument(help="A folder that `truegym eval` wrote.")],
    url: Annotated[str | None, typer.Option(help="A running truegym server.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Play a run's recorded actions again and confirm each score. Exits 1 if one doesn't repeat.

    Scores that a new version of the environment has changed are listed separately, and are not failures.
    """
    from truegym.rollouts.progress import show_progress
    from truegym.rollouts.replay import replay
    from truegym.rollouts.store.run_folder import RunFolder

    folder = RunFolder(run)
    total = sum(1 for _ in folder.read_episodes())
    if not total:
        raise BadInput(f"{run} holds no episodes")
    mismatches: list[dict[str, object]] = []
    changes: list[dict[str, object]] = []
    replayed = 0
    with show_progress("replay", total) as on_progress:
        for episode, found in replay(folder, url):
            # Counting starts at 0, because a bar that starts higher says that it is resuming.
            on_progress(replayed, len(mismatches))
            replayed += 1
            if found:
                entry = {"task_id": episode.task_id, "rollout": episode.rollout, found.kind: found.detail}
                (changes if found.kind == "change" else mismatches).append(entry)
        on_progress(replayed, len(mismatches))
    if as_json:
        print(json.dumps({"episodes": replayed, "mismatches": mismatches, "changed": changes}))
    else:
        for change in changes:
            print("{task_id}, rollout {rollout}: changed by a new version: {change}".format_map(change))
        for mismatch in mismatches:
            print("{task_id}, rollout {rollout}: {mismatch}".format_map(mismatch))
        print(f"Confirmed {replayed - len(mismatches) - len(changes):,} of {replayed:,} scores.")
        if changes:
            print(f"Changed by a new version: {len(changes):,}. Not repeatable: {len(mismatches):,}.")
    if mismatches:
        raise typer.Exit(1)
