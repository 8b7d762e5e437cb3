"""A progress bar over episodes, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn


@contextmanager
def show_progress(label: str, total: int) -> Iterator[Callable[[int, int], None]]:
    """Yield a function of the completed and the failed episodes' counts. Its first call shows the bar."""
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

    def update(completed: int, failed: int) -> None:
        if not bar.task_ids:
            if completed:
                console.print(f"Resuming: {completed:,} of {total:,} episodes are already stored.")
            bar.add_task(label, total=total, completed=completed, failed="")
            bar.start()
        bar.update(bar.task_ids[0], completed=completed, failed=f"{failed} failed" if failed else "")

    try:
        yield update
    finally:
        if bar.task_ids:
            bar.stop()
