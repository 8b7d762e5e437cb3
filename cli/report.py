"""`truegym report`: write runs as one HTML page."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    runs: Annotated[list[Path], typer.Argument(help="Run folders. The first is the baseline.")],
    out: Annotated[Path | None, typer.Option(help="Default: report.html in the first run.")] = None,
    max_pictures: Annotated[int, typer.Option(min=0, help="The most screenshots to embed.")] = 2000,
) -> None:
    """Write one self-contained HTML page: charts, runs compared, and every episode step by step."""
    from truegym.rollouts.report.page import write_report
    from truegym.rollouts.store.run_folder import RunFolder

    folders = [RunFolder(path) for path in runs]
    out = out or folders[0].path / "report.html"
    write_report(folders, out, max_pictures)
    print(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB)")
