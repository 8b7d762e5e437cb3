"""A progress bar over episodes, on standard error."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to tell the episodes settled and failed. The bar appears at its first call."""
    console = Console(stderr=True, highlight=False)
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        TextColumn("{task.fields[failed]}", style="red"),
        console=console,
        refresh_per_second=4,
        redirect_stdout=False,
    )

    def tell(settled: int, failed: int) -> None:
        if not bar.task_ids:
            if settled:
                console.print(f"Resuming: {settled:,} of {total:,} episodes are there already.")
            bar.add_task(label, total=total, completed=settled, failed="")
            bar.start()
        bar.update(bar.task_ids[0], completed=settled, failed=f"{failed} failed" if failed else "")

    try:
        yield tell
    finally:
        if bar.task_ids:
            bar.stop()
